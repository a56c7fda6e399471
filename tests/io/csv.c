#include "io/csv.h"
#include "tests/support/support.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_rows(GullyCsv *csv) {
    static const char *const texts[] = {"oak", "", "a,b", "say \"hi\"", "two\nlines", " =1+1", "-"};
    gully_csv_header(csv, "a,b");
    for (size_t k = 0; k < GULLY_COUNT(texts); k++) gully_csv_text(csv, texts[k]);
    gully_csv_end_row(csv);
    gully_csv_number(csv, -0.125);
    gully_csv_number(csv, 123456789012345);
    gully_csv_number(csv, NAN);
    gully_csv_fixed(csv, -0.0004, 3);
    gully_csv_fixed(csv, 7.5, 0);
    gully_csv_fixed(csv, 1e30, 3);
    gully_csv_fixed(csv, INFINITY, 3);
    gully_csv_end_row(csv);
}

Test(csv, files_and_buffers_get_the_same_safe_cells) {
    const char *expected = "a,b\noak,,\"a,b\",\"say \"\"hi\"\"\",\"two\nlines\",\"' =1+1\",\"'-\"\n"
                           "-0.125,123456789012345,,0.000,8,1e+30,\n";
    char buffer[256] = "", streamed[256] = "";
    write_rows(&(GullyCsv){.to = buffer});
    cr_expect_str_eq(buffer, expected);
    FILE *file = fmemopen(streamed, sizeof streamed, "w");
    write_rows(&(GullyCsv){.file = file});
    fclose(file);
    cr_expect_str_eq(streamed, expected);
}

Test(csv, fixed_numbers_read_back_within_half_a_decimal) {
    srand48(1);
    for (int k = 0; k < 10000; k++) {
        const double value = (drand48() - 0.5) * pow(10, k % 7);
        const int decimals = k % 10;
        char text[64] = "", *end;
        gully_csv_fixed(&(GullyCsv){.to = text}, value, decimals);
        cr_assert(fabs(strtod(text, &end) - value) <= 0.6 * pow(10, -decimals) && !*end, "%s",
                  text);
        cr_assert_eq(strchr(text, '.') ? end - strchr(text, '.') - 1 : 0, decimals);
    }
}
