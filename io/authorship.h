/* Whether a file is one that Gully wrote. Only its contents can say, so the answer survives a copy,
 * an archive or a checkout, and holds for the files of every release. */
#ifndef IO_AUTHORSHIP_H
#define IO_AUTHORSHIP_H

#include <stdbool.h>

/* Ends an .aux.xml, which is otherwise GDAL's work. */
#define GULLY_XML_MARK "<!-- Written by Gully -->\n"

/* For the formats that an export derives names in; false for any other, or if unsure. */
bool gully_wrote(const char *path);

#endif
