#include "backends/distributed/plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "backends/distributed/points.h"
#include "backends/pass_ops.h"
#include "core/convolution.h"

static bool can_split(const core_domain *domain, gridstep_error *err)
{
    if (!core_domain_is_finite(domain))
        return base_invalid(err, "cannot split an unbounded grid; give it a params->size");
    if (core_domain_is_warped(domain))
        return base_invalid(err,
                            "cannot split the grid %s, whose sides are joined with a twist, a "
                            "shift or a turn; choose a params->boundary, or use `gridstep run`",
                            core_domain_suffix(domain).text);
    return BASE_MAX(domain->axes[CORE_X].size, domain->axes[CORE_Y].size) <= PLANNER_MAX_SIDE ||
           base_invalid(err, "a side is limited to %" PRId64 " cells", PLANNER_MAX_SIDE);
}

static int64_t halo_of_pass(const core_model *model, const core_pass *pass, slab_pass_reach reach,
                            const slab_partition *partition, int rank)
{
    if (core_pass_has_points(pass)) return slab_points_halo(model, pass, reach, partition, rank);
    if (pass->kind != CORE_PASS_CONVOLVE) return reach.rows;
    const slab_span own = slab_interior(partition, rank);
    slab_span read = own;
    core_convolution_rows(model, pass->weights, &read.first, &read.end);
    return BASE_MAX(own.first - read.first, read.end - own.end);
}

static bool plan_passes(const core_model *model, slab_partition *partition, gridstep_error *err)
{
    slab_pass_reach *reach = NULL;
    const bool ok = backend_check_sums(model, core_array_cells(model, 0), err) &&
                    slab_reach_of_passes(model, &reach, err);
    for (int i = 0; ok && i < model->pass_count; i++)
        for (int rank = 0; rank < partition->ranks; rank++) {
            const int64_t halo = halo_of_pass(model, &model->passes[i], reach[i], partition, rank);
            partition->halo = BASE_MAX(partition->halo, halo);
        }
    free(reach);
    return ok;
}

bool slab_plan(const core_job *job, const runtime_options *options, int ranks,
               slab_partition *partition, slab_reach *reach, gridstep_error *err)
{
    static const char *const units[] = {"cell", "row", "plane"};
    const core_axis down = job->domain.axes[CORE_Y];
    if (job->rule)
        *reach = (slab_reach){.update = job->rule->radius, .wraps = down.boundary == CORE_PERIODIC};
    if (!(job->rule ? can_split(&job->domain, err) : slab_reach_of(job->model, reach, err)))
        return false;
    for (int i = 0; !job->rule && i < job->model->array_count; i++)
        if (!job->model->arrays[i].file && !slab_can_compute(job->model, reach, i, err))
            return false;
    if (runtime_wants_reference(options))
        return base_invalid(err, "cannot split a grid on the reference; name an OpenCL device");
    const int last = job->rule ? CORE_Y : job->model->axes - 1;
    const int64_t rows = core_job_extent(job, (core_box){0}).size[last];
    if (rows < ranks)
        return base_invalid(err, "cannot split %" PRId64 " %s%s between %d ranks; each needs one",
                            rows, units[last], rows == 1 ? "" : "s", ranks);
    *partition =
        (slab_partition){.rows = rows,
                         .ranks = ranks,
                         .wraps = reach->wraps,
                         .keeps_parity = job->rule && core_rule_depends_on_place(job->rule)};
    for (int i = 0; i < core_job_arrays(job); i++)
        partition->halo = BASE_MAX(partition->halo, reach->inits[i]);
    return job->rule || !job->model->pass_count || plan_passes(job->model, partition, err);
}
