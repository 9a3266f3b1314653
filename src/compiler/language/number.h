/* Numbers as a model writes them, whatever the locale. */
#ifndef LANGUAGE_NUMBER_H
#define LANGUAGE_NUMBER_H

#include "compiler/language/source.h"
#include "core/code.h"

typedef struct {
    bool is_whole; /* written without a point or an exponent, and below 2^63 */
    int64_t whole;
    double real; /* always set; infinite if it is too large */
} language_number;

/* Decimal, or whole and hexadecimal, with an optional sign, and any _ between two digits. False if
 * the word is anything else. */
bool language_parse_number(language_word word, language_number *number);

/* Reads a number that must fit `type`. `what` names it in messages. */
bool language_read_value(const language_source *source, language_offset place, language_word word,
                         const char *what, core_type type, core_bits *bits);

/* The fewest digits that language_read_value turns back into these bits. */
base_str language_format_number(core_type type, core_bits bits);

#endif
