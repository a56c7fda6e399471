#include "io/ini.h"
#include "io/files.h"
#include "io/input.h"
#include <ini.h>
#include <stdarg.h>
#include <string.h>

#define BLANKS " \t\v\f"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

/* inih reads 200 bytes a line, takes an indent for a continuation and passes over empty sections,
 * and only global variables change that. So it is fed each line's start without the indent, and
 * values and headings are taken whole from the text, which is cut up in place. */
typedef struct Parser {
    GullyIni ini; /* first, so that the two share an address */
    GullyIniEntry *entries;
    size_t entry_count;
    char *text, *line, *rest;
    int32_t line_number;
} Parser;

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1])) text[--length] = '\0';
    return text;
}

static char *spell_as_key(char *text) {
    for (char *c = text; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
        else if (*c == '_' || *c == ' ')
            *c = '-';
    return text;
}

/* "#80a0c0" is a colour, so '#' needs a space on both sides. */
static size_t length_before_comment(const char *text) {
    size_t k = 0;
    for (; text[k]; k++)
        if (k && strchr(BLANKS, text[k - 1]) &&
            (text[k] == ';' || (text[k] == '#' && strchr(BLANKS, text[k + 1]))))
            break;
    return k;
}

static char *bare_value(char *text) {
    char *open = text + strspn(text, BLANKS);
    for (char *close = *open == '"' ? strchr(open + 1, '"') : NULL; close;
         close = strchr(close + 1, '"'))
        if (strchr(";#", close[1 + strspn(close + 1, BLANKS)])) {
            *close = '\0';
            return open + 1;
        }
    text[length_before_comment(text)] = '\0';
    return trim(text);
}

static void open_section(Parser *parser, const char *kind, const char *name) {
    parser->ini.sections[parser->ini.count++] = (GullyIniSection){
        kind, name, parser->line_number, parser->entries + parser->entry_count, 0};
}

/* False, with the line as it was, unless it is "[kind name]" and at most a comment. */
static bool read_heading(Parser *parser) {
    char *close = strchr(parser->line, ']');
    if (!close || !strchr(";#", close[1 + strspn(close + 1, BLANKS)])) return false;
    *close = '\0';
    char *kind = trim(parser->line + 1), *name = kind + strcspn(kind, BLANKS ".:");
    if (*name) *name++ = '\0';
    open_section(parser, spell_as_key(kind), bare_value(name));
    return true;
}

/* Text that is pasted from a web page has these, and they look like spaces. */
static void blank_no_break_spaces(char *line) {
    for (; *line && *line != '"'; line++)
        if (!strncmp(line, NO_BREAK_SPACE, 2)) line[0] = line[1] = ' ';
}

static char *next_line(char *buffer, int size, void *stream) {
    Parser *parser = stream;
    if (!*parser->rest) return NULL;
    char *line = parser->rest, *end = line + strcspn(line, "\r\n");
    parser->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    parser->line_number++;
    if (!strncmp(line, BYTE_ORDER_MARK, 3)) line += 3;
    blank_no_break_spaces(line);
    parser->line = trim(line);
    if (*parser->line == '[')
        snprintf(buffer, (size_t)size, "%s\n", read_heading(parser) ? "[]" : "[");
    else
        snprintf(buffer, (size_t)size, "%.*s\n", size - 4, parser->line);
    return buffer;
}

static int take_entry(void *user, const char *section, const char *key, const char *value) {
    (void)section, (void)value;
    Parser *parser = user;
    char *sign = strpbrk(parser->line, "=:");
    if (!sign || !*key) return 0;
    *sign = '\0';
    if (!parser->ini.count) open_section(parser, "", "");
    parser->entries[parser->entry_count++] = (GullyIniEntry){
        spell_as_key(trim(parser->line)), bare_value(sign + 1), parser->line_number};
    parser->ini.sections[parser->ini.count - 1].count++;
    return 1;
}

static size_t count_of(const char *text, const char *signs) {
    size_t count = 0;
    for (; (text = strpbrk(text, signs)); text++) count++;
    return count;
}

static bool load_text(Parser *parser, const char *text, size_t size, const char *path,
                      GullyError *error) {
    if (size > GULLY_INI_MAX_BYTES)
        return GULLY_FAIL(error, GULLY_BAD_DATA, "%s is longer than %d bytes", path,
                          GULLY_INI_MAX_BYTES);
    if (size && memchr(text, '\0', size))
        return GULLY_FAIL(error, GULLY_BAD_DATA,
                          "%s is not plain text: if it is UTF-16, save it as UTF-8", path);
    const size_t path_size = strlen(path) + 1;
    parser->text = parser->rest = gully_allocate(size + 1 + path_size, 1, error);
    if (!parser->text) return false;
    if (size) memcpy(parser->text, text, size);
    parser->ini.path = memcpy(parser->text + size + 1, path, path_size);
    parser->entries =
        gully_allocate(count_of(parser->text, "=:") + 1, sizeof *parser->entries, error);
    parser->ini.sections =
        gully_allocate(count_of(parser->text, "[") + 1, sizeof *parser->ini.sections, error);
    return parser->entries && parser->ini.sections;
}

GullyIni *gully_ini_parse(const char *text, size_t size, const char *path, GullyError *error) {
    Parser *parser = gully_allocate(1, sizeof *parser, error);
    if (!parser) return NULL;
    if (load_text(parser, text, size, path, error)) {
        const int bad_line = ini_parse_stream(next_line, parser, take_entry, parser);
        if (!bad_line) return &parser->ini;
        gully_ini_fail(&parser->ini, bad_line, error,
                       "expected 'key = value', a [heading], or a comment after ';'");
    }
    gully_ini_destroy(&parser->ini);
    return NULL;
}

GullyIni *gully_ini_read(const char *path, GullyError *error) {
    size_t size = 0;
    char *text = gully_mark_read(path, error)
                     ? gully_file_read(path, GULLY_INI_MAX_BYTES, &size, error)
                     : NULL;
    GullyIni *ini = text ? gully_ini_parse(text, size, path, error) : NULL;
    gully_free(text);
    return ini;
}

void gully_ini_destroy(GullyIni *ini) {
    if (!ini) return;
    Parser *parser = (Parser *)ini;
    gully_free(parser->text);
    gully_free(parser->entries);
    gully_free(ini->sections);
    gully_free(parser);
}

bool gully_ini_fail(const GullyIni *ini, int32_t line, GullyError *error, const char *format, ...) {
    GullyError cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return GULLY_FAIL(error, GULLY_BAD_DATA, "%s:%d: %s", ini->path, line, cause.message);
}

bool gully_ini_unknown(const GullyIni *ini, int32_t line, const char *what, const char *word,
                       const char *const *names, size_t count, GullyError *error) {
    GullyError cause;
    gully_unknown_name(what, word, names, count, &cause);
    return gully_ini_fail(ini, line, error, "%s", cause.message);
}

const GullyIniEntry *gully_ini_find(const GullyIniSection *section, const char *key) {
    for (size_t k = 0; k < section->count; k++)
        if (!strcmp(section->entries[k].key, key)) return &section->entries[k];
    return NULL;
}

bool gully_ini_set(const GullyIni *ini, const GullyIniEntry *entry, const GullySchema *schema,
                   void *settings, GullyError *error) {
    GullyError cause;
    return gully_schema_set(schema, settings, entry->key, entry->value, &cause) ||
           gully_ini_fail(ini, entry->line, error, "%s", cause.message);
}

bool gully_ini_fill(const GullyIni *ini, const GullyIniSection *section, const GullySchema *schema,
                    void *settings, GullyError *error) {
    for (size_t k = 0; k < section->count; k++) {
        const GullyIniEntry *entry = &section->entries[k];
        if (!gully_ini_set(ini, entry, schema, settings, error)) return false;
        const GullyIniEntry *first = gully_ini_find(section, entry->key);
        if (strcmp(first->value, entry->value) != 0)
            return gully_ini_fail(ini, entry->line, error, "'%s' was already set on line %d",
                                  entry->key, first->line);
    }
    return true;
}

static bool needs_quotes(const char *text) {
    const size_t length = strlen(text);
    return length && (strchr(BLANKS "\";#", text[0]) || strchr(BLANKS, text[length - 1]) ||
                      length_before_comment(text) < length || strstr(text, NO_BREAK_SPACE));
}

bool gully_ini_write(FILE *file, const GullyField *field, const void *settings, GullyError *error) {
    char text[GULLY_PATH_SIZE], quoted[GULLY_PATH_SIZE + 3];
    gully_field_format(field, settings, text, sizeof text);
    const char *quote = needs_quotes(text) ? "\"" : "";
    snprintf(quoted, sizeof quoted, "%s%s%s", quote, text, quote);
    if (strpbrk(text, "\r\n") || strcmp(bare_value(quoted), text) != 0)
        return GULLY_FAIL(error, GULLY_INVALID,
                          "%s cannot be saved: it holds a line break, or a quote before ';'",
                          field->name);
    fprintf(file, "%s =%s%s%s%s\n", field->name, *text ? " " : "", quote, text, quote);
    return true;
}
