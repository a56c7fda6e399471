/* Names, lists of them, and their hashes. */
#ifndef BENCH_HARNESS_TEXT_H
#define BENCH_HARNESS_TEXT_H

#include "bench/harness/arena.h"
#include <string.h>

static inline bool text_is(const char *a, const char *b) { return strcmp(a, b) == 0; }
/* Both, with the separator between them unless either is empty. */
char *text_join(BenchArena *arena, const char *first, const char *separator, const char *second);
/* A setting's name as a column's: lower case, with '_' for '-'. */
const char *text_column(const char *key, char column[GULLY_NAME_SIZE]);
/* Whether a name is fit for a file: lower-case letters, digits, '-' and '_'. */
bool text_is_plain(const char *name);

typedef BENCH_LIST(const char *) BenchNames;

/* The names of a list's items, as BENCH_FIND sees them. */
#define BENCH_NAMES(arena, list) names_of(arena, (list).items, (list).count, sizeof *(list).items)
BenchNames names_of(BenchArena *arena, const void *items, size_t count, size_t size);
/* Adds a copy of `name` unless it is listed, and gives its index. */
int32_t names_add(BenchArena *arena, BenchNames *names, const char *name);
/* The parts of `text`, trimmed, without empty ones. */
BenchNames names_split(BenchArena *arena, const char *text, const char *separators);
const char *names_join(BenchArena *arena, BenchNames names, const char *separator);
/* Sets the error to "COMPLAINT 'word'", with the nearest of `names`, and is false. */
bool names_unknown(BenchNames names, const char *complaint, const char *word, GullyError *error);

uint64_t hash_text(const char *text, uint64_t seed);
/* `hash` is the seed, and then the result. */
bool hash_file(const char *path, uint64_t *hash, GullyError *error);
/* The prefix, and 16 hexadecimal digits. */
const char *hash_name(BenchArena *arena, const char *prefix, uint64_t hash);

#endif
