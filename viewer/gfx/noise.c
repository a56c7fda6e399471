/* Blurred white noise: unlike the library's noises, it wraps. */
#include "viewer/gfx/noise.h"

enum { SIDE_BITS = 6, SIDE = 1 << SIDE_BITS, TEXELS = SIDE * SIDE * SIDE };

/* The texel `steps` further along an axis. */
static int32_t beside(int32_t texel, int32_t axis, int32_t steps) {
    const int32_t shift = axis * SIDE_BITS, mask = (SIDE - 1) << shift;
    return (texel & ~mask) | ((texel + ((SIDE + steps) << shift)) & mask);
}

/* A binomial blur whose taps are `reach` apart. The result is left in `to`. */
static void blur(float *from, float *to, int32_t reach) {
    for (int32_t axis = 0; axis < 3; axis++) {
        const float *in = axis == 1 ? to : from;
        float *out = axis == 1 ? from : to;
        for (int32_t t = 0; t < TEXELS; t++)
            out[t] = (in[beside(t, axis, -reach)] + 2 * in[t] + in[beside(t, axis, reach)]) / 4;
    }
}

static uint8_t to_byte(float value) { return (uint8_t)gully_clampf(128 + 127 * value, 0, 255); }

GLuint noise_create(GullyError *error) {
    float *block = gully_allocate(4, TEXELS * sizeof(float), error);
    if (!block) return 0;
    float *noise = block, *a = noise + TEXELS, *b = a + TEXELS;
    uint8_t *texels = (uint8_t *)(b + TEXELS);

    /* Each blur is an octave; the gains make up for what blurring takes. */
    static const float gains[] = {1.5F, 5, 13};
    for (int32_t t = 0; t < TEXELS; t++) a[t] = (float)gully_random_unit(1, (uint64_t)t) - 0.5F;
    for (int32_t octave = 0; octave < (int32_t)GULLY_COUNT(gains); octave++) {
        float *from = octave % 2 ? b : a, *to = octave % 2 ? a : b;
        blur(from, to, 1 << octave);
        for (int32_t t = 0; t < TEXELS; t++) noise[t] += gains[octave] * to[t];
    }
    for (int32_t t = 0; t < TEXELS; t++) {
        for (int32_t axis = 0; axis < 3; axis++)
            texels[4 * t + axis] =
                to_byte(1.2F * (noise[beside(t, axis, 1)] - noise[beside(t, axis, -1)]));
        texels[4 * t + 3] = to_byte(noise[t]);
    }
    const GLuint texture = texture_create(GL_TEXTURE_3D, GL_LINEAR, GL_REPEAT);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, SIDE, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    gully_free(block);
    return texture;
}
