#include "bench/report/document.h"
#include "io/input.h"
#include "io/path.h"

enum { MAX_FIGURE_BYTES = 1 << 28 };

static const char style[] =
    "body{font:16px/1.55 system-ui,sans-serif;color:#1c1c1c;background:#fff;max-width:70rem;"
    "margin:0 auto;padding:1rem 1.25rem 4rem}"
    "h1{font-size:2rem;margin:1.5rem 0 .5rem}p,figcaption{max-width:48rem}"
    "h2{margin-top:3rem;border-bottom:1px solid #ddd;padding-bottom:.25rem}"
    "nav a{margin-right:1.25rem;color:#0072b2}figure{margin:2.5rem 0}"
    "img{display:block;max-width:100%;height:auto}img.graph{width:100%;max-height:95vh;"
    "object-fit:contain;object-position:left}"
    "figcaption{color:#555;font-size:.92rem;margin-top:.4rem}"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;font-size:.88rem;margin:.75rem 0;"
    "font-variant-numeric:tabular-nums}"
    "th,td{text-align:left;padding:.2rem .9rem .2rem 0;border-bottom:1px solid #e6e6e6;"
    "vertical-align:top}details "
    "td{white-space:nowrap}th{border-color:#888}td.number{text-align:right;white-space:nowrap}"
    "summary{cursor:pointer;padding:.2rem 0}"
    ".warning{background:#fff4dc;border-left:4px solid #e69f00;padding:.5rem .9rem}";

static void print_text(const Document *document, const char *text) {
    for (const char *c = text; *c; c++) {
        if ((unsigned char)*c < ' ')
            fputc(' ', document->file);
        else if (strchr("<>&\"", *c))
            fprintf(document->file, "&#%d;", *c);
        else if (!document->html &&
                 (strchr("\\`*[]|~$#!", *c) || (*c == '_' && (c == text || c[-1] == ' '))))
            fprintf(document->file, "\\%c", *c);
        else
            fputc(*c, document->file);
    }
}

/* The marks that go round a text, in HTML and in Markdown. */
static void wrap(const Document *document, const char *open, const char *close,
                 const char *plain_open, const char *plain_close, const char *text) {
    fputs(document->html ? open : plain_open, document->file);
    print_text(document, text);
    fputs(document->html ? close : plain_close, document->file);
}

void document_begin(const Document *document, const char *title) {
    if (document->html) {
        wrap(document,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width\">\n"
             "<link rel=\"icon\" href=\"data:,\">\n<title>",
             "</title>\n", "", "", title);
        fprintf(document->file, "<style>%s</style>\n</head>\n<body>\n", style);
    }
    wrap(document, "<h1>", "</h1>\n", "# ", "\n", title);
}

void document_end(const Document *document) {
    if (document->html) fputs("</body>\n</html>\n", document->file);
}

void document_heading(const Document *document, int32_t depth, const char *text) {
    if (depth > 2) {
        wrap(document, "<h3>", "</h3>\n", "\n### ", "\n", text);
        return;
    }
    if (document->html) wrap(document, "<h2 id=\"", "\">", "", "", text);
    wrap(document, "", "</h2>\n", "\n## ", "\n", text);
}

void document_contents(const Document *document, BenchNames headings) {
    if (!document->html) return;
    fputs("<nav>\n", document->file);
    BENCH_EACH(heading, headings) {
        wrap(document, "<a href=\"#", "\">", "", "", *heading);
        wrap(document, "", "</a>\n", "", "", *heading);
    }
    fputs("</nav>\n", document->file);
}

void document_paragraph(const Document *document, const char *text) {
    if (*text) wrap(document, "<p>", "</p>\n", "\n", "\n", text);
}

void document_warning(const Document *document, const char *text) {
    wrap(document, "<p class=\"warning\">", "</p>\n", "\n> ", "\n", text);
}

/* RFC 4648. */
static void print_base64(FILE *file, const unsigned char *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t k = 0; k < size; k += 3) {
        uint32_t group = 0;
        for (size_t n = 0; n < 3; n++) group = group << 8 | (k + n < size ? bytes[k + n] : 0);
        for (size_t n = 0; n < 4; n++)
            fputc(k + n <= size ? digits[group >> (18 - 6 * n) & 63] : '=', file);
    }
}

bool document_figure(const Document *document, const char *file, const char *title,
                     const char *caption, GullyError *error) {
    if (!document->html) {
        wrap(document, "", "", "\n![", "]", title);
        fprintf(document->file, "(%s)\n", file);
        document_paragraph(document, caption);
        return true;
    }
    const char *path = arena_format(document->arena, "%s/%s", document->folder, file);
    size_t size = 0;
    char now[PATH_MAX];
    char *bytes = gully_files_locate(document->files, path, now, error)
                      ? gully_file_read(now, MAX_FIGURE_BYTES, &size, error)
                      : NULL;
    if (!bytes) return false;
    /* As an image, an SVG can run no script. */
    const bool vector = gully_has_extension(file, ".svg");
    wrap(document, "<figure><img alt=\"", "\"", "", "", title);
    fputs(vector ? " class=\"graph\" src=\"data:image/svg+xml;base64,"
                 : " src=\"data:image/png;base64,",
          document->file);
    print_base64(document->file, (const unsigned char *)bytes, size);
    wrap(document, "\">\n<figcaption>", "</figcaption></figure>\n", "", "", caption);
    gully_free(bytes);
    return true;
}

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789.-+%kMGT e")] && strpbrk(text, "0123456789");
}

void document_table(const Document *document, DocumentTable rows, const char *summary) {
    FILE *file = document->file;
    if (summary)
        wrap(&(Document){.file = file, .html = true}, "\n<details><summary>", "</summary>\n", "",
             "", summary);
    fputs(document->html ? "<div class=\"scroll\"><table>\n" : "\n", file);
    BENCH_EACH(row, rows) {
        const bool titles = row == rows.items;
        fputs(document->html ? "<tr>" : "|", file);
        BENCH_EACH(cell, *row) {
            wrap(document,
                 titles             ? "<th>"
                 : is_number(*cell) ? "<td class=\"number\">"
                                    : "<td>",
                 titles ? "</th>" : "</td>", " ", " |", *cell);
        }
        fputs(document->html ? "</tr>\n" : titles ? "\n|" : "\n", file);
        if (document->html || !titles) continue;
        for (size_t k = row->count; k > 0; k--) fputs(k > 1 ? "---|" : "---|\n", file);
    }
    if (document->html) fputs("</table></div>\n", file);
    if (summary) fputs("\n</details>\n", file);
}
