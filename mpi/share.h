/* Shares a job's pieces among the ranks.
 *
 * Every rank makes pieces on its crew's threads, while its main thread passes the messages. A rank
 * asks rank 0 for pieces when it runs low, and sends each back as it is made. Rank 0 alone writes.
 * An empty batch tells a rank to finish, whether the job is done or has failed, and its last
 * message is its report.
 *
 * MPI's blocking calls spin, and would take a core from the crew, so the main threads poll and
 * sleep. */
#ifndef MPI_SHARE_H
#define MPI_SHARE_H

#include "mpi/crew.h"
#include <mpi.h>

typedef enum Tag {
    TAG_REQUEST, /* to rank 0: an int32_t, the rank's threads */
    TAG_BATCH,   /* the answer: int64_t piece numbers */
    TAG_PARCEL,
    TAG_REPORT,
} Tag;

/* Seconds between polls. A large message moves only while both of its ends are polling. */
#define TRANSFER_POLL 2e-4

typedef struct RankReport {
    char host[MPI_MAX_PROCESSOR_NAME];
    CrewTotals totals;
    GullyError error; /* GULLY_OK if the rank did not fail */
} RankReport;

typedef struct SharedTotals {
    RankReport *reports; /* the caller's, with room for every rank */
    double write_seconds;
} SharedTotals;

/* Rank 0's part. With `ok` false it only dismisses the others, and leaves the error as it is. */
bool share_as_owner(GullyRefineJob *job, bool ok, const GullyRun *run, SharedTotals *totals,
                    GullyError *error);
/* Any other rank's part. Rank 0 reports its failure. */
void share_as_worker(GullyRefineJob *job);

/* A report with this rank's host. */
RankReport report_blank(void);
/* Sets the error to the rank's, naming the rank, and is false. */
bool report_blame(const RankReport *report, int rank, GullyError *error);
/* MPI_Wait, without spinning. */
void wait_asleep(MPI_Request *request);

#endif
