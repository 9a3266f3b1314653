/* The colours of pictures. */
#ifndef FORMATS_COLOURS_H
#define FORMATS_COLOURS_H

#include "core/image.h"

/* Wherever one is asked for, NULL means a rule's own colours, or else the first of the list. */
typedef struct formats_palette formats_palette;

/* A NULL name gives NULL. */
bool formats_find_palette(const char *name, const formats_palette **palette, gridstep_error *err);

/* The sRGB colour at `share`, from 0 to 1. */
void formats_colour(const formats_palette *palette, double share, uint8_t rgb[3]);

/* Without a palette or colours of its own, a rule's 0 is black and its 1 is white, and higher
 * states run from yellow to blue, which suits cells that fade. */
void formats_state_colour(const formats_palette *palette, const core_rule *rule, unsigned state,
                          uint8_t rgb[3]);

static inline bool formats_is_grey(const formats_palette *palette, const core_rule *rule)
{
    return !palette && !rule->has_colours && rule->states == 2;
}

/* The tables for a picture of a rule's cells, and of a field. */
void formats_state_colours(const formats_palette *palette, const core_rule *rule,
                           core_colours *colours);
void formats_levels(const formats_palette *palette, core_palette *levels);

/* Whether its middle stands for 0. */
bool formats_diverges(const formats_palette *palette);

#endif
