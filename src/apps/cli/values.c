#include "apps/cli/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/text.h"
#include "gridstep.h"

/* Uses integer arithmetic, because a double cannot hold every step number. */
static bool scan_count(const char *at, uint64_t *count)
{
    uint64_t digits = 0;
    int64_t exponent = 0;
    if (!base_scan_unsigned(&at, UINT64_MAX, &digits)) return false;
    if (*at == '^') {
        uint64_t power;
        at++;
        if (!base_scan_unsigned(&at, 64, &power) || *at) return false;
        for (*count = 1; power; power--)
            if (__builtin_mul_overflow(*count, digits, count)) return false;
        return true;
    }
    if (*at == '.') {
        for (at++; base_is_digit(*at); at++, exponent--) {
            if (digits > (UINT64_MAX - 9) / 10) return false;
            digits = digits * 10 + (uint64_t)(*at - '0');
        }
    }
    int64_t written = 0;
    if (*at == 'e' || *at == 'E') {
        at++;
        if (!base_scan_signed(&at, 99, &written)) return false;
    }
    for (exponent += written; exponent > 0 && digits <= UINT64_MAX / 10; exponent--) digits *= 10;
    for (; exponent < 0 && digits % 10 == 0; exponent++) digits /= 10;
    *count = digits;
    return !*at && exponent == 0;
}

bool cli_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                     gridstep_error *err)
{
    if (scan_count(text, count) && *count >= min && *count <= max) return true;
    return base_invalid(err, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text, min,
                        max);
}

bool cli_parse_bytes(const char *text, uint64_t *bytes, gridstep_error *err)
{
    static const char prefixes[] = "KMGT";
    char *unit;
    double value = strtod(text, &unit);
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        value = ldexp(value, 10 * (int)(prefix - prefixes + 1));
        unit += strcasecmp(unit + 1, "iB") == 0 ? 2 : 1;
    }
    if (!(value >= 1 && value < 0x1p63) || (*unit && strcasecmp(unit, "B") != 0))
        return base_invalid(err, "'%s' is not a number of bytes such as 512M or 1.5G", text);
    *bytes = (uint64_t)value;
    return true;
}

bool cli_parse_size(const char *text, uint64_t size[3], gridstep_error *err)
{
    memset(size, 0, 3 * sizeof *size);
    const char *at = text;
    for (int axis = 0; axis < 3; axis++, at++) {
        if (!base_scan_unsigned(&at, UINT64_MAX, &size[axis]) || !size[axis]) break;
        if (!*at) return true;
        if (*at != 'x' && *at != 'X') break;
    }
    return base_invalid(err, "'%s' is not a size such as 640x480, with each side at least 1", text);
}

bool cli_parse_region(const char *text, gridstep_region *region, gridstep_error *err)
{
    int64_t numbers[4] = {0};
    const char *at = text;
    bool ok = true;
    for (int i = 0; ok && i < 4; i++) {
        at = base_skip_blanks(at);
        ok = base_scan_signed(&at, INT64_MAX, &numbers[i]) && *at++ == (i < 3 ? ',' : '\0');
    }
    if (!ok || numbers[2] < 1 || numbers[3] < 1)
        return base_invalid(err, "'%s' is not X,Y,W,H with W and H at least 1", text);
    *region =
        (gridstep_region){{numbers[0], numbers[1]}, {(uint64_t)numbers[2], (uint64_t)numbers[3]}};
    return gridstep_check_output(NULL, region, err) == GRIDSTEP_OK;
}

bool cli_parse_range(const char *text, double range[2], gridstep_error *err)
{
    const char *at = text;
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        char *end;
        range[i] = strtod(at, &end);
        ok = end != at && isfinite(range[i]) && *end == (i ? '\0' : ':');
        at = end + 1;
    }
    return (ok && range[0] < range[1]) ||
           base_invalid(err, "'%s' is not LOW:HIGH, such as -1:1, with LOW below HIGH", text);
}

bool cli_parse_fraction(const char *text, double *fraction, gridstep_error *err)
{
    char *end;
    *fraction = strtod(text, &end);
    if (end != text && !*end && *fraction >= 0 && *fraction <= 1) return true;
    return base_invalid(err, "'%s' is not a number from 0 to 1", text);
}

bool cli_parse_tolerance(const char *text, double *tolerance, gridstep_error *err)
{
    char *end;
    *tolerance = strtod(text, &end);
    if (end != text && !*end && *tolerance >= 0 && isfinite(*tolerance)) return true;
    return base_invalid(err, "'%s' is not a number from 0 up, such as 1e-6", text);
}

bool cli_parse_number(const char *text, bool is_positive, double *number, gridstep_error *err)
{
    char *end;
    *number = strtod(text, &end);
    if (end != text && !*end && isfinite(*number) && (*number > 0 || !is_positive)) return true;
    return base_invalid(err, "'%s' is not a number%s", text, is_positive ? " above 0" : "");
}

const char *cli_view_name(gridstep_view_kind kind)
{
    return kind == GRIDSTEP_VIEW_VOLUME    ? "volume"
           : kind == GRIDSTEP_VIEW_SURFACE ? "surface"
                                           : "slice";
}

bool cli_parse_view(const char *text, gridstep_view *view, gridstep_error *err)
{
    view->struct_size = sizeof *view;
    for (int kind = GRIDSTEP_VIEW_SLICE; kind <= GRIDSTEP_VIEW_SURFACE; kind++) {
        view->kind = (gridstep_view_kind)kind;
        if (strcasecmp(text, cli_view_name(view->kind)) == 0) return true;
    }
    return base_invalid(err, "'%s' is not slice, volume or surface", text);
}
