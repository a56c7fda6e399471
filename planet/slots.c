/* Which families hold the slots: requests, arrivals and eviction of the least recently used. */
#include "planet/cache.h"

static void unlink_family(GullyLod *lod, int32_t index) {
    const Family *family = &lod->families[index];
    *(family->older == NO_FAMILY ? &lod->oldest : &lod->families[family->older].newer) =
        family->newer;
    *(family->newer == NO_FAMILY ? &lod->newest : &lod->families[family->newer].older) =
        family->older;
}

static void link_as_newest(GullyLod *lod, int32_t index) {
    Family *family = &lod->families[index];
    family->older = lod->newest;
    family->newer = NO_FAMILY;
    family->used = lod->clock;
    *(lod->newest == NO_FAMILY ? &lod->oldest : &lod->families[lod->newest].newer) = index;
    lod->newest = index;
}

void gully_lod_touch(GullyLod *lod, int32_t family) {
    unlink_family(lod, family);
    link_as_newest(lod, family);
}

static void release(GullyLod *lod, int32_t index) {
    Family *family = &lod->families[index];
    unlink_family(lod, index);
    lod->nodes[family->parent].family = NO_FAMILY;
    if (family->parent >= GULLY_FACES) lod->families[family_of(family->parent)].child_families--;
    family->newer = lod->first_free;
    lod->first_free = index;
    lod->frame.resident -= 4;
}

static void occupy(GullyLod *lod, int32_t parent) {
    const int32_t index = lod->first_free;
    lod->first_free = lod->families[index].newer;
    lod->families[index] = (Family){.parent = parent};
    link_as_newest(lod, index);
    lod->nodes[parent].family = index;
    if (parent >= GULLY_FACES) lod->families[family_of(parent)].child_families++;
    lod->frame.resident += 4;
    lod->in_flight[lod->in_flight_count++] = index;
    gully_loaders_submit(lod->loaders, index);
}

/* Frees the oldest family from `cursor` on that nothing depends on. */
static bool evict(GullyLod *lod, int32_t *cursor) {
    while (*cursor != NO_FAMILY && lod->families[*cursor].used != lod->clock) {
        const int32_t index = *cursor;
        const Family *family = &lod->families[index];
        *cursor = family->newer;
        if (!family->ready || family->child_families > 0) continue;
        release(lod, index);
        lod->frame.evictions += 4;
        return true;
    }
    return false;
}

static void record_failure(GullyLod *lod, int32_t index) {
    if (lod->frame.error_count < MAX_FRAME_ERRORS)
        lod->errors[lod->frame.error_count++] = *gully_loaders_error(lod->loaders, index);
    lod->frame.failures++;
    lod->nodes[lod->families[index].parent].cannot_split = true;
    release(lod, index);
}

void gully_lod_receive(GullyLod *lod) {
    int32_t kept = 0;
    for (int32_t k = 0; k < lod->in_flight_count; k++) {
        const int32_t index = lod->in_flight[k];
        const GullyJobState state = gully_loaders_state(lod->loaders, index);
        if (state == GULLY_JOB_DONE) {
            lod->families[index].ready = true;
            lod->frame.loads += 4;
        } else if (state == GULLY_JOB_FAILED) {
            record_failure(lod, index);
        } else {
            lod->in_flight[kept++] = index;
        }
    }
    lod->in_flight_count = kept;
}

static void cancel_unwanted(GullyLod *lod) {
    int32_t kept = 0;
    for (int32_t k = 0; k < lod->in_flight_count; k++) {
        const int32_t index = lod->in_flight[k];
        if (lod->families[index].used != lod->clock && gully_loaders_cancel(lod->loaders, index))
            release(lod, index);
        else
            lod->in_flight[kept++] = index;
    }
    lod->in_flight_count = kept;
}

/* A Shell sort, highest priority first: qsort may allocate. */
static void sort_requests(Request *requests, int32_t count) {
    static const int32_t gaps[] = {1750, 701, 301, 132, 57, 23, 10, 4, 1};
    for (size_t g = 0; g < GULLY_COUNT(gaps); g++)
        for (int32_t k = gaps[g]; k < count; k++) {
            const Request request = requests[k];
            int32_t place = k;
            for (; place >= gaps[g] && requests[place - gaps[g]].priority < request.priority;
                 place -= gaps[g])
                requests[place] = requests[place - gaps[g]];
            requests[place] = request;
        }
}

void gully_lod_request(GullyLod *lod) {
    cancel_unwanted(lod);
    sort_requests(lod->requests, lod->request_count);
    int32_t queued = 0, cursor = lod->oldest;
    for (int32_t k = 0; k < lod->request_count; k++) {
        const int32_t parent = lod->requests[k].node;
        if (lod->nodes[parent].family == NO_FAMILY) {
            if (lod->first_free == NO_FAMILY && !evict(lod, &cursor)) continue;
            occupy(lod, parent);
        }
        lod->queue[queued++] = lod->nodes[parent].family;
    }
    gully_loaders_order(lod->loaders, lod->queue, queued);
    lod->frame.pending = 4 * lod->request_count;
}
