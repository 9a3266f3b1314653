/* Lowers the calls of the random functions. */
#ifndef LANGUAGE_RANDOM_H
#define LANGUAGE_RANDOM_H

#include "compiler/language/typecheck.h"

/* `call` tells this call from the model's others, and `cell` has the int64 x, y and z. */
core_ref language_random(const language_checker *checker, language_op op, int32_t call,
                         const core_ref cell[CORE_MAX_AXES]);

#endif
