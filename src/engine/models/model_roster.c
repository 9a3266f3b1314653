/* A batch's models. Each text is compiled once, and its members are variants of that. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/models/model_cohort.h"
#include "engine/models/model_sim.h"
#include "engine/roster.h"
#include "engine/snapshot.h"
#include "language/source.h"

/* Each may hold a file open until the start, and a process can have only so many. */
enum { MOST_SNAPSHOTS = 200 };

typedef struct prototype {
    char *key;            /* its name, boundary and text */
    int sides;            /* that a member must give, if the text has no size of its own; or 0 */
    model_stencil *model; /* with nothing overridden but those and the boundary */
    engine_model_cohort *cohort; /* that takes new members, or NULL */
    struct prototype *next;
} prototype;

typedef struct {
    engine_roster base;
    device_context *device;
    const engine_choices *choices;
    prototype *prototypes;
    engine_model_cohort **cohorts;
    size_t capacity;
    archive *snapshots[MOST_SNAPSHOTS];
    size_t snapshot_count;
} model_roster;

static model_roster *own(engine_roster *roster)
{
    return (model_roster *)roster;
}

static engine_model_sim *sim_of(const engine_model_member *member)
{
    return member->user;
}

/* ---- Adding members ---- */

static int count_sides(const language_overrides *overrides)
{
    int sides = 0;
    while (sides < MODEL_MOST_AXES && overrides->size[sides]) sides++;
    return sides;
}

static bool compile(prototype *p, const language_source *source, const language_overrides *given,
                    gridstep_error *err)
{
    language_overrides overrides = {.boundary = given->boundary,
                                    .is_stored = given->is_stored,
                                    .stored_boundary = given->stored_boundary};
    base_input in = base_input_of_memory(source->name, source->text, source->length);
    if (engine_model_read(&in, &overrides, &p->model, err)) return true;
    p->sides = count_sides(given);
    if (!p->sides) return false;
    gridstep_error_clear(err);
    memcpy(overrides.size, given->size, sizeof overrides.size);
    in = base_input_of_memory(source->name, source->text, source->length);
    return engine_model_read(&in, &overrides, &p->model, err);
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
                        prototype **p, model_stencil **model, gridstep_error *err)
{
    language_overrides overrides;
    language_source source = {0};
    const bool ok = engine_model_overrides(params, in->name, &overrides, err) &&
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
                          prototype **p, engine_model_sim *sim, gridstep_error *err)
{
    archive *a = find_snapshot(roster, in->name);
    if (!a && !archive_open(in, &roster->snapshots[roster->snapshot_count++], err)) return false;
    if (!a) a = roster->snapshots[roster->snapshot_count - 1];
    engine_resumption how;
    if (!engine_model_resumption(params, a, &how, err)) return false;
    const language_source source = {in->name, (char *)how.text, strlen(how.text)};
    sim->problem.seed = how.seed;
    return find_prototype(roster, &source, &how.overrides, p, err) &&
           language_vary((*p)->model, &how.overrides, &sim->model, err) &&
           engine_model_restore(sim, params, a, err);
}

/* *out is NULL if there is no room. */
static bool enlist(model_roster *roster, prototype *p, const engine_model_problem *problem,
                   bool is_first, uint64_t *room, engine_model_member **out, gridstep_error *err)
{
    if (p->cohort && engine_model_cohort_takes(p->cohort, problem->model))
        return engine_model_cohort_add(p->cohort, problem->model, problem->seed, is_first, room,
                                       out, err);

    size_t *count = &roster->base.cohort_count;
    void *grown = base_grow((void *)roster->cohorts, &roster->capacity, *count + 1, sizeof(void *));
    if (grown) roster->cohorts = (engine_model_cohort **)grown;
    engine_model_cohort *cohort =
        grown ? engine_model_cohort_new(roster->device, roster->choices) : NULL;
    if (!cohort) return base_out_of_memory(err);
    const bool ok =
        engine_model_cohort_add(cohort, problem->model, problem->seed, is_first, room, out, err);
    if (*out)
        p->cohort = roster->cohorts[(*count)++] = cohort;
    else
        engine_model_cohort_free(cohort);
    return ok;
}

static bool add(engine_roster *base, const gridstep_sim_params *params, base_input *in,
                bool is_first, uint64_t *room, gridstep_sim **out, gridstep_error *err)
{
    model_roster *roster = own(base);
    gridstep_sim *made = *out = NULL;
    const bool is_saved = archive_recognises(in);
    if (is_saved && roster->snapshot_count == MOST_SNAPSHOTS && !find_snapshot(roster, in->name))
        return true;
    if (!engine_model_sim_new(roster->choices, &made, err)) return false;
    made->warner = (base_warner){params->on_warning, params->user};
    engine_model_sim *sim = engine_as_model(made);
    prototype *p = NULL;
    engine_model_member *member = NULL;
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
    engine_model_describe(sim);
    *out = made;
    return true;
}

/* ---- Starting ---- */

/* A member that starts an array from a file. */
typedef struct {
    const char *file;
    engine_model_member *member;
    size_t order;
} reader;

static int compare_requests(const reader *a, const reader *b)
{
    const int order = strcmp(a->file, b->file);
    const int64_t *size = a->member->model->size;
    return order ? order : memcmp(size, b->member->model->size, MODEL_MOST_AXES * sizeof *size);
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
        engine_model_sim *sim = sim_of(readers[i].member);
        if (!i || compare_requests(&readers[i - 1], &readers[i]) != 0) {
            formats_array_file file;
            free(values);
            values = NULL;
            ok = engine_model_open_file(sim->model, array, &file, err) &&
                 engine_model_read_file(&file, sim->base.warner, &values, err);
            base_input_close(&file.in);
        }
        ok = ok && engine_fields_write_all(sim->fields, sim->model, array, values, err);
        if (!ok) *culprit = &sim->base;
    }
    free(values);
    return ok;
}

