/* Writes random models, as a user's YAML. */
#ifndef TESTS_RANDOM_MODEL_H
#define TESTS_RANDOM_MODEL_H

#include "base/text.h"

typedef enum {
    RANDOM_BOUNDED,       /* values stay within bounds */
    RANDOM_OVERFLOWING,   /* values grow until they overflow */
    RANDOM_INFINITE_ONCE, /* one cell is infinite for a single step */
    /* one cell is infinite in step p + 1, if the parameter p is a whole number over 9 */
    RANDOM_INFINITE_AT_PARAM
} random_growth;

typedef struct {
    const char *type;
    int size[3]; /* 0 for the axes that it lacks */
    int fields, radius;
    bool is_periodic;       /* otherwise each array has its own boundaries, at random */
    bool uses_all_features; /* with constants, coordinates, random() and functions */
    random_growth growth;
    bool wraps_alike; /* along each axis, either all its values wrap or none does */
} random_model_spec;

void random_model(const random_model_spec *spec, uint64_t *random, base_text *yaml);

#endif
