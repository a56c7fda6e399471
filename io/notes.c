#include <gully/io.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void gully_note(GullyNotes *notes, const char *format, ...) {
    if (!notes || notes->count == GULLY_MAX_NOTES) return;
    char text[GULLY_NOTE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* An error's message is one line that is safe to print, and so is a note. */
    GullyError line;
    gully_set_error(&line, GULLY_OK, "%s", text);
    for (int32_t k = 0; k < notes->count; k++)
        if (strcmp(notes->lines[k], line.message) == 0) return;
    snprintf(notes->lines[notes->count++], GULLY_NOTE_SIZE, "%s", line.message);
}
