#include "viewer/gfx/stage.h"
#include "viewer/gfx/grain.h"
#include "viewer/gfx/sky.h"
#include <string.h>

enum { GRAIN_OCTAVES = 20, SHADOW_SIDE = 2048 };

/* How far towards the sun, in reaches, a shadow may come from. */
#define SHADOW_DEPTH 3.0
/* A flat terrain's sky is that of a planet this many times its width. */
#define FLAT_AIR_RADIUS 40.0
#define CLOUD_HEIGHT 2.5 /* scale heights */

/* StageBlock in viewer/shaders/stage.glsl, by the std140 rules. */
typedef struct Block {
    float projection[4][4], shadow_projection[4][4];
    float eye[3], radius;
    float sun[3], time;
    float zenith[3], altitude;
    float forward[3], focal;
    float right[3], lift;
    float up[3], slope_gain;
    float axis[2], near, far;
    float shore, relief, depth, outdoors;
    float air, air_height, air_radius, shadow_texel;
    float cell, closeness, padding[2];
    float grain_origin[GRAIN_OCTAVES][4];
} Block;

/* A few palettes stay on the GPU, since one frame may show several planets. */
enum { PALETTE_SLOTS = 16 };

typedef struct StageGl {
    Sky sky;
    GLuint block, grain, shadow_map, shadow_frame;
    GLuint tables[PALETTE_SLOTS];
    GullyPalette palettes[PALETTE_SLOTS];
    int32_t next_slot;
    GLint frame; /* to go back to after the shadows */
} StageGl;

Look look_defaults(void) {
    return (Look){
        .sun_azimuth = -70, .sun_elevation = 38, .atmosphere = 1, .triangle = 4, .shadows = true};
}

static const GullyField look_fields[] = {
    GULLY_RANGE(Look, sun_azimuth, "sun-azimuth", REAL, -180, 180,
                "degrees clockwise from straight ahead"),
    GULLY_RANGE(Look, sun_elevation, "sun-elevation", REAL, -30, 90,
                "degrees above the ground in view"),
    GULLY_RANGE(Look, atmosphere, "atmosphere", REAL, 0, 4,
                "multiplies the density of the recipe's air"),
    GULLY_RANGE(Look, exaggeration, "exaggeration", REAL, 0, 100,
                "multiplies heights as drawn; 0 chooses from the terrain"),
    GULLY_RANGE(Look, triangle, "triangle", REAL, 1, 16,
                "pixels that a triangle may span before finer ones are drawn"),
    GULLY_FIELD(Look, shadows, "shadows", BOOL, "the ground casts shadows"),
};
const GullySchema look_schema = {"look", look_fields, GULLY_COUNT(look_fields)};

static void bind_to_unit(int32_t unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(target, texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_INTERFACE);
}

