#include "compiler/language/builtins.h"

#include <string.h>

const char *const language_function_names[] = {"abs",  "min", "max",    "clamp", "floor",
                                               "sqrt", "exp", "log",    "sin",   "cos",
                                               "tanh", "pow", "random", NULL};
const language_op language_function_ops[] = {
    LANGUAGE_ABS,  LANGUAGE_MIN, LANGUAGE_MAX,   LANGUAGE_CLAMP, LANGUAGE_FLOOR,
    LANGUAGE_SQRT, LANGUAGE_EXP, LANGUAGE_LOG,   LANGUAGE_SIN,   LANGUAGE_COS,
    LANGUAGE_TANH, LANGUAGE_POW, LANGUAGE_RANDOM};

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
        {" tan ", "write sin(a)/cos(a)"},
        {" sinh ", "write (exp(a) - exp(-a))/2"},
        {" cosh ", "write (exp(a) + exp(-a))/2"},
        {" ceil ", "write -floor(-a)"},
        {" round rint ", "write floor(a + 0.5)"},
        {" sign sgn ", "write (a > 0) - (a < 0)"},
        {" hypot ", "write sqrt(a*a + b*b)"},
        {" ln ", "write log(a)"},
        {" log2 log10 ", "write log(a)/log(base)"},
        {" exp2 power ", "write pow(a, b)"},
        {" mod fmod ", "write a % b"},
        {" where select ", "write condition ? a : b"},
        {" minimum maximum clip ", "write min, max or clamp"},
        {" atan atan2 asin acos atanh asinh acosh arctan arctan2 arcsin "
         "arccos sinc cot erf cbrt expm1 log1p randn ",
         ""},
        {0}};
    return language_tip_on(word, list);
}
