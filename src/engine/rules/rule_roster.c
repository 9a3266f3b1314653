/* A batch's rules: sorts the members into cohorts, and steps those. */
#include <stdlib.h>

#include "base/memory.h"
#include "engine/roster.h"
#include "engine/rules/rule_cohort.h"
#include "engine/rules/rule_sim.h"
#include "engine/rules/setup.h"

/* A kernel that reads its rule as data is slower than one built for it, but spares a build for each
 * rule. These say when that pays. */
enum { CELLS_WORTH_A_BUILD = 1 << 24, MOST_MAP_BUILDS = 8 };

typedef struct {
    gridstep_sim *sim;
    engine_setup setup; /* until the start */
    size_t cohort;      /* plus 1, or 0 while it has none */
    uint32_t place;     /* in that */
} recruit;

typedef struct {
    engine_roster base;
    device_context *device;
    const engine_choices *choices;
    recruit *recruits;
    size_t count, capacity;
    engine_rule_cache rules;
    engine_rule_cohort **cohorts;
} rule_roster;

static rule_roster *own(engine_roster *roster)
{
    return (rule_roster *)roster;
}

static const engine_problem *problem_of(const recruit *r)
{
    return &engine_as_rule(r->sim)->problem;
}

static engine_start start_of(engine_setup *setup)
{
    model_cells *cells = &setup->pattern.cells;
    return (engine_start){setup->soup, setup->problem.rule->states, model_cells_rows(cells),
                          model_cells_box(cells)};
}

/* ---- Adding ---- */

/* No less than any family that might step it takes in both buffers. */
static uint64_t bytes_for(engine_setup *setup)
{
    const engine_problem *problem = &setup->problem;
    const model_rule *rule = problem->rule;
    const engine_start start = start_of(setup);
    const model_box live = engine_start_box(&start);
    const model_box box = engine_box_around(&(engine_member){rule, problem->domain}, live);
    const engine_seams seams = engine_seams_of(&problem->domain, rule->radius, rule->symmetries);
    const double width = (double)box.size[MODEL_X] + 2.0 * seams.rim[MODEL_X];
    const double height = (double)box.size[MODEL_Y] + 2.0 * seams.rim[MODEL_Y];
    const double planes = model_planes_for(rule->states) + (rule->kind == MODEL_MAP ? 0 : 2);
    const double row = planes * ((width + 2 * rule->radius) / 8 + 96);
    return (uint64_t)BASE_MIN(2 * row * (height + 2 * BASE_MAX(16, rule->radius)), 0x1p62);
}

