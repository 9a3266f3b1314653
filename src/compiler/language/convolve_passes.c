#include "compiler/language/convolve_passes.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/language/convolve.h"
#include "compiler/language/outside.h"
#include "compiler/language/typecheck.h"

enum { MAX_CONVOLUTIONS = 128 };

typedef struct {
    core_model *model;
    core_pass *passes; /* the new list */
    int count, convolutions;
    uint64_t arguments; /* a bit for each array that holds one for a moment */
} inserter;

/* One call. */
typedef struct {
    const language_syntax *text;
    const language_statement *argument;
    const language_statement_walls *walls;
    core_ref value;
} call;

static core_ref to_real(core_model *model, core_ref value)
{
    const language_checker checker = {&model->code, .compute = model->type, .real = model->type,
                                      .flushes = model->flushes};
    return language_to_store(&checker, (language_value){value});
}

/* The value of a cell past a fixed side. Where two such sides meet, the later axis wins. */
static core_ref outside_value(core_model *model, const call *c)
{
    core_code *code = &model->code;
    const core_ref zero = core_code_integer(code, CORE_INT64, 0);
    core_ref cell[CORE_MAX_AXES] = {zero, zero, zero}, is_past[CORE_MAX_AXES][2] = {{0}};
    for (int axis = 0; axis < model->axes; axis++) {
        const core_ref size =
            core_code_add(code, (core_node){CORE_SIZE, CORE_INT64, .index = axis});
        core_ref place = core_code_add(code, (core_node){CORE_COORD, CORE_INT64, .index = axis});
        is_past[axis][0] = core_code_apply(code, CORE_LESS, place, zero, 0);
        is_past[axis][1] = core_code_apply(code, CORE_LESS_EQUAL, size, place, 0);
        if (c->walls->edges[axis][0].kind == CORE_EDGE_PERIODIC) {
            place = core_code_apply(code, CORE_REM, place, size, 0);
            place = core_code_apply(code, CORE_ADD, place, size, 0);
            place = core_code_apply(code, CORE_REM, place, size, 0);
        }
        cell[axis] = place;
    }
    core_ref value = core_code_real(code, model->type, 0);
    for (int side = 0; side < 2 * model->axes; side++) {
        const core_edge edge = c->walls->edges[side / 2][side % 2];
        if (edge.kind != CORE_EDGE_FIXED) continue;
        const core_ref own =
            edge.formula
                ? to_real(model, language_outside_value(c->text, edge, cell, &model->code))
                : core_code_add(code, (core_node){CORE_LITERAL, model->type, .bits = edge.outside});
        if (own != value)
            value = core_code_apply(code, CORE_SELECT, is_past[side / 2][side % 2], own, value);
    }
    return value;
}

/* The array that the argument names, or CORE_NONE. One whose boundary has become code may have been
 * made periodic, and then will not do. */
static int named_array(const core_model *model, const call *c)
{
    const language_term *term = language_sole_read(c->text, c->argument);
    if (!term || term->op != LANGUAGE_ARRAY) return CORE_NONE;
    const core_array_spec *array = &model->arrays[term->index];
    for (int side = 0; side < 2 * CORE_MAX_AXES; side++)
        if (array->edges[side / 2][side % 2].kind != c->walls->edges[side / 2][side % 2].kind)
            return CORE_NONE;
    return array->axis == CORE_NONE ? term->index : CORE_NONE;
}

static bool add_pass(inserter *n, const call *c, core_pass pass, int array, core_ref value)
{
    pass.stores = malloc(sizeof *pass.stores);
    if (!pass.stores) return base_out_of_memory(c->text->source->err);
    pass.stores[pass.store_count++] = (core_store){CORE_TO_ARRAY, array, value};
    pass.condition = CORE_NONE;
    n->passes[n->count++] = pass;
    return true;
}

static bool add_call(inserter *n, const call *c)
{
    const language_statement *result = c->argument + 1;
    if (++n->convolutions > MAX_CONVOLUTIONS)
        return language_fail_at(
            c->text, result->name.text,
            "a model can have at most %d convolutions, counting each stage of a method",
            MAX_CONVOLUTIONS);
    core_pass pass = {CORE_PASS_CONVOLVE, .source = named_array(n->model, c),
                      .weights = result->weights};
    if (pass.source == CORE_NONE &&
        !(language_reuse_array(c->text, result->name, c->walls->edges, &n->arguments,
                               &pass.source) &&
          add_pass(n, c, (core_pass){CORE_PASS_UPDATE}, pass.source, to_real(n->model, c->value))))
        return false;
    return add_pass(n, c, pass, c->text->terms[result->first].index, outside_value(n->model, c));
}

/* Even after a failure the new list has all the passes, so that they are freed with the model. */
bool language_insert_convolutions(const language_syntax *texts, const language_walls *walls,
                                  core_ref *const *roots)
{
    core_model *model = texts->unit->model;
    const size_t count = (size_t)model->pass_count;
    inserter n = {model, calloc(count + 2 * (size_t)MAX_CONVOLUTIONS, sizeof *n.passes)};
    int *starts = calloc(count, sizeof *starts);
    if (!n.passes || !starts) {
        free(n.passes);
        free(starts);
        return base_out_of_memory(texts->source->err);
    }
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        starts[i] = n.count;
        const language_statement *statements = texts[i].statements;
        for (size_t s = 0; ok && s + 1 < texts[i].statement_count; s++)
            if (statements[s + 1].is_convolution)
                ok = add_call(&n, &(call){&texts[i], &statements[s], &walls[i].of[s], roots[i][s]});
        n.passes[n.count++] = model->passes[i];
    }
    for (int i = 0; i < n.count; i++) n.passes[i].target = starts[n.passes[i].target];
    free(starts);
    free(model->passes);
    model->passes = n.passes;
    model->pass_count = n.count;
    return ok;
}
