/* Temperature from latitude and height, and rain from moisture that the winds carry.
 *
 * For each of three seasons, moisture is carried to a steady state on a coarse surface. Air fills
 * over the sea, loses what it cannot hold over cold or high ground, and rains where it rises: in
 * the tropical and storm belts, on windward slopes, and where summer monsoons blow polewards. */
#include "world/climate.h"
#include "world/build.h"
#include <assert.h>
#include <gully/lanes.h>
#include <gully/resample.h>

double gully_air_scale(const GullyTerrain *terrain, const GullyClimateSettings *climate) {
    if (climate->air_scale > 0) return climate->air_scale;
    return gully_earth_air_scale(terrain, &(GullyRun){.threads = 1});
}

enum { MOST_CELLS = 100000, MOST_FLAT_CELLS = 25000, FEWEST_CELLS = 1600, SOURCES = 3 };

/* Distances are km on Earth, for which any planet stands. */
static const float SATURATION_LENGTH = 450; /* over the sea, air nears saturation within this */
static const float RAINOUT_LENGTH = 11000; /* and over land it rains out, less what plants return */
static const float SUBSIDENCE_LENGTH = 3500; /* or mixes with dry air from above */
static const float CONVERGENCE_LENGTH = 400; /* near the equator, land fills it as well */
static const float FLAT_MAP = 250;   /* a smaller map is stretched to this, to have weather */
static const float DOUBLING = 13;    /* °C that double what air can hold (Clausius-Clapeyron) */
static const float FULL_RAIN = 2400; /* mm a year from saturated tropical air, rising at 1 */
static const float TROPICAL = 27;    /* °C of that air */
static const float HILL_DOUBLING = 2500; /* metres that double the rain within a coarse cell */

/* Every five degrees from the belt where the trade winds meet. */
typedef struct Belt {
    float rising, eastward, poleward;
} Belt;

static const Belt belts[] = {
    {1.75F, -0.6F, 0},     {1.3F, -0.8F, -0.3F},  {0.6F, -1, -0.45F}, {0.2F, -1, -0.45F},
    {0.09F, -0.8F, -0.4F}, {0.09F, -0.4F, -0.2F}, {0.2F, 0.1F, 0},    {0.45F, 0.6F, 0.1F},
    {0.75F, 0.9F, 0.2F},   {1, 1, 0.2F},          {1.15F, 1, 0.2F},   {1.25F, 0.9F, 0.2F},
    {1.25F, 0.7F, 0.2F},   {1.2F, 0.4F, 0.1F},    {1.1F, 0, 0},       {0.9F, -0.3F, -0.1F},
    {0.8F, -0.4F, -0.1F},  {0.7F, -0.3F, 0},      {0.6F, 0, 0}};

typedef struct Cell {
    GullyVec3 point;
    float latitude;
    float inland, to_inland[2]; /* how much land is round about, and its rise east and north */
    float rise[2];              /* the ground's, in units of the typical slope */
    float capacity;             /* the moisture that the air can hold; 1 in the tropics */
} Cell;

/* A cell in one season: its moisture becomes gain + keep * (the mean at its sources). */
typedef struct Advection {
    uint32_t from[3 * SOURCES];
    float share[3 * SOURCES];
    float gain, keep, capacity, rising;
} Advection;

typedef struct Air {
    const GullyClimateSettings *settings;
    const GullyRun *run;
    int32_t threads;
    GullySurface *surface;
    float *height, *land, *temperature, *rain, *moisture, *next;
    Cell *cells;
    Advection *advections;
    float oceans; /* 1 if there are seas enough to feed the rain, down to 0 for none */
    float km;     /* for each metre of the surface */
    float step;   /* metres that the air moves at a time */
} Air;

static Belt belt_at(float latitude) {
    const int32_t last = (int32_t)GULLY_COUNT(belts) - 1;
    const float place = gully_minf(fabsf(latitude) / 5, (float)last);
    const int32_t k = gully_mini((int32_t)place, last - 1);
    const float t = place - (float)k;
    return (Belt){gully_mix(belts[k].rising, belts[k + 1].rising, t),
                  gully_mix(belts[k].eastward, belts[k + 1].eastward, t),
                  gully_mix(belts[k].poleward, belts[k + 1].poleward, t)};
}

