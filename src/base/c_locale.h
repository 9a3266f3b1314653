/* The C library's functions for letters and numbers, as they are in the "C" locale. The library
 * uses only these, since its host program may have set any locale: in a Turkish one "I" is not the
 * capital of "i", and many write 0.5 with a comma. */
#ifndef BASE_C_LOCALE_H
#define BASE_C_LOCALE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

static inline char base_tolower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char base_toupper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline bool base_isalpha(char c)
{
    return base_tolower(c) != base_toupper(c);
}

static inline bool base_isxdigit(char c)
{
    return (c >= '0' && c <= '9') || (base_tolower(c) >= 'a' && base_tolower(c) <= 'f');
}

static inline bool base_isspace(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

int base_strcasecmp(const char *a, const char *b);
int base_strncasecmp(const char *a, const char *b, size_t length);
const char *base_strcasestr(const char *text, const char *part);

double base_strtod(const char *text, char **end);

int base_vasprintf(char **out, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
int base_vsnprintf(char *out, size_t size, const char *format, va_list args)
    __attribute__((format(printf, 3, 0)));

#endif
