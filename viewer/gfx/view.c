#include "viewer/gfx/view.h"
#include "viewer/gfx/noise.h"
#include "viewer/gfx/sky.h"
#include <string.h>

enum { NOISE_OCTAVES = 20, SHADOW_SIDE = 2048 };

/* How far towards the sun, in reaches, a shadow may come from. */
#define SHADOW_DEPTH 3.0
/* A flat terrain's sky is that of a planet this many times its width. */
#define FLAT_AIR_RADIUS 40.0
#define CLOUD_HEIGHT 2.5 /* scale heights */

/* ViewBlock in viewer/shaders/view.glsl, by the std140 rules. */
typedef struct Block {
    float projection[4][4], shadow_projection[4][4];
    float eye[3], radius;
    float sun[3], time;
    float zenith[3], altitude;
    float forward[3], focal;
    float right[3], z_scale;
    float up[3], slope_gain;
    float axis[2], near, far;
    float shore, relief, depth, outdoors;
    float air, air_height, air_radius, shadow_texel;
    float cell, closeness, latitude[2];
    float snow_line[3], snow_spread;
    float snow_colour[3], snow_gain;
    float noise_origin[NOISE_OCTAVES][4];
} Block;

/* A few palettes stay on the GPU, since one frame may show several planets. */
enum { PALETTE_SLOTS = 16 };

typedef struct ViewGl {
    Sky sky;
    GLuint block, noise, shadow_map, shadow_frame;
    GLuint tables[PALETTE_SLOTS];
    GullyPalette palettes[PALETTE_SLOTS];
    int32_t next_slot;
    GLint frame; /* to go back to after the shadows */
} ViewGl;

Appearance appearance_defaults(void) {
    return (Appearance){
        .sun_azimuth = -70, .sun_elevation = 38, .atmosphere = 1, .triangle = 4, .shadows = true};
}

static const GullyField appearance_fields[] = {
    GULLY_RANGE(Appearance, sun_azimuth, "sun-azimuth", REAL, -180, 180,
                "degrees clockwise from straight ahead"),
    GULLY_RANGE(Appearance, sun_elevation, "sun-elevation", REAL, -30, 90,
                "degrees above the ground in view"),
    GULLY_RANGE(Appearance, atmosphere, "atmosphere", REAL, 0, 4,
                "multiplies the density of the recipe's air"),
    GULLY_RANGE(Appearance, exaggeration, "exaggeration", REAL, 0, 100,
                "multiplies heights as drawn; 0 chooses from the terrain"),
    GULLY_RANGE(Appearance, triangle, "triangle", REAL, 1, 16,
                "pixels that a triangle may span before finer ones are drawn"),
    GULLY_FIELD(Appearance, shadows, "shadows", BOOL, "the ground casts shadows"),
};
const GullySchema appearance_schema = {"appearance", appearance_fields,
                                       GULLY_COUNT(appearance_fields)};

