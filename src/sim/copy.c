/* gridstep_sim_copy: a state in host memory. It is a simulation whose backend can only be read, so
 * everything that reads a simulation serves a copy too. */
#include <stdlib.h>

#include "base/memory.h"
#include "core/bitmap.h"
#include "core/dag/export.h"
#include "formats/picture.h"
#include "formats/table.h"
#include "sim/picture.h"

/* Past this, outputs are written from the original. */
#define MAX_BYTES_FOR_OUTPUTS 0x1p29

typedef struct {
    core_box box;       /* of a rule's cells that it holds */
    core_bitmap bitmap; /* has them if they are dense */
    core_tiles tiles;
    core_dag dag; /* has them if the original's are a tree; otherwise it has no planes */
    core_values spans[CORE_MAX_ARRAYS]; /* of a model's arrays */
    char device_name[sizeof(gridstep_device){0}.name];
} host_copy;

/* ---- The backend ---- */

static void destroy(void *group)
{
    host_copy *copy = group;
    core_bitmap_free(&copy->bitmap);
    core_tiles_free(&copy->tiles);
    core_dag_free(&copy->dag);
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) free(copy->spans[i].values);
    free(copy);
}

static void read_state(void *group, size_t member, core_state *state)
{
    (void)member;
    host_copy *copy = group;
    state->cells = copy->dag.planes     ? core_dag_rows(&copy->dag)
                   : copy->bitmap.words ? core_bitmap_rows(&copy->bitmap)
                                        : core_tiles_rows(&copy->tiles);
    state->read = core_values_read;
    state->owner = copy->spans;
}

/* The original's stats are copied with the cells, wherever they could be asked for. */
static bool reduce(void *group, size_t member, int field, backend_detail detail, core_stats *stats,
                   gridstep_error *err)
{
    (void)group;
    (void)member;
    (void)field;
    (void)detail;
    (void)stats;
    return base_invalid(err, "that part of the simulation was not copied");
}

static const backend_ops copy_backend = {.destroy = destroy, .read = read_state, .reduce = reduce};

/* ---- What to copy ---- */

static void add_arrays(host_copy *copy, const core_model *model, int first, int end,
                       core_block block)
{
    const int64_t last[] = {block.origin[0] + block.size[0] - 1,
                            block.origin[1] + block.size[1] - 1,
                            block.origin[2] + block.size[2] - 1};
    const int64_t from = core_index_of(model->size, block.origin),
                  to = core_index_of(model->size, last) + 1;
    for (int i = first; i < end; i++) {
        core_values *span = &copy->spans[i];
        if (model->arrays[i].axis != CORE_NONE) { /* small, so it is copied whole */
            span->end = core_array_cells(model, i);
            continue;
        }
        span->first = span->end ? BASE_MIN(span->first, from) : from;
        span->end = BASE_MAX(span->end, to);
    }
}

static void add_all(host_copy *copy, const core_state *state, bool with_constants)
{
    const core_job *job = &state->job;
    const core_block extent = core_job_extent(job, state->live);
    if (!job->model)
        copy->box = core_box_of(extent);
    else
        add_arrays(copy, job->model, 0,
                   with_constants ? core_job_arrays(job) : core_job_fields(job), extent);
}

/* *needs_original is set for a picture that the device should shrink, or cast rays for. */
static bool add_output(host_copy *copy, gridstep_sim *sim, const gridstep_output *output,
                       bool *needs_original, gridstep_error *err)
{
    gridstep_save_params params = {0};
    formats_view view;
    if ((output->params && !sim_take_struct(output->params, &params, sizeof params, err)) ||
        !sim_view(sim, &params, &view, err))
        return false;
    const gridstep_file_kind kind = gridstep_file_kind_of(output->path);
    const bool is_drawn = kind == GRIDSTEP_FILE_PICTURE || kind == GRIDSTEP_FILE_FILM;
    if (is_drawn && formats_shows_volume(&view)) {
        *needs_original |= sim->group->backend->find_array != NULL;
    } else if (is_drawn) {
        *needs_original |=
            sim_draws_on_device(sim, &view, kind == GRIDSTEP_FILE_FILM ? 0 : PICTURE_LONGEST_SIDE);
        view.region.origin[view.slice_axis] = view.slice_at;
        view.region.size[view.slice_axis] = 1;
    }
    if (kind == GRIDSTEP_FILE_SNAPSHOT || kind == GRIDSTEP_FILE_PATTERN) {
        add_all(copy, &view.state, true);
    } else if (sim->job.rule) {
        const core_box extent = core_domain_extent(&sim->job.domain, view.state.live);
        copy->box = core_box_union(copy->box, core_box_intersect(extent, core_box_of(view.region)));
    } else {
        const int arrays =
            formats_arrays_held(&formats_table[formats_by_path(output->path)], &view);
        add_arrays(copy, sim->job.model, view.first_field, view.first_field + arrays, view.region);
    }
    return true;
}

/* ---- Copying ---- */

/* Whole rows come from a device as they lie, so a busy grid is kept as those. */
static bool is_dense(const gridstep_sim *sim, const core_state *state)
{
    const core_box extent = core_domain_extent(&sim->job.domain, state->live);
    return !state->cells.get_tiles &&
           (double)sim->known->stats.population * 4096 > core_box_area(extent);
}

