/* Creates a group of the HashLife backend, and reads whichever storage has its cells. */
#include <stdlib.h>

#include "backends/hashlife/group.h"
#include "backends/hashlife/hash.h"
#include "backends/sparse/group.h"
#include "base/c_locale.h"
#include "core/dag/export.h"
#include "core/dag/measure.h"
#include "core/dag/picture.h"

/* A job that has asked for HashLife comes here even if it must be refused. */
static bool accepts(const core_job *job, const backend_options *options)
{
    const runtime_options *run = &options->run;
    if (run->strategy != RUNTIME_AUTO) return run->strategy == RUNTIME_HASHLIFE;
    return job->rule && !core_domain_has_bounds(&job->domain) && hashlife_rule_fits(job->rule) &&
           !run->tuning.profile && !run->tuning.config.family &&
           (!options->is_batch || run->steps_to_come >= BACKEND_FAR_STEPS || job->needs_tree);
}

/* A tree may come to take any share of the memory, so a batch has one at a time. */
static uint64_t memory(const core_job *job, const core_job *earlier)
{
    (void)job;
    (void)earlier;
    return UINT64_C(1) << 62;
}

static bool check_job(const core_job *job, gridstep_error *err)
{
    if (!job->rule)
        return base_invalid(err, "params->strategy hashlife is for rules, and this is a model");
    if (core_domain_has_bounds(&job->domain))
        return base_invalid(
            err, "params->strategy hashlife is for the unbounded plane, and this grid has bounds");
    return hashlife_rule_fits(job->rule) ||
           base_invalid(err,
                        "params->strategy hashlife cannot step %s: it takes rules that read only "
                        "the nearest eight cells, and in the same way everywhere",
                        base_printable(job->rule->name).text);
}

static bool create(const core_job *const *jobs, size_t count, const backend_options *options,
                   void **group, backend_info *info, gridstep_error *err)
{
    (void)count;
    if (!check_job(jobs[0], err)) return false;
    hashlife_group *own = *group = malloc(sizeof *own);
    if (!own) return base_out_of_memory(err);
    *own = (hashlife_group){.job = jobs[0], .options = *options, .device_name = "host"};
    info->device_name = own->device_name;
    /* A device that was named and is not there is a mistake, even if it would not be used. */
    return base_strcasecmp(options->run.device, "auto") == 0 ||
           backend_open_device(&own->options, false, err);
}

static void destroy(void *group)
{
    hashlife_group *own = group;
    if (own->tree) hashlife_tree_close(own->tree);
    if (own->tiles) sparse_backend.destroy(own->tiles);
    free(own->tree);
    free(own);
}

static bool step(void *group, runtime_run *run, backend_progress *member, gridstep_error *err)
{
    return hashlife_step(group, run, 0, member, err);
}

static void read_state(void *group, size_t member, core_state *state)
{
    const hashlife_group *own = group;
    if (own->policy.is_tree)
        state->cells = core_dag_rows(&own->tree->memo.dag);
    else if (own->tiles)
        sparse_backend.read(own->tiles, member, state);
}

static bool reduce(void *group, size_t member, int field, backend_detail detail, core_stats *stats,
                   gridstep_error *err)
{
    const hashlife_group *own = group;
    if (!own->policy.is_tree)
        return sparse_backend.reduce(own->tiles, member, field, detail, stats, err);
    const core_dag *dag = &own->tree->memo.dag;
    return core_dag_measure(dag, stats, err) &&
           (detail == BACKEND_BOUNDS ||
            hashlife_hash(dag, own->tree->memo.rule.vectors, stats, err));
}

static bool render(void *group, size_t member, core_image *image, gridstep_error *err)
{
    const hashlife_group *own = group;
    return own->policy.is_tree ? core_dag_draw(&own->tree->memo.dag, image, err)
                               : sparse_backend.render(own->tiles, member, image, err);
}

static bool patch(void *group, const core_patch *change, gridstep_error *err)
{
    hashlife_group *own = group;
    return own->policy.is_tree ? hashlife_tree_patch(own->tree, change, err)
                               : sparse_backend.patch(own->tiles, change, err);
}

const backend_ops hashlife_backend = {
    .accepts = accepts,
    .can_jump = true,
    .memory = memory,
    .create = create,
    .destroy = destroy,
    .start = hashlife_start,
    .step = step,
    .read = read_state,
    .reduce = reduce,
    .step_measured = hashlife_step,
    .render = render,
    .patch = patch,
};
