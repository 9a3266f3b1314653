/* A call of convolve becomes two statements: its argument, and then a read of the hidden array that
 * a pass before this one fills. */
#ifndef LANGUAGE_CONVOLVE_H
#define LANGUAGE_CONVOLVE_H

#include "compiler/language/syntax.h"

/* Replaces the open terms from `first` on, which are the argument, with the call's value. */
bool language_add_convolution(language_syntax *syntax, language_word call, language_word weights,
                              size_t first);

/* Gives the second of those statements its array, which has the argument's boundary. */
bool language_place_convolution(const language_syntax *syntax, size_t statement,
                                const core_edge edges[CORE_MAX_AXES][2]);

/* Finds or adds a hidden array that has this boundary and is one of the `candidates`, which have a
 * bit each. A new one joins them. */
bool language_reuse_array(const language_syntax *syntax, language_word call,
                          const core_edge edges[CORE_MAX_AXES][2], uint64_t *candidates,
                          int *array);

#endif
