/* A batch's rules: sorts the members into launch groups, and steps those. */
#include <stdlib.h>

#include "backends/sparse/group.h"
#include "base/memory.h"
#include "sim/roster.h"
#include "sim/rule_sim.h"
#include "sim/setup.h"

/* A kernel that reads its rule as data is slower than one built for it, but spares a build for each
 * rule. These say when that pays. */
enum { CELLS_WORTH_A_BUILD = 1 << 24, MAX_MAP_BUILDS = 8 };

typedef struct {
    gridstep_sim *sim;
    sim_setup setup; /* until the start */
    size_t group;    /* plus 1, or 0 while it has none */
    uint32_t place;  /* in that */
} recruit;

typedef struct {
    sim_roster base;
    device_context *device;
    const runtime_options *options;
    recruit *recruits;
    size_t count, capacity;
    sim_rule_cache rules;
    sparse_group **groups;
} rule_roster;

static rule_roster *own(sim_roster *roster)
{
    return (rule_roster *)roster;
}

static const backend_problem *problem_of(const recruit *r)
{
    return &sim_as_rule(r->sim)->problem;
}

static dense_start start_of(sim_setup *setup)
{
    core_cells *cells = &setup->pattern.cells;
    return (dense_start){setup->soup, setup->problem.rule->states, core_cells_rows(cells),
                         core_cells_box(cells)};
}

/* ---- Adding ---- */

/* No less than any family that might step it takes in both buffers. */
static uint64_t bytes_for(sim_setup *setup)
{
    const backend_problem *problem = &setup->problem;
    const core_rule *rule = problem->rule;
    const dense_start start = start_of(setup);
    const core_box live = dense_start_box(&start);
    const core_box box = dense_box_around(&(dense_member){rule, problem->domain}, live);
    const dense_seams seams = dense_seams_of(&problem->domain, rule->radius, rule->symmetries);
    const double width = (double)box.size[CORE_X] + 2.0 * seams.rim[CORE_X];
    const double height = (double)box.size[CORE_Y] + 2.0 * seams.rim[CORE_Y];
    const double planes = core_planes_for(rule->states) + (rule->kind == CORE_MAP ? 0 : 2);
    const double row = planes * ((width + 2 * rule->radius) / 8 + 96);
    return (uint64_t)BASE_MIN(2 * row * (height + 2 * BASE_MAX(16, rule->radius)), 0x1p62);
}

static bool add(sim_roster *base, const gridstep_sim_params *params, base_input *in, bool is_first,
                uint64_t *room, gridstep_sim **out, gridstep_error *err)
{
    rule_roster *roster = own(base);
    recruit *all = base_grow(roster->recruits, &roster->capacity, roster->count + 1, sizeof *all);
    if (!all) return base_out_of_memory(err);
    roster->recruits = all;
    recruit r = {0};
    runtime_options options = *roster->options;
    options.warner = (base_warner){params->on_warning, params->user};
    bool ok = sim_setup_read_cached(params, in, &roster->rules, &r.setup, err);
    const uint64_t bytes = ok ? bytes_for(&r.setup) : 0;
    const bool is_taken = ok && (is_first || bytes <= *room);
    ok = ok && (!is_taken || sim_rule_sim_begin(&r.setup.problem, &options, &r.sim, err));
    if (!ok || !is_taken) {
        gridstep_sim_destroy(r.sim);
        sim_setup_free(&r.setup);
        *out = NULL;
        return ok;
    }
    r.sim->report.step = r.setup.pattern.step;
    r.sim->report.device = device_describe(roster->device)->about.name;
    *room -= BASE_MIN(bytes, *room);
    all[roster->count++] = r;
    *out = r.sim;
    return true;
}

/* ---- Forming launch groups ---- */

static bool is_totalistic(const core_rule *rule)
{
    core_counts counts;
    return rule->kind == CORE_MAP && rule->states == 2 &&
           core_map_counts(&rule->maps[0], &counts) && core_map_counts(&rule->maps[1], &counts);
}

/* Whether one program could step both, reading the rules as data. */
static bool are_kin(const backend_problem *a, const backend_problem *b)
{
    const core_rule *p = a->rule, *q = b->rule;
    if (!dense_same_seams(&a->domain, &b->domain)) return false;
    return core_rule_equal(p, q) ||
           (p->kind == q->kind && p->radius == q->radius && p->range.shape == q->range.shape &&
            core_planes_for(p->states) == core_planes_for(q->states) &&
            is_totalistic(p) == is_totalistic(q));
}

