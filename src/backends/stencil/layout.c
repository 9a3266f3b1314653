/* Places the members of a launch group of models in its buffers, and writes the tables through
 * which the kernels find them. */
#include <inttypes.h>
#include <kernels/shared/model.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "backends/stencil/group.h"
#include "planner/stencil_source.h"

/* ---- Constants that members share ---- */

typedef struct {
    uint64_t start;
    char *key; /* everything that its values depend on and that may differ between members */
} known_constant;

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const known_constant *)a)->key, ((const known_constant *)b)->key);
}

static void free_constant(void *known)
{
    if (known) free(((known_constant *)known)->key);
    free(known);
}

void stencil_forget_constants(stencil_group *group)
{
    tdestroy(group->known_constants, free_constant);
    group->known_constants = NULL;
}

/* Adds to the key what an array's `init` reads. Another array is identified by where it is stored.
 */
static void add_inputs(const stencil_member *member, int array, base_text *key)
{
    const core_model *model = member->model;
    bool *needed = calloc(model->code.count, sizeof *needed);
    if (!needed) {
        key->failed = true;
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
        case CORE_LOOKUP: value = core_tables_hash(model); break;
        case CORE_RANDOM: value = member->seed; break;
        default: continue;
        }
        base_text_add(key, " %" PRIx64, value);
    }
    free(needed);
}

/* NULL if memory ran out. */
static known_constant *describe(const stencil_member *member, int array)
{
    const core_model *model = member->model;
    const core_array_spec *spec = &model->arrays[array];
    base_text key = {0};
    base_text_add(&key, "%d", array);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        if (spec->axis == CORE_NONE || spec->axis == axis)
            base_text_add(&key, " %" PRId64, model->size[axis]);
    if (spec->file)
        base_text_add(&key, " from %s", spec->file);
    else
        add_inputs(member, array, &key);
    known_constant *known = key.failed ? NULL : malloc(sizeof *known);
    if (known)
        *known = (known_constant){0, key.data};
    else
        base_text_free(&key);
    return known;
}

/* ---- Placing a member ---- */

/* A field may be written to later, so only a constant is shared. */
static bool place_array(stencil_member *member, int array)
{
    stencil_group *group = member->group;
    const core_model *model = member->model;
    uint64_t *end = &group->constant_cells;
    if (array >= model->field_count) {
        known_constant *wanted = describe(member, array);
        if (!wanted) return false;
        wanted->start = *end;
        const known_constant *const *found =
            (const known_constant *const *)tsearch(wanted, &group->known_constants, compare_keys);
        if (!found || *found != wanted) {
            free_constant(wanted);
            if (!found) return false;
            member->starts[array] = (*found)->start;
            member->borrowed |= UINT64_C(1) << array;
            return true;
        }
    }
    member->starts[array] = *end;
    *end += codegen_array_stride(model, array);
    return true;
}

bool stencil_place_constants(stencil_member *member, gridstep_error *err)
{
    stencil_group *group = member->group;
    const core_table_values *values = member->model->table_values;
    const stencil_member *before =
        group->members.count > 1 ? group->members.at[group->members.count - 2] : NULL;
    const bool shares =
        before && core_tables_hash(before->model) == core_tables_hash(member->model);
    member->tables = shares ? before->tables : group->constant_cells;
    if (values && !shares) group->constant_cells += base_round_up((uint64_t)values->count, 64);
    for (int n = 0; n < member->model->array_count; n++) {
        const int array = core_start_order(member->model, n);
        if (member->model->arrays[array].next == CORE_NONE && !place_array(member, array))
            return base_out_of_memory(err);
    }
    return true;
}

codegen_extent stencil_place_slots(stencil_group *group, const codegen_layout *layout)
{
    codegen_extent end = {0};
    group->layout = layout;
    for (size_t i = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        member->offset = end.pairs;
        codegen_place_slots(&group->stencil, layout, member->model, &end, member->starts);
    }
    return end;
}

uint64_t stencil_step_bytes(const stencil_group *group)
{
    const codegen_stencil *stencil = &group->stencil;
    uint64_t bytes = 0;
    for (int i = 0; i < core_all_arrays(stencil->model); i++)
        if (stencil->slot_of[i] != CORE_NONE &&
            (i < stencil->model->field_count || stencil_steps_by_passes(group)))
            bytes += (2 - (group->layout->copies >> stencil->slot_of[i] & 1)) *
                     core_item_size(stencil->model, i);
    return bytes * stencil->cells;
}

bool stencil_write_tables(const stencil_group *group, gridstep_error *err)
{
    const size_t size = core_type_size(group->stencil.model->type);
    for (size_t i = 0; group->stencil.model->table_values && i < group->members.count; i++) {
        const stencil_member *member = group->members.at[i];
        const core_table_values *values = member->model->table_values;
        if ((!i || member->tables != group->members.at[i - 1]->tables) &&
            !device_write(group->device, group->constants, member->tables * size, values->values,
                          (size_t)values->count * size, err))
            return false;
    }
    return true;
}

int stencil_side(const stencil_member *member, int array)
{
    const stencil_group *group = member->group;
    const int slot = group->stencil.slot_of[array];
    if (slot == CORE_NONE || group->layout->singles >> slot & 1) return 0;
    const int is_flipped = (int)((member->flipped ^ group->layout->copies) >> slot & 1);
    return (member->has_stopped ? member->side : group->stepper.current) ^ is_flipped;
}

device_buffer stencil_buffer(const stencil_member *member, int array)
{
    const stencil_group *group = member->group;
    const int slot = group->stencil.slot_of[array];
    if (slot == CORE_NONE) return group->constants;
    return group->layout->singles >> slot & 1 ? group->singles
                                              : group->stepper.buffers[stencil_side(member, array)];
}

/* ---- Tables ---- */

static void fill_row(const stencil_member *member, stencil_table *table, stencil_entry *row)
{
    const core_model *model = member->model;
    const planner_launch *launches[] = {&member->group->plan.full, &member->group->plan.rest};
    *row = (stencil_entry){.offset = member->offset,
                           .stride = codegen_slot_stride(model),
                           .tables = member->tables,
                           .seed = member->seed,
                           .addend = member->addend};
    uint64_t *words = (uint64_t *)(row + 1);
    for (int i = 0; i < 2 && launches[i]->kernel; i++) {
        row->first_task[i] = (uint32_t)table->tasks[i];
        table->tasks[i] += planner_stencil_tasks(launches[i], model);
    }
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) row->size[axis] = (int32_t)model->size[axis];
    for (int i = 0; i < core_all_arrays(model); i++) words[i] = member->starts[i];
    for (int i = 0; i < core_all_params(model); i++)
        words[core_all_arrays(model) + i] = model->params[i].bits;
}

bool stencil_table_write(stencil_group *group, stencil_table *table, gridstep_error *err)
{
    const core_model *model = group->stencil.model;
    const size_t row_bytes =
        sizeof(stencil_entry) +
        sizeof(uint64_t) * (size_t)(core_all_arrays(model) + core_all_params(model));
    const size_t count = table->members.count;
    table->tasks[0] = table->tasks[1] = 0;
    if (!count) return true;
    char *rows = malloc(count * row_bytes);
    if (!rows) return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++)
        fill_row(table->members.at[i], table, (stencil_entry *)(rows + i * row_bytes));
    const bool ok = runtime_reserve(group->device, count * row_bytes, &table->rows, err) &&
                    device_write(group->device, table->rows, 0, rows, count * row_bytes, err);
    free(rows);
    return ok;
}
