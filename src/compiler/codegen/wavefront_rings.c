/* Finds how far each stage must reach outside a tile, and where in the rings each value lies.
 *
 * The stages move through the planes together, each a fixed number of planes, its "lag", behind the
 * front. A value takes over a ring from one whose last reader has just passed, and so it is written
 * to planes that are still in the cache. */
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/wavefront.h"

enum {
    HIGH_PLANES = 2 * CODEGEN_PLANES + 1,
    LOW_PLANES = HIGH_PLANES - 1,
    LOW_ROWS = 2 * CODEGEN_ROWS
};

/* ---- Halos ---- */

static int deepest_source(codegen_wall wall)
{
    if (!codegen_is_mirror(wall) || wall.kind == CORE_EDGE_NEAREST) return 0;
    return wall.depth - (wall.kind != CORE_EDGE_REFLECT);
}

static void note_walls(codegen_wavefront *w, const codegen_stored_value *value)
{
    for (int side = 0; side < CODEGEN_SIDES; side++) {
        const codegen_wall wall = value->walls[side];
        w->past[side / 2] = BASE_MAX(w->past[side / 2], wall.depth);
        w->mirrored[side / 2] = BASE_MAX(w->mirrored[side / 2], deepest_source(wall));
        if (!codegen_has_ghosts(wall) && value->stage != CORE_NONE) {
            int *past = &w->stages[value->stage].past[side];
            *past = BASE_MAX(*past, wall.depth);
        }
    }
}

/* To read a ghost cell past a mirror is to read cells on the other side of the reader. */
static int reach_of(const codegen_wavefront *w, const codegen_stage *stage,
                    const codegen_stage_input *input, int side)
{
    const int reach = input->reach.towards[side], opposite = side ^ 1;
    const bool is_mirrored = codegen_is_mirror(w->values[input->value].walls[opposite]) &&
                             stage->past[opposite] + input->reach.towards[opposite] > 0;
    return is_mirrored ? BASE_MAX(reach, w->mirrored[side / 2] + stage->past[opposite]) : reach;
}

void codegen_find_halos(codegen_wavefront *w)
{
    for (int i = 0; i < w->value_count; i++) note_walls(w, &w->values[i]);
    for (int side = 0; side < CODEGEN_SIDES; side++) {
        for (int number = w->stage_count; number--;) {
            codegen_stage *stage = &w->stages[number];
            for (int i = 0; i < stage->output_count; i++)
                stage->halo[side] =
                    BASE_MAX(stage->halo[side], w->values[stage->outputs[i]].halo[side]);
            for (int i = 0; i < stage->input_count; i++) {
                const int needed = stage->halo[side] + reach_of(w, stage, &stage->inputs[i], side);
                int *halo = &w->values[stage->inputs[i].value].halo[side];
                *halo = BASE_MAX(*halo, needed);
                w->reach[side] = BASE_MAX(w->reach[side], needed);
            }
        }
    }
}

/* ---- Rings ---- */

/* A value in one step. An array's later steps have the instance of its `next`. */
typedef struct {
    int lag;       /* of its writer */
    int last_lag;  /* of the last plane that is needed */
    int last_turn; /* in which it is read */
    int rows_back; /* that are read in that turn */
    codegen_ring_place place;
} instance;

typedef struct {
    const codegen_wavefront *w;
    codegen_rings *rings;
    instance *instances;
    int *instance_of;                            /* for each value in each step */
    const instance *tenants[CODEGEN_MAX_VALUES]; /* the last value in each ring */
} assigner;

static instance *instance_at(const assigner *a, int step, int value)
{
    return &a->instances[a->instance_of[step * a->w->value_count + value]];
}

/* Each stage of each step has a turn, and so has the end of a step, where fields are stored. */
static int turn_of(const assigner *a, int step, int stage)
{
    return step * (a->w->stage_count + 1) + stage;
}

static int lag_of(const assigner *a, int step, const int halo[CODEGEN_SIDES])
{
    return (step + 1) * a->w->reach[HIGH_PLANES] - halo[HIGH_PLANES];
}

static void note_read(instance *own, int turn, int lag, int rows_back)
{
    own->last_lag = BASE_MAX(own->last_lag, lag);
    if (turn > own->last_turn) own->rows_back = 0;
    own->rows_back = BASE_MAX(own->rows_back, rows_back);
    own->last_turn = turn;
}

static void start_instance(assigner *a, int step, int index)
{
    const codegen_wavefront *w = a->w;
    const codegen_stored_value *value = &w->values[index];
    const bool is_array = index < w->array_count;
    int *number = &a->instance_of[step * w->value_count + index];
    if (is_array && step) {
        *number = a->instance_of[(step - 1) * w->value_count + value->next];
        return;
    }
    *number = step * w->value_count + index;
    const int lag = lag_of(a, step, is_array ? value->halo : w->stages[value->stage].halo);
    /* Ghost planes are written with the planes that they copy, or after those. */
    const bool is_mirrored =
        codegen_is_mirror(value->walls[LOW_PLANES]) || codegen_is_mirror(value->walls[HIGH_PLANES]);
    const int kept = is_mirrored ? w->past[CODEGEN_PLANES] + w->mirrored[CODEGEN_PLANES] : 0;
    a->instances[*number] = (instance){
        .lag = lag, .last_lag = lag + kept, .last_turn = turn_of(a, step, value->stage + 1)};
}

