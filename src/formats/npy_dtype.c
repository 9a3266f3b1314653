/* The spellings that numpy.dtype takes for a boolean or a number. NumPy writes only the form "<f8",
 * but other programs write others, and numpy.load reads them all. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "formats/npy_header.h"

static const struct {
    char kind;
    size_t size;
    const char *names; /* each between blanks */
} named_types[] = {
    {'b', 1, " ? bool bool_ bool8 "},
    {'i', 1, " b byte int8 "},
    {'u', 1, " B ubyte uint8 "},
    {'i', 2, " h short int16 "},
    {'u', 2, " H ushort uint16 "},
    {'i', 4, " i intc int32 "},
    {'u', 4, " I uintc uint32 "},
    {'i', 8, " q longlong int64 "},
    {'u', 8, " Q ulonglong uint64 "},
    {'i', sizeof(long), " l long int int_ p n intp int0 "},
    {'u', sizeof(long), " L ulong uint P N uintp uint0 "},
    {'f', 2, " e half float16 "},
    {'f', 4, " f single float32 "},
    {'f', 8, " d double float float_ float64 "},
    {'f', sizeof(long double), " g longdouble longfloat float128 "},
    {'c', 8, " F csingle singlecomplex complex64 "},
    {'c', 16, " D cdouble cfloat complex complex_ complex128 "},
    {'c', 2 * sizeof(long double), " G clongdouble clongfloat longcomplex complex256 "},
};

/* A name such as "double", or a kind and a size such as "f8". */
static bool find_type(const char *name, npy_header *header)
{
    char *end;
    const long size = *name ? strtol(name + 1, &end, 10) : 0;
    const bool is_sized = size > 0 && !*end;
    const base_str word = base_strf(" %s ", name);
    for (size_t i = 0; i < BASE_COUNT(named_types); i++) {
        header->kind = named_types[i].kind;
        header->item_size = named_types[i].size;
        if (is_sized ? *name == header->kind && (size_t)size == header->item_size
                     : !strchr(name, ' ') && strstr(named_types[i].names, word.text))
            return true;
    }
    return false;
}

/* Moves past a shape that holds one number, such as "1", "()" or "(1,)". */
static const char *skip_unit_shape(const char *at)
{
    for (; *at && strchr("1(), ", *at); at++)
        if (*at == '1' && base_is_digit(at[1])) break;
    return at;
}

static void take_byte_order(const char **at, npy_header *header)
{
    if (!**at || !strchr("<>|=", **at)) return;
    if (**at == '<' || **at == '>') header->big_endian = **at == '>';
    ++*at;
}

bool npy_parse_dtype(const char *text, npy_header *header)
{
    const bool is_tuple = *text == '('; /* of a type and a shape */
    const char *at = base_skip_blanks(text + is_tuple);
    at += *at == 'u'; /* Python 2 marked its Unicode strings */
    const char quote = *at++;
    const char *close = quote == '\'' || quote == '"' ? strchr(at, quote) : NULL;
    if (!close) return false;
    const char *after = is_tuple ? skip_unit_shape(close + 1) : "}";
    if (!*after || !strchr("}'\"u", *after)) return false;

    header->big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    take_byte_order(&at, header);
    at = skip_unit_shape(at);
    take_byte_order(&at, header);
    while (close > at && strchr(", ", close[-1])) close--;
    return find_type(base_strf("%.*s", (int)(close - at), at).text, header);
}
