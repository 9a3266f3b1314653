#include "formats/apgcode.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "core/rule.h"

/* Catagolue's own have up to 1280 letters, and fit in 40,000 cells. */
enum { MAX_CELLS = 1 << 24, MAX_LAYERS = 10 };

typedef struct {
    base_str name;
    const char *body; /* after the prefix */
    size_t width, height;
    int layer_count;
    uint16_t *cells; /* the layers that each is in; NULL while the size is being found */
} decoder;

/* -1 if it is no digit. */
static int value_of(char letter)
{
    const char lower = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    const char *found = lower ? strchr(APGCODE_DIGITS, lower) : NULL;
    return found ? (int)(found - APGCODE_DIGITS) : -1;
}

bool formats_is_apgcode(const char *text)
{
    text = base_skip_blanks(text);
    const bool is_oversized = base_strncasecmp(text, "ov_", 3) == 0;
    if (!is_oversized && *text != 'x' && *text != 'X') return false;
    text += is_oversized ? 3 : 1;
    if (!*text || !strchr("spqSPQ", *text)) return false;
    const size_t digits = strspn(++text, "0123456789");
    return digits && (is_oversized || text[digits] == '_') && !strpbrk(text, "./");
}

static void put_column(decoder *d, size_t x, size_t top, int bits)
{
    for (size_t y = top; bits; y++, bits >>= 1) {
        d->width = BASE_MAX(d->width, x + 1);
        d->height = BASE_MAX(d->height, y + 1);
        if (d->cells) d->cells[y * d->width + x] |= (uint16_t)((bits & 1) << (d->layer_count - 1));
    }
}

static bool decode(decoder *d, gridstep_error *err)
{
    enum { W = 32, Y = 34, Z = 35 };
    size_t x = 0, top = 0;
    d->layer_count = 1;
    for (const char *at = d->body; at[strspn(at, " \t\r\n")]; at++) {
        const int value = value_of(*at);
        if (*at == '_' && d->layer_count++ < MAX_LAYERS) {
            x = top = 0;
        } else if (value < 0 || (value == Y && value_of(at[1]) < 0)) {
            return base_invalid(err, "%s is no apgcode from '%s' on", d->name.text,
                                base_printable(at).text);
        } else if (value == Z) {
            x = 0;
            top += APGCODE_STRIP;
        } else if (value >= W) {
            x += (size_t)(value == Y ? 4 + value_of(*++at) : 2 + value - W);
        } else {
            put_column(d, x++, top, value);
        }
    }
    return (double)d->width * (double)d->height <= MAX_CELLS ||
           base_invalid(err, "%s: an apgcode's box has at most 2^24 cells", d->name.text);
}

static bool count_states(const decoder *d, const char *spelling, int *states, gridstep_error *err)
{
    const core_rule *rule = NULL;
    *states = 2;
    if (d->layer_count == 1) return true;
    if (spelling && !core_rule_parse(spelling, &rule, &(core_domain){0}, err)) return false;
    if (rule && rule->kind == CORE_MAP) *states = rule->states;
    core_rule_release(rule);
    return *states > 2 ||
           base_invalid(err,
                        "%s has several layers, so it needs a Generations rule in params->rule",
                        d->name.text);
}

static bool write_rle(const decoder *d, int states, base_text *rle, gridstep_error *err)
{
    base_text_add(rle, "x = %zu, y = %zu\n", d->width, d->height);
    for (size_t i = 0; i < d->width * d->height; i++) {
        const unsigned layers = d->cells[i];
        const int state = layers < 2 ? (int)layers : states - 1 - (int)layers / 4;
        if (layers >= 2 && (layers % 4 != 2 || state < 2))
            return base_invalid(err, "%s is not of a rule with %d states", d->name.text, states);
        if (state > 24) base_text_add(rle, "%c", 'p' + (state - 25) / 24);
        base_text_add(rle, "%c%s", state ? 'A' + (state - 1) % 24 : '.',
                      (i + 1) % d->width ? "" : "$\n");
    }
    base_text_add(rle, "!\n");
    return base_text_ok(rle, err);
}

bool formats_open_apgcode(const char *text, const char *rule, base_input *in, gridstep_error *err)
{
    decoder d = {base_printable(text), strchr(text, '_') + 1};
    if (base_tolower(*base_skip_blanks(text)) == 'o')
        return base_invalid(err, "%s stands for any object that is too large for an apgcode",
                            d.name.text);
    int states;
    if (!decode(&d, err) || !count_states(&d, rule, &states, err)) return false;
    base_text rle = {0};
    d.cells = calloc(d.width * d.height + 1, sizeof *d.cells);
    const bool ok =
        d.cells ? decode(&d, err) && write_rle(&d, states, &rle, err) : base_out_of_memory(err);
    free(d.cells);
    *in = base_input_of_memory(text, "", 0);
    if (ok)
        base_input_replace(in, rle.data, 0, rle.length);
    else
        base_text_free(&rle);
    return ok;
}
