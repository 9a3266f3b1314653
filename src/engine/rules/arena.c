#include "engine/rules/arena.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/core/plans.h"
#include "engine/core/stepper.h"

enum { ALIGNMENT = 128 };

bool engine_lineup_make(engine_lineup *lineup, const engine_member *members, uint32_t count,
                        device_context *device, const engine_choices *choices, gridstep_error *err)
{
    const engine_tuning tuning = choices->tuning;
    *lineup = (engine_lineup){calloc(count, sizeof *members),
                              calloc(count, sizeof(model_rule *)),
                              calloc(count, sizeof(uint32_t)),
                              .tuning = tuning,
                              .device = device,
                              .strategy = choices->strategy,
                              .steps_to_come = choices->steps_to_come};
    if (!lineup->members || !lineup->rules || !lineup->rule_of) return base_out_of_memory(err);
    memcpy(lineup->members, members, count * sizeof *members);

    uint32_t rule_count = 0;
    unsigned symmetries = ~0U;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t r = rule_count; /* neighbours are the likeliest to agree */
        while (r && !model_rule_equal(lineup->rules[r - 1], members[i].rule)) r--;
        if (!r) lineup->rules[rule_count++] = members[i].rule;
        lineup->rule_of[i] = (r ? r : rule_count) - 1;
        symmetries &= members[i].rule->symmetries;
    }
    lineup->seams = engine_seams_of(&members->domain, members->rule->radius, symmetries);
    lineup->job = (families_job){
        .target = engine_target_of(device, tuning),
        .rules = lineup->rules,
        .rule_count = rule_count,
        .domain = members->domain,
        .pace = engine_pace_of(choices->strategy),
        .members = count,
        .grows = !model_domain_is_finite(&members->domain),
        .strips = tuning.strips,
        .fan_in = tuning.fan_in,
    };
    lineup->job.is_brief =
        families_is_brief(&lineup->job.target, choices->steps_to_come, choices->cells_to_come);
    return true;
}

void engine_lineup_free(engine_lineup *lineup)
{
    free(lineup->members);
    free(lineup->rules);
    free(lineup->rule_of);
}

/* The held buffers count too: they are freed only once the new ones are filled. */
bool engine_arena_fits(const engine_lineup *lineup, double bytes, uint64_t held_bytes)
{
    const gridstep_device *about = &device_describe(lineup->device)->about;
    return bytes <= (double)held_bytes ||
           (bytes <= (double)about->largest_buffer &&
            2 * (bytes + (double)held_bytes) <= (double)about->memory);
}

static bool check_fit(const engine_lineup *lineup, const model_box *boxes, double bytes,
                      uint64_t held_bytes, gridstep_error *err)
{
    if (engine_arena_fits(lineup, bytes, held_bytes)) return true;
    const gridstep_device *about = &device_describe(lineup->device)->about;
    const base_label what = lineup->job.members > 1
                                ? base_label_of("%" PRIu32 " members", lineup->job.members)
                                : base_label_of("%" PRId64 "x%" PRId64 " cells",
                                                boxes->size[MODEL_X], boxes->size[MODEL_Y]);
    return base_fail(
        err, GRIDSTEP_NO_MEMORY,
        "%s need %s of memory, as two buffers of %s; %s has %s, and its largest buffer is %s",
        what.text, base_bytes(2 * bytes).text, base_bytes(bytes).text, about->name,
        base_bytes((double)about->memory).text, base_bytes((double)about->largest_buffer).text);
}

/* No family takes less than a bit for each plane of a cell, so what fails here needs no plan. */
static bool check_boxes(const engine_lineup *lineup, const model_box *boxes, uint64_t held_bytes,
                        gridstep_error *err)
{
    double cells = 0;
    const model_box *too_long = NULL;
    for (const model_box *box = boxes; box < boxes + lineup->job.members; box++) {
        cells += model_box_area(*box);
        if (BASE_MAX(box->size[MODEL_X], box->size[MODEL_Y]) > FAMILIES_MAX_SIDE) too_long = box;
    }
    return check_fit(lineup, boxes, cells * model_planes_for(lineup->rules[0]->states) / 8,
                     held_bytes, err) &&
           (!too_long ||
            base_invalid(err, "%" PRId64 "x%" PRId64 " cells: a side is limited to %" PRId64,
                         too_long->size[MODEL_X], too_long->size[MODEL_Y], FAMILIES_MAX_SIDE));
}

static void enter_member(const engine_lineup *lineup, uint32_t index, model_box box,
                         engine_arena *arena)
{
    const engine_member *member = &lineup->members[index];
    engine_entry *entry = &arena->entries[index];
    families_job *job = &arena->job;
    *entry = engine_entry_of(box);
    entry->parity = member->starts_odd;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const uint32_t rim = entry->rim[axis] = lineup->seams.rim[axis];
        const uint32_t side = entry->size[axis] += 2 * rim;
        entry->origin[axis] -= rim;
        entry->shift[axis] = (uint32_t)member->domain.axes[axis].shift;
        job->most[axis] = BASE_MAX(job->most[axis], side);
        job->least[axis] = index ? BASE_MIN(job->least[axis], side) : side;
        job->side_bits[axis] |= side;
    }
    job->cells += model_box_area(engine_entry_box(entry));
}

static void plan_member(engine_arena *arena, engine_entry *entry)
{
    families_plan *all = &arena->plan;
    const families_plan own =
        arena->family->plan(&arena->job, arena->form, entry->size[MODEL_X], entry->size[MODEL_Y]);
    entry->start = all->buffer_bytes;
    entry->pitch = own.pitch;
    entry->strip_rows = own.strip_rows;
    entry->first_piece = (uint32_t)all->pieces;
    all->depth = BASE_MIN(all->depth, own.depth);
    if (own.mend_interval && (!all->mend_interval || own.mend_interval < all->mend_interval))
        all->mend_interval = own.mend_interval;
    all->pieces += own.pieces;
    all->buffer_bytes += base_round_up(own.buffer_bytes, ALIGNMENT);
    all->scratch_bytes = BASE_MAX(all->scratch_bytes, base_round_up(own.scratch_bytes, ALIGNMENT));
    all->work += own.work;
    all->row_bytes = own.row_bytes;
    arena->largest_bytes = BASE_MAX(arena->largest_bytes, own.buffer_bytes);
}

bool engine_arena_plan(const engine_lineup *lineup, const model_box *boxes, uint64_t held_bytes,
                       engine_arena *arena, gridstep_error *err)
{
    const uint32_t count = lineup->job.members;
    *arena = (engine_arena){lineup->job, .plan.depth = UINT32_MAX};
    if (!check_boxes(lineup, boxes, held_bytes, err)) return false;
    arena->entries = calloc(count, sizeof *arena->entries);
    if (!arena->entries) return base_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) enter_member(lineup, i, boxes[i], arena);
    if (!engine_plan_rules(lineup->device, &lineup->tuning, &arena->job, &arena->family,
                           &arena->form, err))
        return false;
    for (uint32_t i = 0; i < count; i++) plan_member(arena, &arena->entries[i]);
    return check_fit(lineup, boxes, (double)arena->plan.buffer_bytes, held_bytes, err);
}
