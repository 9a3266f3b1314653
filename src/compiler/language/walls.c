#include "compiler/language/walls.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "compiler/language/boundary.h"
#include "compiler/language/convolve.h"
#include "compiler/language/names.h"
#include "core/boundary.h"

enum { SIDES = 2 * CORE_MAX_AXES, NO_REACH = INT32_MIN / 2 };

typedef const core_edge (*edge_pairs)[2];

/* What a statement reads, directly or through temporaries that are computed past the side. */
typedef struct {
    bool is_declared;
    int32_t reach[SIDES];    /* the farthest read towards each side that has a wall there */
    edge_pairs walls[SIDES]; /* the boundary of what that reads */
    bool depends_on_position[CORE_MAX_AXES]; /* something that it reads is not periodic along the
                                                axis */
    bool is_shifted[CORE_MAX_AXES];          /* it is needed at an offset along the axis */
    const language_term *first_unsafe;       /* a read of it that needs a boundary, or NULL */
    edge_pairs likely;                       /* the boundary to suggest for that */
    /* For a convolution: the boundary of what it reads, which is `computed` if that is nothing, and
     * whether that may not suit its own value. */
    core_edge inherited[SIDES];
    bool is_unclear[SIDES];
} facts;

typedef struct {
    const language_unit *unit;
    const language_syntax *syntax;
    language_statement_walls *of;
    facts *facts;
} finder;

/* Past a mirror, a symmetric stencil gives the mirror image of its value by itself. */
static bool is_wall(core_edge edge)
{
    return edge.kind == CORE_EDGE_FIXED || edge.kind == CORE_EDGE_NEAREST;
}

/* ---- Declarations ---- */

/* CORE_NONE if the syntax sets no temporary of that name. */
static int find_temporary(const language_syntax *syntax, const language_item *key)
{
    const int statement = language_find_statement(syntax, language_word_of(key->text));
    return statement != CORE_NONE && language_is_temporary(&syntax->statements[statement])
               ? statement
               : CORE_NONE;
}

static bool check_is_set(const language_syntax *passes, size_t count, const language_item *key)
{
    const language_word name = language_word_of(key->text);
    language_suggestion suggestion = {name};
    for (const language_syntax *pass = passes; pass < passes + count; pass++) {
        if (find_temporary(pass, key) != CORE_NONE) return true;
        for (size_t i = 0; i < pass->statement_count; i++)
            if (language_is_temporary(&pass->statements[i]) && !pass->statements[i].is_hidden)
                language_consider(&suggestion, pass->statements[i].name);
    }
    return language_fail(passes->unit->source, key->place, "the update sets no temporary '%s'%s",
                         language_printable(name).text, language_hint(&suggestion, "").text);
}

bool language_check_temporaries(const language_syntax *passes, size_t count)
{
    const language_item *declared = passes->unit->temporaries;
    if (!declared || declared->shape == LANGUAGE_NULL) return true;
    if (declared->shape != LANGUAGE_MAPPING)
        return language_fail(passes->unit->source, declared->place,
                             "'temporaries' must hold names and values, as in "
                             "{mu: {boundary: nearest}}");
    for (const language_item *item = declared->first; item; item = item->next)
        if (!check_is_set(passes, count, item->key)) return false;
    return true;
}

static bool read_walls(const finder *f, const language_item *item,
                       core_edge edges[CORE_MAX_AXES][2])
{
    const language_unit *c = f->unit;
    if (!language_read_boundary(c->source, c->model, item, true, edges)) return false;
    for (int side = 0; side < SIDES; side++) {
        core_edge *edge = &edges[side / 2][side % 2];
        if (!is_wall(c->edges[side / 2][side % 2])) *edge = (core_edge){CORE_EDGE_COMPUTED};
        if (edge->kind == CORE_EDGE_PERIODIC)
            return language_fail(c->source, item->place, "a wall cannot be periodic");
    }
    return true;
}

static bool declare(const finder *f, const language_item *item)
{
    enum { BOUNDARY, WALLS, KEYS };
    static const char *const keys[KEYS + 1] = {"boundary", "walls"};
    const language_unit *c = f->unit;
    const language_item *values[KEYS] = {item->shape == LANGUAGE_NULL ? NULL : item};
    const int statement = find_temporary(f->syntax, item->key);
    if (statement == CORE_NONE) return true;
    if (item->shape == LANGUAGE_MAPPING && !language_take_keys(c->source, item, keys, values))
        return false;
    if (values[BOUNDARY] && values[WALLS])
        return language_fail(c->source, values[WALLS]->key->place,
                             "a temporary can have a 'boundary' or 'walls', not both");
    core_edge(*edges)[2] = f->of[statement].edges;
    memcpy(edges, c->edges, sizeof c->edges);
    f->facts[statement].is_declared = true;
    if (values[WALLS]) return read_walls(f, values[WALLS], edges);
    return !values[BOUNDARY] ||
           language_read_boundary(c->source, c->model, values[BOUNDARY], true, edges);
}

