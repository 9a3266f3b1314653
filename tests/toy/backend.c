/* The smallest backend: Life on a torus, at a byte a cell, for the device "toy". It has none of the
 * optional calls, and is the one to copy for a new backend. */
#include "backends/backend.h"

#include <stdlib.h>

#include "backends/reference/reference.h"

typedef struct {
    reference_grid grid; /* for its soups and its hash */
    core_array array;    /* the same cells, for reading */
    uint8_t *next;
} toy;

static bool accepts(const core_job *job, const backend_options *options)
{
    const core_axis *axes = job->domain.axes;
    return strcmp(options->run.device, "toy") == 0 && job->rule &&
           strcmp(job->rule->name, "B3/S23") == 0 && core_job_is_finite(job) &&
           !core_domain_is_warped(&job->domain) && axes[CORE_X].boundary == CORE_PERIODIC &&
           axes[CORE_Y].boundary == CORE_PERIODIC;
}

static uint64_t memory(const core_job *job, const core_job *earlier)
{
    (void)earlier;
    return 2 * (uint64_t)core_box_area(core_domain_extent(&job->domain, (core_box){0}));
}

static bool create(const core_job *const *jobs, size_t count, const backend_options *options,
                   void **group, backend_info *info, gridstep_error *err)
{
    (void)count;
    (void)options;
    toy *own = *group = malloc(sizeof *own);
    if (!own) return base_out_of_memory(err);
    const core_box box = core_domain_extent(&jobs[0]->domain, (core_box){0});
    const size_t cells = (size_t)core_box_area(box);
    *own =
        (toy){.grid = {jobs[0]->rule, jobs[0]->domain, box, malloc(cells)}, .next = malloc(cells)};
    own->array = (core_array){own->grid.cells, box, 1};
    info->device_name = "toy";
    return (own->grid.cells && own->next) || base_out_of_memory(err);
}

static void destroy(void *group)
{
    toy *own = group;
    free(own->grid.cells);
    free(own->next);
    free(own);
}

static bool start(void *group, int array, size_t first, size_t count, const core_start *starts,
                  gridstep_error *err)
{
    (void)array;
    (void)first;
    (void)count;
    toy *own = group;
    reference_grid *grid = &own->grid;
    if (!starts->soup.threshold) return core_array_fill(grid->cells, grid->box, starts->cells, err);
    memset(grid->cells, 0, (size_t)core_box_area(grid->box));
    reference_soup(grid, &starts->soup);
    return true;
}

static bool step(void *group, runtime_run *run, backend_progress *member, gridstep_error *err)
{
    toy *own = group;
    uint8_t *cells = own->grid.cells;
    const int64_t width = own->grid.box.size[CORE_X], height = own->grid.box.size[CORE_Y];
    while (run->done < run->steps) {
        for (int64_t i = 0; i < width * height; i++) {
            int block = 0;
            for (int64_t y = i / width + height - 1; y <= i / width + height + 1; y++)
                for (int64_t x = i % width + width - 1; x <= i % width + width + 1; x++)
                    block += cells[y % height * width + x % width];
            own->next[i] = block == 3 || (block == 4 && cells[i]);
        }
        memcpy(cells, own->next, (size_t)(width * height));
        backend_advance(member, 1, (double)(width * height));
        if (!runtime_run_continues(run, ++run->done, err)) return false;
    }
    return true;
}

static void read_state(void *group, size_t member, core_state *state)
{
    (void)member;
    toy *own = group;
    state->cells = core_array_rows(&own->array);
}

static bool reduce(void *group, size_t member, int field, backend_detail detail, core_stats *stats,
                   gridstep_error *err)
{
    (void)member;
    (void)field;
    (void)detail;
    (void)err;
    const toy *own = group;
    *stats = reference_stats(&own->grid);
    return true;
}

const backend_ops toy_backend = {
    .accepts = accepts,
    .memory = memory,
    .create = create,
    .destroy = destroy,
    .start = start,
    .step = step,
    .read = read_state,
    .reduce = reduce,
};