static void create_shadow_map(ViewGl *gl) {
    gl->shadow_map = texture_create(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    texture_bind(UNIT_SHADOW, GL_TEXTURE_2D, gl->shadow_map);
    glGenFramebuffers(1, &gl->shadow_frame);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->shadow_frame);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, gl->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

bool view_open(View *view, GullyError *error) {
    ViewGl *gl = gully_allocate(1, sizeof *gl, error);
    view->gl = gl;
    if (!gl) return false;
    glGenBuffers(1, &gl->block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, gl->block);

    create_shadow_map(gl);
    gl->noise = noise_create(error);
    texture_bind(UNIT_NOISE, GL_TEXTURE_3D, gl->noise);
    return gl->noise && sky_open(&gl->sky, error);
}

void view_close(View *view) {
    ViewGl *gl = view->gl;
    if (!gl) return;
    glDeleteBuffers(1, &gl->block);
    sky_close(&gl->sky);
    glDeleteTextures(1, &gl->noise);
    glDeleteTextures(1, &gl->shadow_map);
    glDeleteTextures(PALETTE_SLOTS, gl->tables);
    glDeleteFramebuffers(1, &gl->shadow_frame);
    gully_free(gl);
    view->gl = NULL;
}

void view_place_sun(View *view, const Appearance *appearance, GullyVec3 up, GullyVec3 ahead) {
    const double elevation = appearance->sun_elevation * GULLY_PI / 180;
    const GullyVec3 bearing =
        turn_about(level_with(ahead, up), up, -appearance->sun_azimuth * GULLY_PI / 180);
    view->sun = gully_add_scaled(gully_scale(bearing, cos(elevation)), up, sin(elevation));
}

static GLuint palette_table(ViewGl *gl, const GullyPalette *palette) {
    for (int32_t slot = 0; slot < PALETTE_SLOTS; slot++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a copy has the same bytes
        if (gl->tables[slot] && memcmp(&gl->palettes[slot], palette, sizeof *palette) == 0)
            return gl->tables[slot];
    GullyPicture *table = gully_palette_table(palette, NULL);
    if (!table) return 0;
    const int32_t slot = gl->next_slot;
    gl->next_slot = (slot + 1) % PALETTE_SLOTS;
    gl->palettes[slot] = *palette;
    glDeleteTextures(1, &gl->tables[slot]);
    gl->tables[slot] = texture_create(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, table->width, table->height, 0, GL_RGB,
                 GL_UNSIGNED_BYTE, table->rgb);
    gully_picture_destroy(table);
    return gl->tables[slot];
}

/* Makes one coordinate of the matrix's result `along` · place + `offset`. */
static void set_row(float matrix[4][4], int32_t row, GullyVec3 along, double offset) {
    const double terms[4] = {along.x, along.y, along.z, offset};
    for (int32_t column = 0; column < 4; column++) matrix[column][row] = (float)terms[column];
}

static void set_projection(float matrix[4][4], const Camera *camera) {
    const double range = camera->far - camera->near;
    const GullyVec3 across = gully_scale(camera->right, 2 * camera->focal / camera->width);
    set_row(matrix, 0,
            gully_add_scaled(across, camera->forward, 2 * camera->axis / camera->width - 1), 0);
    set_row(matrix, 1, gully_scale(camera->up, 2 * camera->focal / camera->height), 0);
    set_row(matrix, 2, gully_scale(camera->forward, (camera->far + camera->near) / range),
            -2 * camera->far * camera->near / range);
    set_row(matrix, 3, camera->forward, 0);
}

static void set_shadow_projection(float matrix[4][4], const View *view) {
    const GullyVec3 up = level_with(gully_vec3(0, 0, 1), view->sun);
    const GullyVec3 axes[3] = {gully_cross(up, view->sun), up,
                               gully_scale(view->sun, -1 / SHADOW_DEPTH)};
    for (int32_t row = 0; row < 3; row++) {
        const GullyVec3 along = gully_scale(axes[row], 1 / view->shadow_reach);
        /* Moving by whole texels keeps the shadows' edges from crawling. */
        const double texels = round(gully_dot(along, view->shadow_centre) * SHADOW_SIDE / 2);
        set_row(matrix, row, along, gully_dot(along, view->camera.eye) - texels * 2 / SHADOW_SIDE);
    }
    set_row(matrix, 3, gully_vec3(0, 0, 0), 1);
}

static double altitude_of(const View *view) {
    const GullyVec3 eye = view->camera.eye;
    return (view->radius > 0 ? gully_length(eye) - view->radius : eye.z) - view->tinting.shore;
}

double view_closeness(const View *view) {
    const double size = view->radius > 0 ? view->radius : view->extent;
    const double clearance = altitude_of(view) - view->tinting.relief * view->z_scale;
    return gully_clamp((0.4 - clearance / size) / 0.25, 0, 1);
}

typedef struct Air {
    double density, radius, height;
} Air;

/* From afar the air is drawn thick enough to see as a rim. As the eye sinks it fits itself to the
 * relief, to give haze between hills; its optical depth stays the same. */
static Air air_of(const View *view) {
    const bool flat = view->radius == 0;
    const double radius =
        flat ? FLAT_AIR_RADIUS * view->extent : view->radius + view->tinting.shore;
    const double lowest =
        gully_clamp(0.7 * view->tinting.relief * view->z_scale, 0.0013 * radius, 0.025 * radius);

    const double afar = flat ? 0 : gully_clamp(altitude_of(view) / (0.3 * radius), 0, 1);
    return (Air){view->atmosphere * view->palette->air * (flat ? view->outdoors : 1), radius,
                 lowest + (0.011 * radius - lowest) * afar};
}

static void set_noise_origins(Block *block, GullyVec3 eye) {
    for (int32_t octave = 0; octave < NOISE_OCTAVES; octave++) {
        const GullyVec3 turns = gully_scale(eye, ldexp(16, -2 * octave));
        vec3_store(block->noise_origin[octave],
                   gully_sub(turns, gully_vec3(round(turns.x), round(turns.y), round(turns.z))));
    }
}

static void set_snow(Block *block, const View *view) {
    const GullySnowLine *snow = &view->snow;
    for (int32_t k = 0; k < 3; k++) {
        block->snow_line[k] = (float)snow->heights[k];
        block->snow_colour[k] = (float)view->palette->snow[k];
    }
    block->snow_spread = isnan(view->palette->snow_line) ? (float)snow->spread : 0;
    block->snow_gain = (float)snow->gain;
    block->latitude[0] = (float)snow->south;
    block->latitude[1] = (float)snow->northwards;
}

void view_apply(const View *view) {
    const Camera *camera = &view->camera;
    const bool flat = view->radius == 0;
    const Air air = air_of(view);
    Block block = {
        .radius = (float)view->radius,
        .time = (float)fmod(view->time, 3600),
        .altitude = (float)altitude_of(view),
        .focal = (float)camera->focal,
        .z_scale = (float)view->z_scale,
        .slope_gain = (float)view->tinting.exaggeration,
        .axis = {(float)camera->axis, (float)camera->height / 2},
        .near = (float)camera->near,
        .far = (float)camera->far,
        .shore = (float)view->tinting.shore,
        .relief = (float)view->tinting.relief,
        .depth = (float)view->tinting.depth,
        .outdoors = flat ? (float)view->outdoors : 1,
        .shadow_texel = (float)(2 * view->shadow_reach / SHADOW_SIDE),
        .air = (float)air.density,
        .air_height = (float)air.height,
        .air_radius = (float)air.radius,
        .cell = (float)view->cell,
        .closeness = (float)view_closeness(view),
    };
    set_projection(block.projection, camera);
    if (view->shadow_reach > 0) set_shadow_projection(block.shadow_projection, view);
    vec3_store(block.eye, camera->eye);
    vec3_store(block.sun, view->sun);
    vec3_store(block.zenith, flat ? gully_vec3(0, 0, 1) : gully_unit(camera->eye));
    vec3_store(block.forward, camera->forward);
    vec3_store(block.right, camera->right);
    vec3_store(block.up, camera->up);

    set_snow(&block, view);
    set_noise_origins(&block, camera->eye);
    glBindBuffer(GL_UNIFORM_BUFFER, view->gl->block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
    texture_bind(UNIT_PALETTE, GL_TEXTURE_2D, palette_table(view->gl, view->palette));
}

void view_draw_sky(const View *view) {
    const Air air = air_of(view);
    const double deck = CLOUD_HEIGHT * air.height;
    const double beneath = gully_clamp((0.9 - altitude_of(view) / deck) / 0.4, 0, 1);
    sky_draw(&view->gl->sky,
             (Clouds){deck, beneath * gully_clamp(2 * air.density - 1, 0, 1), view->overcast});
}

void view_draw_over_sky(const View *view, GLuint program) {
    sky_draw_over(&view->gl->sky, program);
}

void view_draw_halo(const View *view) { sky_draw_halo(&view->gl->sky); }

void view_begin_shadows(View *view, GullyVec3 centre, double reach) {
    view->shadow_centre = centre;
    view->shadow_reach = reach;
    view_apply(view);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &view->gl->frame);
    glBindFramebuffer(GL_FRAMEBUFFER, view->gl->shadow_frame);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 4);
}

void view_end_shadows(const View *view) {
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)view->gl->frame);
    glViewport(0, 0, view->camera.width, view->camera.height);
    view_apply(view);
}

bool view_shadow_holds(const View *view, GullyVec3 centre, double radius) {
    const GullyVec3 offset = gully_sub(centre, view->shadow_centre);
    const double sunward = gully_dot(offset, view->sun), reach = view->shadow_reach;
    return sunward > -reach - radius && sunward < SHADOW_DEPTH * reach + radius &&
           gully_length(gully_add_scaled(offset, view->sun, -sunward)) < reach + radius;
}