static bool set_boundaries(const finder *f)
{
    for (size_t i = 0; i < f->syntax->statement_count; i++) {
        const language_statement *statement = &f->syntax->statements[i];
        const int array = statement->is_rate ? CORE_NONE : statement->array;
        for (int side = 0; side < SIDES; side++)
            f->of[i].edges[side / 2][side % 2] =
                array == CORE_NONE ? (core_edge){CORE_EDGE_COMPUTED}
                                   : f->unit->model->arrays[array].edges[side / 2][side % 2];
    }
    const language_item *declared = f->unit->temporaries;
    if (!declared || declared->shape != LANGUAGE_MAPPING) return true; /* refused with the update */
    for (const language_item *item = declared->first; item; item = item->next)
        if (!declare(f, item)) return false;
    return true;
}

/* ---- What each statement reads ---- */

static int32_t towards(const language_term *read, int side)
{
    return side % 2 ? read->offset[side / 2] : -read->offset[side / 2];
}

static void note_reach(facts *own, int side, int32_t reach, edge_pairs walls)
{
    if (reach <= own->reach[side]) return;
    own->reach[side] = reach;
    own->walls[side] = walls;
}

static void note_side(facts *own, const language_term *read, int side, edge_pairs edges)
{
    const core_edge edge = edges[side / 2][side % 2];
    own->depends_on_position[side / 2] |= core_edge_needs_code(edge.kind);
    if (is_wall(edge)) note_reach(own, side, towards(read, side), edges);
}

static void note_statement(const finder *f, size_t reader, const language_term *read)
{
    facts *own = &f->facts[reader], *other = &f->facts[read->index];
    const language_statement_walls *walls = &f->of[read->index];
    f->of[reader].meets_sides |= walls->meets_sides;
    for (int side = 0; side < SIDES; side++) {
        const core_edge_kind kind = walls->edges[side / 2][side % 2].kind;
        f->of[reader].meets_sides |= core_edge_needs_code(kind);
        own->depends_on_position[side / 2] |= other->depends_on_position[side / 2];
        note_side(own, read, side, walls->edges);
        if (kind != CORE_EDGE_COMPUTED || other->reach[side] == NO_REACH) continue;
        note_reach(own, side, towards(read, side) + other->reach[side], other->walls[side]);
        if (towards(read, side) <= 0 || other->reach[side] <= 0 || other->is_declared ||
            other->first_unsafe)
            continue;
        other->first_unsafe = read;
        other->likely = other->walls[side];
    }
}

/* An expression of a value need not keep its sign, or a fixed value. 0 is taken as padding. */
static void inherit_side(const finder *f, size_t reader, const language_term *read, int side)
{
    facts *own = &f->facts[reader];
    core_edge edge = read->op == LANGUAGE_ARRAY
                         ? f->unit->model->arrays[read->index].edges[side / 2][side % 2]
                         : f->of[read->index].edges[side / 2][side % 2];
    if (edge.kind == CORE_EDGE_COMPUTED) {
        edge = f->facts[read->index].inherited[side];
        own->is_unclear[side] |= f->facts[read->index].is_unclear[side];
    }
    if (edge.kind == CORE_EDGE_COMPUTED) return;
    const bool alters = edge.kind == CORE_EDGE_ANTISYMMETRIC || edge.outside || edge.formula;
    own->is_unclear[side] |=
        (alters && !language_sole_read(f->syntax, &f->syntax->statements[reader])) ||
        (own->inherited[side].kind != CORE_EDGE_COMPUTED &&
         !core_edges_equal(own->inherited[side], edge));
    own->inherited[side] = edge;
}

static void note_term(const finder *f, size_t reader, const language_term *term)
{
    facts *own = &f->facts[reader];
    if (term->op == LANGUAGE_STATEMENT) note_statement(f, reader, term);
    for (int side = 0; side < SIDES; side++) {
        const int axis = side / 2;
        if (language_is_random(term->op) || (term->op == LANGUAGE_COORD && term->index == axis))
            own->depends_on_position[axis] |= f->unit->edges[axis][0].kind != CORE_EDGE_PERIODIC;
        if (term->op == LANGUAGE_ARRAY || term->op == LANGUAGE_STATEMENT)
            inherit_side(f, reader, term, side);
        if (term->op != LANGUAGE_ARRAY) continue;
        const core_array_spec *array = &f->unit->model->arrays[term->index];
        if (array->axis == CORE_NONE || array->axis == axis)
            note_side(own, term, side, array->edges);
    }
}

