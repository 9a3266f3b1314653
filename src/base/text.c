#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/memory.h"

void base_text_add(base_text *text, const char *format, ...)
{
    char *piece;
    va_list args;
    va_start(args, format);
    const int length = base_vasprintf(&piece, format, args);
    va_end(args);
    if (length < 0) {
        text->failed = true;
        return;
    }
    char *data = base_grow(text->data, &text->capacity, text->length + (size_t)length + 1, 1);
    if (data) {
        memcpy(data + text->length, piece, (size_t)length + 1);
        text->data = data;
        text->length += (size_t)length;
    } else {
        text->failed = true;
    }
    free(piece);
}

bool base_text_ok(const base_text *text, gridstep_error *err)
{
    return !text->failed || base_out_of_memory(err);
}

void base_text_free(base_text *text)
{
    free(text->data);
    *text = (base_text){0};
}

char *base_format(const char *format, ...)
{
    char *string;
    va_list args;
    va_start(args, format);
    const int length = base_vasprintf(&string, format, args);
    va_end(args);
    return length < 0 ? NULL : string;
}

base_str base_strf(const char *format, ...)
{
    base_str label;
    va_list args;
    va_start(args, format);
    base_vsnprintf(label.text, sizeof label.text, format, args);
    va_end(args);
    return label;
}

base_str base_bytes(double bytes)
{
    if (bytes < 1024) return base_strf("%.0f bytes", bytes);
    const char *prefix = "KMGTPE";
    for (bytes /= 1024; bytes >= 1024 && prefix[1]; prefix++) bytes /= 1024;
    return base_strf(bytes < 1e6 ? "%.1f %ciB" : "%.1e %ciB", bytes, *prefix);
}

base_str base_printable(const char *text)
{
    enum { MAX_LENGTH = 60 };
    base_str label = base_strf("%.*s%s", MAX_LENGTH, text, strlen(text) > MAX_LENGTH ? "..." : "");
    for (char *c = label.text; *c; c++)
        if (*c < ' ' || *c > '~') *c = '?';
    return label;
}

bool base_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *base_skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

size_t base_decode_utf8(const char *text, uint32_t *code)
{
    static const uint32_t min_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    *code = *at;
    if (*at < 0x80) return 1;
    const size_t length = (size_t)__builtin_clz(~((unsigned)*at << 24));
    if (length < 2 || length > 4) return 0;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (at[i] >> 6 != 2) return 0;
        *code = *code << 6 | (at[i] & 63U);
    }
    const bool is_surrogate = *code >> 11 == 0x1b;
    return *code >= min_code[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool base_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && base_strcasecmp(dot, extension) == 0;
}

bool base_is_dash(const char *path)
{
    return path && strcmp(path, "-") == 0;
}
