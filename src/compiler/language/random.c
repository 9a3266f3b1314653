#include "compiler/language/random.h"

core_ref language_random(const language_checker *checker, language_op op, int32_t call,
                         const core_ref cell[CORE_MAX_AXES])
{
    (void)op;
    return core_code_add(
        checker->code, (core_node){CORE_RANDOM, checker->real, {cell[0], cell[1], cell[2]}, call});
}
