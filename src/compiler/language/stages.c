/* Each statement is lowered once, so this needs none of lower.c's search. */
#include "compiler/language/stages.h"

#include <stdlib.h>

#include "compiler/language/terms.h"
#include "core/boundary.h"
#include "core/stages.h"

typedef struct {
    language_terms terms;
    const language_walls *walls;
    core_stages *draft;                 /* its `next` has what the passes so far have stored */
    language_value *statements, *stack; /* the values of this pass's, and the operands */
    bool is_unfit;
} stager;

static core_ref add_boundary(stager *s, core_ref value, int side, core_edge_kind kind,
                             core_ref outside)
{
    core_code *code = &s->draft->code;
    return core_code_add(code, (core_node){CORE_BOUNDARY,
                                           core_code_type(code, value),
                                           {value, outside},
                                           .index = side,
                                           .bits = kind});
}

static core_ref add_offset(stager *s, core_ref value, const int32_t offset[CORE_MAX_AXES])
{
    core_code *code = &s->draft->code;
    return core_code_add(code, (core_node){CORE_OFFSET,
                                           core_code_type(code, value),
                                           {value},
                                           .offset = {offset[0], offset[1], offset[2]}});
}

static void find_cell(stager *s, const core_edge edges[CORE_MAX_AXES][2],
                      core_ref cell[CORE_MAX_AXES])
{
    const language_unit *unit = s->terms.syntax->unit;
    core_code *code = &s->draft->code;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        cell[axis] = axis < unit->model->axes
                         ? core_code_add(code, (core_node){CORE_COORD, CORE_INT64, .index = axis})
                         : core_code_integer(code, CORE_INT64, 0);
        const core_edge_kind own = edges[axis][0].kind;
        const bool wraps =
            (own == CORE_EDGE_COMPUTED ? unit->edges[axis][0].kind : own) == CORE_EDGE_PERIODIC;
        for (int side = 2 * axis; axis < unit->model->axes && side < 2 * axis + 2; side++)
            cell[axis] = add_boundary(s, cell[axis], side,
                                      wraps ? CORE_EDGE_PERIODIC : CORE_EDGE_COMPUTED, cell[axis]);
    }
}

/* `only` is the one axis along which the value varies, or CORE_NONE. */
static core_ref add_boundaries(stager *s, const language_term *read, core_ref value,
                               const core_edge edges[CORE_MAX_AXES][2], int only)
{
    core_code *code = &s->draft->code;
    const core_type type = core_code_type(code, value);
    const bool is_settled = !code->failure && code->nodes[value].is_settled;
    core_ref cell[CORE_MAX_AXES];
    find_cell(s, edges, cell);
    for (int side = 0; side < 2 * s->terms.syntax->unit->model->axes; side++) {
        const core_edge edge = edges[side / 2][side % 2];
        if (edge.kind == CORE_EDGE_COMPUTED || (only != CORE_NONE && only != side / 2) ||
            (is_settled && edge.kind == CORE_EDGE_PERIODIC))
            continue;
        /* The type of such a read, or how it is used, would depend on the reader's offset. */
        s->is_unfit |= is_settled || (core_edge_alters_values(edge.kind) &&
                                      (type == CORE_BOOL || type == CORE_INT64));
        /* Past such a side, the formula would need the coordinates of the cell that is updated. */
        s->is_unfit |= edge.formula && only != CORE_NONE;
        if (s->is_unfit) break;
        value = add_boundary(s, value, side, edge.kind,
                             edge.kind == CORE_EDGE_FIXED
                                 ? language_outside_term(&s->terms, read, edge, cell, type)
                                 : value);
    }
    return value;
}

