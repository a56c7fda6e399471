/* Writes a page as self-contained HTML or as Markdown. All text stays text. */
#ifndef BENCH_REPORT_DOCUMENT_H
#define BENCH_REPORT_DOCUMENT_H

#include "bench/harness/text.h"
#include "io/files.h"

typedef BENCH_LIST(BenchNames) DocumentTable;

typedef struct Document {
    BenchArena *arena;
    FILE *file;
    bool html;
    const char *folder; /* where figures are, */
    GullyFiles *files;  /* unless they are still among these */
} Document;

void document_begin(const Document *document, const char *title);
void document_end(const Document *document);
/* `depth` is 2 or 3. */
void document_heading(const Document *document, int32_t depth, const char *text);
void document_contents(const Document *document, BenchNames headings);
void document_paragraph(const Document *document, const char *text);
void document_warning(const Document *document, const char *text);
/* HTML takes in the PNG or SVG file; Markdown links to it. */
bool document_figure(const Document *document, const char *file, const char *title,
                     const char *caption, GullyError *error);
/* The first row has the titles. With a `summary`, the table is folded away under it. */
void document_table(const Document *document, DocumentTable rows, const char *summary);

#endif
