/* A block holds the differences between successive words, sorted into four planes of bytes. The
 * high planes of smooth ground then shrink well, and zstd passes quickly over the low ones. */
#include "io/terrain/blocks.h"
#include <gully/maths.h>
#include <omp.h>
#include <string.h>
#include <zstd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    WORD_BYTES = 4,
    BLOCK_BYTES = GULLY_BLOCK_WORDS * WORD_BYTES,
    PACKED_BYTES = ZSTD_COMPRESSBOUND(BLOCK_BYTES),
    SIZE_BYTES = 4,
    BATCH = 64,
    EFFORT = 1,
};

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size-- > 0) value = value << 8 | bytes[size];
    return value;
}

void gully_frame_put(FILE *stream, const void *bytes, size_t size, uint64_t seed) {
    const uint64_t checksum = XXH3_64bits_withSeed(bytes, size, seed);
    for (size_t k = 0; k < GULLY_FRAME_BYTES; k++)
        fputc((uint8_t)(k < SIZE_BYTES ? size >> 8 * k : checksum >> 8 * (k - SIZE_BYTES)), stream);
    fwrite(bytes, 1, size, stream);
}

bool gully_frame_next(const GullyInput *input, size_t *offset, GullyFrame *frame) {
    if (input->size < *offset + GULLY_FRAME_BYTES) return false;
    frame->size = little_endian(input->bytes + *offset, SIZE_BYTES);
    *offset += GULLY_FRAME_BYTES;
    frame->bytes = input->bytes + *offset;
    if (frame->size > input->size - *offset) return false;
    *offset += frame->size;
    return true;
}

bool gully_frame_is_intact(const GullyFrame *frame, uint64_t seed) {
    const size_t checksum_bytes = GULLY_FRAME_BYTES - SIZE_BYTES;
    return XXH3_64bits_withSeed(frame->bytes, frame->size, seed) ==
           little_endian(frame->bytes - checksum_bytes, checksum_bytes);
}

static uint32_t word_at(const uint8_t *words, size_t index) {
    uint32_t word;
    memcpy(&word, words + index * sizeof word, sizeof word);
    return word;
}

static void scatter(uint32_t difference, uint8_t *restrict planes, size_t index, size_t count) {
    /* Zigzag, so that small differences of either sign have no high bits. */
    const uint32_t folded = difference << 1 ^ (0 - (difference >> 31));
    for (size_t plane = 0; plane < WORD_BYTES; plane++)
        planes[plane * count + index] = (uint8_t)(folded >> 8 * plane);
}

static void split(const uint8_t *restrict words, size_t count, uint8_t *restrict planes) {
    scatter(word_at(words, 0), planes, 0, count);
#pragma omp simd
    for (size_t k = 1; k < count; k++)
        scatter(word_at(words, k) - word_at(words, k - 1), planes, k, count);
}

static void join(const uint8_t *restrict planes, size_t count, uint8_t *restrict words) {
    for (size_t k = 0; k < count; k++) {
        uint32_t folded = 0;
        for (size_t plane = 0; plane < WORD_BYTES; plane++)
            folded |= (uint32_t)planes[plane * count + k] << 8 * plane;
        const uint32_t difference = folded >> 1 ^ (0 - (folded & 1));
        memcpy(words + k * WORD_BYTES, &difference, WORD_BYTES);
    }
    uint32_t word = 0;
    for (size_t k = 0; k < count; k++) {
        word += word_at(words, k);
        memcpy(words + k * WORD_BYTES, &word, WORD_BYTES);
    }
}

/* Up to BATCH blocks, which threads share. */
typedef struct Batch {
    size_t first_word, words;
    int32_t blocks;
    GullyFrame frames[BATCH];
} Batch;

static Batch batch_from(size_t first_word, size_t count) {
    const size_t most = (size_t)BATCH * GULLY_BLOCK_WORDS;
    const size_t words = count - first_word < most ? count - first_word : most;
    return (Batch){
        .first_word = first_word, .words = words, .blocks = (int32_t)gully_block_count(words)};
}

static size_t words_in(const Batch *batch, int32_t block) {
    const size_t left = batch->words - (size_t)block * GULLY_BLOCK_WORDS;
    return left < GULLY_BLOCK_WORDS ? left : GULLY_BLOCK_WORDS;
}

static size_t first_byte(const Batch *batch, int32_t block) {
    return batch->first_word * WORD_BYTES + (size_t)block * BLOCK_BYTES;
}

