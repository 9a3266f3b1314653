/* A batch's models. Each text is compiled once, and its members are variants of that. */
#include <stdlib.h>
#include <string.h>

#include "backends/stencil/group.h"
#include "base/memory.h"
#include "compiler/language/source.h"
#include "sim/model_sim.h"
#include "sim/roster.h"
#include "sim/snapshot.h"

/* Each may hold a file open until the start, and a process can have only so many. */
enum { MAX_SNAPSHOTS = 200 };

typedef struct prototype {
    char *key;            /* its name, boundary and text */
    int sides;            /* that a member must give, if the text has no size of its own; or 0 */
    core_model *model;    /* with nothing overridden but those and the boundary */
    stencil_group *group; /* that takes new members, or NULL */
    struct prototype *next;
} prototype;

typedef struct {
    sim_roster base;
    device_context *device;
    const runtime_options *options;
    prototype *prototypes;
    stencil_group **groups;
    size_t capacity;
    archive *snapshots[MAX_SNAPSHOTS];
    size_t snapshot_count;
} model_roster;

static model_roster *own(sim_roster *roster)
{
    return (model_roster *)roster;
}

static sim_model_sim *sim_of(const stencil_member *member)
{
    return member->user;
}

/* ---- Adding members ---- */

static int count_sides(const language_overrides *overrides)
{
    int sides = 0;
    while (sides < CORE_MAX_AXES && overrides->size[sides]) sides++;
    return sides;
}

static bool compile(prototype *p, const language_source *source, const language_overrides *given,
                    gridstep_error *err)
{
    language_overrides overrides = {.boundary = given->boundary,
                                    .is_stored = given->is_stored,
                                    .stored_boundary = given->stored_boundary};
    base_input in = base_input_of_memory(source->name, source->text, source->length);
    if (sim_model_read(&in, &overrides, &p->model, err)) return true;
    p->sides = count_sides(given);
    if (!p->sides) return false;
    gridstep_error_clear(err);
    memcpy(overrides.size, given->size, sizeof overrides.size);
    in = base_input_of_memory(source->name, source->text, source->length);
    return sim_model_read(&in, &overrides, &p->model, err);
}

static bool find_prototype(model_roster *roster, const language_source *source,
                           const language_overrides *overrides, prototype **out,
                           gridstep_error *err)
{
    const char *boundary = overrides->boundary ? overrides->boundary : "";
    char *key = base_format("%zu %zu %zu %s%s%s", strlen(source->name), strlen(boundary),
                            source->length, source->name, boundary, source->text);
    if (!key) return base_out_of_memory(err);
    for (*out = roster->prototypes; *out; *out = (*out)->next) {
        const prototype *p = *out;
        if (p->model && (!p->sides || p->sides == count_sides(overrides)) &&
            strcmp(p->key, key) == 0)
            break;
    }
    prototype *fresh = *out ? NULL : malloc(sizeof *fresh);
    if (!fresh) {
        free(key);
        return *out || base_out_of_memory(err);
    }
    *fresh = (prototype){key, .next = roster->prototypes};
    *out = roster->prototypes = fresh;
    return compile(fresh, source, overrides, err);
}

static bool read_member(model_roster *roster, const gridstep_sim_params *params, base_input *in,
                        prototype **p, core_model **model, gridstep_error *err)
{
    language_overrides overrides;
    language_source source = {0};
    const bool ok = sim_model_overrides(params, in->name, &overrides, err) &&
                    language_load(in, &source, err) &&
                    find_prototype(roster, &source, &overrides, p, err) &&
                    language_vary((*p)->model, &overrides, model, err);
    free(source.text);
    return ok;
}

static archive *find_snapshot(const model_roster *roster, const char *name)
{
    for (size_t i = 0; i < roster->snapshot_count; i++)
        if (strcmp(archive_name(roster->snapshots[i]), name) == 0) return roster->snapshots[i];
    return NULL;
}

static void close_snapshots(model_roster *roster)
{
    while (roster->snapshot_count) archive_close(roster->snapshots[--roster->snapshot_count]);
}

static bool resume_member(model_roster *roster, const gridstep_sim_params *params, base_input *in,
                          prototype **p, sim_model_sim *sim, gridstep_error *err)
{
    archive *a = find_snapshot(roster, in->name);
    if (!a && !archive_open(in, &roster->snapshots[roster->snapshot_count++], err)) return false;
    if (!a) a = roster->snapshots[roster->snapshot_count - 1];
    sim_resumption how;
    if (!sim_model_resumption(params, a, &how, err)) return false;
    const language_source source = {in->name, (char *)how.text, strlen(how.text)};
    sim->problem.seed = how.seed;
    return find_prototype(roster, &source, &how.overrides, p, err) &&
           language_vary((*p)->model, &how.overrides, &sim->model, err) &&
           sim_model_restore(sim, params, a, err);
}

