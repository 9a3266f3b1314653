#include "compiler/language/boundary.h"

#include <string.h>

#include "compiler/language/number.h"
#include "core/boundary.h"

typedef struct {
    const language_source *source;
    const core_model *model;
    bool is_for_temporary;
} reader;

/* The names up to "computed" are in the order of core_edge_kind, and the rest are aliases. */
static const char *const kind_names[] = {
    "periodic",      "fixed",    "nearest", "reflect", "symmetric",
    "antisymmetric", "computed", "torus",   "dead",    NULL};

static core_edge_kind kind_named(int name)
{
    if (name <= CORE_EDGE_COMPUTED) return (core_edge_kind)name;
    return name == CORE_EDGE_COMPUTED + 1 ? CORE_EDGE_PERIODIC : CORE_EDGE_FIXED;
}

static bool read_fixed(reader r, const language_item *item, language_word value, core_edge *edge)
{
    *edge = (core_edge){CORE_EDGE_FIXED};
    if (value.length && !language_parse_number(value, &(language_number){0})) {
        edge->formula = value.text;
        edge->formula_length = value.length;
        return true;
    }
    return language_read_value(
        r.source, language_offset_in(item, value.text), value, "the value outside",
        r.is_for_temporary ? core_compute_type(r.model) : r.model->type, &edge->outside);
}

/* `word` is a part of the item's text. */
static bool read_word(reader r, const language_item *item, language_word word, core_edge *edge)
{
    const char *colon = memchr(word.text, ':', word.length);
    const size_t length = colon ? (size_t)(colon - word.text) : word.length;
    const language_word name = language_trim((language_word){word.text, length});
    const int found = language_find_keyword(name, kind_names);
    if (found < 0)
        return language_fail(r.source, language_offset_in(item, name.text),
                             "unknown boundary '%s'%s", language_printable(name).text,
                             language_choices(name, kind_names).text);
    *edge = (core_edge){kind_named(found)};
    if (edge->kind == CORE_EDGE_COMPUTED && !r.is_for_temporary)
        return language_fail(r.source, language_offset_in(item, name.text),
                             "only a temporary's boundary can be 'computed'");
    if (!colon) return true;
    if (edge->kind != CORE_EDGE_FIXED)
        return language_fail(r.source, language_offset_in(item, colon),
                             "only a fixed boundary takes a value");
    return read_fixed(r, item, language_trim((language_word){colon + 1, word.length - length - 1}),
                      edge);
}

/* YAML parses `fixed: 1`, with a space, as a mapping. */
static bool is_fixed_mapping(const language_item *item)
{
    return item->shape == LANGUAGE_MAPPING && item->count == 1 &&
           language_find_keyword(language_word_of(item->first->key->text), kind_names) ==
               CORE_EDGE_FIXED;
}

static bool read_side(reader r, const language_item *item, core_edge *edge)
{
    if (is_fixed_mapping(item))
        return read_fixed(r, item->first, language_item_word(item->first), edge);
    if (item->shape != LANGUAGE_SCALAR)
        return language_fail(r.source, item->place,
                             "expected a boundary: periodic, fixed, fixed:V, nearest, reflect, "
                             "symmetric or antisymmetric");
    return read_word(r, item, language_item_word(item), edge);
}

static bool read_sides(reader r, const language_item *item, core_edge sides[2])
{
    if (item->shape != LANGUAGE_LIST)
        return read_side(r, item, &sides[0]) && read_side(r, item, &sides[1]);
    if (item->count != 2)
        return language_fail(r.source, item->place,
                             "an axis has two sides, as in [fixed:1, nearest], not %d",
                             item->count);
    if (!read_side(r, item->first, &sides[0]) || !read_side(r, item->first->next, &sides[1]))
        return false;
    return (sides[0].kind == CORE_EDGE_PERIODIC) == (sides[1].kind == CORE_EDGE_PERIODIC) ||
           language_fail(r.source, item->place, "an axis is periodic on both sides or on neither");
}

/* The text up to the first comma that is outside all brackets. */
static language_word first_word(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth > 0 || text[length] != ','); length++)
        depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
    return (language_word){text, length};
}

