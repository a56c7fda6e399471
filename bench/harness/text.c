#include "bench/harness/text.h"
#include "io/input.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

char *text_join(BenchArena *arena, const char *first, const char *separator, const char *second) {
    return arena_format(arena, "%s%s%s", first, *first && *second ? separator : "", second);
}

const char *text_column(const char *key, char column[GULLY_NAME_SIZE]) {
    snprintf(column, GULLY_NAME_SIZE, "%s", key);
    for (char *c = column; *c; c++) *c = *c == '-' ? '_' : (char)tolower((unsigned char)*c);
    return column;
}

bool text_is_plain(const char *name) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    return length && length < GULLY_NAME_SIZE && !name[length];
}

BenchNames names_of(BenchArena *arena, const void *items, size_t count, size_t size) {
    BenchNames names = {0};
    for (size_t k = 0; k < count; k++)
        *BENCH_ADD(arena, names) = *(const char *const *)((const char *)items + k * size);
    return names;
}

int32_t names_add(BenchArena *arena, BenchNames *names, const char *name) {
    const char **known = BENCH_FIND(*names, name);
    if (known) return (int32_t)(known - names->items);
    *BENCH_ADD(arena, *names) = arena_copy(arena, name);
    return (int32_t)names->count - 1;
}

BenchNames names_split(BenchArena *arena, const char *text, const char *separators) {
    BenchNames parts = {0};
    for (char *rest = arena_copy(arena, text); rest;) {
        char *part = strsep(&rest, separators);
        part += strspn(part, " \t");
        for (size_t end = strlen(part); end && strchr(" \t", part[end - 1]);) part[--end] = '\0';
        if (*part) *BENCH_ADD(arena, parts) = part;
    }
    return parts;
}

const char *names_join(BenchArena *arena, BenchNames names, const char *separator) {
    const char *text = "";
    BENCH_EACH(name, names) text = text_join(arena, text, separator, *name);
    return text;
}

bool names_unknown(BenchNames names, const char *complaint, const char *word, GullyError *error) {
    const char *nearest = gully_nearest_name(word, names.items, names.count);
    if (!nearest) return GULLY_FAIL(error, GULLY_INVALID, "%s '%s'", complaint, word);
    return GULLY_FAIL(error, GULLY_INVALID, "%s '%s'; did you mean %s?", complaint, word, nearest);
}

uint64_t hash_text(const char *text, uint64_t seed) { return XXH64(text, strlen(text), seed); }

bool hash_file(const char *path, uint64_t *hash, GullyError *error) {
    size_t size = 0;
    char *bytes = gully_file_read(path, INT32_MAX, &size, error);
    if (bytes) *hash = XXH64(bytes, size, *hash);
    gully_free(bytes);
    return bytes != NULL;
}

const char *hash_name(BenchArena *arena, const char *prefix, uint64_t hash) {
    return arena_format(arena, "%s%016" PRIx64, prefix, hash);
}
