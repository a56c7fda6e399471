/* Divides the world into Voronoi cells, gives each a kind of land from the theme, and shapes the
 * ground to suit. What a land does fades across its borders. */
#include "world/build.h"
#include "world/voronoi.h"

enum {
    ON_A_PLANET = 170,
    ON_A_MAP = 40,
    FEWEST = 12,
    MOST_REGIONS = 6000,
    FEWEST_VERTICES_EACH = 8
};

static const double NARROWEST = 400; /* metres, at life size */

/* Sums over a region's land. */
typedef struct RegionTotals {
    double samples, height, slope, temperature, rain;
    bool sea;
    uint32_t votes[GULLY_MAX_LANDS]; /* from a painted map */
} RegionTotals;

static int32_t region_count(const GullyBuild *build) {
    const int32_t asked = build->settings->regions.count;
    const double usual = build->surface->radius > 0 ? ON_A_PLANET : ON_A_MAP;
    const double most =
        fmin(MOST_REGIONS, build->surface->vertex_count / (double)FEWEST_VERTICES_EACH);
    if (asked) return (int32_t)fmin(asked / fmax(build->land_share, 0.02), most);
    /* A small map, or a world of small islands, gets fewer regions and not smaller ones. */
    const double narrowest = NARROWEST * build->world->scale;
    const double room = fmax(build->surface->area / (narrowest * narrowest), FEWEST);
    return (int32_t)fmin(fmin(usual / fmax(build->land_share, 0.3), room), most);
}

static void assign_vertices(GullyBuild *build) {
#pragma omp parallel for schedule(dynamic) num_threads(build->threads)
    for (uint32_t block = 0; block < gully_world_blocks(build->surface); block++) {
        GullyPointBlock points;
        const uint32_t first = gully_block_load(build->surface, block, &points);
        int32_t region = 0;
        for (uint32_t k = 0; k < points.count; k++) {
            region = gully_voronoi_find(build->world, gully_block_point(&points, k), region);
            build->region[first + k] = isnan(build->sea.heights[first + k]) ? NAN : (float)region;
        }
    }
}

static void total_regions(GullyBuild *build, RegionTotals *censuses) {
    const GullySurface *surface = build->surface;
    const uint32_t most_samples = 100000, stride = (surface->vertex_count / most_samples) | 1;
    for (uint32_t v = 0; v < surface->vertex_count; v++) {
        if (isnan(build->region[v])) continue;
        const int32_t region = (int32_t)build->region[v];
        RegionTotals *totals = &censuses[region];
        if (gully_is_sea(&build->sea, v)) {
            totals->sea = true;
            continue;
        }
        build->world->regions[region].land_area += gully_surface_area(surface, v);
        const float painted = build->maps.land ? build->maps.land[v] : NAN;
        if (painted >= 0 && painted < (float)build->tables->land_count)
            totals->votes[(int32_t)painted]++;
        if (totals->samples > 0 && v % stride != 0) continue;
        totals->samples++;
        totals->height += (double)((build->sea.heights[v] - build->shore) / build->relief);
        totals->slope += gully_length(gully_surface_gradient(surface, build->sea.heights, v));
        totals->temperature += (double)build->temperature[v];
        totals->rain += (double)build->rain[v];
    }
}

static double suitability(const GullyLandKind *land, const RegionTotals *totals,
                          double mean_slope) {
    if (land->coast && !totals->sea) return 0;
    const double n = totals->samples;
    return (double)(gully_fit(land->temperature, 3, (float)(totals->temperature / n)) *
                    gully_fit(land->rain, 100, (float)(totals->rain / n)) *
                    gully_fit(land->height, 0.08F, (float)(totals->height / n)) *
                    gully_fit(land->slope, 0.3F, (float)(totals->slope / n / mean_slope)));
}

/* By painted votes, or else by lot among those of the theme's lands that suit it. */
static int32_t choose_land(const GullyBuild *build, const RegionTotals *totals, double mean_slope,
                           double lot) {
    const int32_t count = build->tables->land_count;
    int32_t chosen = 0;
    for (int32_t k = 1; k < count; k++)
        if (totals->votes[k] > totals->votes[chosen]) chosen = k;
    if (totals->votes[chosen] > 0) return chosen;

    const double last_resort = 1e-9;
    double tickets[GULLY_MAX_LANDS] = {0}, total = 0;
    for (int32_t k = 0; k < count; k++) {
        const double suits = suitability(&build->tables->lands[k], totals, mean_slope);
        tickets[k] = total += (double)build->links.lands[k] * (suits + last_resort);
    }
    for (chosen = 0; chosen + 1 < count && tickets[chosen] <= lot * total;) chosen++;
    return chosen;
}