/* One word for all axes, or one for each with commas between. */
static bool read_words(reader r, const language_item *item, core_edge edges[CORE_MAX_AXES][2])
{
    int count = 1;
    for (const char *c = item->text; *(c += first_word(c).length); c++) count++;
    if (count != 1 && count != r.model->axes)
        return language_fail(r.source, item->place, "%d boundaries for a model with %d %s", count,
                             r.model->axes, r.model->axes == 1 ? "axis" : "axes");
    const char *at = item->text;
    for (int axis = 0; axis < r.model->axes; axis++) {
        const language_word word = first_word(at);
        if (!read_word(r, item, word, &edges[axis][0])) return false;
        edges[axis][1] = edges[axis][0];
        if (at[word.length]) at += word.length + 1;
    }
    return true;
}

bool language_read_axis(const language_source *source, const core_model *model,
                        const language_item *item, int *axis)
{
    static const char *const names[] = {"x", "y", "z", NULL};
    const language_word word = language_item_word(item);
    *axis = language_find_keyword(word, names);
    if (*axis < 0)
        return language_fail(source, item->place, "unknown axis '%s'%s",
                             language_printable(word).text, language_choices(word, names).text);
    return *axis < model->axes || language_fail(source, item->place, "a %dD model has no %s axis",
                                                model->axes, names[*axis]);
}

bool language_read_boundary(const language_source *source, const core_model *model,
                            const language_item *item, bool is_for_temporary,
                            core_edge edges[CORE_MAX_AXES][2])
{
    const reader r = {source, model, is_for_temporary};
    if (item->shape == LANGUAGE_SCALAR) return read_words(r, item, edges);
    if (item->shape == LANGUAGE_LIST)
        return language_fail(source, item->place,
                             "a list could mean axes or sides; name the axes, as in "
                             "{x: [fixed:1, nearest], y: periodic}");
    if (item->shape == LANGUAGE_NULL || is_fixed_mapping(item)) {
        for (int axis = 0; axis < model->axes; axis++)
            if (!read_sides(r, item, edges[axis])) return false;
        return true;
    }
    bool is_given[CORE_MAX_AXES] = {0};
    for (const language_item *sides = item->first; sides; sides = sides->next) {
        int axis;
        if (!language_read_axis(source, model, sides->key, &axis) ||
            !read_sides(r, sides, edges[axis]))
            return false;
        if (is_given[axis])
            return language_fail(source, sides->key->place, "'%c' is given twice", "xyz"[axis]);
        is_given[axis] = true;
    }
    return true;
}

static void format_side(const core_model *model, core_edge edge, base_text *yaml)
{
    if (edge.formula) {
        base_text_add(yaml, "\"fixed:%.*s\"", (int)edge.formula_length, edge.formula);
        return;
    }
    base_text_add(yaml, "%s", kind_names[edge.kind]);
    if (edge.kind == CORE_EDGE_FIXED && edge.outside)
        base_text_add(yaml, ":%s",
                      language_format_number(core_compute_type(model), edge.outside).text);
}

void language_format_boundary(const core_model *model, const core_edge edges[CORE_MAX_AXES][2],
                              base_text *yaml)
{
    bool is_uniform = true;
    for (int side = 1; side < 2 * model->axes; side++)
        is_uniform &= core_edges_equal(edges[side / 2][side % 2], edges[0][0]);
    if (is_uniform) format_side(model, edges[0][0], yaml);
    for (int axis = 0; !is_uniform && axis < model->axes; axis++) {
        const bool has_two = !core_edges_equal(edges[axis][0], edges[axis][1]);
        base_text_add(yaml, "%s%c: %s", axis ? ", " : "{", "xyz"[axis], has_two ? "[" : "");
        format_side(model, edges[axis][0], yaml);
        if (has_two) base_text_add(yaml, ", ");
        if (has_two) format_side(model, edges[axis][1], yaml);
        base_text_add(yaml, "%s%s", has_two ? "]" : "", axis + 1 < model->axes ? "" : "}");
    }
}
