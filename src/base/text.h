/* Strings. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"

/* A growing string. Start it as {0}, add freely, and check once with base_text_ok. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} base_text;

void base_text_add(base_text *text, const char *format, ...) BASE_PRINTF(2, 3);
bool base_text_ok(const base_text *text, gridstep_error *err);
void base_text_free(base_text *text);

/* A new string for the caller to free, or NULL if memory ran out. */
char *base_format(const char *format, ...) BASE_PRINTF(1, 2);

/* A short string returned by value, for use as an argument: base_bytes(n).text. */
typedef struct {
    char text[96];
} base_str;

base_str base_strf(const char *format, ...) BASE_PRINTF(1, 2);

/* Such as "1.5 GiB". */
base_str base_bytes(double bytes);

/* Makes untrusted text safe to quote in a message: truncated, with '?' for unprintable bytes. */
base_str base_printable(const char *text);

bool base_starts_with(const char *text, const char *prefix);
const char *base_skip_blanks(const char *text);

#define BASE_BYTE_ORDER_MARK "\xef\xbb\xbf"
/* The characters allowed in the name of a field or a parameter. */
#define BASE_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The length of the UTF-8 character that starts the text, or 0 if none does. */
size_t base_decode_utf8(const char *text, uint32_t *code);

/* Ignores case. `extension` starts with its dot. */
bool base_has_extension(const char *path, const char *extension);

/* Whether the path, which may be NULL, stands for standard input or output. */
bool base_is_dash(const char *path);

#endif
