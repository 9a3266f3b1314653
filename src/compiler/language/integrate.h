/* The time schemes of `integrate`. Each stage is a pass, which computes the rates from the stage
 * before. */
#ifndef LANGUAGE_INTEGRATE_H
#define LANGUAGE_INTEGRATE_H

#include "compiler/language/syntax.h"

/* The list ends with a NULL, and a method's place in it is its number of stages less 1. */
extern const char *const language_method_names[];

/* The hidden arrays and parameters of each field and scalar: its stage, and its sum of rates. Start
 * it as {0}, which is none. */
typedef struct {
    int arrays[CORE_MAX_ARRAYS][2], params[CORE_MAX_PARAMS][2];
} language_stages;

/* Turns parsed rates into the statements of a method's stage, counted from 0. */
bool language_integrate(language_syntax *syntax, int method, int stage, const language_item *dt,
                        language_stages *stages);

#endif
