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

bool viewer_document_parameter(const viewer_document *document, size_t index,
                               viewer_parameter *parameter)
{
    gridstep_variable v = {.struct_size = sizeof v};
    if (index >= VIEWER_MAX_PARAMETERS ||
        gridstep_sim_variable(document->sim, document->array_count + index, &v, NULL) !=
            GRIDSTEP_OK ||
        v.role != GRIDSTEP_PARAMETER)
        return false;
    *parameter = (viewer_parameter){.first_value = document->first_values[index],
                                    .is_whole = v.type == GRIDSTEP_INT32};
    snprintf(parameter->name, sizeof parameter->name, "%s", v.name);
    return gridstep_sim_get_parameter(document->sim, v.name, &parameter->value, NULL) ==
           GRIDSTEP_OK;
}

static void note_parameters(viewer_document *d)
{
    gridstep_variable v = {.struct_size = sizeof v};
    while (gridstep_sim_variable(d->sim, d->array_count, &v, NULL) == GRIDSTEP_OK &&
           (v.role == GRIDSTEP_FIELD || v.role == GRIDSTEP_CONSTANT))
        d->array_count++;
    viewer_parameter parameter;
    for (size_t i = 0; viewer_document_parameter(d, i, &parameter); i++)
        d->first_values[i] = parameter.value;
}

