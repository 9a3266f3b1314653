/* The type checker: types, conversions and fused multiply-adds, one operation at a time. */
#ifndef LANGUAGE_TYPECHECK_H
#define LANGUAGE_TYPECHECK_H

#include "compiler/language/syntax.h"

typedef struct {
    core_code *code;
    core_type compute, real;
    bool divides_integers, fuses, flushes;
} language_checker;

typedef struct {
    core_ref ref;
    /* A real product, ref * factor, is not written out until it is known not to be fused. */
    bool is_product;
    core_ref factor;
    bool is_exact_truth; /* a bool that counts as an exact integer */
} language_value;

/* For a value that enters an expression: makes a subnormal number 0, if the model asks for that. */
core_ref language_flush(const language_checker *checker, core_ref ref);

/* Emits a pending product, so that it is not fused. */
language_value language_materialise(const language_checker *checker, language_value value);

/* Replaces operands[0] with the result. False if an operation on bits was given a real. */
bool language_apply(const language_checker *checker, language_op op, language_value *operands);

/* The value in the type that it would have as both sides of `?:`. */
core_ref language_to_number(const language_checker *checker, language_value value);

/* The value in the type that the model computes in. */
core_ref language_to_store(const language_checker *checker, language_value value);

/* What is read from a cell of that type after it was given the result of language_to_store. */
core_ref language_stored(const language_checker *checker, core_type type, core_ref ref);

#endif