/* Each plane gets entropy tables of its own. 0 on failure. */
static size_t pack(ZSTD_CCtx *packer, const uint8_t *planes, size_t count, uint8_t *to) {
    ZSTD_outBuffer out = {to, PACKED_BYTES, 0};
    ZSTD_CCtx_reset(packer, ZSTD_reset_session_only);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, EFFORT);
    ZSTD_CCtx_setPledgedSrcSize(packer, count * WORD_BYTES);
    for (size_t plane = 0; plane < WORD_BYTES; plane++) {
        ZSTD_inBuffer in = {planes + plane * count, count, 0};
        if (ZSTD_compressStream2(packer, &out, &in,
                                 plane + 1 < WORD_BYTES ? ZSTD_e_flush : ZSTD_e_end))
            return 0;
    }
    return out.pos;
}

static bool pack_batch(Batch *batch, const uint8_t *words, uint8_t *packed, int32_t threads) {
    bool ok = true;
#pragma omp parallel num_threads(gully_mini(threads, batch->blocks)) reduction(&& : ok)
    {
        ZSTD_CCtx *packer = ZSTD_createCCtx();
        uint8_t *planes = gully_allocate(BLOCK_BYTES, 1, NULL);
#pragma omp for schedule(dynamic)
        for (int32_t block = 0; block < batch->blocks; block++) {
            uint8_t *to = packed + (size_t)block * PACKED_BYTES;
            if (planes) split(words + first_byte(batch, block), words_in(batch, block), planes);
            batch->frames[block] = (GullyFrame){
                to, planes && packer ? pack(packer, planes, words_in(batch, block), to) : 0};
            ok = ok && batch->frames[block].size > 0;
        }
        gully_free(planes);
        ZSTD_freeCCtx(packer);
    }
    return ok;
}

bool gully_blocks_write(FILE *stream, GullyBlocks *blocks, const void *words, size_t count,
                        const GullyRun *run, GullyError *error) {
    uint8_t *packed = gully_allocate((size_t)batch_from(0, count).blocks, PACKED_BYTES, error);
    bool ok = packed != NULL;
    for (size_t first = 0; ok && first < count && !ferror(stream);) {
        Batch batch = batch_from(first, count);
        ok =
            gully_run_report(run, "writing", (double)blocks->done / (double)blocks->total, error) &&
            (pack_batch(&batch, words, packed, gully_run_threads(run)) ||
             GULLY_FAIL(error, GULLY_NO_MEMORY, "out of memory while compressing"));
        for (int32_t k = 0; ok && k < batch.blocks; k++)
            gully_frame_put(stream, batch.frames[k].bytes, batch.frames[k].size, ++blocks->done);
        first += batch.words;
    }
    gully_free(packed);
    return ok;
}

/* The first block that is damaged, or BATCH. */
static int32_t unpack_batch(const Batch *batch, uint64_t first_seed, uint8_t *words,
                            uint8_t *planes, int32_t threads) {
    int32_t damaged = BATCH;
#pragma omp parallel num_threads(threads) reduction(min : damaged)
    {
        ZSTD_DCtx *unpacker = ZSTD_createDCtx();
        uint8_t *own = planes + (size_t)omp_get_thread_num() * BLOCK_BYTES;
#pragma omp for schedule(dynamic)
        for (int32_t block = 0; block < batch->blocks; block++) {
            const GullyFrame *frame = &batch->frames[block];
            const size_t count = words_in(batch, block);
            if (unpacker && gully_frame_is_intact(frame, first_seed + (uint64_t)block) &&
                ZSTD_decompressDCtx(unpacker, own, BLOCK_BYTES, frame->bytes, frame->size) ==
                    count * WORD_BYTES)
                join(own, count, words + first_byte(batch, block));
            else
                damaged = gully_mini(damaged, block);
        }
        ZSTD_freeDCtx(unpacker);
    }
    return damaged;
}

bool gully_blocks_read(const GullyInput *input, GullyBlocks *blocks, void *words, size_t count,
                       GullyError *error) {
    const int32_t threads =
        gully_clampi(batch_from(0, count).blocks, 1, gully_run_threads(input->run));
    uint8_t *planes = gully_allocate((size_t)threads, BLOCK_BYTES, error);
    bool ok = planes != NULL;
    for (size_t first = 0; ok && first < count;) {
        Batch batch = batch_from(first, count);
        for (int32_t k = 0; ok && k < batch.blocks; k++)
            ok = gully_frame_next(input, &blocks->offset, &batch.frames[k]) ||
                 GULLY_FAIL(error, GULLY_BAD_DATA, "truncated: it ends in the middle of its data");
        ok = ok && gully_run_report(input->run, "reading",
                                    (double)blocks->done / (double)blocks->total, error);
        const int32_t damaged =
            ok ? unpack_batch(&batch, blocks->done + 1, words, planes, threads) : BATCH;
        if (damaged < BATCH)
            ok = GULLY_FAIL(error, GULLY_BAD_DATA, "damaged: block %llu fails its checksum",
                            (unsigned long long)blocks->done + 1 + (unsigned long long)damaged);
        blocks->done += (uint64_t)batch.blocks;
        first += batch.words;
    }
    gully_free(planes);
    return ok;
}
