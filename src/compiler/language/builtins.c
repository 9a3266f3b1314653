#include "compiler/language/builtins.h"

#include <assert.h>
#include <string.h>

#include "base/numbers.h"

const char *const language_function_names[] = {
    "abs",  "min",  "max",  "clamp", "floor",  "ceil",        "round",  "sign", "sqrt", "hypot",
    "exp",  "log",  "pow",  "sin",   "cos",    "tan",         "asin",   "acos", "atan", "atan2",
    "sinh", "cosh", "tanh", "erf",   "random", "fast_random", "normal", NULL};
const language_op language_function_ops[] = {
    LANGUAGE_ABS,         LANGUAGE_MIN,   LANGUAGE_MAX,  LANGUAGE_CLAMP, LANGUAGE_FLOOR,
    LANGUAGE_CEIL,        LANGUAGE_ROUND, LANGUAGE_SIGN, LANGUAGE_SQRT,  LANGUAGE_HYPOT,
    LANGUAGE_EXP,         LANGUAGE_LOG,   LANGUAGE_POW,  LANGUAGE_SIN,   LANGUAGE_COS,
    LANGUAGE_TAN,         LANGUAGE_ASIN,  LANGUAGE_ACOS, LANGUAGE_ATAN,  LANGUAGE_ATAN2,
    LANGUAGE_SINH,        LANGUAGE_COSH,  LANGUAGE_TANH, LANGUAGE_ERF,   LANGUAGE_RANDOM,
    LANGUAGE_FAST_RANDOM, LANGUAGE_NORMAL};
static_assert(BASE_COUNT(language_function_names) == BASE_COUNT(language_function_ops) + 1,
              "each name has an operation");

const char *language_tip_on(language_word word, const language_tip *list)
{
    const base_str sought = base_strf(" %.*s ", (int)word.length, word.text);
    for (; list->words; list++)
        if (strstr(list->words, sought.text)) return list->instead;
    return NULL;
}

const char *language_function_hint(language_word word)
{
    static const language_tip list[] = {
        {" arcsin ", "write asin(a)"},
        {" arccos ", "write acos(a)"},
        {" arctan ", "write atan(a)"},
        {" arctan2 ", "write atan2(y, x)"},
        {" cot ", "write 1/tan(a)"},
        {" sech ", "write 1/cosh(a)"},
        {" erfc ", "write 1 - erf(a)"},
        {" rint nearbyint ", "write round(a)"},
        {" ceiling ", "write ceil(a)"},
        {" trunc ", "write sign(a)*floor(abs(a))"},
        {" sgn signum ", "write sign(a)"},
        {" randn gauss gaussian ", "write normal()"},
        {" rand uniform ", "write random()"},
        {" ln ", "write log(a)"},
        {" log2 log10 ", "write log(a)/log(base)"},
        {" exp2 power ", "write pow(a, b)"},
        {" mod fmod ", "write a % b"},
        {" where select ", "write condition ? a : b"},
        {" minimum maximum clip ", "write min, max or clamp"},
        {" atanh asinh acosh arctanh arcsinh arccosh sinc cbrt expm1 log1p ", ""},
        {0}};
    return language_tip_on(word, list);
}
