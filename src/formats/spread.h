/* A constant that varies along one axis, seen with a value for every cell, as a picture or a VTK
 * image needs it. */
#ifndef FORMATS_SPREAD_H
#define FORMATS_SPREAD_H

#include "core/state.h"

/* Do not move it. */
typedef struct {
    core_state state;
    const core_state *source;
    core_model shape;
    core_array_spec arrays[CORE_MAX_ARRAYS];
} formats_spread;

/* Gives a state in which this array covers the grid: `state` itself if it does so there, and
 * otherwise one that lives in *spread and serves only for reading that array. */
const core_state *formats_spread_array(formats_spread *spread, const core_state *state, int array);

#endif
