#include "base/c_locale.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* glibc and musl have this locale built in, so it needs no memory and there is nothing to free. */
static locale_t c_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

int base_strcasecmp(const char *a, const char *b)
{
    return strcasecmp_l(a, b, c_locale());
}

int base_strncasecmp(const char *a, const char *b, size_t length)
{
    return strncasecmp_l(a, b, length, c_locale());
}

const char *base_strcasestr(const char *text, const char *part)
{
    locale_t host = uselocale(c_locale());
    const char *found = strcasestr(text, part);
    uselocale(host);
    return found;
}

double base_strtod(const char *text, char **end)
{
    return strtod_l(text, end, c_locale());
}

int base_vasprintf(char **out, const char *format, va_list args)
{
    locale_t host = uselocale(c_locale());
    const int length = vasprintf(out, format, args);
    uselocale(host);
    return length;
}

int base_vsnprintf(char *out, size_t size, const char *format, va_list args)
{
    locale_t host = uselocale(c_locale());
    const int length = vsnprintf(out, size, format, args);
    uselocale(host);
    return length;
}
