#include "compiler/language/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

enum { MAX_NUMBER_LENGTH = 400 };

static bool is_digit_separator(language_word word, size_t i)
{
    return word.text[i] == '_' && i && i + 1 < word.length && base_isxdigit(word.text[i - 1]) &&
           base_isxdigit(word.text[i + 1]);
}

bool language_parse_number(language_word word, language_number *number)
{
    char text[MAX_NUMBER_LENGTH + 1] = {0};
    if (!word.length || word.length > MAX_NUMBER_LENGTH) return false;
    size_t length = 0;
    for (size_t i = 0; i < word.length; i++)
        if (!is_digit_separator(word, i)) text[length++] = word.text[i];
    const char *digits = text + (*text == '-' || *text == '+');
    const bool is_hex = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X');
    /* strtod alone would also take blanks, "nan", "inf" and hexadecimal fractions. */
    const char *rest = is_hex ? digits + 2 : digits;
    if (rest[strspn(rest, is_hex ? "0123456789abcdefABCDEF" : "0123456789.eE+-")]) return false;

    char *end;
    number->real = base_strtod(text, &end);
    if (end != text + length) return false;
    errno = 0;
    number->whole = strtoll(text, &end, is_hex ? 16 : 10);
    number->is_whole = !*end && !errno;
    return true;
}

bool language_read_value(const language_source *source, language_offset place, language_word word,
                         const char *what, core_type type, core_bits *bits)
{
    language_number number;
    if (!language_parse_number(word, &number))
        return language_fail(source, place, "%s must be a number, not '%s'", what,
                             language_printable(word).text);
    const double value = number.real;
    if (core_is_real(type)) {
        *bits = core_bits_of(type, value);
        return isfinite(core_value_of(type, *bits)) ||
               language_fail(source, place, "%s is too large for %s", language_printable(word).text,
                             core_type_name(type));
    }
    const int low = (int)core_type_min(type);
    const int high = (int)core_type_max(type);
    if (value < low || value > high || value != floor(value))
        return language_fail(source, place,
                             "%s is %s, so it must be a whole number from %d to %d, not %s", what,
                             core_type_name(type), low, high, language_printable(word).text);
    *bits = core_bits_of(type, value);
    return true;
}

base_str language_format_number(core_type type, core_bits bits)
{
    base_str text;
    language_number number;
    /* From 6 digits, since with fewer 100 is written 1e+02. */
    for (int digits = 6; digits <= DBL_DECIMAL_DIG; digits++) {
        text = base_strf("%.*g", digits, core_value_of(type, bits));
        if (language_parse_number(language_word_of(text.text), &number) &&
            core_bits_of(type, number.real) == bits)
            break;
    }
    return text;
}
