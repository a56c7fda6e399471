/* Rank 0: it deals out the pieces, makes some itself, and writes them all. */
#include "mpi/dealer.h"
#include "mpi/share.h"

#define IDLE_POLL 2e-3 /* seconds */

enum { PIECES_PER_THREAD = 4 /* in a batch */, MAX_ARRIVALS = 8 };

typedef struct Arrival {
    Parcel *parcel;
    MPI_Request request;
} Arrival;

typedef struct Owner {
    GullyRefineJob *job;
    Crew *crew;
    SharedTotals *totals;
    int ranks, reported;
    Stretch *stretches;             /* by rank */
    int64_t missing;                /* pieces that are not yet written */
    Arrival arrivals[MAX_ARRIVALS]; /* the first `arriving` are in use */
    int32_t arriving, arrival_count;
    bool ok;
    GullyError *error; /* the first failure */
} Owner;

/* Passes over the pieces that a stopped run has made. */
static int32_t deal(Owner *owner, int rank, int32_t threads, int64_t pieces[CREW_MAX_BATCH]) {
    const int32_t most = gully_mini(threads * PIECES_PER_THREAD, CREW_MAX_BATCH);
    int32_t count = 0;
    while (owner->ok && count == 0) {
        const Stretch batch = dealer_deal(owner->stretches, owner->ranks, rank, most);
        if (stretch_length(batch) == 0) break;
        for (int64_t piece = batch.next; piece < batch.end; piece++)
            if (!gully_refine_job_has(owner->job, piece)) pieces[count++] = piece;
    }
    return count;
}

static void deliver(Owner *owner, const Parcel *parcel) {
    if (!owner->ok) return;
    const double start = gully_seconds();
    owner->ok = gully_refine_job_deliver(owner->job, parcel->piece, parcel->samples, owner->error);
    owner->totals->write_seconds += gully_seconds() - start;
    owner->missing--;
}

static void answer_request(Owner *owner, int rank) {
    int32_t threads;
    int64_t pieces[CREW_MAX_BATCH];
    MPI_Recv(&threads, 1, MPI_INT32_T, rank, TAG_REQUEST, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(pieces, deal(owner, rank, threads, pieces), MPI_INT64_T, rank, TAG_BATCH,
             MPI_COMM_WORLD);
}

static void take_report(Owner *owner, int rank) {
    RankReport *report = &owner->totals->reports[rank];
    MPI_Recv(report, sizeof *report, MPI_BYTE, rank, TAG_REPORT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    owner->reported++;
    if (owner->ok && report->error.status != GULLY_OK)
        owner->ok = report_blame(report, rank, owner->error);
}

/* Takes the next message, in the order that its rank sent them, unless every parcel is in use. */
static bool take_message(Owner *owner) {
    int arrived;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived || (status.MPI_TAG == TAG_PARCEL && owner->arriving == owner->arrival_count))
        return false;
    if (status.MPI_TAG == TAG_REQUEST) {
        answer_request(owner, status.MPI_SOURCE);
    } else if (status.MPI_TAG == TAG_REPORT) {
        take_report(owner, status.MPI_SOURCE);
    } else {
        Arrival *arrival = &owner->arrivals[owner->arriving++];
        MPI_Irecv(arrival->parcel, (int)parcel_size(owner->job), MPI_BYTE, status.MPI_SOURCE,
                  TAG_PARCEL, MPI_COMM_WORLD, &arrival->request);
    }
    return true;
}

static bool deliver_arrival(Owner *owner) {
    for (int32_t k = 0; k < owner->arriving; k++) {
        int arrived;
        MPI_Test(&owner->arrivals[k].request, &arrived, MPI_STATUS_IGNORE);
        if (!arrived) continue;
        const Arrival done = owner->arrivals[k];
        deliver(owner, done.parcel);
        owner->arrivals[k] = owner->arrivals[--owner->arriving];
        owner->arrivals[owner->arriving] = done;
        return true;
    }
    return false;
}

static bool tend_crew(Owner *owner) {
    int64_t pieces[CREW_MAX_BATCH];
    owner->ok = crew_check(owner->crew, owner->error);
    const int32_t count =
        crew_is_hungry(owner->crew) ? deal(owner, 0, crew_threads(owner->crew), pieces) : 0;
    if (count) crew_add(owner->crew, pieces, count);
    Parcel *parcel = crew_take(owner->crew);
    if (!parcel) return count > 0;
    deliver(owner, parcel);
    crew_give_back(owner->crew, parcel);
    return true;
}

static bool prepare(Owner *owner) {
    owner->stretches = gully_allocate((size_t)owner->ranks, sizeof(Stretch), owner->error);
    if (!owner->stretches) return false;
    dealer_start(owner->stretches, owner->ranks, gully_refine_job_pieces(owner->job));
    const int32_t arrivals = gully_mini(2 * (owner->ranks - 1), MAX_ARRIVALS);
    for (; owner->arrival_count < arrivals; owner->arrival_count++)
        if (!(owner->arrivals[owner->arrival_count].parcel =
                  gully_allocate(1, parcel_size(owner->job), owner->error)))
            return false;
    for (int64_t piece = 0; piece < gully_refine_job_pieces(owner->job); piece++)
        owner->missing += !gully_refine_job_has(owner->job, piece);
    owner->crew = crew_start(owner->job, owner->error);
    return owner->crew != NULL;
}

bool share_as_owner(GullyRefineJob *job, bool ok, const GullyRun *run, SharedTotals *totals,
                    GullyError *error) {
    Owner owner = {.job = job, .totals = totals, .reported = 1, .error = error};
    MPI_Comm_size(MPI_COMM_WORLD, &owner.ranks);
    owner.ok = ok && prepare(&owner);
    const double pieces = (double)gully_refine_job_pieces(job);
    while (owner.reported < owner.ranks || owner.arriving > 0 || (owner.ok && owner.missing > 0)) {
        bool busy = owner.ok && tend_crew(&owner);
        while (take_message(&owner)) busy = true;
        busy |= deliver_arrival(&owner);
        owner.ok = owner.ok &&
                   gully_run_report(run, "refining", 1 - (double)owner.missing / pieces, error);
        if (!busy)
            crew_wait(owner.ok ? owner.crew : NULL, owner.arriving ? TRANSFER_POLL : IDLE_POLL);
    }
    totals->reports[0] = report_blank();
    totals->reports[0].totals = crew_stop(owner.crew);
    for (int32_t k = 0; k < owner.arrival_count; k++) gully_free(owner.arrivals[k].parcel);
    gully_free(owner.stretches);
    return owner.ok;
}
