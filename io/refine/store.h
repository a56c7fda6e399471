/* The finished pieces of a streamed job, in the hidden folder .NAME.refining beside its output.
 *
 *     pieces   sheets of floats, one after another, each in rows of square tiles as a TIFF has them
 *     journal  the job's key, then a checksum for each piece, or 0; locked while a run lives
 *
 * A piece counts only if it matches its checksum, so neither file needs to be synchronised. */
#ifndef IO_REFINE_STORE_H
#define IO_REFINE_STORE_H

#include "io/export/job.h"

enum { GULLY_PIECE_SIDE = 512, GULLY_PIECE_SAMPLES = GULLY_PIECE_SIDE * GULLY_PIECE_SIDE };

typedef struct GullyStore {
    const char *output;
    int32_t columns, rows, sheets;
    int64_t start; /* bytes before the first sheet, which leave room for a TIFF's header */
    int pieces, journal;
    char folder[PATH_MAX], pieces_path[PATH_MAX], journal_path[PATH_MAX];
} GullyStore;

GullyStore gully_store_layout(const char *output, int32_t columns, int32_t rows, int32_t sheets);
/* Waits for any other run with this output. It starts empty unless it has this key already.
 * `more_bytes` are what the output will need on the same disk. */
bool gully_store_open(GullyStore *store, uint64_t key, double more_bytes, const GullyRun *run,
                      GullyNotes *notes, GullyError *error);
/* Takes one that was never opened, too. */
void gully_store_close(GullyStore *store, bool remove);

bool gully_store_put(const GullyStore *store, int32_t sheet, GullyWindow window,
                     const float *values, GullyError *error);
/* Takes every `step`th column and row. The window's size counts those that are taken. */
bool gully_store_get(const GullyStore *store, int32_t sheet, GullyWindow window, int32_t step,
                     float *values, size_t stride, GullyError *error);

bool gully_store_record(const GullyStore *store, int64_t piece, uint64_t checksum,
                        GullyError *error);
uint64_t gully_store_recorded(const GullyStore *store, int64_t piece);

#endif