static bool label_regions(GullyBuild *build, GullyError *error) {
    GullyWorld *world = build->world;
    RegionTotals *censuses = gully_allocate(world->region_count, sizeof *censuses, error);
    if (!censuses) return false;
    total_regions(build, censuses);
    double slope = 1e-12, samples = 1e-9;
    for (uint32_t r = 0; r < world->region_count; r++) {
        slope += censuses[r].slope;
        samples += censuses[r].samples;
    }
    const uint64_t seed = gully_world_seed(world, GULLY_STREAM_LANDS);
    for (uint32_t r = 0; r < world->region_count; r++)
        if (censuses[r].samples > 0)
            world->regions[r].land =
                choose_land(build, &censuses[r], slope / samples, gully_random_unit(seed, r));
    gully_free(censuses);
    return true;
}

/* A landform is left out where the cells are too wide to show it. */
static float landform_rise(const GullyBuild *build, const GullyLandKind *land) {
    const float rise = gully_minf((float)(land->rise * build->world->scale), 0.1F * build->relief);
    const float cells = (float)build->surface->spacing / rise;
    if (land->landform == GULLY_LANDFORM_NONE) return 0;
    return rise * (float)build->settings->regions.landforms * gully_ease(30, 8, cells);
}

/* What a landform adds to ground that is `height` above the shore. */
static float landform(GullyLandform form, float rise, float height, float crag) {
    if (!(rise > 0 && height > 0)) return 0;
    if (form == GULLY_LANDFORM_CLIFFS)
        return rise * gully_ease(0, 0.06F * rise, height) * gully_ease(4 * rise, 0, height);
    if (form == GULLY_LANDFORM_CRAGS) return rise * crag * crag * gully_ease(0, 2 * rise, height);
    const float tread = height / rise - floorf(height / rise);
    return 0.85F * rise * (gully_ease(0.3F, 0.7F, tread) - tread);
}

static void shape_vertex(GullyBuild *build, uint32_t v, GullyVec3 point, const float *rises,
                         float crag) {
    GullyRegionBlend blend;
    gully_voronoi_blend(build->world, point, (int32_t)build->region[v], 0.4 * build->region_width,
                        &blend);
    const float height = build->sea.heights[v];
    float added = 0;
    for (int32_t k = 0; k < blend.count; k++) {
        const int32_t row = build->world->regions[blend.regions[k]].land;
        const GullyLandKind *land = row < 0 ? NULL : &build->tables->lands[row];
        build->woodland[v] += blend.weights[k] * (land ? (float)land->trees : 1);
        if (land)
            added += blend.weights[k] *
                     landform(land->landform, rises[row], height - build->shore, crag);
    }
    if (added != 0) gully_build_reshape(build, v, height + added);
}

static bool shape_ground(GullyBuild *build, GullyError *error) {
    const GullySurface *surface = build->surface;
    float rises[GULLY_MAX_LANDS] = {0};
    double wavelength = 0;
    for (int32_t k = 0; k < build->tables->land_count; k++) {
        rises[k] = landform_rise(build, &build->tables->lands[k]);
        if (rises[k] > 0 && build->tables->lands[k].landform == GULLY_LANDFORM_CRAGS)
            wavelength = fmax(wavelength, fmax(10 * (double)rises[k], 12 * surface->spacing));
    }
    GullyNoise *crags = NULL;
    if (wavelength > 0) {
        crags = gully_world_noise(surface, gully_world_seed(build->world, GULLY_STREAM_CRAGS),
                                  wavelength, 3, GULLY_FORM_RIDGED, build->run, error);
        if (!crags) return false;
    }
    const float tallest = crags ? (float)gully_noise_facts(crags).high : 1;
#pragma omp parallel for schedule(dynamic) num_threads(build->threads)
    for (uint32_t block = 0; block < gully_world_blocks(surface); block++) {
        if (!gully_build_block_has_land(build, block)) continue;
        GullyPointBlock points;
        float crag[GULLY_WORLD_BLOCK] = {0};
        const uint32_t first = gully_block_load(surface, block, &points);
        if (crags) {
            GullyPointBlock mirrored = points;
            gully_block_noise(surface, crags, &mirrored, crag);
        }
        for (uint32_t k = 0; k < points.count; k++)
            if (gully_build_is_land(build, first + k))
                shape_vertex(build, first + k, gully_block_point(&points, k), rises,
                             crag[k] / tallest);
    }
    gully_noise_destroy(crags);
    return true;
}

bool gully_pass_regions(GullyBuild *build, GullyError *error) {
    GullyWorld *world = build->world;
    build->region = gully_build_layer(build, "", GULLY_LAYER_REGION, error);
    build->woodland = gully_allocate(build->surface->vertex_count, sizeof(float), error);
    if (!build->region || !build->woodland ||
        !gully_voronoi_make(world, region_count(build), gully_world_seed(world, GULLY_STREAM_SITES),
                            error))
        return false;
    build->region_width = sqrt(build->surface->area / world->region_count);
    assign_vertices(build);
    return label_regions(build, error) && shape_ground(build, error);
}
