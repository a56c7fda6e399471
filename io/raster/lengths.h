/* Units of length, by the names that files give them. */
#ifndef IO_RASTER_LENGTHS_H
#define IO_RASTER_LENGTHS_H

/* Metres in one such unit, or 0 if the text names none. */
double gully_length_unit(const char *text);
/* The name of the unit of this many metres. */
const char *gully_length_unit_name(double metres);

#endif
