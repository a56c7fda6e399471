#include "io/raster/lengths.h"
#include <gully/maths.h>
#include <gully/settings.h>
#include <string.h>

static const struct {
    double metres;
    const char *name, *spellings; /* in small letters alone, and singular */
} units[] = {
    {1, "metre", " m metre meter "},
    {0.001, "millimetre", " mm millimetre millimeter "},
    {0.01, "centimetre", " cm centimetre centimeter "},
    {0.1, "decimetre", " dm decimetre decimeter "},
    {1000, "kilometre", " km kilometre kilometer "},
    {0.3048, "foot", " ft foot feet internationalfoot internationalfeet intlfoot ift footintl "},
    {1200.0 / 3937, "US survey foot",
     " usft ftus usfoot footus usfeet feetus ussurveyfoot ussurveyfeet surveyfoot surveyfeet sft "},
    {0.0254, "inch", " in inch inche "},
    {0.9144, "yard", " yd yard "},
    {1.8288, "fathom", " fath fathom "},
};

static double find_unit(const char *text, size_t size) {
    char word[GULLY_NAME_SIZE] = " ";
    size_t end = 1;
    for (size_t k = 0; k < size && end + 2 < sizeof word; k++) {
        const char letter = (char)(text[k] | ('a' - 'A'));
        if (letter >= 'a' && letter <= 'z') word[end++] = letter;
        /* A power or a ratio, such as m2 or mm/day, is no length. */
        if (strchr("/0123456789", text[k])) return 0;
    }
    /* As it is spelt, and then without a plural's s. */
    for (int32_t cut = 0; cut < 2 && end > 1; cut++) {
        memcpy(word + end, " ", 2);
        for (size_t k = 0; k < GULLY_COUNT(units); k++)
            if (strstr(units[k].spellings, word)) return units[k].metres;
        if (end <= strlen(" ms") || word[--end] != 's') break;
    }
    return 0;
}

double gully_length_unit(const char *text) {
    const double whole = find_unit(text, strlen(text));
    /* "metres above the geoid" */
    return whole > 0 ? whole : find_unit(text, strcspn(text, " ("));
}

const char *gully_length_unit_name(double metres) {
    /* The nearest, as old surveys' feet differ from these by a few parts in a million. */
    size_t best = 0;
    for (size_t k = 1; k < GULLY_COUNT(units); k++)
        if (fabs(metres / units[k].metres - 1) < fabs(metres / units[best].metres - 1)) best = k;
    return units[best].name;
}
