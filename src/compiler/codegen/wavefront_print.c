/* Prints the macros that the files of kernels/families/stencil_wavefront.cl document. */
#include <inttypes.h>
#include <stdlib.h>

#include "compiler/codegen/stencil_print.h"
#include "compiler/codegen/wavefront.h"

static void print_list(const int *values, int count, base_text *out)
{
    for (int i = 0; i < count; i++) base_text_add(out, i ? ", %d" : "{%d", values[i]);
    base_text_add(out, "}");
}

static void define_list(const char *name, const int *values, int count, base_text *out)
{
    base_text_add(out, "#define %s ", name);
    print_list(values, count, out);
    base_text_add(out, "\n");
}

/* ---- Tables ---- */

static void print_value(const codegen_stored_value *value, base_text *out)
{
    base_text_add(out, "    {{");
    for (int side = 0; side < CODEGEN_SIDES; side++) {
        const codegen_wall wall = value->walls[side];
        base_text_add(out, "{%d, %d, 0x%" PRIx64 "UL}, ", codegen_has_ghosts(wall) ? wall.depth : 0,
                      (int)wall.kind, wall.outside);
    }
    base_text_add(out, "}}, \\\n");
}

static void print_array(const codegen_wavefront *w, int index, base_text *out)
{
    const codegen_stored_value *value = &w->values[index];
    int past[CODEGEN_SIDES];
    for (int side = 0; side < CODEGEN_SIDES; side++)
        past[side] = codegen_has_ghosts(value->walls[side]) ? 0 : value->walls[side].depth;
    const core_array_spec *array = &w->stencil->model->arrays[value->array];
    base_text_add(out, "    {%d, %d, %d, %d, %d, %d, ", value->array,
                  w->stencil->slot_of[value->array], array->axis, array->own_type,
                  value->node != CORE_NONE, value->is_checked);
    print_list(value->halo, CODEGEN_SIDES, out);
    base_text_add(out, ", ");
    print_list(past, CODEGEN_SIDES, out);
    base_text_add(out, "}, \\\n");
}

static void print_places(const codegen_wavefront *w, const codegen_rings *rings, base_text *out)
{
    int starts[CODEGEN_MAX_VALUES] = {0};
    for (int i = 1; i < rings->ring_count; i++)
        starts[i] = starts[i - 1] + 2 * rings->lengths[i - 1];
    codegen_define(out, "RINGS", (uint64_t)rings->ring_count);
    codegen_define(out, "RING_PLANES", (uint64_t)rings->planes);
    define_list("RING_LENGTHS", rings->lengths, rings->ring_count, out);
    base_text_add(out, "#define RING_PLACES \\\n");
    for (int i = 0; i < rings->steps * w->value_count + w->array_count; i++) {
        const codegen_ring_place place = rings->places[i];
        const int length = rings->lengths[place.ring];
        /* Whole turns of the ring keep a plane's index from being negative. */
        base_text_add(out, "    {%d, %d, ROUND_UP(FAR + %d, %d) - %d, %d}, \\\n",
                      starts[place.ring], length, abs(place.plane_shift), length, place.plane_shift,
                      rings->max_row_shift - place.row_shift);
    }
    base_text_add(out, "\n");
}

void codegen_wavefront_tables(const codegen_wavefront *w, const codegen_rings *rings,
                              base_text *source)
{
    codegen_define(source, "VALUES", (uint64_t)w->value_count);
    codegen_define(source, "LOADS", (uint64_t)w->array_count);
    codegen_define(source, "STAGES", (uint64_t)w->stage_count);
    define_list("STEP_REACH", w->reach, CODEGEN_SIDES, source);
    define_list("WRAPS", (int[]){w->wraps[0], w->wraps[1], w->wraps[2]}, 3, source);
    codegen_define(source, "MIRRORED_PLANES", (uint64_t)w->mirrored[CODEGEN_PLANES]);
    base_text_add(source, "#define VALUE_WALLS \\\n");
    for (int i = 0; i < w->value_count; i++) print_value(&w->values[i], source);
    base_text_add(source, "\n#define LOADED_ARRAYS \\\n");
    for (int i = 0; i < w->array_count; i++) print_array(w, i, source);
    base_text_add(source, "\n#define EACH_STAGE(CALL)");
    for (int i = 0; i < w->stage_count; i++)
        if (w->stages[i].output_count) base_text_add(source, " CALL(%d)", i);
    base_text_add(source, "\n");
    print_places(w, rings, source);
}

/* ---- Stages ---- */

static void print_inputs(const codegen_stage *stage, base_text *out)
{
    base_text_add(out, "#define INPUTS \\\n");
    for (const codegen_stage_input *in = stage->inputs; in < stage->inputs + stage->input_count;
         in++) {
        base_text_add(out, "    {%d, ", in->value);
        print_list(in->reach.towards, CODEGEN_SIDES, out);
        base_text_add(out, ", ");
        print_list(in->shifted.towards, CODEGEN_SIDES, out);
        base_text_add(out, "}, \\\n");
    }
    base_text_add(out, "    {0}\n");
    codegen_define(out, "INPUT_COUNT", (uint64_t)stage->input_count);
    codegen_define(out, "READ_PLANES", (uint64_t)stage->read_planes);
    codegen_define(out, "HELD_PLANES", (uint64_t)stage->held_planes);
    codegen_define(out, "HELD_ROWS", (uint64_t)stage->held_rows);
    codegen_define(out, "HELD_CELLS", (uint64_t)stage->held_cells);
}

/* To the printers of updates, a stage is a model whose inputs and outputs are all slots. */
static void print_update(const codegen_stage *stage, bool can_scale, base_text *out)
{
    codegen_stencil slots = {.slots = stage->output_count};
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) slots.slot_of[i] = i;
    base_text_add(out, "#define PLAIN_STAGE_UPDATE { \\\n");
    for (core_ref i = 0; i < (core_ref)stage->code.count; i++)
        codegen_print_node(&slots, &stage->code, i, out);
    for (int i = 0; i < stage->output_count; i++)
        base_text_add(out, "    results[%d] = n%d; \\\n", i, stage->roots[i]);
    base_text_add(out, "}\n#ifdef SCALED\n");
    if (can_scale) codegen_print_scaled(&slots, &stage->code, stage->roots, "STAGE_UPDATE", out);
    base_text_add(out, "#else\n#define STAGE_UPDATE PLAIN_STAGE_UPDATE\n#endif\n");
}

void codegen_wavefront_stage(const codegen_wavefront *w, const codegen_rings *rings, int number,
                             bool can_scale, base_text *source)
{
    const codegen_stage *stage = &w->stages[number];
    codegen_define(source, "STAGE", (uint64_t)number);
    define_list("STAGE_HALO", stage->halo, CODEGEN_SIDES, source);
    define_list("STAGE_PAST", stage->past, CODEGEN_SIDES, source);
    define_list("OUTPUTS", stage->outputs, stage->output_count, source);
    int overwritten[CORE_MAX_ARRAYS];
    for (int i = 0; i < stage->output_count; i++)
        overwritten[i] = rings->overwritten[stage->outputs[i]];
    define_list("OVERWRITTEN", overwritten, stage->output_count, source);
    codegen_define(source, "OUTPUT_COUNT", (uint64_t)stage->output_count);
    print_inputs(stage, source);
    print_update(stage, can_scale, source);
}