static bool begin(const gridstep_sim_params *params, viewer_document **out, gridstep_error *err)
{
    viewer_document *d = *out = calloc(1, sizeof *d);
    if (!d || (params->input && !(d->input = strdup(params->input))) ||
        (params->text && !(d->text = strdup(params->text))))
        return base_out_of_memory(err);
    d->params = *params;
    d->params.input = d->input;
    d->params.text = d->text;
    d->params.expected_steps = INT64_MAX;
    d->params.trace = true;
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
    double bytes = report->rule ? ceil(log2((double)report->states)) / 8
                                : (double)(report->field_count * sizeof(float));
    for (uint64_t axis = 0; axis < report->axes; axis++) {
        d->size[axis] = report->is_bounded[axis] ? report->grid.size[axis] : 0;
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
    d->is_from_model_file = report.model && d->input &&
                            gridstep_file_kind_of(d->input) != GRIDSTEP_FILE_SNAPSHOT &&
                            stat(d->input, &info) == 0 && S_ISREG(info.st_mode);
    note_parameters(d);
    return true;
}

bool viewer_document_open(const gridstep_sim_params *params, gridstep_profiler *profiler,
                          viewer_document **out, gridstep_error *err)
{
    return finish(begin(params, out, err) &&
                      cli_create_sim((*out)->params, profiler, NULL, &(*out)->sim, err),
                  out);
}

/* The old start, if it suits the new rule. Fails only if the present cells cannot be put back. */
static bool inherit_start(const viewer_document *old, viewer_document *d, gridstep_error *err)
{
    viewer_backup *now = old->start && !old->is_start ? viewer_document_copy(d) : NULL;
    if (!now) return true;
    gridstep_error ignored = {0};
    if (gridstep_sim_restore(d->sim, old->start->sim, &ignored) == GRIDSTEP_OK)
        d->start = viewer_document_copy(d);
    d->start_step = old->start_step;
    gridstep_error_clear(&ignored);
    const bool ok = gridstep_sim_restore(d->sim, now->sim, err) == GRIDSTEP_OK;
    viewer_backup_release(now);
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

/* The clone shares the old one's context. */
static bool clone(viewer_document *old, gridstep_sim_params params, viewer_document *d,
                  gridstep_error *err)
{
    params.device = NULL;
    d->is_edited = old->is_edited || old->is_only_in_outputs;
    d->has_drawing = old->has_drawing;
    d->has_late_edits = old->has_late_edits;
    return gridstep_sim_clone(old->sim, &params, &d->sim, err) == GRIDSTEP_OK;
}

bool viewer_document_with_rule(viewer_document *old, const char *rule, viewer_document **out,
                               gridstep_error *err)
{
    gridstep_sim_params params = old->params;
    params.rule = rule;
    params.input = NULL;
    const bool ok = begin(&old->params, out, err) && clone(old, params, *out, err) &&
                    inherit_start(old, *out, err);
    if (ok) (*out)->is_edited = true;
    return finish(ok, out);
}

/* A slider stays where the user has put it, unless the new model gives it another value. */
static bool inherit_sliders(const viewer_document *old, viewer_document *d, gridstep_error *err)
{
    viewer_parameter was, now;
    for (size_t i = 0; viewer_document_parameter(d, i, &now); i++)
        for (size_t j = 0; viewer_document_parameter(old, j, &was); j++)
            if (strcmp(was.name, now.name) == 0 && was.first_value == now.first_value &&
                was.value != was.first_value && now.value == now.first_value &&
                gridstep_sim_set_parameter(d->sim, now.name, was.value, err) != GRIDSTEP_OK)
                return false;
    return true;
}

bool viewer_document_with_model(viewer_document *old, const gridstep_sim_params *params,
                                viewer_document **out, gridstep_error *err)
{
    /* A model that has not moved should show what it now starts with. */
    if (old->is_start && !old->is_edited) return viewer_document_open(params, NULL, out, err);
    if (!finish(begin(params, out, err) && clone(old, *params, *out, err) && read_start(*out, err),
                out))
        return false;
    viewer_document *d = *out;
    return (inherit_sliders(old, d, err) &&
            viewer_constants_inherit(&d->constants, d->sim, &old->constants, old->sim, err)) ||
           finish(false, out);
}

void viewer_document_close(viewer_document *document)
{
    if (!document) return;
    viewer_backup_release(document->start);
    viewer_constants_free(&document->constants);
    gridstep_sim_destroy(document->sim);
    free(document->input);
    free(document->text);
    free(document->saved_as);
    free(document);
}

uint64_t viewer_copy_budget(void)
{
    return base_memory_limit() / 8;
}

viewer_backup *viewer_document_copy(viewer_document *document)
{
    viewer_document *d = document;
    viewer_backup *copy =
        viewer_backup_hold(d->bytes <= viewer_copy_budget() ? calloc(1, sizeof *copy) : NULL);
    if (copy && gridstep_sim_copy(d->sim, NULL, 0, &copy->sim, NULL) == GRIDSTEP_OK &&
        viewer_constants_copy(&d->constants, d->sim, &copy->constants))
        return copy;
    viewer_backup_release(copy);
    return NULL;
}

bool viewer_document_restore(viewer_document *document, const viewer_backup *from,
                             gridstep_error *err)
{
    return gridstep_sim_restore(document->sim, from->sim, err) == GRIDSTEP_OK &&
           viewer_constants_restore(&document->constants, document->sim, from->constants, err);
}

uint64_t viewer_backup_bytes(const viewer_backup *copy)
{
    return cli_report_of(copy->sim).copy_bytes + viewer_constants_bytes(copy->constants);
}

viewer_backup *viewer_backup_hold(viewer_backup *copy)
{
    if (copy) copy->ref_count++;
    return copy;
}

void viewer_backup_release(viewer_backup *copy)
{
    if (!copy || --copy->ref_count) return;
    gridstep_sim_destroy(copy->sim);
    viewer_constants_release(copy->constants);
    free(copy);
}

void viewer_document_prepare(viewer_document *document)
{
    if (!document->is_start) return;
    viewer_backup_release(document->start);
    document->start = viewer_document_copy(document);
    document->start_step = viewer_document_step(document);
    document->is_start = false;
}

bool viewer_document_rewind(viewer_document *document, gridstep_error *err)
{
    viewer_parameter parameters[VIEWER_MAX_PARAMETERS] = {0};
    size_t count = 0;
    while (viewer_document_parameter(document, count, &parameters[count])) count++;
    bool ok = gridstep_sim_restore(document->sim, document->start->sim, err) == GRIDSTEP_OK;
    /* A parameter that is derived from earlier ones would stop following them if it were set. */
    viewer_parameter now;
    for (size_t i = 0; ok && viewer_document_parameter(document, i, &now); i++)
        ok = now.value == parameters[i].value ||
             gridstep_sim_set_parameter(document->sim, parameters[i].name, parameters[i].value,
                                        err) == GRIDSTEP_OK;
    return ok;
}