/* *out is NULL if there is no room. */
static bool enlist(model_roster *roster, prototype *p, const backend_model_problem *problem,
                   bool is_first, uint64_t *room, stencil_member **out, gridstep_error *err)
{
    if (p->group && stencil_group_takes(p->group, problem->model))
        return stencil_group_add(p->group, problem->model, problem->seed, is_first, room, out, err);

    size_t *count = &roster->base.cohort_count;
    void *grown = base_grow((void *)roster->groups, &roster->capacity, *count + 1, sizeof(void *));
    if (grown) roster->groups = (stencil_group **)grown;
    stencil_group *group = grown ? stencil_group_new(roster->device, roster->options) : NULL;
    if (!group) return base_out_of_memory(err);
    const bool ok =
        stencil_group_add(group, problem->model, problem->seed, is_first, room, out, err);
    if (*out)
        p->group = roster->groups[(*count)++] = group;
    else
        stencil_group_free(group);
    return ok;
}

static bool add(sim_roster *base, const gridstep_sim_params *params, base_input *in, bool is_first,
                uint64_t *room, gridstep_sim **out, gridstep_error *err)
{
    model_roster *roster = own(base);
    gridstep_sim *made = *out = NULL;
    const bool is_saved = archive_recognises(in);
    if (is_saved && roster->snapshot_count == MAX_SNAPSHOTS && !find_snapshot(roster, in->name))
        return true;
    if (!sim_model_sim_new(roster->options, &made, err)) return false;
    made->warner = (base_warner){params->on_warning, params->user};
    sim_model_sim *sim = sim_as_model(made);
    prototype *p = NULL;
    stencil_member *member = NULL;
    sim->problem.seed = params->seed;
    bool ok = is_saved ? resume_member(roster, params, in, &p, sim, err)
                       : read_member(roster, params, in, &p, &sim->model, err);
    sim->problem.model = sim->model;
    ok = ok && enlist(roster, p, &sim->problem, is_first, room, &member, err);
    if (!member) {
        gridstep_sim_destroy(made);
        return ok;
    }
    member->user = sim;
    member->lag = 0 - made->report.step;
    sim->fields = &member->base;
    sim_model_describe(sim);
    *out = made;
    return true;
}

/* ---- Starting ---- */

/* A member that starts an array from a file. */
typedef struct {
    const char *file;
    stencil_member *member;
    size_t order;
} reader;

static int compare_requests(const reader *a, const reader *b)
{
    const int order = strcmp(a->file, b->file);
    const int64_t *size = a->member->model->size;
    return order ? order : memcmp(size, b->member->model->size, CORE_MAX_AXES * sizeof *size);
}

static int compare_readers(const void *first, const void *second)
{
    const reader *a = first, *b = second;
    const int order = compare_requests(a, b);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* The readers are sorted, so that those who want the same get it from one reading. */
static bool serve(const reader *readers, size_t count, int array, gridstep_sim **culprit,
                  gridstep_error *err)
{
    void *values = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        sim_model_sim *sim = sim_of(readers[i].member);
        if (!i || compare_requests(&readers[i - 1], &readers[i]) != 0) {
            formats_array_file file;
            free(values);
            values = NULL;
            ok = sim_model_open_file(sim->model, array, &file, err) &&
                 sim_model_read_file(&file, sim->base.warner, &values, err);
            base_input_close(&file.in);
        }
        ok = ok && backend_fields_write_all(sim->fields, sim->model, array, values, err);
        if (!ok) *culprit = &sim->base;
    }
    free(values);
    return ok;
}

static bool load_files(stencil_group *group, int array, gridstep_sim **culprit, gridstep_error *err)
{
    reader *readers = calloc(group->members.count, sizeof *readers);
    if (!readers) return base_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        const char *file = member->model->arrays[array].file;
        if (file && !member->model->arrays[array].is_saved && !(member->borrowed >> array & 1))
            readers[count++] = (reader){file, member, i};
    }
    qsort(readers, count, sizeof *readers, compare_readers);
    const bool ok = serve(readers, count, array, culprit, err);
    free(readers);
    return ok;
}

