/* Gets rows of statistics, and the digests of models with passes, from the device in blocks.
 * kernels/common/pass_observer.cl makes them.
 *
 * That is part of the kernel for passes. A model that has a plan uses the same kernel in one of two
 * ways. For a row after every step, a single update becomes a pass that also finds the statistics.
 * Otherwise it is stepped as usual, and the kernel only looks at it after every so many steps. */
#include <stdlib.h>

#include "backends/reference/digest.h"
#include "backends/stencil/group.h"
#include "backends/stencil/subnormal_check.h"

/* In an update that takes longer to build again than a second look at the cells would cost. */
enum { MAX_FUSED_OPERATIONS = 400 };

/* ---- Rows ---- */

static size_t row_words(const stencil_group *group)
{
    return (size_t)group->passes.plan.observed * sizeof(passes_partial) / sizeof(uint64_t) +
           (size_t)core_scalar_count(group->stencil.model);
}

static bool begin_rows(stencil_group *group, const planner_passes_options *options, uint64_t every,
                       uint64_t count, gridstep_error *err)
{
    if (!stencil_passes_open(group, options, err)) return false;
    group->passes.every = every;
    return runtime_reserve(group->device,
                           count * group->members.count * row_words(group) * sizeof(uint64_t),
                           &group->passes.rows, err);
}

/* The caller frees *words. */
static bool read_rows(const stencil_group *group, uint64_t count, uint64_t **words,
                      gridstep_error *err)
{
    const size_t bytes = count * group->members.count * row_words(group) * sizeof **words;
    *words = calloc(bytes + 1, 1);
    if (!*words) return base_out_of_memory(err);
    return !bytes || device_read(group->device, group->passes.rows, 0, *words, bytes, err);
}

static const core_param *first_scalar(const core_model *model)
{
    return model->params + model->param_count - core_scalar_count(model);
}

static void convert_row(const core_model *model, const uint64_t *words, backend_number *row)
{
    const passes_partial *stats = (const passes_partial *)words;
    for (int i = 0; i < model->field_count; i++, stats++) {
        const core_type type = core_array_type(model, i);
        const double min = stencil_value_of_rank(type, ~stats->bins[0]);
        const double max = stencil_value_of_rank(type, stats->top);
        const core_sum sum =
            (core_sum)stats->bins[1] * ((core_sum)1 << 64) + (uint64_t)stats->bins[2];
        row++->value = min;
        row++->value = max;
        row++->value = core_mean(sum, core_mean_shift(type, min, max), core_array_cells(model, i));
    }
    const uint64_t *bits = (const uint64_t *)stats;
    for (const core_param *p = first_scalar(model); p < model->params + model->param_count; p++)
        row++->value = core_value_of(p->type, *bits++);
}

/* ---- Statistics ---- */

static planner_passes_options options_for_stats(const stencil_group *group, bool fuses)
{
    const core_model *model = group->stencil.model;
    planner_passes_options options = {.field_count = model->field_count,
                                      .fuses = fuses,
                                      .only_looks = !fuses && !stencil_steps_by_passes(group),
                                      .flips_all = !model->pass_count};
    for (int i = 0; i < model->field_count; i++) options.fields[i] = i;
    return options;
}

/* The kernel for passes says where the slots are by member, and the stepper for the whole group. */
static bool step_as_passes(stencil_group *group, runtime_run *run, backend_progress *members,
                           gridstep_error *err)
{
    for (size_t i = 0; i < group->members.count; i++)
        group->members.at[i]->flipped = group->stepper.current ? UINT64_MAX : 0;
    const bool ok = stencil_passes_step(group, run, members, err);
    int current = group->stepper.current;
    for (size_t i = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        const int side = (int)(member->flipped & 1);
        member->flipped = 0;
        if (!members[i].is_stopped) current = side;
        if (!members[i].is_stopped || member->has_stopped) continue;
        stencil_stop(member, members[i].step);
        member->side = side;
    }
    group->stepper.current = current;
    return ok;
}

bool stencil_observe(stencil_group *group, runtime_run *run, gridstep_error *err)
{
    /* The pass may be run twice, and the last run may take another launch to end. */
    const planner_passes *plan = &group->passes.plan;
    const uint32_t turns = plan->last_group_ends ? 2 : 3;
    for (uint32_t done = 0; done < turns; done += plan->max_passes)
        if (!stencil_passes_launch(group, run->done / group->observed_every, plan->max_passes,
                                   false, run, err))
            return false;
    return true;
}

static bool step_and_look(stencil_group *group, runtime_run *run, uint64_t every,
                          backend_progress *members, gridstep_error *err)
{
    if (!stencil_note_stopped(group, run, members, err) ||
        !stencil_passes_begin(group, members, run->steps, err))
        return false;
    group->observed_every = every;
    const bool ok = stencil_step(group, run, members, err);
    group->observed_every = 0;
    return ok;
}

/* Only the usual kernels have a form for subnormal numbers. This may lower *steps to those until
 * the next look for such numbers. */