static float sea_level_temperature(const GullyClimateSettings *settings, const Cell *cell) {
    float sine, cosine;
    vf_sincos(cell->latitude * (float)GULLY_DEGREE, &sine, &cosine);
    const float x = sine * sine, polar = 0.4F * x + 0.6F * x * x * x;
    /* Far from the sea, the tropics are hotter and the high latitudes colder. */
    const float continental = gully_minf(cell->inland, 1) * (2 - 7 * x);
    return gully_mix((float)settings->equator, (float)settings->pole, polar) + continental;
}

/* Land, and high land more so, blurred over a thousand km or two. A flat map has none. */
static bool measure_continents(Air *air, GullyError *error) {
    if (air->surface->radius <= 0) return true;
    const uint32_t count = air->surface->vertex_count;
    GullyTerrain *blur =
        gully_terrain_create(gully_world_coarse(air->surface, FEWEST_CELLS, error), error);
    if (!blur) return false;
    for (uint32_t c = 0; c < count; c++) air->next[c] = air->land[c] + air->height[c] / 4000;
    const bool ok = gully_resample(air->surface, air->next, GULLY_FILTER_SMOOTH, blur->surface,
                                   blur->heights, air->run, error) &&
                    gully_smooth(blur->surface, blur->heights, 5, error) &&
                    gully_resample(blur->surface, blur->heights, GULLY_FILTER_SMOOTH, air->surface,
                                   air->moisture, air->run, error) &&
                    gully_smooth(air->surface, air->moisture, 2, error);
    gully_terrain_destroy(blur);
    return ok;
}

static void describe_cells(Air *air) {
    const GullySurface *surface = air->surface;
    const GullyClimateSettings *settings = air->settings;
    const double per_thousand_km = 1000 / (double)air->km;
#pragma omp parallel for num_threads(air->threads)
    for (uint32_t c = 0; c < surface->vertex_count; c++) {
        Cell *cell = &air->cells[c];
        cell->point = gully_surface_position(surface, c);
        cell->latitude = gully_earth_latitude(surface, settings->latitudes, cell->point);
        cell->inland = air->moisture[c];
        const GullyBearings compass = gully_world_bearings(surface, cell->point);
        const GullyVec3 inwards = gully_surface_gradient(surface, air->moisture, c);
        const GullyVec3 uphill = gully_surface_gradient(surface, air->height, c);
        cell->to_inland[0] = (float)(gully_dot(inwards, compass.east) * per_thousand_km);
        cell->to_inland[1] = (float)(gully_dot(inwards, compass.north) * per_thousand_km);
        cell->rise[0] = (float)gully_dot(uphill, compass.east);
        cell->rise[1] = (float)gully_dot(uphill, compass.north);
        air->temperature[c] = sea_level_temperature(settings, cell);
        const float cooling = (float)(settings->lapse * settings->shadow) * air->height[c] / 1000;
        cell->capacity = vf_exp2((air->temperature[c] - cooling - TROPICAL) / DOUBLING);
    }

    /* Slopes count against the map's own, but those of low hills count for little. */
    double squares = 0, land = 1e-9;
    for (uint32_t c = 0; c < surface->vertex_count; c++) {
        const float *rise = air->cells[c].rise;
        squares += (double)(air->land[c] * (rise[0] * rise[0] + rise[1] * rise[1]));
        land += (double)air->land[c];
    }
    const float seas = 1 - (float)(land / surface->vertex_count);
    air->oceans = surface->radius > 0 ? gully_ease(0, 0.35F, seas) : 1;
    const double gentlest = 0.004 * 1000 * (double)air->km;
    const float unit = (float)(settings->shadow / (2 * sqrt(squares / land) + gentlest));
    for (uint32_t c = 0; c < surface->vertex_count; c++) {
        air->cells[c].rise[0] *= unit;
        air->cells[c].rise[1] *= unit;
    }
}