static bool load_saved(const model_roster *roster, stencil_list members, int array,
                       gridstep_sim **culprit, gridstep_error *err)
{
    for (size_t i = 0; i < members.count; i++) {
        sim_model_sim *sim = sim_of(members.at[i]);
        const core_array_spec *spec = &sim->model->arrays[array];
        if (!spec->is_saved || members.at[i]->borrowed >> array & 1 ||
            sim_model_load_saved(sim, find_snapshot(roster, spec->file), "", array, err))
            continue;
        *culprit = &sim->base;
        return false;
    }
    return true;
}

static bool start_cohort(const model_roster *roster, stencil_group *group, gridstep_sim **culprit,
                         gridstep_error *err)
{
    const stencil_list members = group->members;
    if (!stencil_group_open(group, err)) {
        if (members.count == 1) *culprit = &sim_of(members.at[0])->base;
        return false;
    }
    const core_model *model = group->stencil.model;
    for (int n = 0; n < model->array_count; n++) {
        const int array = core_start_order(model, n);
        if (!load_files(group, array, culprit, err) ||
            !load_saved(roster, members, array, culprit, err) ||
            !stencil_group_init(group, array, err))
            return false;
    }
    for (size_t i = 0; i < members.count; i++) {
        sim_model_describe(sim_of(members.at[i]));
        if (!sim_model_find_fault(sim_of(members.at[i]), err)) return false;
    }
    return true;
}

static bool start(sim_roster *roster, gridstep_sim **culprit, gridstep_error *err)
{
    for (size_t i = 0; i < roster->cohort_count; i++)
        if (!start_cohort(own(roster), own(roster)->groups[i], culprit, err)) return false;
    close_snapshots(own(roster));
    return true;
}

/* ---- Stepping ---- */

/* A member may have started with a value that is not finite, or been spoilt or mended since. */
static bool call_roll(stencil_group *group, uint64_t step, gridstep_error *err)
{
    for (size_t i = 0; i < group->members.count; i++) {
        stencil_member *member = group->members.at[i];
        const sim_model_sim *sim = sim_of(member);
        const bool is_fit = sim->fault.field == CORE_NONE && !sim->base.lost;
        if (!is_fit && !member->has_stopped) stencil_stop(member, sim->base.report.step);
        if (is_fit && member->has_stopped && !stencil_resume(member, step, err)) return false;
    }
    return true;
}

static bool catch_up(stencil_member *member, const runtime_run *run, gridstep_error *err)
{
    sim_model_sim *sim = sim_of(member);
    gridstep_report *report = &sim->base.report;
    const uint64_t steps = member->has_stopped ? member->step - report->step : run->done;
    const double updates = (double)core_array_cells(sim->model, 0) * (double)steps;
    report->step += steps;
    report->steps += steps;
    report->cell_updates += updates;
    report->strategy = run->report->strategy;
    run->report->cell_updates += updates;
    sim->has_changed |= steps != 0;
    return !member->has_stopped || !steps || sim_model_find_fault(sim, err);
}

static bool step(sim_roster *roster, size_t index, runtime_run *run, gridstep_error *err)
{
    stencil_group *group = own(roster)->groups[index];
    if (!run->steps) return true;
    if (!call_roll(group, run->report->step, err)) return false;
    const bool ok = stencil_group_step(group, run, err);
    for (size_t i = 0; i < group->members.count; i++) {
        run->lost = run->lost || !catch_up(group->members.at[i], run, err);
        sim_of(group->members.at[i])->base.lost |= run->lost;
    }
    if (ok) run->done = run->steps; /* launches end early once every member has stopped */
    return ok && !run->lost;
}

static void destroy(sim_roster *base)
{
    model_roster *roster = own(base);
    for (size_t c = 0; c < base->cohort_count; c++) {
        const stencil_list members = roster->groups[c]->members;
        for (size_t i = 0; i < members.count; i++)
            gridstep_sim_destroy(&sim_of(members.at[i])->base);
        stencil_group_free(roster->groups[c]);
    }
    while (roster->prototypes) {
        prototype *p = roster->prototypes;
        roster->prototypes = p->next;
        core_model_free(p->model);
        free(p->key);
        free(p);
    }
    close_snapshots(roster);
    free((void *)roster->groups);
    free(roster);
}

bool sim_model_roster(device_context *device, const runtime_options *options, sim_roster **out,
                      gridstep_error *err)
{
    static const sim_roster_methods methods = {add, start, step, destroy};
    model_roster *roster = malloc(sizeof *roster);
    if (!roster) return base_out_of_memory(err);
    *roster = (model_roster){{&methods}, device, options};
    *out = &roster->base;
    return true;
}