static bool choose_fusing(stencil_group *group, const runtime_run *run, uint64_t every,
                          uint64_t *steps, bool *fuses, gridstep_error *err)
{
    const codegen_stencil *stencil = &group->stencil;
    *fuses = every == 1;
    if (stencil_steps_by_passes(group)) return true;
    *fuses &= !stencil->model->pass_count && stencil->slots &&
              stencil->operations + stencil->reads <= MAX_FUSED_OPERATIONS &&
              !group->subnormals.are_met;
    const bool ok = !*fuses || (stencil_list_running(group, err) &&
                                stencil_watch_subnormals(group, run, steps, err));
    *fuses &= !group->subnormals.are_met;
    return ok;
}

static bool report_part(void *whole, uint64_t done)
{
    const runtime_run *run = whole;
    return !run->on_progress || run->on_progress(run->user, run->done + done);
}

/* Takes some or all of the steps that are left. */
static bool step_part(stencil_group *group, runtime_run *whole, uint64_t every,
                      backend_progress *members, gridstep_error *err)
{
    const core_model *model = group->stencil.model;
    runtime_run run = {.steps = whole->steps - whole->done,
                       .on_progress = report_part,
                       .user = whole,
                       .report = whole->report,
                       .skips_finish = true};
    bool fuses;
    if (!choose_fusing(group, whole, every, &run.steps, &fuses, err)) return false;
    const planner_passes_options options = options_for_stats(group, fuses);
    if (!begin_rows(group, &options, options.only_looks ? 1 : every, run.steps / every, err))
        return false;
    run.report->step += whole->done;
    bool ok = stencil_steps_by_passes(group) ? stencil_passes_step(group, &run, members, err)
              : fuses                        ? step_as_passes(group, &run, members, err)
                                             : step_and_look(group, &run, every, members, err);
    run.report->step -= whole->done;
    group->passes.every = UINT64_MAX;

    uint64_t *words = NULL;
    const uint64_t count = run.done / every, first = whole->done / every;
    whole->lost = run.lost || !read_rows(group, count, &words, err);
    const size_t length = backend_row_length(model);
    for (size_t i = 0; !whole->lost && i < count * group->members.count; i++) {
        const size_t member = i % group->members.count;
        convert_row(group->members.at[member]->model, words + i * row_words(group),
                    members[member].rows + (first + i / group->members.count) * length);
    }
    free(words);
    whole->done += run.done;
    return ok && !whole->lost;
}

static bool has_running(const stencil_group *group, const backend_progress *members)
{
    for (size_t i = 0; i < group->members.count; i++)
        if (!members[i].is_stopped) return true;
    return false;
}

bool stencil_step_measured(void *group, runtime_run *run, uint64_t every, backend_progress *members,
                           gridstep_error *err)
{
    stencil_group *own = group;
    if (!stencil_flush_sources(own, run->steps, members, err)) return false;
    if (!stencil_steps_by_passes(own) && !stencil_note_stopped(own, run, members, err))
        return false;
    while (run->done < run->steps && has_running(group, members))
        if (!step_part(group, run, every, members, err)) return false;
    return true;
}

/* ---- Digests ---- */

bool stencil_passes_digest(stencil_group *group, runtime_run *run, backend_progress *member,
                           gridstep_error *err)
{
    stencil_digests *d = &group->digests;
    const core_model *model = group->stencil.model;
    planner_passes_options options = {.field_count = d->field_count,
                                      .digests = true,
                                      .only_looks = !stencil_steps_by_passes(group)};
    for (int i = 0; i < d->field_count; i++) options.fields[i] = d->fields[i];
    if (!begin_rows(group, &options, 1, BACKEND_MAX_DIGESTS, err)) return false;
    const uint64_t before = member->step;
    const bool ok = options.only_looks ? step_and_look(group, run, 1, member, err)
                                       : stencil_passes_step(group, run, member, err);
    group->passes.every = UINT64_MAX;

    const uint64_t taken = member->step - before;
    const uint64_t made = taken - (taken && member->is_stopped && !member->has_met_stop);
    uint64_t *words = NULL;
    run->lost = run->lost || !read_rows(group, made, &words, err);
    for (uint64_t i = 0; !run->lost && i < taken; i++) d->sums[d->rows + i] = 0;
    for (uint64_t i = 0; !run->lost && i < made; i++) {
        const passes_partial *fields = (const passes_partial *)(words + i * row_words(group));
        const uint64_t *bits = (const uint64_t *)(fields + 1);
        uint64_t place = (uint64_t)(d->field_count * core_array_cells(model, 0));
        d->sums[d->rows + i] = (uint64_t)fields->bins[2];
        for (const core_param *p = first_scalar(model); p < model->params + model->param_count; p++)
            d->sums[d->rows + i] += reference_digest(p->type, bits++, place++, 1);
    }
    d->rows += (uint32_t)taken;
    free(words);
    return ok && !run->lost;
}