/* The belts follow the sun, and further over land. `season` is 1 in the northern summer and -1 in
 * the southern. */
static float belt_latitude(const GullyClimateSettings *settings, const Cell *cell, float season) {
    return cell->latitude -
           season * (float)settings->tilt * (0.2F + 0.22F * gully_minf(cell->inland, 1));
}

/* Returns how fast the air rises. */
static float find_wind(const GullyClimateSettings *settings, const Cell *cell, float season,
                       float wind[2]) {
    const float sun = season * (float)settings->tilt;
    const float latitude = belt_latitude(settings, cell, season);
    const Belt belt = belt_at(latitude);
    if (!isnan(settings->wind)) {
        vf_sincos((float)((settings->wind + 180) * GULLY_DEGREE), &wind[0], &wind[1]);
        return belt.rising;
    }
    /* Hot land draws air in, which the planet's spin turns aside. Air that then flows polewards
     * rises, so that east coasts have wet summers (Rodwell and Hoskins 2001). */
    const float north = gully_clampf(cell->latitude / 12, -1, 1);
    const float heat = 4.5F * gully_maxf(0.3F * fabsf(north) + sun / 23.4F * north, 0) *
                       gully_ease(60, 35, fabsf(cell->latitude));
    const float *inwards = cell->to_inland;
    const float monsoon[2] = {heat * (0.9F * inwards[0] + north * inwards[1]),
                              heat * (0.9F * inwards[1] - north * inwards[0])};
    wind[0] = belt.eastward + monsoon[0];
    wind[1] = (latitude < 0 ? -belt.poleward : belt.poleward) + monsoon[1];
    const float lifting = monsoon[1] * north;
    return lifting > 0
               ? belt.rising + 1.1F * lifting / (1 + lifting) * gully_ease(1.3F, 0.5F, belt.rising)
               : belt.rising / (1 - lifting);
}

static void find_sources(const Air *air, const Cell *cell, const float wind[2],
                         Advection *advection) {
    /* Weather comes from all sides, and from upwind the most. */
    static const double eddies[SOURCES][2] = {{1, 0}, {-0.5, 0.866}, {-0.5, -0.866}};
    const GullySurface *surface = air->surface;
    const GullyBearings compass = gully_world_bearings(surface, cell->point);
    const double eddy = surface->radius > 0 ? 0.9 : 0.5, step = (double)air->step;
    for (int32_t s = 0; s < SOURCES; s++) {
        const double east = step * (eddy * eddies[s][0] - (double)wind[0]);
        const double north = step * (eddy * eddies[s][1] - (double)wind[1]);
        const GullyWeights weights = gully_surface_weights(
            surface, gully_add_scaled(gully_add_scaled(cell->point, compass.east, east),
                                      compass.north, north));
        for (int32_t k = 0; k < 3; k++) {
            advection->from[3 * s + k] = weights.vertex[k];
            advection->share[3 * s + k] = (float)(weights.weight[k] / SOURCES);
        }
    }
}

static void set_advection(const Air *air, uint32_t c, float season) {
    const Cell *cell = &air->cells[c];
    Advection *advection = &air->advections[c];
    float wind[2];
    const float rising = find_wind(air->settings, cell, season, wind);
    const float speed = sqrtf(wind[0] * wind[0] + wind[1] * wind[1]) + 0.3F;
    wind[0] /= speed;
    wind[1] /= speed;
    find_sources(air, cell, wind, advection);

    const float climb = wind[0] * cell->rise[0] + wind[1] * cell->rise[1];
    advection->rising = climb > 0 ? rising + (rising + 0.25F) * 2 * climb / (1 + climb)
                                  : rising / (1 - 1.5F * climb);

    /* Land gives up a little moisture, and a flat map takes in more from beyond its edges. */
    const float distance = air->step * air->km, land = air->land[c];
    const bool flat = air->surface->radius <= 0;
    const float from_sea = (1 - land) * distance / SATURATION_LENGTH;
    const float from_land = land * distance / (flat ? 2 * FLAT_MAP : 7 * SATURATION_LENGTH);
    /* Where the trade winds meet they heap moisture up, and forests hand the rain back. */
    const float gathered = air->oceans * land * distance / CONVERGENCE_LENGTH *
                           gully_ease(16, 3, fabsf(belt_latitude(air->settings, cell, season)));
    const float lost = land * distance *
                       (rising / RAINOUT_LENGTH + gully_ease(0.6F, 0, rising) / SUBSIDENCE_LENGTH);
    advection->capacity = cell->capacity;
    advection->keep = 1 / (1 + from_sea + gathered + from_land + lost);
    advection->gain = advection->keep * cell->capacity *
                      (from_sea + gathered + from_land * (flat ? 0.9F : 0.2F + 0.4F * air->oceans));
}

