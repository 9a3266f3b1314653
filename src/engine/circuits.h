#ifndef ENGINE_CIRCUITS_H
#define ENGINE_CIRCUITS_H

#include "codegen/circuit.h"

/* codegen_search, remembered in the disk cache: the search takes longer than a whole small run. */
codegen_circuit engine_circuit(model_counts rule, int fan_in);

#endif
