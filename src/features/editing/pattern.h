/* Cells on their way from a text or a grid to a grid. */
#ifndef EDITING_PATTERN_H
#define EDITING_PATTERN_H

#include "core/pattern.h"

struct gridstep_pattern {
    core_pattern parsed;
    const core_rule *rule; /* the one that is embedded in its text, or NULL */
};

#endif