static void rain_for_season(Air *air, float season, float share_of_year) {
    const uint32_t count = air->surface->vertex_count;
    const double longest = air->surface->radius > 0 ? 1.3 * air->surface->radius
                                                    : air->surface->width + air->surface->height;
    const int32_t steps = (int32_t)fmin(longest / (double)air->step, 400) + 2;
#pragma omp parallel num_threads(air->threads)
    {
        float *moisture = air->moisture, *next = air->next;
#pragma omp for
        for (uint32_t c = 0; c < count; c++) {
            set_advection(air, c, season);
            moisture[c] = 0.9F * air->cells[c].capacity;
        }
        for (int32_t step = 0; step < steps; step++) {
#pragma omp for
            for (uint32_t c = 0; c < count; c++) {
                const Advection *advection = &air->advections[c];
                float arriving = 0;
                for (int32_t k = 0; k < 3 * SOURCES; k++)
                    arriving += advection->share[k] * moisture[advection->from[k]];
                next[c] =
                    gully_minf(advection->gain + advection->keep * arriving, advection->capacity);
            }
            float *const last = moisture;
            moisture = next;
            next = last;
        }
#pragma omp for
        for (uint32_t c = 0; c < count; c++) {
            const float humidity = moisture[c] / air->cells[c].capacity;
            air->rain[c] += share_of_year * air->advections[c].rising * moisture[c] * humidity;
        }
    }
}

static bool open_air(Air *air, const GullySurface *fine, GullyError *error) {
    const bool flat = fine->radius <= 0;
    air->surface = gully_world_coarse(
        fine,
        gully_clamp(fine->vertex_count / 2.0, FEWEST_CELLS, flat ? MOST_FLAT_CELLS : MOST_CELLS),
        error);
    if (!air->surface) return false;
    const size_t count = air->surface->vertex_count;
    air->km = flat ? gully_maxf(1e-3F, FLAT_MAP / (float)fmax(fine->width, fine->height))
                   : (float)(GULLY_EARTH_METRES / 1000 / fine->radius);
    air->step = (float)(air->surface->spacing * (flat ? 2.5 : 2));
    air->cells = gully_allocate(count, sizeof *air->cells, error);
    air->advections = gully_allocate(count, sizeof *air->advections, error);
    air->height = gully_allocate(6 * count, sizeof *air->height, error);
    if (!air->cells || !air->advections || !air->height) return false;
    air->land = air->height + count;
    air->temperature = air->land + count;
    air->rain = air->temperature + count;
    air->moisture = air->rain + count;
    air->next = air->moisture + count;
    return true;
}

static void close_air(Air *air) {
    gully_surface_destroy(air->surface);
    gully_free(air->cells);
    gully_free(air->advections);
    gully_free(air->height);
}

/* The terrain, with heights scaled to metres of Earth's air. */
typedef struct Ground {
    const GullySurface *surface;
    GullySea sea;
    float datum, scale;
    float *temperature, *rain;
} Ground;

static float air_height(const Ground *ground, uint32_t v) {
    if (gully_is_sea(&ground->sea, v)) return 0;
    return (ground->sea.heights[v] - ground->datum) * ground->scale;
}

