#include "kernels/droplets/shared/change.h"
#include "kernels/droplets/shared/limit.h"

/* What every vertex shares, copied so that the compiler can keep it in registers. */
typedef struct Limits {
    float datum, base, per_area;
    GullyCeiling ceiling;
    /* Droplets take a plane's cells to be all alike, so there the true areas only correct the
     * books. Dividing by them would raise spikes in the thin cells near a pole. */
    bool even_cells;
} Limits;

/* A void stays as it is, and counts for nothing. */
GULLY_LANES_INLINE VFloat changed_heights(GullyRow row, Limits limits, GullyShortfall sums,
                                          int32_t i, VFloat old, const float *protect) {
    const VMask solid = vf_eq(old, old);
    const VFloat before = row.before ? vf_load(row.before + i) : vf_sub(old, vf_set(limits.datum));
    const VFloat volume = vf_sub(vf_load(row.after + i), before);
    const VFloat cells =
        row.areas ? vf_mul(vf_load(row.areas + i), vf_set(limits.per_area)) : vf_set(1);
    VFloat change = row.areas && !limits.even_cells ? vf_div(volume, cells) : volume;
    if (protect) change = vf_mul(change, unprotected(vf_load(protect)));
    const VFloat floor = row.floors ? vf_load(row.floors + i) : vf_set(limits.base);
    const VFloat height = limited_height(old, change, floor, limits.ceiling.kept_from,
                                         limits.ceiling.sea_level, limits.ceiling.summit);
    const VFloat shortfall = vf_keep(solid, vf_sub(vf_mul(vf_sub(height, old), cells), volume));
    const VFloat of_cut = vf_keep(vf_lt(volume, vf_set(0)), shortfall);
    vf_store(sums.of_cuts + i, vf_add(vf_load(sums.of_cuts + i), of_cut));
    vf_store(sums.of_deposits + i,
             vf_add(vf_load(sums.of_deposits + i), vf_sub(shortfall, of_cut)));
    return vf_select(solid, height, old);
}

void GULLY_LANES_NAME(gully_change_row)(const GullyGuard *guard, const GullyRow *given,
                                        int32_t width, GullyShortfall shortfall) {
    const Limits limits = {guard->datum, guard->base, 1 / guard->mean_area, guard->ceiling,
                           guard->surface->row_widths != NULL};
    const GullyRow row = *given;
    int32_t i = 0;
    for (; i + LANES <= width; i += LANES) {
        const VFloat old = vf_load(row.heights + i);
        vf_store(row.heights + i, changed_heights(row, limits, shortfall, i, old,
                                                  row.protect ? row.protect + i : NULL));
        if (row.replaced) vf_store(row.replaced + i, old);
    }
    if (i == width) return;
    /* The heights after the row may belong to another thread, and a layer may end there. */
    float tail[LANES], protect[LANES] = {0};
    for (int32_t k = 0; k < LANES; k++) tail[k] = i + k < width ? row.heights[i + k] : NAN;
    for (int32_t k = 0; row.protect && i + k < width; k++) protect[k] = row.protect[i + k];
    vf_store(tail, changed_heights(row, limits, shortfall, i, vf_load(tail),
                                   row.protect ? protect : NULL));
    for (int32_t k = 0; row.replaced && i + k < width; k++)
        row.replaced[i + k] = row.heights[i + k];
    for (int32_t k = 0; i + k < width; k++) row.heights[i + k] = tail[k];
}