/* The type checker must not see through a stored value, as it would not in a pass of its own. */
static language_value read_array(stager *s, const language_term *read)
{
    const core_array_spec *array = &s->terms.syntax->unit->model->arrays[read->index];
    const core_ref stored = s->draft->next[read->index];
    const core_ref value =
        stored != CORE_NONE
            ? add_offset(s, stored, (int32_t[CORE_MAX_AXES]){0})
            : core_code_add(&s->draft->code,
                            (core_node){CORE_READ, s->terms.checker.compute, .index = read->index});
    int32_t offset[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        offset[axis] = array->axis == CORE_NONE || array->axis == axis ? read->offset[axis] : 0;
    const core_ref padded = add_boundaries(s, read, value, array->edges, array->axis);
    return (language_value){language_flush(&s->terms.checker, add_offset(s, padded, offset))};
}

static language_value read_statement(stager *s, const language_term *read)
{
    language_value value = s->statements[read->index];
    const core_code *code = &s->draft->code;
    const language_statement_walls *walls = &s->walls->of[read->index];
    value.ref = add_boundaries(s, read, value.ref, walls->edges, CORE_NONE);
    if (!code->failure && !code->nodes[value.ref].is_settled)
        value.ref = add_offset(s, value.ref, read->offset);
    return value;
}

static core_ref coordinate(void *context, int axis)
{
    stager *s = context;
    const language_unit *unit = s->terms.syntax->unit;
    core_ref cell[CORE_MAX_AXES];
    find_cell(s, unit->edges, cell);
    return cell[axis];
}

/* Returns what a later pass reads of the array that the statement sets. */
static core_ref stage_statement(stager *s, size_t index)
{
    const language_syntax *text = s->terms.syntax;
    const language_statement *statement = &text->statements[index];
    language_value *top = s->stack;
    for (const language_term *term = text->terms + statement->first;
         term < text->terms + statement->end; term++) {
        top -= language_arity(term->op);
        if (term->op == LANGUAGE_ARRAY)
            *top = read_array(s, term);
        else if (term->op == LANGUAGE_STATEMENT)
            *top = read_statement(s, term);
        else
            s->is_unfit |= !language_lower_term(&s->terms, term, top);
        top++;
    }
    s->statements[index] = *s->stack;
    const core_ref root = language_end_terms(&s->terms, statement, &s->statements[index]);
    return !language_is_temporary(statement) && text->unit->model->arrays[statement->array].own_type
               ? root
               : s->statements[index].ref;
}

static bool stage_pass(const language_syntax *text, const language_walls *walls, core_stages *draft,
                       bool *is_unfit)
{
    stager s = {language_terms_for(text, &draft->code, coordinate, &s), walls, draft,
                calloc(text->statement_count + 1, sizeof *s.statements),
                calloc(text->term_count + 1, sizeof *s.stack)};
    core_stages after = *draft;
    const bool ok = s.statements && s.stack;
    for (size_t i = 0; ok && i < text->statement_count && !draft->code.failure; i++) {
        const core_ref stored = stage_statement(&s, i);
        if (!language_is_temporary(&text->statements[i]))
            after.next[text->statements[i].array] = stored;
    }
    after.code = draft->code;
    *draft = after;
    *is_unfit |= s.is_unfit || draft->code.failure;
    free(s.statements);
    free(s.stack);
    return ok && draft->code.failure != GRIDSTEP_NO_MEMORY;
}

/* A field that is stored twice could be NaN in between, which must end the run. */
static bool is_straight(const language_unit *unit)
{
    const core_model *model = unit->model;
    bool is_stored[CORE_MAX_ARRAYS] = {0};
    for (int p = 0; p < model->pass_count; p++) {
        const core_pass *pass = &model->passes[p];
        if (pass->kind == CORE_PASS_TICK ||
            (pass->kind == CORE_PASS_SAMPLE && !unit->samples_probes))
            continue;
        if (pass->kind != CORE_PASS_UPDATE) return false;
        for (int i = 0; i < pass->store_count; i++) {
            const core_store *store = &pass->stores[i];
            if (store->kind != CORE_TO_ARRAY || is_stored[store->index]) return false;
            is_stored[store->index] = store->index < model->field_count;
        }
    }
    return true;
}

bool language_find_stages(const language_syntax *texts, const language_walls *walls)
{
    core_model *model = texts->unit->model;
    core_stages draft = {0};
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) draft.next[i] = CORE_NONE;
    bool ok = true, is_unfit = walls->wraps_past_walls || !is_straight(texts->unit);
    for (int i = 0; ok && !is_unfit && model->passes[i].kind != CORE_PASS_TICK; i++)
        ok = stage_pass(&texts[i], &walls[i], &draft, &is_unfit);
    for (int i = model->field_count; i < CORE_MAX_ARRAYS; i++) draft.next[i] = CORE_NONE;
    ok = ok && (is_unfit || core_stages_finish(&draft, &model->stages));
    core_code_free(&draft.code);
    return ok || base_out_of_memory(texts->source->err);
}
