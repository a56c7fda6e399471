#include "viewer/gfx/sky.h"

/* As in viewer/shaders/sky.glsl. */
enum { SPOKES = 96, HALO_RINGS = 64, RINGS = 112, STARS = 7000 };

bool sky_open(Sky *sky, GullyError *error) {
    uint16_t *indices = gully_allocate((size_t)RINGS * SPOKES, sizeof(uint16_t[6]), error);
    if (!indices) return false;
    uint16_t *out = indices;
    for (int32_t cell = 0; cell < RINGS * SPOKES; cell++) {
        const int32_t next = cell - cell % SPOKES + (cell + 1) % SPOKES;
        const int32_t corners[6] = {cell, next, next + SPOKES, cell, next + SPOKES, cell + SPOKES};
        for (int32_t k = 0; k < 6; k++) *out++ = (uint16_t)corners[k];
    }
    sky->vertex_array = vertex_array_create();
    sky->indices =
        buffer_create(GL_ELEMENT_ARRAY_BUFFER, (size_t)(out - indices) * sizeof *out, indices);
    gully_free(indices);

    sky->dome = program_create("sky.glsl", NULL, error);
    sky->halo = program_create("sky.glsl", "#define HALO\n", error);
    sky->stars = program_create("stars.glsl", NULL, error);
    sky->clouds = program_create("clouds.glsl", NULL, error);
    return sky->dome && sky->halo && sky->stars && sky->clouds;
}

void sky_close(Sky *sky) {
    glDeleteProgram(sky->dome);
    glDeleteProgram(sky->halo);
    glDeleteProgram(sky->stars);
    glDeleteProgram(sky->clouds);
    glDeleteVertexArrays(1, &sky->vertex_array);
    glDeleteBuffers(1, &sky->indices);
}

static void begin(const Sky *sky, GLuint program) {
    glUseProgram(program);
    glBindVertexArray(sky->vertex_array);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_FALSE);
    glEnable(GL_DEPTH_CLAMP);
    glDisable(GL_CULL_FACE);
}

static void lighten(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
}

static void end(void) {
    glDisable(GL_BLEND);
    glEnable(GL_CULL_FACE);
    glDisable(GL_DEPTH_CLAMP);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
}

void sky_draw(const Sky *sky, Clouds clouds) {
    begin(sky, sky->dome);
    glDrawElements(GL_TRIANGLES, 6 * RINGS * SPOKES, GL_UNSIGNED_SHORT, NULL);
    glUseProgram(sky->stars);
    lighten();
    glDrawArrays(GL_TRIANGLES, 0, 3 * STARS);
    if (clouds.opacity > 0) {
        glUseProgram(sky->clouds);
        program_float(sky->clouds, "u_deck", clouds.deck);
        program_float(sky->clouds, "u_opacity", clouds.opacity);
        program_float(sky->clouds, "u_overcast", clouds.overcast);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    end();
}

void sky_draw_halo(const Sky *sky) {
    begin(sky, sky->halo);
    lighten();
    glDrawElements(GL_TRIANGLES, 6 * HALO_RINGS * SPOKES, GL_UNSIGNED_SHORT, NULL);
    end();
}

void sky_draw_over(const Sky *sky, GLuint program) {
    begin(sky, program);
    lighten();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    end();
}