/* Puts in `chosen` the members that are to step with the first one that has no launch group. */
static uint32_t choose_members(const rule_roster *roster, recruit *first, recruit **chosen)
{
    const core_rule *rule = problem_of(first)->rule, *seen[MAX_MAP_BUILDS + 1];
    uint32_t count = 0, kinds = 0;
    double cells = 0;
    for (recruit *r = first; r < roster->recruits + roster->count; r++) {
        if (r->group || !are_kin(problem_of(first), problem_of(r))) continue;
        chosen[count++] = r;
        const dense_start start = start_of(&r->setup);
        cells += core_box_area(core_domain_extent(&problem_of(r)->domain, dense_start_box(&start)));
        uint32_t k = 0;
        while (k < kinds && !core_rule_equal(seen[k], problem_of(r)->rule)) k++;
        if (k == kinds && kinds < BASE_COUNT(seen)) seen[kinds++] = problem_of(r)->rule;
    }
    /* As data, a map that is not totalistic loses its circuit altogether. */
    const bool is_dear = rule->kind == CORE_MAP && !is_totalistic(rule);
    if (kinds > MAX_MAP_BUILDS || (!is_dear && cells / kinds < CELLS_WORTH_A_BUILD)) return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (core_rule_equal(rule, problem_of(chosen[i])->rule)) chosen[kept++] = chosen[i];
    return kept;
}

static bool form_cohort(rule_roster *roster, recruit **chosen, uint32_t count, gridstep_error *err)
{
    sparse_group *group = calloc(1, sizeof *group);
    if (!group) return base_out_of_memory(err);
    roster->groups[roster->base.cohort_count++] = group;
    dense_member *members = calloc(count + 1, sizeof *members);
    dense_start *starts = calloc(count + 1, sizeof *starts);
    bool ok = (members && starts) || base_out_of_memory(err);
    for (uint32_t i = 0; ok && i < count; i++) {
        recruit *r = chosen[i];
        r->group = roster->base.cohort_count;
        r->place = i;
        members[i] =
            (dense_member){problem_of(r)->rule, problem_of(r)->domain, r->sim->report.step % 2};
        starts[i] = start_of(&r->setup);
    }
    ok = ok && sparse_group_open(group, members, count, roster->device, roster->options, err) &&
         sparse_group_start(group, 0, count, starts, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        sim_setup_free(&chosen[i]->setup);
        ok = sparse_member_grid(group, i, &sim_as_rule(chosen[i]->sim)->grid, err);
    }
    free(members);
    free(starts);
    return ok;
}

static bool start(sim_roster *base, gridstep_sim **culprit, gridstep_error *err)
{
    rule_roster *roster = own(base);
    roster->groups = (sparse_group **)calloc(roster->count + 1, sizeof(sparse_group *));
    recruit **chosen = (recruit **)calloc(roster->count + 1, sizeof(recruit *));
    bool ok = (roster->groups && chosen) || base_out_of_memory(err);
    for (recruit *r = roster->recruits; ok && r < roster->recruits + roster->count; r++) {
        if (r->group) continue;
        const uint32_t count = choose_members(roster, r, chosen);
        ok = form_cohort(roster, chosen, count, err);
        if (!ok && count == 1) *culprit = r->sim;
    }
    free((void *)chosen);
    return ok;
}

/* ---- Stepping ---- */

static bool step(sim_roster *base, size_t index, runtime_run *run, gridstep_error *err)
{
    const rule_roster *roster = own(base);
    sparse_group *group = roster->groups[index];
    const bool ok = sparse_group_step(group, run, err);
    for (const recruit *r = roster->recruits; r < roster->recruits + roster->count; r++) {
        if (r->group != index + 1) continue;
        gridstep_report *report = &r->sim->report;
        report->step += run->done;
        report->steps += run->done;
        report->cell_updates = group->cell_updates[r->place];
        report->strategy = run->report->strategy;
    }
    return ok;
}

static void destroy(sim_roster *base)
{
    rule_roster *roster = own(base);
    for (size_t i = 0; i < base->cohort_count; i++) {
        sparse_group_close(roster->groups[i]);
        free(roster->groups[i]);
    }
    for (size_t i = 0; i < roster->count; i++) {
        gridstep_sim_destroy(roster->recruits[i].sim);
        sim_setup_free(&roster->recruits[i].setup);
    }
    free((void *)roster->groups);
    sim_rule_cache_free(&roster->rules);
    free(roster->recruits);
    free(roster);
}

bool sim_rule_roster(device_context *device, const runtime_options *options, sim_roster **out,
                     gridstep_error *err)
{
    static const sim_roster_methods methods = {add, start, step, destroy};
    rule_roster *roster = malloc(sizeof *roster);
    if (!roster) return base_out_of_memory(err);
    *roster = (rule_roster){{&methods}, device, options};
    *out = &roster->base;
    return true;
}