/* Gives the argument, which is the statement before, the boundary that it is convolved with. */
static bool note_convolution(const finder *f, size_t statement)
{
    const facts *argument = &f->facts[statement - 1];
    core_edge(*edges)[2] = f->of[statement - 1].edges;
    for (int side = 0; side < SIDES; side++) {
        if (argument->is_unclear[side])
            return language_fail_at(
                f->syntax, f->syntax->statements[statement].name.text,
                "the boundary of this argument does not follow from those that it reads; name it "
                "as a temporary, and give that one under 'temporaries'");
        const core_edge edge = argument->inherited[side];
        edges[side / 2][side % 2] =
            edge.kind == CORE_EDGE_COMPUTED ? f->unit->edges[side / 2][side % 2] : edge;
        if (is_wall(edges[side / 2][side % 2]))
            note_reach(&f->facts[statement], side, 1, (edge_pairs)edges);
    }
    return language_place_convolution(f->syntax, statement, (edge_pairs)edges);
}

static bool note_reads(const finder *f)
{
    for (size_t i = 0; i < f->syntax->statement_count; i++) {
        const language_statement *statement = &f->syntax->statements[i];
        for (int side = 0; side < SIDES; side++) {
            f->facts[i].reach[side] = NO_REACH;
            f->facts[i].inherited[side].kind = CORE_EDGE_COMPUTED;
        }
        if (statement->is_convolution && !note_convolution(f, i)) return false;
        for (size_t t = statement->first; t < statement->end; t++)
            note_term(f, i, &f->syntax->terms[t]);
    }
    return true;
}

/* A statement is read only by later ones, so going backwards finds all its readers first. */
static bool wraps_past_walls(const finder *f)
{
    for (size_t i = f->syntax->statement_count; i--;) {
        const language_statement *statement = &f->syntax->statements[i];
        const facts *own = &f->facts[i];
        for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
            if (own->is_shifted[axis] && own->depends_on_position[axis] &&
                f->of[i].edges[axis][0].kind == CORE_EDGE_PERIODIC)
                return true;
            for (size_t t = statement->first; t < statement->end; t++) {
                const language_term *term = &f->syntax->terms[t];
                if (term->op == LANGUAGE_STATEMENT && (term->offset[axis] || own->is_shifted[axis]))
                    f->facts[term->index].is_shifted[axis] = true;
            }
        }
    }
    return false;
}

/* ---- Temporaries that lack a boundary ---- */

static void add_declarations(const finder *f, base_text *line)
{
    const char *joint = "";
    for (size_t i = 0; i < f->syntax->statement_count; i++) {
        const language_word name = f->syntax->statements[i].name;
        if (!f->facts[i].first_unsafe || f->syntax->statements[i].is_hidden) continue;
        base_text_add(line, "%s%.*s: {boundary: ", joint, (int)name.length, name.text);
        language_format_boundary(f->unit->model, f->facts[i].likely, line);
        base_text_add(line, "}");
        joint = ", ";
    }
}

static bool refuse(const finder *f, const language_term *read)
{
    const language_unit *c = f->unit;
    if (f->syntax->statements[read->index].is_hidden)
        return language_fail_at(
            f->syntax, read->word.text,
            "this reads a derivative or a difference past a wall, where it has no boundary of its "
            "own; name it as a temporary, and give that one under 'temporaries'");
    const language_statement *statement = &f->syntax->statements[read->index];
    language_report(c->source, language_place_of(f->syntax, read->word.text),
                    "this reads '%s' past a wall, where it has no boundary of its own",
                    language_printable(statement->name).text);
    base_text advice = {0};
    base_text_add(&advice,
                  "A stage of a time scheme has its field's boundary, `nearest` lets nothing flow "
                  "out, and `computed` evaluates it off the grid.\n%s:\n%s",
                  c->source->is_stored
                      ? "Start from the model's file with params->init, after adding"
                  : c->temporaries ? "Add these to 'temporaries'"
                                   : "Add this line",
                  c->temporaries ? "" : "temporaries: {");
    add_declarations(f, &advice);
    base_text_add(&advice, "%s", c->temporaries ? "" : "}");
    gridstep_error *err = c->source->err;
    if (base_text_ok(&advice, err))
        base_set_error(err, err->status, "%s\n%s", err->message, advice.data);
    base_text_free(&advice);
    return false;
}

static bool check_temporaries(const finder *f)
{
    for (size_t i = 0; i < f->syntax->statement_count; i++) {
        if (!f->facts[i].first_unsafe) continue;
        if (!f->unit->may_lack_boundaries) return refuse(f, f->facts[i].first_unsafe);
        f->unit->model->lacks_boundary = true;
    }
    return true;
}

bool language_find_walls(const language_syntax *update, language_walls *walls)
{
    const language_unit *unit = update->unit;
    const size_t count = update->statement_count + 1;
    *walls = (language_walls){calloc(count, sizeof *walls->of)};
    const finder f = {unit, update, walls->of, calloc(count, sizeof *f.facts)};
    bool ok = f.of && f.facts ? set_boundaries(&f) && note_reads(&f)
                              : base_out_of_memory(unit->source->err);
    if (ok) {
        walls->wraps_past_walls = wraps_past_walls(&f);
        ok = check_temporaries(&f);
    }
    free(f.facts);
    return ok;
}
