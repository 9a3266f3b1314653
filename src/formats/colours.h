/* The colour map of a field's pictures. */
#ifndef FORMATS_COLOURS_H
#define FORMATS_COLOURS_H

#include <stdint.h>

/* The sRGB colour at `share`, from 0 (dark blue) through teal and green to 1 (yellow). Perceived
 * lightness rises in proportion, so the order survives colour blindness and printing in grey. */
void formats_colour(double share, uint8_t rgb[3]);

#endif