static bool restrict_ground(Air *air, const Ground *ground, GullyError *error) {
    /* The output layers serve as scratch. */
    float *height = ground->temperature, *land = ground->rain;
#pragma omp parallel for num_threads(air->threads)
    for (uint32_t v = 0; v < ground->surface->vertex_count; v++) {
        height[v] = air_height(ground, v);
        land[v] = gully_is_sea(&ground->sea, v) ? 0 : 1;
    }
    /* A void's edge must be no step, or it would rain there. */
    return gully_resample(ground->surface, height, GULLY_FILTER_SMOOTH, air->surface, air->height,
                          air->run, error) &&
           gully_resample(ground->surface, land, GULLY_FILTER_SMOOTH, air->surface, air->land,
                          air->run, error) &&
           gully_fill_voids(air->surface, air->height, error);
}

/* Heights that the coarse surface misses cool the ground, and wet it. */
static bool prolong_climate(Air *air, const Ground *ground, GullyError *error) {
    const float hill = gully_minf((float)air->settings->shadow, 2) / HILL_DOUBLING;
    if (!gully_smooth(air->surface, air->rain, air->surface->radius > 0 ? 1 : 4, error))
        return false;
    for (uint32_t c = 0; c < air->surface->vertex_count; c++)
        air->rain[c] = vf_log2(air->rain[c]) - air->height[c] * hill;
    if (!gully_resample(air->surface, air->temperature, GULLY_FILTER_SMOOTH, ground->surface,
                        ground->temperature, air->run, error) ||
        !gully_resample(air->surface, air->rain, GULLY_FILTER_SMOOTH, ground->surface, ground->rain,
                        air->run, error))
        return false;
    const float lapse = (float)air->settings->lapse / 1000;
    /* A flat map is too small to form storms, so they are added as a factor. */
    const float storms = air->surface->radius > 0 ? 1 : 1.4F;
    const float full_rain = FULL_RAIN * storms * (float)air->settings->humidity;
#pragma omp parallel for num_threads(air->threads)
    for (uint32_t v = 0; v < ground->surface->vertex_count; v++) {
        const bool known = !isnan(ground->sea.heights[v]);
        const float height = air_height(ground, v);
        ground->temperature[v] = known ? ground->temperature[v] - lapse * height : NAN;
        ground->rain[v] = known ? full_rain * vf_exp2(ground->rain[v] + height * hill) : NAN;
    }
    return true;
}

bool gully_add_climate(GullyTerrain *terrain, const GullyClimateSettings *settings,
                       const GullyRun *run, GullyError *error) {
    assert(terrain && settings);
    GullyWorldSettings whole = gully_world_defaults();
    whole.climate = *settings;
    if (!gully_world_check(&whole, error) || !gully_world_check_surface(terrain->surface, error))
        return false;
    const Ground ground = {terrain->surface,
                           gully_terrain_sea(terrain),
                           gully_earth_datum(terrain),
                           (float)gully_air_scale(terrain, settings),
                           gully_terrain_add_layer(terrain, GULLY_LAYER_TEMPERATURE, error),
                           gully_terrain_add_layer(terrain, GULLY_LAYER_RAIN, error)};
    Air air = {.settings = settings, .run = run, .threads = gully_run_threads(run)};
    bool ok = ground.temperature && ground.rain && open_air(&air, terrain->surface, error) &&
              restrict_ground(&air, &ground, error) && measure_continents(&air, error);
    if (ok) {
        describe_cells(&air);
        rain_for_season(&air, -1, 0.3F);
        rain_for_season(&air, 0, 0.4F);
        rain_for_season(&air, 1, 0.3F);
        ok = prolong_climate(&air, &ground, error);
    }
    close_air(&air);
    return ok;
}

bool gully_pass_climate(GullyBuild *build, GullyError *error) {
    if (!gully_add_climate(build->terrain, &build->settings->climate, build->run, error))
        return false;
    build->temperature = gully_terrain_layer(build->terrain, GULLY_LAYER_TEMPERATURE);
    build->rain = gully_terrain_layer(build->terrain, GULLY_LAYER_RAIN);
    gully_build_paint(build, build->maps.temperature, build->temperature);
    gully_build_paint(build, build->maps.rain, build->rain);
    return true;
}
