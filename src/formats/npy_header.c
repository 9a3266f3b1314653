#include "formats/npy_header.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/box.h"

enum { MAX_HEADER_BYTES = 10000 }; /* as in NumPy */

/* The text after `'key':` in the header's Python dictionary, or "". */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *at = strstr(dictionary, key);
    if (!at || !at[strlen(key)]) return "";
    at = base_skip_blanks(at + strlen(key) + 1);
    return *at == ':' ? base_skip_blanks(at + 1) : "";
}

static bool parse_shape(const char *at, npy_header *header)
{
    if (*at != '(') return false;
    for (at = base_skip_blanks(at + 1); *at != ')'; at += strspn(at, "L, ")) {
        uint64_t size;
        if (header->axes == NPY_MAX_AXES || !base_scan_unsigned(&at, CORE_MAX_COORDINATE, &size))
            return false;
        header->shape[header->axes++] = (int64_t)size;
    }
    return true;
}

static uint64_t unsigned_at(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static bool read_dictionary(base_input *in, char text[MAX_HEADER_BYTES + 1], gridstep_error *err)
{
    enum { VERSION_AT = 6, LENGTH_AT = 8, MAX_PREFIX_BYTES = 12 };
    if (base_input_lookahead(in, MAX_PREFIX_BYTES) < MAX_PREFIX_BYTES)
        return base_invalid(err, "%s: the .npy header is cut short", in->name);
    const unsigned version = in->at[VERSION_AT];
    if (version < 1 || version > 3)
        return base_invalid(err, "%s: .npy version %u is not supported", in->name, version);
    const size_t length_size = version == 1 ? 2 : 4;
    const size_t length = unsigned_at(in->at + LENGTH_AT, length_size, false);
    in->at += LENGTH_AT + length_size;
    if (length > MAX_HEADER_BYTES)
        return base_invalid(err, "%s: the .npy header is over %d bytes", in->name,
                            MAX_HEADER_BYTES);
    if (!base_input_read(in, text, length))
        return base_invalid(err, "%s: the .npy header is cut short", in->name);
    text[length] = '\0';
    /* Python takes any white space between the words. */
    for (char *space = text; (space = strpbrk(space, "\t\r\n"));) *space = ' ';
    return true;
}

bool npy_read_header(base_input *in, npy_header *header, gridstep_error *err)
{
    char text[MAX_HEADER_BYTES + 1];
    if (!read_dictionary(in, text, err)) return false;
    const char *order = value_of(text, "fortran_order"), *type = value_of(text, "descr");
    *header = (npy_header){.fortran_order = base_starts_with(order, "True")};
    if (!*type || !(header->fortran_order || base_starts_with(order, "False")) ||
        !parse_shape(value_of(text, "shape"), header))
        return base_invalid(err, "%s: the .npy header has no valid descr, fortran_order and shape",
                            in->name);
    if (npy_parse_dtype(type, header)) return true;
    return base_invalid(err, "%s: the array's dtype, %s, is not a number", in->name,
                        base_printable(base_strf("%.*s", (int)strcspn(type, ","), type).text).text);
}

static long double real_value(const unsigned char *item, size_t size, bool big_endian)
{
    if (size == 2) return base_half_value((uint16_t)unsigned_at(item, size, big_endian));
    union {
        unsigned char bytes[sizeof(long double)];
        float single;
        double twice;
        long double extended;
    } number = {0};
    const bool swap = big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    for (size_t i = 0; i < size; i++) number.bytes[i] = item[swap ? size - 1 - i : i];
    if (size == sizeof(float)) return number.single;
    return size == sizeof(double) ? number.twice : number.extended;
}

long double npy_value(const npy_header *header, const unsigned char *item)
{
    const size_t size = header->item_size;
    const bool big_endian = header->big_endian;
    if (header->kind == 'f') return real_value(item, size, big_endian);
    if (header->kind == 'c')
        return real_value(item + size / 2, size / 2, big_endian) == 0
                   ? real_value(item, size / 2, big_endian)
                   : NAN;
    const uint64_t bits = unsigned_at(item, size, big_endian);
    if (header->kind == 'b') return bits != 0;
    const bool negative = header->kind == 'i' && item[big_endian ? 0 : size - 1] >= 0x80;
    return negative ? bits - ldexpl(1, 8 * (int)size) : bits;
}

npy_header npy_header_of(core_type type)
{
    const char *kind = core_is_real(type)                          ? "f"
                       : type == CORE_UINT8 || type == CORE_UINT16 ? "u"
                                                                   : "i";
    return (npy_header){*kind, core_type_size(type), __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
}

base_str npy_shape_text(const npy_header *header)
{
    base_str sides = {""};
    for (int i = 0; i < header->axes; i++)
        sides = base_strf("%s%s%" PRId64, sides.text, i ? ", " : "", header->shape[i]);
    return base_strf("(%s%s)", sides.text, header->axes == 1 ? "," : "");
}

uint64_t npy_data_bytes(const npy_header *header)
{
    uint64_t bytes = header->item_size;
    for (int i = 0; i < header->axes; i++)
        bytes = base_saturating_mul(bytes, (uint64_t)header->shape[i]);
    return bytes;
}

void npy_format_header(const npy_header *header, unsigned char bytes[NPY_HEADER_BYTES])
{
    enum { PREFIX = 10, DICTIONARY = NPY_HEADER_BYTES - PREFIX };
    const char *order = header->item_size == 1 ? "|" : header->big_endian ? ">" : "<";
    char text[2 * NPY_HEADER_BYTES];
    const int length = snprintf(
        text, sizeof text, "%s%c%c%c%c{'descr': '%s%c%zu', 'fortran_order': False, 'shape': %s, }",
        FORMATS_NPY_MAGIC, 1, 0, DICTIONARY, 0, order, header->kind, header->item_size,
        npy_shape_text(header).text);
    memset(text + length, ' ', sizeof text - (size_t)length);
    memcpy(bytes, text, NPY_HEADER_BYTES);
    bytes[NPY_HEADER_BYTES - 1] = '\n';
}

bool npy_write_header(base_output *out, const npy_header *header, gridstep_error *err)
{
    if (!base_output_check_space(out, npy_data_bytes(header), err))
        return base_fail(err, err->status, "%s; choose a part with params->region", err->message);
    unsigned char bytes[NPY_HEADER_BYTES];
    npy_format_header(header, bytes);
    fwrite(bytes, 1, sizeof bytes, out->stream);
    return base_output_check(out, err);
}