/* No fewer than it will take. */
static double bytes_for(const host_copy *copy, const gridstep_sim *sim, const core_state *state)
{
    double bytes = 0;
    for (int i = 0; sim->job.model && i < sim->job.model->array_count; i++)
        bytes += (double)(copy->spans[i].end - copy->spans[i].first) *
                 (double)core_item_size(sim->job.model, i);
    if (sim->job.model) return bytes;
    if (is_dense(sim, state)) return core_bitmap_bytes(copy->box, state->cells.planes);
    const core_box box = state->cells.get_tiles ? state->live : copy->box;
    const double columns = (double)box.size[CORE_X] / CORE_TILE_SIDE + 2;
    const double rows = (double)box.size[CORE_Y] / CORE_TILE_SIDE + 2;
    return BASE_MIN(columns * rows, (double)sim->known->stats.population) * state->cells.planes *
           CORE_TILE_SIDE * sizeof(uint64_t);
}

static bool fill(host_copy *copy, const gridstep_sim *sim, const core_state *state, uint64_t *bytes,
                 gridstep_error *err)
{
    *bytes = (uint64_t)bytes_for(copy, sim, state);
    const core_dag *dag = state->cells.dag;
    if (dag) {
        copy->dag = core_dag_of(dag->planes, dag->leaf_level);
        const bool ok = core_dag_copy(&copy->dag, dag, err);
        *bytes = core_dag_bytes(&copy->dag);
        return ok;
    }
    if (sim->job.rule && is_dense(sim, state))
        return core_bitmap_copy(&copy->bitmap, state->cells, copy->box, err);
    if (sim->job.rule) {
        const core_box box =
            state->cells.get_tiles ? state->live : core_box_intersect(copy->box, state->live);
        copy->tiles.planes = state->cells.planes;
        const bool ok = core_tiles_gather(&copy->tiles, state->cells, box, err);
        *bytes = copy->tiles.word_capacity * sizeof(uint64_t);
        return ok;
    }
    if (!base_memory_fits(2 * (double)*bytes))
        return base_fail(err, GRIDSTEP_NO_MEMORY,
                         "no memory for a copy of the fields, which are %s",
                         base_bytes((double)*bytes).text);
    for (int i = 0; i < sim->job.model->array_count; i++) {
        core_values *span = &copy->spans[i];
        if (!span->end) continue;
        span->item_size = core_item_size(sim->job.model, i);
        span->values = malloc((size_t)(span->end - span->first) * span->item_size);
        if (!span->values) return base_out_of_memory(err);
        if (!state->read(state->owner, i, span->first, span->end - span->first, span->values, err))
            return false;
    }
    return true;
}

/* Takes over *cells if it succeeds. The copy's strings are its own, so it may outlive the original.
 */
static bool wrap(gridstep_sim *sim, host_copy **cells, uint64_t bytes, gridstep_sim **out,
                 gridstep_error *err)
{
    core_job job;
    sim_group *group;
    if (!core_job_copy(&sim->job, &job, err) ||
        !sim_new(&job, &(runtime_options){.device = "", .logger = sim->logger}, out, err) ||
        !sim_group_new(&copy_backend, NULL, out, 1, &group, err))
        return false;
    gridstep_sim *copy = *out;
    gridstep_report report = sim->report;
    snprintf((*cells)->device_name, sizeof(*cells)->device_name, "%s", report.device);
    report.device = (*cells)->device_name;
    report.rule = copy->report.rule;
    report.model = copy->report.model;
    report.copy_bytes = bytes;
    copy->nonfinite_field = sim->nonfinite_field;
    copy->failure = sim->failure;
    if (report.nonfinite_field)
        report.nonfinite_field = copy->job.model->arrays[sim->nonfinite_field].name;
    copy->report = report;
    copy->has_changed = true;
    memcpy(copy->known, sim->known, (size_t)core_job_fields(&sim->job) * sizeof *sim->known);
    group->cells = *cells;
    *cells = NULL;
    return true;
}

static bool copy_sim(gridstep_sim *sim, const gridstep_output *outputs, size_t count,
                     host_copy **cells, gridstep_sim **out, gridstep_error *err)
{
    bool needs_hash = !count && !sim_has_failed(sim), needs_original = false;
    for (size_t i = 0; i < count; i++)
        needs_hash |= gridstep_file_kind_of(outputs[i].path) == GRIDSTEP_FILE_SNAPSHOT;
    core_state state;
    if ((needs_hash && !sim_measure(sim, &(core_stats){0}, err)) || !sim_state(sim, &state, err))
        return false;
    host_copy *copy = *cells;
    if (!count) add_all(copy, &state, false);
    for (size_t i = 0; i < count; i++)
        if (!add_output(copy, sim, &outputs[i], &needs_original, err)) return false;
    if (count && state.cells.dag) return true; /* a copy would cost more than most outputs do */
    state.cells = sim_cells_within(sim, &state, copy->box);
    const double needed = bytes_for(copy, sim, &state);
    if (count &&
        (needs_original || needed > MAX_BYTES_FOR_OUTPUTS || !base_memory_fits(8 * needed)))
        return true;
    uint64_t bytes;
    return fill(copy, sim, &state, &bytes, err) && wrap(sim, cells, bytes, out, err);
}

gridstep_status gridstep_sim_copy(gridstep_sim *sim, const gridstep_output *outputs, size_t count,
                                  gridstep_sim **out, gridstep_error *err)
{
    gridstep_error inner = {0};
    host_copy *cells = calloc(1, sizeof *cells);
    *out = NULL;
    const bool ok = sim_keep_if(cells ? copy_sim(sim, outputs, count, &cells, out, &inner)
                                      : base_out_of_memory(&inner),
                                out);
    if (cells) destroy(cells);
    return base_return_status(ok || (count && inner.status == GRIDSTEP_NO_MEMORY), &inner, err);
}
