/* INI files, read through inih, with errors that name the file and line.
 *
 * Byte-order marks, any line ends, tabs and indents are accepted. Comments start with ';' or '#'
 * on a line of their own, or follow a value after white space (" ;" or " # "). A value in double
 * quotes is taken as it stands. */
#ifndef IO_INI_H
#define IO_INI_H

#include <gully/settings.h>
#include <stdio.h>

enum { GULLY_INI_MAX_BYTES = 1 << 20 };

typedef struct GullyIniEntry {
    const char *key; /* in lower case, with '-' for '_' and ' ' */
    const char *value;
    int32_t line;
} GullyIniEntry;

/* "[noise Hills]" has the kind "noise", spelt like a key, and the name "Hills". Keys above the
 * first heading make a section of the kind "". */
typedef struct GullyIniSection {
    const char *kind, *name;
    int32_t line;
    const GullyIniEntry *entries; /* in the file's order, repeats included */
    size_t count;
} GullyIniSection;

typedef struct GullyIni {
    const char *path;
    GullyIniSection *sections; /* in the file's order, repeats and empty ones included */
    size_t count;
} GullyIni;

GullyIni *gully_ini_read(const char *path, GullyError *error);
/* `path` is only for messages. */
GullyIni *gully_ini_parse(const char *text, size_t size, const char *path, GullyError *error);
void gully_ini_destroy(GullyIni *ini);

/* The first entry with this key, or NULL. */
const GullyIniEntry *gully_ini_find(const GullyIniSection *section, const char *key);
/* Sets one field, or fails on an unknown key or a bad value. */
bool gully_ini_set(const GullyIni *ini, const GullyIniEntry *entry, const GullySchema *schema,
                   void *settings, GullyError *error);
/* The same for a whole section. A key that is given twice, with different values, fails too. */
bool gully_ini_fill(const GullyIni *ini, const GullyIniSection *section, const GullySchema *schema,
                    void *settings, GullyError *error);

/* These set the error to "PATH:LINE: ...", and return false. */
bool gully_ini_fail(const GullyIni *ini, int32_t line, GullyError *error, const char *format, ...)
    GULLY_PRINTF(4, 5);
/* "unknown WHAT 'word'", with the nearest of `names`. */
bool gully_ini_unknown(const GullyIni *ini, int32_t line, const char *what, const char *word,
                       const char *const *names, size_t count, GullyError *error);

/* Writes "key = value". Fails on text with a line break. */
bool gully_ini_write(FILE *file, const GullyField *field, const void *settings, GullyError *error);

#endif
