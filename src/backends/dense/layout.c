#include "backends/dense/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backends/checked_plans.h"

enum { ALIGNMENT = 128 };

bool dense_config_make(dense_config *config, const dense_member *members, uint32_t count,
                       device_context *device, const runtime_options *options, gridstep_error *err)
{
    const runtime_overrides tuning = options->tuning;
    *config = (dense_config){.members = calloc(count, sizeof *members),
                             .rules = calloc(count, sizeof(core_rule *)),
                             .rule_of = calloc(count, sizeof(uint32_t)),
                             .tuning = tuning,
                             .device = device,
                             .strategy = options->strategy,
                             .steps_to_come = options->steps_to_come};
    if (!config->members || !config->rules || !config->rule_of) return base_out_of_memory(err);
    memcpy(config->members, members, count * sizeof *members);

    uint32_t rule_count = 0;
    unsigned symmetries = ~0U;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t r = rule_count; /* the latest rule is the likeliest to match */
        while (r && !core_rule_equal(config->rules[r - 1], members[i].rule)) r--;
        if (!r) config->rules[rule_count++] = members[i].rule;
        config->rule_of[i] = (r ? r : rule_count) - 1;
        symmetries &= members[i].rule->symmetries;
    }
    config->halo_plan = dense_halo_of(&members->domain, members->rule->radius, symmetries);
    config->job = (planner_job){
        .target = *runtime_profile_of(device, &tuning),
        .tunables = tuning.config.tunables,
        .rules = config->rules,
        .rule_count = rule_count,
        .domain = members->domain,
        .mode = runtime_mode_of(options->strategy),
        .members = count,
        .grows = !core_domain_is_finite(&members->domain),

    };
    config->job.is_brief =
        planner_is_brief(&config->job.target, options->steps_to_come, options->cells_to_come);
    return true;
}

void dense_config_free(dense_config *config)
{
    free(config->members);
    free(config->rules);
    free(config->rule_of);
}

/* The held buffers count too: they are freed only once the new ones are filled. */
bool dense_layout_fits(const dense_config *config, double bytes, uint64_t held_bytes)
{
    const gridstep_device *about = &device_describe(config->device)->about;
    return bytes <= (double)held_bytes ||
           (bytes <= (double)about->largest_buffer &&
            2 * (bytes + (double)held_bytes) <= (double)about->memory);
}

static bool check_fit(const dense_config *config, const core_box *boxes, double bytes,
                      uint64_t held_bytes, gridstep_error *err)
{
    if (dense_layout_fits(config, bytes, held_bytes)) return true;
    const gridstep_device *about = &device_describe(config->device)->about;
    const base_str what =
        config->job.members > 1
            ? base_strf("%" PRIu32 " members", config->job.members)
            : base_strf("%" PRId64 "x%" PRId64 " cells", boxes->size[CORE_X], boxes->size[CORE_Y]);
    return base_fail(
        err, GRIDSTEP_NO_MEMORY,
        "%s need %s of memory, as two buffers of %s; %s has %s, and its largest buffer is %s",
        what.text, base_bytes(2 * bytes).text, base_bytes(bytes).text, about->name,
        base_bytes((double)about->memory).text, base_bytes((double)about->largest_buffer).text);
}

/* Every family needs at least a bit for each plane of a cell, so this can refuse before planning.
 */
static bool check_boxes(const dense_config *config, const core_box *boxes, uint64_t held_bytes,
                        gridstep_error *err)
{
    double cells = 0;
    const core_box *too_long = NULL;
    for (const core_box *box = boxes; box < boxes + config->job.members; box++) {
        cells += core_box_area(*box);
        if (BASE_MAX(box->size[CORE_X], box->size[CORE_Y]) > PLANNER_MAX_SIDE) too_long = box;
    }
    return check_fit(config, boxes, cells * core_planes_for(config->rules[0]->states) / 8,
                     held_bytes, err) &&
           (!too_long ||
            base_invalid(err, "%" PRId64 "x%" PRId64 " cells: a side is limited to %" PRId64,
                         too_long->size[CORE_X], too_long->size[CORE_Y], PLANNER_MAX_SIDE));
}

static void enter_member(const dense_config *config, uint32_t index, core_box box,
                         dense_layout *layout)
{
    const dense_member *member = &config->members[index];
    dense_entry *entry = &layout->entries[index];
    planner_job *job = &layout->job;
    *entry = dense_entry_of(box);
    entry->parity = member->starts_odd;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const uint32_t halo = entry->halo[axis] = config->halo_plan.width[axis];
        const uint32_t side = entry->size[axis] += 2 * halo;
        entry->origin[axis] -= halo;
        if (core_rule_depends_on_place(member->rule) &&
            core_rule_is_odd(member->rule, &member->domain, axis, entry->origin[axis]))
            entry->parity |= axis == CORE_X ? DENSE_ODD_X : DENSE_ODD_Y;
        entry->shift[axis] = (uint32_t)member->domain.axes[axis].shift;
        job->max_size[axis] = BASE_MAX(job->max_size[axis], side);
        job->min_size[axis] = index ? BASE_MIN(job->min_size[axis], side) : side;
        job->side_bits[axis] |= side;
    }
    job->cells += core_box_area(dense_entry_box(entry));
}

static void plan_member(dense_layout *layout, dense_entry *entry)
{
    planner_plan *all = &layout->plan;
    const planner_plan own = layout->family->plan(&layout->job, layout->variant,
                                                  entry->size[CORE_X], entry->size[CORE_Y]);
    entry->start = all->buffer_bytes;
    entry->pitch = own.pitch;
    entry->strip_rows = own.strip_rows;
    entry->first_piece = (uint32_t)all->pieces;
    all->depth = BASE_MIN(all->depth, own.depth);
    if (own.wrap_halo_steps &&
        (!all->wrap_halo_steps || own.wrap_halo_steps < all->wrap_halo_steps))
        all->wrap_halo_steps = own.wrap_halo_steps;
    all->pieces += own.pieces;
    all->buffer_bytes += base_round_up(own.buffer_bytes, ALIGNMENT);
    all->scratch_bytes = BASE_MAX(all->scratch_bytes, base_round_up(own.scratch_bytes, ALIGNMENT));
    all->work += own.work;
    all->row_bytes = own.row_bytes;
    layout->largest_bytes = BASE_MAX(layout->largest_bytes, own.buffer_bytes);
}

bool dense_layout_plan(const dense_config *config, const core_box *boxes, uint64_t held_bytes,
                       dense_layout *layout, gridstep_error *err)
{
    const uint32_t count = config->job.members;
    *layout = (dense_layout){config->job, .plan.depth = UINT32_MAX};
    if (!check_boxes(config, boxes, held_bytes, err)) return false;
    layout->entries = calloc(count, sizeof *layout->entries);
    if (!layout->entries) return base_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) enter_member(config, i, boxes[i], layout);
    if (!backend_plan_rules(config->device, &config->tuning, &layout->job, &layout->family,
                            &layout->variant, err))
        return false;
    for (uint32_t i = 0; i < count; i++) plan_member(layout, &layout->entries[i]);
    return check_fit(config, boxes, (double)layout->plan.buffer_bytes, held_bytes, err);
}
