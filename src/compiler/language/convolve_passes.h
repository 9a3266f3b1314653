/* Adds the passes that compute a model's convolutions, before each pass that reads one. */
#ifndef LANGUAGE_CONVOLVE_PASSES_H
#define LANGUAGE_CONVOLVE_PASSES_H

#include "compiler/language/walls.h"

/* Each of the model's passes has a text, its walls, and the lowered values of its statements. */
bool language_insert_convolutions(const language_syntax *texts, const language_walls *walls,
                                  core_ref *const *roots);

#endif
