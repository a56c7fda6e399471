/* OpenEXR: the first part, at its finest level. */
#include "io/raster/raster.h"
#include <errno.h>
#include <openexr.h>
#include <string.h>
#include <strings.h>

/* ZIP shrinks halves by 1032 at best, and every other method by less. */
#define LEAST_BYTES_PER_PIXEL (2.0 / 1032 / 4)
enum { MAX_BANDS = 4, LARGEST_TILE = 1 << 14 };

static const char label_attribute[] = "gully";

typedef struct Exr {
    exr_context_t context;
    const GullyInput *input;
    FILE *stream;
    char problem[256];            /* the library's first error */
    const char *bands[MAX_BANDS]; /* the channels that are read */
} Exr;

static void keep_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)code;
    void *user = NULL;
    if (!context || exr_get_user_data(context, &user) != EXR_ERR_SUCCESS || !user) return;
    Exr *exr = user;
    if (!*exr->problem) snprintf(exr->problem, sizeof exr->problem, "%s", message);
}

/* ---- Reading ---- */

static bool check(const Exr *exr, exr_result_t result, GullyError *error) {
    return result == EXR_ERR_SUCCESS ||
           GULLY_FAIL(error, GULLY_BAD_DATA, "damaged or truncated EXR: %s",
                      *exr->problem ? exr->problem : exr_get_default_error_message(result));
}

static int64_t read_bytes(exr_const_context_t context, void *user, void *to, uint64_t wanted,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const GullyInput *input = ((const Exr *)user)->input;
    if (offset >= input->size) return 0;
    const size_t size = wanted < input->size - offset ? wanted : input->size - offset;
    memcpy(to, input->bytes + offset, size);
    return (int64_t)size;
}

static int64_t file_size(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const Exr *)user)->input->size;
}

/* A render's channels carry their layer's name before a dot. */
static const char *find_channel(const exr_attr_chlist_t *channels, const char *name) {
    const char *found = NULL;
    for (int k = 0; k < channels->num_channels; k++) {
        const char *whole = channels->entries[k].name.str, *dot = strrchr(whole, '.');
        if (strcasecmp(whole, name) == 0) return whole;
        if (dot && !found && strcasecmp(dot + 1, name) == 0) found = whole;
    }
    return found;
}

/* 0 if no channel is plainly the picture. */
static int32_t choose_bands(Exr *exr, const exr_attr_chlist_t *channels) {
    const char *red = find_channel(channels, "R"), *alpha = find_channel(channels, "A");
    exr->bands[1] = find_channel(channels, "G");
    exr->bands[2] = find_channel(channels, "B");
    int32_t count = red && exr->bands[1] && exr->bands[2] ? 3 : 1;
    const char *grey = find_channel(channels, "Y");
    exr->bands[0] = count == 1 && grey ? grey : red;
    if (channels->num_channels == 1) {
        exr->bands[0] = channels->entries[0].name.str;
        return 1;
    }
    if (alpha) exr->bands[count++] = alpha;
    return exr->bands[0] ? count : 0;
}

