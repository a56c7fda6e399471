#include "io/raster/raster.h"
#include <string.h>

enum { PUT_BYTES = 1 << 16 };

GullyRaster gully_raster_blank(void) {
    return (GullyRaster){.label = gully_label_blank(), .scale = 1};
}

void gully_raster_release(GullyRaster *raster) {
    gully_free(raster->samples);
    gully_free(raster->label_text);
    gully_free(raster->mask);
    raster->samples = raster->label_text = NULL;
    raster->mask = NULL;
}

bool gully_raster_describe(GullyRaster *raster, int64_t columns, int64_t rows, int32_t bands,
                           GullySample sample, GullyError *error) {
    if (columns < 1 || rows < 1 || columns > GULLY_MAX_SIDE || rows > GULLY_MAX_SIDE ||
        columns * rows > GULLY_MAX_PIXELS)
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "a size of %lld x %lld is past the limit: 1 to %d a side, and %d samples",
                          (long long)columns, (long long)rows, GULLY_MAX_SIDE, GULLY_MAX_PIXELS);
    raster->label.columns = (int32_t)columns;
    raster->label.rows = (int32_t)rows;
    raster->label.sample = sample;
    raster->bands = bands;
    raster->white = sample == GULLY_UINT8 ? UINT8_MAX : sample == GULLY_UINT16 ? UINT16_MAX : 1;
    raster->measured = sample == GULLY_INT16 || sample == GULLY_FLOAT32;
    return true;
}

bool gully_raster_allocate(GullyRaster *raster, const GullyInput *input, double least_bytes,
                           GullyError *error) {
    if (least_bytes > (double)input->size)
        return GULLY_FAIL(
            error, GULLY_BAD_DATA,
            "truncated: its header claims %d x %d samples, more than %zu bytes can hold",
            raster->label.columns, raster->label.rows, input->size);
    /* One band of floats becomes the heights where it lies. */
    const bool in_place = raster->bands == 1 && gully_raster_stored(raster) == GULLY_FLOAT32;
    const double heights = in_place ? 0 : (double)gully_raster_pixels(raster) * sizeof(float);
    if (!gully_require_memory((double)gully_raster_bytes(raster) + heights, "reading it", error))
        return false;
    raster->samples = gully_allocate(gully_raster_bytes(raster), 1, error);
    return raster->samples != NULL;
}

void gully_copy_samples(void *to, const void *from, size_t count, GullySample sample,
                        GullyByteOrder order) {
    const size_t size = gully_sample_bytes(sample);
    if (to != from) memcpy(to, from, count * size);
    if (size == 1 || (order == GULLY_BIG_ENDIAN) == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__))
        return;
    /* Copied in and out, as the samples need not be aligned. */
    uint8_t *bytes = to;
    for (size_t k = 0; size == sizeof(uint16_t) && k < count; k++) {
        uint16_t word;
        memcpy(&word, bytes + k * sizeof word, sizeof word);
        word = __builtin_bswap16(word);
        memcpy(bytes + k * sizeof word, &word, sizeof word);
    }
    for (size_t k = 0; size == sizeof(uint32_t) && k < count; k++) {
        uint32_t word;
        memcpy(&word, bytes + k * sizeof word, sizeof word);
        word = __builtin_bswap32(word);
        memcpy(bytes + k * sizeof word, &word, sizeof word);
    }
}

void gully_put_samples(FILE *stream, const GullyRaster *raster, GullyByteOrder order) {
    uint8_t buffer[PUT_BYTES];
    const size_t total = gully_raster_bytes(raster),
                 size = gully_sample_bytes(raster->label.sample);
    for (size_t done = 0; done < total && !ferror(stream); done += PUT_BYTES) {
        const size_t bytes = total - done < PUT_BYTES ? total - done : PUT_BYTES;
        gully_copy_samples(buffer, (const char *)raster->samples + done, bytes / size,
                           raster->label.sample, order);
        fwrite(buffer, 1, bytes, stream);
    }
}
