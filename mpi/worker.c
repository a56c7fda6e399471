/* What every rank but the first does. */
#include "mpi/share.h"

/* Seconds. With no message due, nothing changes until the crew makes a piece, which wakes it. */
#define LONG_WAIT 0.05

typedef struct Shipment {
    Parcel *parcel;
    MPI_Request request;
} Shipment;

typedef struct Worker {
    Crew *crew;
    int parcel_bytes;
    Shipment *shipments;
    int32_t shipping;
    bool asked, dismissed;
} Worker;

static void ask(Worker *worker) {
    const int32_t threads = crew_threads(worker->crew);
    MPI_Send(&threads, 1, MPI_INT32_T, 0, TAG_REQUEST, MPI_COMM_WORLD);
    worker->asked = true;
}

static bool take_batch(Worker *worker) {
    int arrived, count;
    MPI_Status status;
    MPI_Iprobe(0, TAG_BATCH, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived) return false;
    int64_t pieces[CREW_MAX_BATCH];
    MPI_Recv(pieces, CREW_MAX_BATCH, MPI_INT64_T, 0, TAG_BATCH, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_INT64_T, &count);
    crew_add(worker->crew, pieces, count);
    worker->asked = false;
    worker->dismissed = count == 0;
    return true;
}

static void ship(Worker *worker) {
    for (Parcel *parcel; (parcel = crew_take(worker->crew));) {
        Shipment *shipment = &worker->shipments[worker->shipping++];
        shipment->parcel = parcel;
        MPI_Isend(parcel, worker->parcel_bytes, MPI_BYTE, 0, TAG_PARCEL, MPI_COMM_WORLD,
                  &shipment->request);
    }
    for (int32_t k = worker->shipping - 1; k >= 0; k--) {
        int sent;
        MPI_Test(&worker->shipments[k].request, &sent, MPI_STATUS_IGNORE);
        if (!sent) continue;
        crew_give_back(worker->crew, worker->shipments[k].parcel);
        worker->shipments[k] = worker->shipments[--worker->shipping];
    }
}

static void serve(Worker *worker, GullyError *error) {
    for (;;) {
        const bool ok = crew_check(worker->crew, error);
        if (ok && !worker->asked && !worker->dismissed && crew_is_hungry(worker->crew)) ask(worker);
        ship(worker);
        if (worker->asked && take_batch(worker)) continue;
        const bool talking = worker->asked || worker->shipping > 0;
        if (!talking && (!ok || (worker->dismissed && crew_is_idle(worker->crew)))) return;
        crew_wait(worker->crew, talking ? TRANSFER_POLL : LONG_WAIT);
    }
}

void share_as_worker(GullyRefineJob *job) {
    RankReport report = report_blank();
    Worker worker = {.crew = crew_start(job, &report.error), .parcel_bytes = (int)parcel_size(job)};
    if (worker.crew)
        worker.shipments =
            gully_allocate((size_t)crew_parcels(worker.crew), sizeof(Shipment), &report.error);
    if (worker.shipments) serve(&worker, &report.error);
    report.totals = crew_stop(worker.crew);
    gully_free(worker.shipments);
    MPI_Request request;
    MPI_Isend(&report, sizeof report, MPI_BYTE, 0, TAG_REPORT, MPI_COMM_WORLD, &request);
    wait_asleep(&request);
}