static bool read_header(Exr *exr, exr_attr_box2i_t *window, GullyRaster *raster,
                        GullyError *error) {
    const exr_attr_chlist_t *channels = NULL;
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    if (!check(exr, exr_get_channels(exr->context, 0, &channels), error) ||
        !check(exr, exr_get_data_window(exr->context, 0, window), error) ||
        !check(exr, exr_get_storage(exr->context, 0, &storage), error) ||
        !check(exr, exr_get_compression(exr->context, 0, &compression), error))
        return false;
    const int32_t bands = choose_bands(exr, channels);
    bool subsampled = false, all_halves = true;
    for (int k = 0; k < channels->num_channels; k++) {
        subsampled |= channels->entries[k].x_sampling != 1 || channels->entries[k].y_sampling != 1;
        all_halves &= channels->entries[k].pixel_type == EXR_PIXEL_HALF;
    }
    if (!bands || subsampled || (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "it is not a flat EXR with one channel, Y, or R, G and B");
    /* OpenEXRCore 3.1 has no DWA, and misreads floats under B44. */
    const bool b44 = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
    if (compression >= EXR_COMPRESSION_DWAA || (b44 && !all_halves))
        return GULLY_FAIL(error, GULLY_UNSUPPORTED,
                          "its %s compression cannot be read; save it with ZIP or PIZ",
                          b44 ? "B44" : "DWA");
    const char *label = NULL;
    int32_t label_size = 0;
    exr_attr_get_string(exr->context, 0, label_attribute, &label_size, &label);
    *exr->problem = '\0';
    return gully_raster_describe(raster, (int64_t)window->max.x - window->min.x + 1,
                                 (int64_t)window->max.y - window->min.y + 1, bands, GULLY_FLOAT32,
                                 error) &&
           (!label || gully_raster_keep_label(raster, label, (size_t)label_size, error)) &&
           gully_raster_allocate(
               raster, exr->input,
               (double)gully_raster_pixels(raster) *
                   (compression == EXR_COMPRESSION_NONE ? 2 : LEAST_BYTES_PER_PIXEL),
               error);
}

/* Each channel goes to a plane of its own: the library's paths for interleaved and skipped
 * channels assume particular orders. */
static bool decode_chunk(Exr *exr, const exr_chunk_info_t *chunk, exr_decode_pipeline_t *decoder,
                         float *planes, GullyError *error) {
    if (!check(exr,
               decoder->channels ? exr_decoding_update(exr->context, 0, chunk, decoder)
                                 : exr_decoding_initialize(exr->context, 0, chunk, decoder),
               error))
        return false;
    for (int16_t k = 0; k < decoder->channel_count; k++) {
        exr_coding_channel_info_t *channel = &decoder->channels[k];
        channel->decode_to_ptr =
            (uint8_t *)(planes + (size_t)k * (size_t)chunk->width * (size_t)chunk->height);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = chunk->width * channel->user_pixel_stride;
    }
    return check(exr, exr_decoding_choose_default_routines(exr->context, 0, decoder), error) &&
           check(exr, exr_decoding_run(exr->context, 0, decoder), error);
}

static void place_chunk(const Exr *exr, const exr_decode_pipeline_t *decoder, int32_t left,
                        int32_t top, GullyRaster *raster) {
    const int32_t width = gully_mini(decoder->chunk.width, raster->label.columns - left);
    const int32_t height = gully_mini(decoder->chunk.height, raster->label.rows - top);
    const size_t bands = (size_t)raster->bands;
    for (int16_t k = 0; k < decoder->channel_count; k++)
        for (size_t band = 0; band < bands; band++) {
            if (strcmp(decoder->channels[k].channel_name, exr->bands[band]) != 0) continue;
            const float *from = (const void *)decoder->channels[k].decode_to_ptr;
            for (int32_t j = 0; j < height; j++, from += decoder->chunk.width) {
                float *to =
                    (float *)raster->samples +
                    ((size_t)(top + j) * (size_t)raster->label.columns + (size_t)left) * bands +
                    band;
                for (int32_t i = 0; i < width; i++) to[(size_t)i * bands] = from[i];
            }
        }
}

static bool read_chunks(Exr *exr, const exr_attr_box2i_t *window, GullyRaster *raster,
                        GullyError *error) {
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    const exr_attr_chlist_t *channels = NULL;
    exr_get_storage(exr->context, 0, &storage);
    exr_get_channels(exr->context, 0, &channels);
    const bool tiled = storage == EXR_STORAGE_TILED;
    int32_t width = raster->label.columns, height = 1;
    if (!check(exr,
               tiled ? exr_get_tile_sizes(exr->context, 0, 0, 0, &width, &height)
                     : exr_get_scanlines_per_chunk(exr->context, 0, &height),
               error))
        return false;
    float *planes = gully_allocate((size_t)width * (size_t)height,
                                   (size_t)channels->num_channels * sizeof(float), error);
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool ok = planes != NULL;
    for (int32_t top = 0; ok && top < raster->label.rows; top += height) {
        ok = gully_run_report(exr->input->run, "reading", (double)top / raster->label.rows, error);
        for (int32_t left = 0; ok && left < raster->label.columns; left += width) {
            exr_chunk_info_t chunk = {0};
            const exr_result_t found =
                tiled ? exr_read_tile_chunk_info(exr->context, 0, left / width, top / height, 0, 0,
                                                 &chunk)
                      : exr_read_scanline_chunk_info(exr->context, 0, window->min.y + top, &chunk);
            const bool fits = chunk.width <= width && chunk.height <= height;
            ok = check(exr, fits ? found : EXR_ERR_BAD_CHUNK_LEADER, error) &&
                 decode_chunk(exr, &chunk, &decoder, planes, error);
            if (ok) place_chunk(exr, &decoder, left, top, raster);
        }
    }
    exr_decoding_destroy(exr->context, &decoder);
    gully_free(planes);
    return ok;
}

bool gully_read_exr(const GullyInput *input, GullyRaster *raster, GullyError *error) {
    Exr exr = {.input = input};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = keep_error;
    setup.user_data = &exr;
    setup.read_fn = read_bytes;
    setup.size_fn = file_size;
    setup.max_tile_width = setup.max_tile_height = LARGEST_TILE;
    exr_attr_box2i_t window;
    const bool ok = check(&exr, exr_start_read(&exr.context, "EXR", &setup), error) &&
                    read_header(&exr, &window, raster, error) &&
                    read_chunks(&exr, &window, raster, error);
    if (exr.context) exr_finish(&exr.context);
    return ok;
}

/* ---- Writing, uncompressed ---- */

static int64_t write_bytes(exr_const_context_t context, void *user, const void *from, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    FILE *stream = ((const Exr *)user)->stream;
    const bool placed =
        ftello(stream) == (off_t)offset || fseeko(stream, (off_t)offset, SEEK_SET) == 0;
    return placed && fwrite(from, 1, size, stream) == size ? (int64_t)size : -1;
}

static exr_result_t put_header(Exr *exr, const GullyRaster *raster, const char *names) {
    int part = 0;
    exr_result_t result = exr_add_part(exr->context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(exr->context, part, raster->label.columns,
                                                     raster->label.rows, EXR_COMPRESSION_NONE);
    for (; *names && !result; names++)
        result = exr_add_channel(exr->context, part, (char[]){*names, '\0'}, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LINEAR, 1, 1);
    if (!result)
        result = exr_attr_set_string(exr->context, part, label_attribute, raster->label_text);
    return result ? result : exr_write_header(exr->context);
}

static exr_result_t put_rows(Exr *exr, const GullyRaster *raster, size_t channels, float *line) {
    const size_t columns = (size_t)raster->label.columns;
    exr_result_t result = EXR_ERR_SUCCESS;
    for (int32_t row = 0; row < raster->label.rows && !result; row++) {
        for (size_t k = 0; k < channels; k++)
            gully_copy_samples(line + k * columns,
                               (const float *)raster->samples + (size_t)row * columns, columns,
                               GULLY_FLOAT32, GULLY_LITTLE_ENDIAN);
        result =
            exr_write_scanline_chunk(exr->context, 0, row, line, channels * columns * sizeof *line);
    }
    return result;
}

bool gully_write_exr(const GullyRasterOutput *output, GullyError *error) {
    const char *names = output->settings->rgb ? "BGR" : "Y";
    Exr exr = {.stream = gully_files_add(output->files, output->path, error)};
    float *line = exr.stream ? gully_allocate((size_t)output->raster->label.columns * strlen(names),
                                              sizeof *line, error)
                             : NULL;
    if (!line) return false;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = keep_error;
    setup.user_data = &exr;
    setup.write_fn = write_bytes;
    exr_result_t result = exr_start_write(&exr.context, "EXR", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (!result) result = put_header(&exr, output->raster, names);
    if (!result) result = put_rows(&exr, output->raster, strlen(names), line);
    const exr_result_t finished = exr.context ? exr_finish(&exr.context) : result;
    gully_free(line);
    return (!result && !finished) ||
           GULLY_FAIL(error, GULLY_SYSTEM, "cannot write %s: %s", output->path,
                      ferror(exr.stream) ? strerror(errno) : exr.problem);
}