static bool load_files(engine_model_cohort *cohort, int array, gridstep_sim **culprit,
                       gridstep_error *err)
{
    reader *readers = calloc(cohort->members.count, sizeof *readers);
    if (!readers) return base_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < cohort->members.count; i++) {
        engine_model_member *member = cohort->members.at[i];
        const char *file = member->model->arrays[array].file;
        if (file && !member->model->arrays[array].is_saved && !(member->borrowed >> array & 1))
            readers[count++] = (reader){file, member, i};
    }
    qsort(readers, count, sizeof *readers, compare_readers);
    const bool ok = serve(readers, count, array, culprit, err);
    free(readers);
    return ok;
}

static bool load_saved(const model_roster *roster, engine_model_list members, int array,
                       gridstep_sim **culprit, gridstep_error *err)
{
    for (size_t i = 0; i < members.count; i++) {
        engine_model_sim *sim = sim_of(members.at[i]);
        const model_array_spec *spec = &sim->model->arrays[array];
        if (!spec->is_saved || members.at[i]->borrowed >> array & 1 ||
            engine_model_load_saved(sim, find_snapshot(roster, spec->file), "", array, err))
            continue;
        *culprit = &sim->base;
        return false;
    }
    return true;
}

static bool start_cohort(const model_roster *roster, engine_model_cohort *cohort,
                         gridstep_sim **culprit, gridstep_error *err)
{
    const engine_model_list members = cohort->members;
    if (!engine_model_cohort_open(cohort, err)) {
        if (members.count == 1) *culprit = &sim_of(members.at[0])->base;
        return false;
    }
    const model_stencil *model = cohort->stencil.model;
    for (int n = 0; n < model->array_count; n++) {
        const int array = model_start_order(model, n);
        if (!load_files(cohort, array, culprit, err) ||
            !load_saved(roster, members, array, culprit, err) ||
            !engine_model_cohort_init(cohort, array, err))
            return false;
    }
    for (size_t i = 0; i < members.count; i++) {
        engine_model_describe(sim_of(members.at[i]));
        if (!engine_model_find_fault(sim_of(members.at[i]), err)) return false;
    }
    return true;
}

static bool start(engine_roster *roster, gridstep_sim **culprit, gridstep_error *err)
{
    for (size_t i = 0; i < roster->cohort_count; i++)
        if (!start_cohort(own(roster), own(roster)->cohorts[i], culprit, err)) return false;
    close_snapshots(own(roster));
    return true;
}

/* ---- Stepping ---- */

/* A member may have started with a value that is not finite, or been spoilt or mended since. */
static bool call_roll(engine_model_cohort *cohort, uint64_t step, gridstep_error *err)
{
    for (size_t i = 0; i < cohort->members.count; i++) {
        engine_model_member *member = cohort->members.at[i];
        const engine_model_sim *sim = sim_of(member);
        const bool is_fit = sim->fault.field == MODEL_NONE && !sim->base.lost;
        if (!is_fit && !member->has_stopped) engine_model_stop(member, sim->base.report.step);
        if (is_fit && member->has_stopped && !engine_model_resume(member, step, err)) return false;
    }
    return true;
}

static bool catch_up(engine_model_member *member, const engine_run *run, gridstep_error *err)
{
    engine_model_sim *sim = sim_of(member);
    gridstep_report *report = &sim->base.report;
    const uint64_t steps = member->has_stopped ? member->step - report->step : run->done;
    const double updates = (double)model_array_cells(sim->model, 0) * (double)steps;
    report->step += steps;
    report->steps += steps;
    report->cell_updates += updates;
    report->strategy = run->report->strategy;
    run->report->cell_updates += updates;
    sim->has_changed |= steps != 0;
    return !member->has_stopped || !steps || engine_model_find_fault(sim, err);
}

static bool step(engine_roster *roster, size_t index, engine_run *run, gridstep_error *err)
{
    engine_model_cohort *cohort = own(roster)->cohorts[index];
    if (!run->steps) return true;
    if (!call_roll(cohort, run->report->step, err)) return false;
    const bool ok = engine_model_cohort_step(cohort, run, err);
    for (size_t i = 0; i < cohort->members.count; i++) {
        run->lost = run->lost || !catch_up(cohort->members.at[i], run, err);
        sim_of(cohort->members.at[i])->base.lost |= run->lost;
    }
    if (ok) run->done = run->steps; /* launches end early once every member has stopped */
    return ok && !run->lost;
}

static void destroy(engine_roster *base)
{
    model_roster *roster = own(base);
    for (size_t c = 0; c < base->cohort_count; c++) {
        const engine_model_list members = roster->cohorts[c]->members;
        for (size_t i = 0; i < members.count; i++)
            gridstep_sim_destroy(&sim_of(members.at[i])->base);
        engine_model_cohort_free(roster->cohorts[c]);
    }
    while (roster->prototypes) {
        prototype *p = roster->prototypes;
        roster->prototypes = p->next;
        model_stencil_free(p->model);
        free(p->key);
        free(p);
    }
    close_snapshots(roster);
    free((void *)roster->cohorts);
    free(roster);
}

bool engine_model_roster(device_context *device, const engine_choices *choices, engine_roster **out,
                         gridstep_error *err)
{
    static const engine_roster_methods methods = {add, start, step, destroy};
    model_roster *roster = malloc(sizeof *roster);
    if (!roster) return base_out_of_memory(err);
    *roster = (model_roster){{&methods}, device, choices};
    *out = &roster->base;
    return true;
}