static bool add(engine_roster *base, const gridstep_sim_params *params, base_input *in,
                bool is_first, uint64_t *room, gridstep_sim **out, gridstep_error *err)
{
    rule_roster *roster = own(base);
    recruit *all = base_grow(roster->recruits, &roster->capacity, roster->count + 1, sizeof *all);
    if (!all) return base_out_of_memory(err);
    roster->recruits = all;
    recruit r = {0};
    engine_choices choices = *roster->choices;
    choices.warner = (base_warner){params->on_warning, params->user};
    bool ok = engine_setup_read_cached(params, in, &roster->rules, &r.setup, err);
    const uint64_t bytes = ok ? bytes_for(&r.setup) : 0;
    const bool is_taken = ok && (is_first || bytes <= *room);
    ok = ok && (!is_taken || engine_rule_sim_begin(&r.setup.problem, &choices, &r.sim, err));
    if (!ok || !is_taken) {
        gridstep_sim_destroy(r.sim);
        engine_setup_free(&r.setup);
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

/* ---- Forming cohorts ---- */

static bool is_totalistic(const model_rule *rule)
{
    model_counts counts;
    return rule->kind == MODEL_MAP && rule->states == 2 &&
           model_map_counts(&rule->maps[0], &counts) && model_map_counts(&rule->maps[1], &counts);
}

/* Whether one program could step both, reading the rules as data. */
static bool are_kin(const engine_problem *a, const engine_problem *b)
{
    const model_rule *p = a->rule, *q = b->rule;
    if (!engine_same_seams(&a->domain, &b->domain)) return false;
    return model_rule_equal(p, q) ||
           (p->kind == q->kind && p->radius == q->radius && p->range.shape == q->range.shape &&
            model_planes_for(p->states) == model_planes_for(q->states) &&
            is_totalistic(p) == is_totalistic(q));
}

/* Puts in `chosen` the members that are to step with the first one that has no cohort. */
static uint32_t choose_members(const rule_roster *roster, recruit *first, recruit **chosen)
{
    const model_rule *rule = problem_of(first)->rule, *seen[MOST_MAP_BUILDS + 1];
    uint32_t count = 0, kinds = 0;
    double cells = 0;
    for (recruit *r = first; r < roster->recruits + roster->count; r++) {
        if (r->cohort || !are_kin(problem_of(first), problem_of(r))) continue;
        chosen[count++] = r;
        const engine_start start = start_of(&r->setup);
        cells +=
            model_box_area(model_domain_extent(&problem_of(r)->domain, engine_start_box(&start)));
        uint32_t k = 0;
        while (k < kinds && !model_rule_equal(seen[k], problem_of(r)->rule)) k++;
        if (k == kinds && kinds < BASE_COUNT(seen)) seen[kinds++] = problem_of(r)->rule;
    }
    /* As data, a map that is not totalistic loses its circuit altogether. */
    const bool is_dear = rule->kind == MODEL_MAP && !is_totalistic(rule);
    if (kinds > MOST_MAP_BUILDS || (!is_dear && cells / kinds < CELLS_WORTH_A_BUILD)) return count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (model_rule_equal(rule, problem_of(chosen[i])->rule)) chosen[kept++] = chosen[i];
    return kept;
}

static bool form_cohort(rule_roster *roster, recruit **chosen, uint32_t count, gridstep_error *err)
{
    engine_rule_cohort *cohort = calloc(1, sizeof *cohort);
    if (!cohort) return base_out_of_memory(err);
    roster->cohorts[roster->base.cohort_count++] = cohort;
    engine_member *members = calloc(count + 1, sizeof *members);
    engine_start *starts = calloc(count + 1, sizeof *starts);
    bool ok = (members && starts) || base_out_of_memory(err);
    for (uint32_t i = 0; ok && i < count; i++) {
        recruit *r = chosen[i];
        r->cohort = roster->base.cohort_count;
        r->place = i;
        members[i] =
            (engine_member){problem_of(r)->rule, problem_of(r)->domain, r->sim->report.step % 2};
        starts[i] = start_of(&r->setup);
    }
    ok = ok &&
         engine_rule_cohort_open(cohort, members, count, roster->device, roster->choices, err) &&
         engine_rule_cohort_start(cohort, 0, count, starts, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        engine_setup_free(&chosen[i]->setup);
        ok = engine_member_grid(cohort, i, &engine_as_rule(chosen[i]->sim)->grid, err);
    }
    free(members);
    free(starts);
    return ok;
}

static bool start(engine_roster *base, gridstep_sim **culprit, gridstep_error *err)
{
    rule_roster *roster = own(base);
    roster->cohorts =
        (engine_rule_cohort **)calloc(roster->count + 1, sizeof(engine_rule_cohort *));
    recruit **chosen = (recruit **)calloc(roster->count + 1, sizeof(recruit *));
    bool ok = (roster->cohorts && chosen) || base_out_of_memory(err);
    for (recruit *r = roster->recruits; ok && r < roster->recruits + roster->count; r++) {
        if (r->cohort) continue;
        const uint32_t count = choose_members(roster, r, chosen);
        ok = form_cohort(roster, chosen, count, err);
        if (!ok && count == 1) *culprit = r->sim;
    }
    free((void *)chosen);
    return ok;
}

/* ---- Stepping ---- */

static bool step(engine_roster *base, size_t index, engine_run *run, gridstep_error *err)
{
    const rule_roster *roster = own(base);
    engine_rule_cohort *cohort = roster->cohorts[index];
    const bool ok = engine_rule_cohort_step(cohort, run, err);
    for (const recruit *r = roster->recruits; r < roster->recruits + roster->count; r++) {
        if (r->cohort != index + 1) continue;
        gridstep_report *report = &r->sim->report;
        report->step += run->done;
        report->steps += run->done;
        report->cell_updates = cohort->cell_updates[r->place];
        report->strategy = run->report->strategy;
    }
    return ok;
}

static void destroy(engine_roster *base)
{
    rule_roster *roster = own(base);
    for (size_t i = 0; i < base->cohort_count; i++) {
        engine_rule_cohort_close(roster->cohorts[i]);
        free(roster->cohorts[i]);
    }
    for (size_t i = 0; i < roster->count; i++) {
        gridstep_sim_destroy(roster->recruits[i].sim);
        engine_setup_free(&roster->recruits[i].setup);
    }
    free((void *)roster->cohorts);
    engine_rule_cache_free(&roster->rules);
    free(roster->recruits);
    free(roster);
}

bool engine_rule_roster(device_context *device, const engine_choices *choices, engine_roster **out,
                        gridstep_error *err)
{
    static const engine_roster_methods methods = {add, start, step, destroy};
    rule_roster *roster = malloc(sizeof *roster);
    if (!roster) return base_out_of_memory(err);
    *roster = (rule_roster){{&methods}, device, choices};
    *out = &roster->base;
    return true;
}
