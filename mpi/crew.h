/* The threads of one rank, which make pieces. They never call MPI: the main thread gives them piece
 * numbers and takes what they have made. */
#ifndef MPI_CREW_H
#define MPI_CREW_H

#include "io/refine/job.h"

/* The most pieces that one call to crew_add may give. */
enum { CREW_MAX_BATCH = 1024 };

/* A piece, as it goes to rank 0. */
typedef struct Parcel {
    int64_t piece;
    float samples[];
} Parcel;

static inline size_t parcel_size(const GullyRefineJob *job) {
    return sizeof(Parcel) + gully_refine_job_piece_size(job);
}

typedef struct CrewTotals {
    int32_t threads;
    int64_t pieces;
    double busy_seconds; /* summed over the threads */
} CrewTotals;

typedef struct Crew Crew;

Crew *crew_start(GullyRefineJob *job, GullyError *error);
/* Waits for the pieces that are being made, drops the rest, and releases every parcel. Takes NULL.
 */
CrewTotals crew_stop(Crew *crew);

int32_t crew_threads(const Crew *crew);
/* How many parcels it has, and so the most that can be taken at once. */
int32_t crew_parcels(const Crew *crew);
/* Whether it is running low on pieces to make. Add pieces only then. */
bool crew_is_hungry(Crew *crew);
void crew_add(Crew *crew, const int64_t *pieces, int32_t count);
/* Whether every piece that was added has been taken. */
bool crew_is_idle(Crew *crew);
/* Fails if a piece could not be made. */
bool crew_check(Crew *crew, GullyError *error);

/* A piece that is made, or NULL. Give it back once it has been used. */
Parcel *crew_take(Crew *crew);
void crew_give_back(Crew *crew, Parcel *parcel);
/* Sleeps until there is a piece to take, or for this long. A NULL crew only sleeps. */
void crew_wait(Crew *crew, double seconds);

#endif
