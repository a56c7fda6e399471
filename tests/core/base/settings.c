#include "tests/support/support.h"
#include <float.h>
#include <string.h>

typedef struct Sample {
    bool flag;
    int32_t count;
    uint64_t seed;
    double real, pair[2];
    GullyShape shape;
    char name[GULLY_NAME_SIZE];
} Sample;

static const GullyField fields[] = {
    GULLY_FIELD(Sample, flag, "keep-flag", BOOL, ""),
    GULLY_RANGE(Sample, count, "count", INT, -5, 2e6, ""),
    GULLY_FIELD(Sample, seed, "seed", SEED, ""),
    GULLY_RANGE(Sample, real, "real", REAL, -DBL_MAX, DBL_MAX, ""),
    GULLY_RANGE(Sample, pair, "pair", PAIR, -10, 10, ""),
    GULLY_CHOICE(Sample, shape, "shape", gully_shape_names, ""),
    GULLY_FIELD(Sample, name, "name", NAME, ""),
};
static const GullySchema schema = {"sample", fields, GULLY_COUNT(fields)};

Test(settings, text_is_read_and_written_back_plainly) {
    static const char *const cases[][3] = {
        {"KEEP_FLAG", "Yes", "true"},  {"keep-flag", "0", "false"},
        {"count", "1e6", "1000000"},   {"seed", "18446744073709551615", "18446744073709551615"},
        {"real", " 0.10 ", "0.1"},     {"real", "6.371e6", "6371000"},
        {"pair", "-1.5, 2", "-1.5,2"}, {"shape", "Tin_Sphere", "tin-sphere"},
        {"name", "a, b", "a, b"}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        Sample sample = {0};
        char text[GULLY_PATH_SIZE];
        const GullyField *field = gully_schema_find(&schema, cases[k][0]);
        cr_assert(field && gully_field_parse(field, &sample, cases[k][1], NULL), "%s", cases[k][1]);
        gully_field_format(field, &sample, text, sizeof text);
        cr_assert_str_eq(text, cases[k][2]);
    }
}

Test(settings, bad_text_names_the_field_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"keep-flag", "maybe"}, {"count", "1.5"},
        {"count", "-6"},        {"count", "3x"},
        {"seed", "-1"},         {"seed", "18446744073709551616"},
        {"real", "1,5"},        {"real", "nan"},
        {"real", "inf"},        {"real", "1e999"},
        {"real", ""},           {"pair", "1"},
        {"pair", "1,2,3"},      {"pair", "1,11"},
        {"shape", "torus"},     {"name", "123456789012345678901234567890123456789012345678"}};
    for (size_t k = 0; k < GULLY_COUNT(cases); k++) {
        static const unsigned char zeros[sizeof(Sample)];
        _Alignas(Sample) unsigned char sample[sizeof(Sample)] = {0};
        GullyError error;
        cr_assert_not(
            gully_field_parse(gully_schema_find(&schema, cases[k][0]), sample, cases[k][1], &error),
            "%s", cases[k][1]);
        cr_assert(error.status == GULLY_INVALID && strstr(error.message, cases[k][0]));
        cr_assert_arr_eq(sample, zeros, sizeof sample);
    }
}

Test(settings, any_double_survives_a_round_trip) {
    for (uint64_t k = 0; k < 2000; k++) {
        Sample first = {0}, second = {0};
        const uint64_t bits = gully_random(1, k);
        char text[GULLY_PATH_SIZE];
        memcpy(&first.real, &bits, sizeof bits);
        if (!isfinite(first.real)) continue;
        gully_field_format(&fields[3], &first, text, sizeof text);
        cr_assert(gully_field_parse(&fields[3], &second, text, NULL) && second.real == first.real,
                  "%s", text);
    }
}

Test(settings, the_check_finds_values_set_in_code) {
    GullyError error;
    cr_assert(gully_schema_check(&schema, &(Sample){.real = NAN}, &error));
    cr_assert_not(gully_schema_check(&schema, &(Sample){.pair = {0, 11}}, &error));
    cr_assert_str_eq(error.message, "pair must be from -10 to 10, not 11");
    cr_assert_not(gully_schema_check(&schema, &(Sample){.shape = (GullyShape)7}, &error));
}

Test(settings, the_nearest_name_is_suggested_only_when_close) {
    static const char *const names[] = {"rain", "radius", "keep-coast", "lifetime"};
    cr_assert_str_eq(gully_nearest_name("rian", names, 4), "rain");
    cr_assert_str_eq(gully_nearest_name("Life_time", names, 4), "lifetime");
    cr_assert_str_eq(gully_nearest_name("coast", names, 4), "keep-coast");
    cr_assert_null(gully_nearest_name("threads", names, 4));
}