static void create_shadow_map(StageGl *gl) {
    gl->shadow_map = texture_create(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_SIDE, SHADOW_SIDE, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    bind_to_unit(UNIT_SHADOW, GL_TEXTURE_2D, gl->shadow_map);
    glGenFramebuffers(1, &gl->shadow_frame);
    glBindFramebuffer(GL_FRAMEBUFFER, gl->shadow_frame);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, gl->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

bool stage_open(Stage *stage, GullyError *error) {
    StageGl *gl = gully_allocate(1, sizeof *gl, error);
    stage->gl = gl;
    if (!gl) return false;
    glGenBuffers(1, &gl->block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, gl->block);

    create_shadow_map(gl);
    gl->grain = grain_create(error);
    bind_to_unit(UNIT_GRAIN, GL_TEXTURE_3D, gl->grain);
    return gl->grain && sky_open(&gl->sky, error);
}

void stage_close(Stage *stage) {
    StageGl *gl = stage->gl;
    if (!gl) return;
    glDeleteBuffers(1, &gl->block);
    sky_close(&gl->sky);
    glDeleteTextures(1, &gl->grain);
    glDeleteTextures(1, &gl->shadow_map);
    glDeleteTextures(PALETTE_SLOTS, gl->tables);
    glDeleteFramebuffers(1, &gl->shadow_frame);
    gully_free(gl);
    stage->gl = NULL;
}

void stage_place_sun(Stage *stage, const Look *look, GullyVec3 up, GullyVec3 ahead) {
    const double elevation = look->sun_elevation * GULLY_PI / 180;
    const GullyVec3 bearing =
        turn_about(level_with(ahead, up), up, -look->sun_azimuth * GULLY_PI / 180);
    stage->sun = gully_add_scaled(gully_scale(bearing, cos(elevation)), up, sin(elevation));
}

static GLuint palette_table(StageGl *gl, const GullyPalette *palette) {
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

static void set_shadow_projection(float matrix[4][4], const Stage *stage) {
    const GullyVec3 up = level_with(gully_vec3(0, 0, 1), stage->sun);
    const GullyVec3 axes[3] = {gully_cross(up, stage->sun), up,
                               gully_scale(stage->sun, -1 / SHADOW_DEPTH)};
    for (int32_t row = 0; row < 3; row++) {
        const GullyVec3 along = gully_scale(axes[row], 1 / stage->shadow_reach);
        /* Moving by whole texels keeps the shadows' edges from crawling. */
        const double texels = round(gully_dot(along, stage->shadow_centre) * SHADOW_SIDE / 2);
        set_row(matrix, row, along, gully_dot(along, stage->camera.eye) - texels * 2 / SHADOW_SIDE);
    }
    set_row(matrix, 3, gully_vec3(0, 0, 0), 1);
}

static double altitude_of(const Stage *stage) {
    const GullyVec3 eye = stage->camera.eye;
    return (stage->radius > 0 ? gully_length(eye) - stage->radius : eye.z) - stage->tinting.shore;
}

double stage_closeness(const Stage *stage) {
    const double size = stage->radius > 0 ? stage->radius : stage->extent;
    const double clearance = altitude_of(stage) - stage->tinting.relief * stage->lift;
    return gully_clamp((0.4 - clearance / size) / 0.25, 0, 1);
}

typedef struct Air {
    double density, radius, height;
} Air;

/* From afar the air is drawn thick enough to see as a rim. As the eye sinks it fits itself to the *
 * relief, to give haze between hills; its optical depth stays the same. */
static Air air_of(const Stage *stage) {
    const bool flat = stage->radius == 0;
    const double radius =
        flat ? FLAT_AIR_RADIUS * stage->extent : stage->radius + stage->tinting.shore;
    const double lowest =
        gully_clamp(0.7 * stage->tinting.relief * stage->lift, 0.0013 * radius, 0.025 * radius);

    const double afar = flat ? 0 : gully_clamp(altitude_of(stage) / (0.3 * radius), 0, 1);
    return (Air){stage->atmosphere * stage->palette->air * (flat ? stage->outdoors : 1), radius,
                 lowest + (0.011 * radius - lowest) * afar};
}

static void set_grain_origins(Block *block, GullyVec3 eye) {
    for (int32_t octave = 0; octave < GRAIN_OCTAVES; octave++) {
        const GullyVec3 turns = gully_scale(eye, ldexp(16, -2 * octave));
        vec3_store(block->grain_origin[octave],
                   gully_sub(turns, gully_vec3(round(turns.x), round(turns.y), round(turns.z))));
    }
}

void stage_apply(const Stage *stage) {
    const Camera *camera = &stage->camera;
    const bool flat = stage->radius == 0;
    const Air air = air_of(stage);
    Block block = {
        .radius = (float)stage->radius,
        .time = (float)fmod(stage->time, 3600),
        .altitude = (float)altitude_of(stage),
        .focal = (float)camera->focal,
        .lift = (float)stage->lift,
        .slope_gain = (float)stage->tinting.exaggeration,
        .axis = {(float)camera->axis, (float)camera->height / 2},
        .near = (float)camera->near,
        .far = (float)camera->far,
        .shore = (float)stage->tinting.shore,
        .relief = (float)stage->tinting.relief,
        .depth = (float)stage->tinting.depth,
        .outdoors = flat ? (float)stage->outdoors : 1,
        .shadow_texel = (float)(2 * stage->shadow_reach / SHADOW_SIDE),
        .air = (float)air.density,
        .air_height = (float)air.height,
        .air_radius = (float)air.radius,
        .cell = (float)stage->cell,
        .closeness = (float)stage_closeness(stage),
    };
    set_projection(block.projection, camera);
    if (stage->shadow_reach > 0) set_shadow_projection(block.shadow_projection, stage);
    vec3_store(block.eye, camera->eye);
    vec3_store(block.sun, stage->sun);
    vec3_store(block.zenith, flat ? gully_vec3(0, 0, 1) : gully_unit(camera->eye));
    vec3_store(block.forward, camera->forward);
    vec3_store(block.right, camera->right);
    vec3_store(block.up, camera->up);

    set_grain_origins(&block, camera->eye);
    glBindBuffer(GL_UNIFORM_BUFFER, stage->gl->block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
    bind_to_unit(UNIT_PALETTE, GL_TEXTURE_2D, palette_table(stage->gl, stage->palette));
}

void stage_draw_sky(const Stage *stage) {
    const Air air = air_of(stage);
    const double deck = CLOUD_HEIGHT * air.height;
    const double beneath = gully_clamp((0.9 - altitude_of(stage) / deck) / 0.4, 0, 1);
    sky_draw(&stage->gl->sky,
             (Weather){deck, beneath * gully_clamp(2 * air.density - 1, 0, 1), stage->overcast});
}

void stage_draw_over_sky(const Stage *stage, GLuint program) {
    sky_draw_over(&stage->gl->sky, program);
}

void stage_draw_halo(const Stage *stage) { sky_draw_halo(&stage->gl->sky); }

void stage_begin_shadows(Stage *stage, GullyVec3 centre, double reach) {
    stage->shadow_centre = centre;
    stage->shadow_reach = reach;
    stage_apply(stage);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &stage->gl->frame);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->gl->shadow_frame);
    glViewport(0, 0, SHADOW_SIDE, SHADOW_SIDE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 4);
}

void stage_end_shadows(const Stage *stage) {
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)stage->gl->frame);
    glViewport(0, 0, stage->camera.width, stage->camera.height);
    stage_apply(stage);
}

bool stage_shadow_holds(const Stage *stage, GullyVec3 centre, double radius) {
    const GullyVec3 offset = gully_sub(centre, stage->shadow_centre);
    const double sunward = gully_dot(offset, stage->sun), reach = stage->shadow_reach;
    return sunward > -reach - radius && sunward < SHADOW_DEPTH * reach + radius &&
           gully_length(gully_add_scaled(offset, stage->sun, -sunward)) < reach + radius;
}