static void find_lifetimes(assigner *a, int step)
{
    const codegen_wavefront *w = a->w;
    for (int i = 0; i < w->value_count; i++) start_instance(a, step, i);
    for (int number = 0; number < w->stage_count; number++) {
        const codegen_stage *stage = &w->stages[number];
        for (int i = 0; i < stage->input_count; i++) {
            const int *towards = stage->inputs[i].reach.towards;
            note_read(instance_at(a, step, stage->inputs[i].value), turn_of(a, step, number),
                      lag_of(a, step, stage->halo) + towards[LOW_PLANES], towards[LOW_ROWS]);
        }
    }
    for (int i = 0; i < w->array_count; i++)
        note_read(instance_at(a, step, w->values[i].next), turn_of(a, step, w->stage_count),
                  lag_of(a, step, (int[CODEGEN_SIDES]){0}), 0);
}

/* If the stage of this turn still reads the ring, it writes behind its reads. */
static void move_in(assigner *a, instance *own, int ring, int turn)
{
    codegen_rings *rings = a->rings;
    const instance *before = a->tenants[ring];
    rings->ring_count += !before;
    own->place = (codegen_ring_place){ring, rings->lengths[ring] - own->lag};
    if (before && before->last_turn == turn)
        own->place.row_shift = before->place.row_shift + before->rows_back;
    rings->lengths[ring] += own->last_lag - own->lag;
    rings->max_row_shift = BASE_MAX(rings->max_row_shift, own->place.row_shift);
    a->tenants[ring] = own;
}

/* The ring that was freed last, or else a new one. */
static int free_ring(const assigner *a, int turn)
{
    int ring = a->rings->ring_count, latest = -1;
    for (int i = 0; i < CODEGEN_MAX_VALUES && a->tenants[i]; i++) {
        const int freed = a->tenants[i]->last_turn;
        if (freed > turn || freed <= latest) continue;
        ring = i;
        latest = freed;
    }
    return ring;
}

/* An input of a stage whose first plane and row nothing will read again, or CORE_NONE. */
static int dying_input(const assigner *a, int step, int number)
{
    const codegen_stage *stage = &a->w->stages[number];
    for (int i = 0; i < stage->input_count; i++) {
        const int *towards = stage->inputs[i].reach.towards;
        const instance *own = instance_at(a, step, stage->inputs[i].value);
        if (a->tenants[own->place.ring] == own && own->last_turn == turn_of(a, step, number) &&
            own->last_lag == lag_of(a, step, stage->halo) + towards[LOW_PLANES] &&
            own->rows_back == BASE_MAX(towards[LOW_ROWS], 0))
            return i;
    }
    return CORE_NONE;
}

static bool assign_outputs(assigner *a, int step, int number)
{
    const codegen_stage *stage = &a->w->stages[number];
    const int turn = turn_of(a, step, number);
    for (int i = 0; i < stage->output_count; i++) {
        const int input = dying_input(a, step, number);
        const int ring = input == CORE_NONE
                             ? free_ring(a, turn)
                             : instance_at(a, step, stage->inputs[input].value)->place.ring;
        if (ring == CODEGEN_MAX_VALUES) return false;
        move_in(a, instance_at(a, step, stage->outputs[i]), ring, turn);
        int *overwritten = &a->rings->overwritten[stage->outputs[i]];
        *overwritten = !step || *overwritten == input ? input : CORE_NONE;
    }
    return true;
}

static bool assign_all(assigner *a, int steps)
{
    const codegen_wavefront *w = a->w;
    for (int step = 0; step < steps; step++) find_lifetimes(a, step);
    for (int i = 0; i < w->array_count; i++) {
        start_instance(a, steps, i);
        move_in(a, instance_at(a, 0, i), i, 0);
    }
    for (int step = 0; step < steps; step++)
        for (int stage = 0; stage < w->stage_count; stage++)
            if (!assign_outputs(a, step, stage)) return false;
    return true;
}

bool codegen_assign_rings(const codegen_wavefront *w, int steps, int batch, codegen_rings *rings)
{
    const size_t count = (size_t)steps * (size_t)w->value_count + (size_t)w->array_count;
    *rings = (codegen_rings){.steps = steps, .places = calloc(count, sizeof *rings->places)};
    assigner a = {w, rings, calloc(count, sizeof *a.instances), calloc(count, sizeof(int))};
    const bool ok = rings->places && a.instances && a.instance_of && assign_all(&a, steps);
    for (size_t i = 0; ok && i < count; i++) rings->places[i] = a.instances[a.instance_of[i]].place;
    for (int i = 0; i < rings->ring_count; i++) rings->planes += rings->lengths[i] += batch;
    free(a.instances);
    free(a.instance_of);
    return ok;
}
