#include "apps/cli/json.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/number_format.h"
#include "base/numbers.h"

static atomic_bool has_lacked_memory;

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory) has_lacked_memory = true;
    return memory;
}

void cli_json_begin(void)
{
    json_set_alloc_funcs(allocate, free);
}

static void put_entries(FILE *to, json_t *object, bool is_exact);

static bool holds_data(const char *key)
{
    static const char *const keys[] = {"fields",   "scalars", "values", "params",
                                       "expected", "got",     "largest"};
    for (size_t i = 0; i < BASE_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0) return true;
    return false;
}

/* Jansson's integers have 64 bits, so a longer one is held as a string that starts with a NUL. */
static bool is_long_integer(const json_t *value)
{
    return json_string_length(value) && !*json_string_value(value);
}

json_t *cli_json_integer(const char *digits)
{
    int64_t value;
    if (base_scan_signed(&(const char *){digits}, INT64_MAX, &value)) return json_integer(value);
    return json_sprintf("%c%s", 0, digits);
}

static bool has_long_integer(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (is_long_integer(json_array_get(list, i))) return true;
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): the objects are our own, and three deep
static void put_value(FILE *to, json_t *value, bool is_exact)
{
    if (json_is_object(value)) {
        fputc('{', to);
        put_entries(to, value, is_exact);
        fputc('}', to);
    } else if (is_long_integer(value)) {
        fputs(json_string_value(value) + 1, to);
    } else if (has_long_integer(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i ? ", " : "[", to);
            put_value(to, json_array_get(value, i), is_exact);
        }
        fputc(']', to);
    } else if (json_is_real(value) && is_exact) {
        const base_str number = cli_exactly(json_real_value(value));
        fprintf(to, "%s%s", number.text, strpbrk(number.text, ".e") ? "" : ".0");
    } else {
        json_dumpf(value, to, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    }
}

/* The keys are ours or a model's names, so they need no escapes. */
// NOLINTNEXTLINE(misc-no-recursion)
static void put_entries(FILE *to, json_t *object, bool is_exact)
{
    const char *separator = "";
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        fprintf(to, "%s\"%s\": ", separator, key);
        put_value(to, json_object_iter_value(at), is_exact || holds_data(key));
        separator = ", ";
    }
}

bool cli_json_put_entries(FILE *to, json_t *object, gridstep_error *err)
{
    const bool is_whole = object && !has_lacked_memory;
    if (is_whole) put_entries(to, object, false);
    json_decref(object);
    return (is_whole && !has_lacked_memory) || base_out_of_memory(err);
}

int cli_print_json(json_t *object)
{
    gridstep_error err = {0};
    if (object) putchar('{');
    if (!cli_json_put_entries(stdout, object, &err)) return cli_fail(&err);
    puts("}");
    return CLI_EXIT_DONE;
}

json_t *cli_json_join(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0) return object;
    json_decref(object);
    return NULL;
}

json_t *cli_json_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    if (!plain) return string;
    for (char *c = plain; *c;) {
        const size_t length = base_decode_utf8(c, &(uint32_t){0});
        if (!length) *c = '?';
        c += BASE_MAX(length, 1);
    }
    string = json_string(plain);
    free(plain);
    return string;
}
