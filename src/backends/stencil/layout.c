/* Where the members of a launch group of models lie, and the tables that tell the kernels. */
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "backends/stencil/group.h"

/* ---- Constants that members share ---- */

typedef struct {
    uint64_t start;
    char *recipe; /* all that its values depend on, which may differ between members */
} known_constant;

static int compare_recipes(const void *a, const void *b)
{
    return strcmp(((const known_constant *)a)->recipe, ((const known_constant *)b)->recipe);
}

static void free_constant(void *known)
{
    if (known) free(((known_constant *)known)->recipe);
    free(known);
}

void stencil_forget_constants(stencil_group *group)
{
    tdestroy(group->known_constants, free_constant);
    group->known_constants = NULL;
}

/* Members that hold an array in the same place agree about its values and its size. */
static void add_ingredients(const stencil_member *member, int array, base_text *recipe)
{
    const core_model *model = member->model;
    bool *needed = calloc(model->code.count, sizeof *needed);
    if (!needed) {
        recipe->failed = true;
        return;
    }
    needed[model->arrays[array].init] = true;
    core_code_mark(&model->code, needed);
    for (size_t i = 0; i < model->code.count; i++) {
        const core_node *node = &model->code.nodes[i];
        uint64_t value;
        switch (needed[i] ? node->op : CORE_LITERAL) {
        case CORE_PARAM: value = model->params[node->index].bits; break;
        case CORE_SIZE: value = (uint64_t)model->size[node->index]; break;
        case CORE_READ: value = member->starts[node->index]; break;
        case CORE_RANDOM: value = member->seed; break;
        default: continue;
        }
        base_text_add(recipe, " %" PRIx64, value);
    }
    free(needed);
}

/* NULL if memory ran out. */
static known_constant *describe(const stencil_member *member, int array)
{
    const core_model *model = member->model;
    const core_array_spec *spec = &model->arrays[array];
    base_text recipe = {0};
    base_text_add(&recipe, "%d", array);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        if (spec->axis == CORE_NONE || spec->axis == axis)
            base_text_add(&recipe, " %" PRId64, model->size[axis]);
    if (spec->file)
        base_text_add(&recipe, " from %s", spec->file);
    else
        add_ingredients(member, array, &recipe);
    known_constant *known = recipe.failed ? NULL : malloc(sizeof *known);
    if (known)
        *known = (known_constant){0, recipe.data};
    else
        base_text_free(&recipe);
    return known;
}

/* ---- Placing a member ---- */

typedef struct {
    uint64_t slot_cells, constant_cells;
    known_constant *fresh[CORE_MAX_ARRAYS]; /* those that no earlier member has */
} placing;

/* A field may be written to later, so only a constant is shared. */
static bool place_array(stencil_member *member, int array, placing *p)
{
    const core_model *model = member->model;
    uint64_t *end = model->arrays[array].next == CORE_NONE ? &p->constant_cells : &p->slot_cells;
    if (array >= model->field_count) {
        known_constant *wanted = describe(member, array);
        if (!wanted) return false;
        const known_constant *const *found = (const known_constant *const *)tfind(
            wanted, &member->group->known_constants, compare_recipes);
        if (found) {
            member->starts[array] = (*found)->start;
            member->borrowed |= UINT64_C(1) << array;
            free_constant(wanted);
            return true;
        }
        wanted->start = *end;
        p->fresh[array] = wanted;
    }
    member->starts[array] = *end;
    *end += codegen_array_stride(model, array);
    return true;
}

bool stencil_place(stencil_member *member, uint64_t most, uint64_t *bytes, gridstep_error *err)
{
    stencil_group *group = member->group;
    const core_model *model = member->model;
    placing p = {group->slot_cells, group->constant_cells};
    member->offset = p.slot_cells;
    bool ok = true;
    for (int n = 0; ok && n < model->array_count; n++)
        ok = place_array(member, core_start_order(model, n), &p);
    *bytes = core_type_size(model->type) *
             (2 * (p.slot_cells - group->slot_cells) + p.constant_cells - group->constant_cells);
    const bool fits = *bytes <= most;
    for (int i = 0; i < model->array_count; i++) {
        if (ok && fits && p.fresh[i])
            ok = tsearch(p.fresh[i], &group->known_constants, compare_recipes) != NULL;
        if (!ok || !fits) free_constant(p.fresh[i]);
    }
    if (ok && fits) {
        group->slot_cells = p.slot_cells;
        group->constant_cells = p.constant_cells;
    }
    return ok || base_out_of_memory(err);
}

int stencil_side(const stencil_member *member)
{
    return member->has_stopped ? member->side : member->group->stepper.current;
}

device_buffer stencil_buffer(const stencil_member *member, int array)
{
    const stencil_group *group = member->group;
    return member->model->arrays[array].next == CORE_NONE
               ? group->constants
               : group->stepper.buffers[stencil_side(member)];
}

/* ---- Tables ---- */

/* As `member` in kernels/common/stencil.cl. */
typedef struct {
    uint64_t offset, stride, seed;
    int64_t addend;
    uint32_t first_task[2];
    int32_t size[4];
    uint64_t words[];
} table_row;

static void fill_row(const stencil_member *member, stencil_table *table, table_row *row)
{
    const core_model *model = member->model;
    const planner_launch *launches[] = {&member->group->plan.full, &member->group->plan.rest};
    *row =
        (table_row){member->offset, codegen_array_stride(model, 0), member->seed, member->addend};
    for (int i = 0; i < 2 && launches[i]->kernel; i++) {
        row->first_task[i] = (uint32_t)table->tasks[i];
        table->tasks[i] += planner_stencil_tasks(launches[i], model);
    }
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) row->size[axis] = (int32_t)model->size[axis];
    for (int i = 0; i < model->array_count; i++) row->words[i] = member->starts[i];
    for (int i = 0; i < model->param_count; i++)
        row->words[model->array_count + i] = model->params[i].bits;
}

bool stencil_table_write(stencil_group *group, stencil_table *table, gridstep_error *err)
{
    const core_model *model = group->stencil.model;
    const size_t row_bytes =
        sizeof(table_row) + sizeof(uint64_t) * (size_t)(model->array_count + model->param_count);
    const size_t count = table->members.count;
    table->tasks[0] = table->tasks[1] = 0;
    if (!count) return true;
    char *rows = malloc(count * row_bytes);
    if (!rows) return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++)
        fill_row(table->members.at[i], table, (table_row *)(rows + i * row_bytes));
    const bool ok = runtime_reserve(group->device, count * row_bytes, &table->rows, err) &&
                    device_write(group->device, table->rows, 0, rows, count * row_bytes, err);
    free(rows);
    return ok;
}
