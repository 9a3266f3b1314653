/* The colours of pictures. */
#ifndef FORMATS_COLOURS_H
#define FORMATS_COLOURS_H

#include "model/rule.h"

/* The sRGB colour at `share`, from 0 (dark blue) through teal and green to 1 (yellow). Perceived
 * lightness rises in proportion, so the order survives colour blindness and printing in grey. */
void formats_colour(double share, uint8_t rgb[3]);

/* The rule's own colour for a state. Without one, 0 is black and 1 is white, and higher states run
 * down formats_colour from yellow to blue, which suits cells that fade. */
void formats_state_colour(const model_rule *rule, unsigned state, uint8_t rgb[3]);

#endif
