#include "apps/viewer/worker/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "apps/cli/summary.h"
#include "base/memory.h"
#include "base/text.h"

uint64_t viewer_document_step(const viewer_document *document)
{
    return cli_report_of(document->sim).step;
}

bool viewer_document_knob(const viewer_document *document, size_t index, viewer_knob *knob)
{
    gridstep_variable v = {.struct_size = sizeof v};
    if (index >= VIEWER_MAX_KNOBS ||
        gridstep_sim_variable(document->sim, document->first_parameter + index, &v, NULL) !=
            GRIDSTEP_OK)
        return false;
    *knob = (viewer_knob){.first_value = document->first_values[index],
                          .is_whole = v.type == GRIDSTEP_INT32};
    snprintf(knob->name, sizeof knob->name, "%s", v.name);
    return gridstep_sim_get_parameter(document->sim, v.name, &knob->value, NULL) == GRIDSTEP_OK;
}

static void note_parameters(viewer_document *d)
{
    gridstep_variable v = {.struct_size = sizeof v};
    while (gridstep_sim_variable(d->sim, d->first_parameter, &v, NULL) == GRIDSTEP_OK &&
           v.role != GRIDSTEP_PARAMETER)
        d->first_parameter++;
    viewer_knob knob;
    for (size_t i = 0; viewer_document_knob(d, i, &knob); i++) d->first_values[i] = knob.value;
}

static bool begin(const gridstep_sim_params *params, viewer_document **out, gridstep_error *err)
{
    viewer_document *d = *out = calloc(1, sizeof *d);
    if (!d || (params->input && !(d->input = strdup(params->input))))
        return base_out_of_memory(err);
    d->params = *params;
    d->params.input = d->input;
    return true;
}

static void name(viewer_document *d, const gridstep_report *report)
{
    const char *input = d->input ? d->input : "soup", *slash = strrchr(input, '/');
    if (slash) input = slash + 1;
    if (base_is_dash(input)) input = report->model ? report->model : "pattern";
    snprintf(d->name, sizeof d->name, "%s", input);
}

/* The plane's cells count as nothing until they are copied. */
static void measure(viewer_document *d, const gridstep_report *report)
{
    const gridstep_shape shape = gridstep_sim_shape(d->sim);
    double bytes = report->rule ? ceil(log2((double)report->states)) / 8
                                : (double)(report->field_count * sizeof(float));
    for (uint64_t axis = 0; axis < report->axes; axis++) {
        d->size[axis] = axis == 2 || shape.is_bounded[axis] ? shape.grid.size[axis] : 0;
        bytes *= (double)d->size[axis];
    }
    d->bytes = (uint64_t)bytes;
}

static bool finish(bool ok, viewer_document **out)
{
    viewer_document *d = *out;
    if (!ok) {
        viewer_document_close(d);
        *out = NULL;
        return false;
    }
    const gridstep_report report = cli_report_of(d->sim);
    name(d, &report);
    measure(d, &report);
    d->is_start = !d->start;
    if (d->is_start) d->start_step = report.step;
    struct stat info;
    d->is_from_model_file = report.model && d->input && !gridstep_is_snapshot(d->input) &&
                            stat(d->input, &info) == 0 && S_ISREG(info.st_mode);
    note_parameters(d);
    return true;
}

bool viewer_document_open(const gridstep_sim_params *params, gridstep_profiler *profiler,
                          viewer_document **out, gridstep_error *err)
{
    return finish(begin(params, out, err) &&
                      gridstep_sim_create_for(params, INT64_MAX, profiler, &(*out)->sim, err),
                  out);
}

/* The old start, if it suits the new rule. Fails only if the present cells cannot be put back. */
static bool inherit_start(const viewer_document *old, viewer_document *d, gridstep_error *err)
{
    gridstep_clip *now = old->start && !old->is_start ? viewer_document_copy(d) : NULL;
    if (!now) return true;
    gridstep_error ignored = {0};
    if (gridstep_sim_restore(d->sim, old->start, &ignored)) d->start = viewer_document_copy(d);
    d->start_step = old->start_step;
    gridstep_error_clear(&ignored);
    const bool ok = gridstep_sim_restore(d->sim, now, err);
    gridstep_clip_destroy(now);
    return ok;
}

/* A model's file says how it starts. */
static bool read_start(viewer_document *d, gridstep_error *err)
{
    viewer_document *fresh;
    if (!viewer_document_open(&d->params, NULL, &fresh, err)) return false;
    d->start = viewer_document_copy(fresh);
    viewer_document_close(fresh);
    return true;
}

bool viewer_document_succeed(viewer_document *old, const char *rule, viewer_document **out,
                             gridstep_error *err)
{
    gridstep_sim_params params = old->params;
    params.rule = rule;
    /* A model that has not moved should show what its file now starts with. */
    if (!rule && old->is_start && !old->is_edited)
        return viewer_document_open(&params, NULL, out, err);
    const bool ok = begin(&old->params, out, err) &&
                    gridstep_sim_succeed(old->sim, &params, &(*out)->sim, err) &&
                    (rule ? inherit_start(old, *out, err) : read_start(*out, err));
    if (ok)
        (*out)->is_edited = (*out)->is_freshly_edited =
            old->is_edited || old->is_only_in_outputs || rule;
    return finish(ok, out);
}

void viewer_document_close(viewer_document *document)
{
    if (!document) return;
    gridstep_clip_destroy(document->start);
    gridstep_clip_destroy(document->edited);
    gridstep_sim_destroy(document->sim);
    free(document->input);
    free(document);
}

uint64_t viewer_copy_budget(void)
{
    return base_memory_limit() / 8;
}

gridstep_clip *viewer_document_copy(viewer_document *document)
{
    gridstep_clip *clip = NULL;
    gridstep_error ignored = {0};
    if (document->bytes <= viewer_copy_budget()) gridstep_sim_copy(document->sim, &clip, &ignored);
    gridstep_error_clear(&ignored);
    return clip;
}

void viewer_document_prepare(viewer_document *document)
{
    if (document->is_freshly_edited && cli_report_of(document->sim).model) {
        gridstep_clip_destroy(document->edited);
        document->edited = viewer_document_copy(document);
    }
    document->is_freshly_edited = false;
    if (!document->is_start) return;
    gridstep_clip_destroy(document->start);
    document->start = viewer_document_copy(document);
    document->start_step = viewer_document_step(document);
    document->is_start = false;
}

bool viewer_document_rewind(viewer_document *document, gridstep_error *err)
{
    viewer_knob knobs[VIEWER_MAX_KNOBS];
    size_t count = 0;
    while (viewer_document_knob(document, count, &knobs[count])) count++;
    bool ok = gridstep_sim_restore(document->sim, document->start, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = gridstep_sim_set_parameter(document->sim, knobs[i].name, knobs[i].value, err) ==
             GRIDSTEP_OK;
    return ok;
}
