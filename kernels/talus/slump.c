#include "kernels/talus/slump.h"

void gully_slump(const GullyGraph *graph, const GullySlumpJob *job) {
    static GullySpanVisit *const slumps[] = GULLY_LANES_TABLE(gully_slump_span);
    gully_graph_sweep(graph, slumps[graph->isa], job);
}
