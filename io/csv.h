/* Writes CSV (RFC 4180, with plain line feeds). Numbers have a point in every locale. */
#ifndef IO_CSV_H
#define IO_CSV_H

#include <gully/base.h>
#include <stdio.h>

/* Set `file`, whose errors the caller checks at the end, or else `to`, which moves past what is
 * written. There a cell takes at most GULLY_WORD_BYTES, or twice its text's length and 4 more. */
typedef struct GullyCsv {
    FILE *file;
    char *to;
    bool in_row;
} GullyCsv;

/* Quotes the text if need be. What a spreadsheet would run as a formula gets an apostrophe. */
void gully_csv_text(GullyCsv *csv, const char *text);
/* With up to 15 figures, so counts are exact. The cell is empty if the value is not finite. */
void gully_csv_number(GullyCsv *csv, double value);
/* With 0 to 9 decimals, and many times faster. Empty if the value is not finite. */
void gully_csv_fixed(GullyCsv *csv, double value, int32_t decimals);
void gully_csv_end_row(GullyCsv *csv);
/* A whole row, from names that commas separate. */
void gully_csv_header(GullyCsv *csv, const char *names);

#endif
