#include "mpi/share.h"

RankReport report_blank(void) {
    RankReport report = {0};
    int length;
    MPI_Get_processor_name(report.host, &length);
    return report;
}

bool report_blame(const RankReport *report, int rank, GullyError *error) {
    return GULLY_FAIL(error, report->error.status, "rank %d on %s: %s", rank, report->host,
                      report->error.message);
}

void wait_asleep(MPI_Request *request) {
    for (;; crew_wait(NULL, TRANSFER_POLL)) {
        int done;
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done) return;
    }
}
