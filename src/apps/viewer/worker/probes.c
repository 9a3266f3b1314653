#include "apps/viewer/worker/probes.h"

#include <stdio.h>

#include "apps/cli/handles.h"
#include "base/numbers.h"

static void add_steps(viewer_probe *probe, const gridstep_trace *trace, gridstep_type type,
                      uint64_t count)
{
    count = BASE_MIN(count, VIEWER_CURVE_POINTS);
    const size_t kept = BASE_MIN(probe->length, VIEWER_CURVE_POINTS - count);
    const char *rows = (const char *)trace->values + (trace->steps - count) * trace->pitch;
    for (uint64_t point = 0; point < trace->points; point++) {
        float *curve = probe->curves[point];
        memmove(curve, curve + probe->length - kept, kept * sizeof *curve);
        for (uint64_t i = 0; i < count; i++)
            curve[kept + i] = (float)cli_value_at(type, rows + i * trace->pitch, point);
    }
    probe->length = kept + count;
}

static void take_last_step(viewer_probe *probe, const gridstep_trace *trace, gridstep_type type)
{
    const char *row = (const char *)trace->values + (trace->steps - 1) * trace->pitch;
    probe->length = BASE_MIN(trace->points, VIEWER_CURVE_POINTS);
    for (size_t i = 0; i < probe->length; i++)
        probe->curves[0][i] = (float)cli_value_at(type, row, i * trace->points / probe->length);
}

void viewer_probes_add(viewer_probes *probes, const gridstep_sim *sim)
{
    /* Each probe has a set of points, and the type of that. */
    gridstep_table points = {.struct_size = sizeof points};
    if (!gridstep_sim_probe_name(sim, 0) || gridstep_sim_table(sim, 0, &points, NULL)) return;
    const uint64_t step = cli_report_of(sim).step;
    const char *name;
    for (size_t i = 0; i < VIEWER_MAX_PROBES && (name = gridstep_sim_probe_name(sim, i)); i++) {
        viewer_probe *probe = &probes->of[i];
        gridstep_trace trace = {.struct_size = sizeof trace};
        if (gridstep_sim_trace(sim, name, &trace, NULL) != GRIDSTEP_OK || !trace.steps) return;
        const bool follows = i < probes->count && step > probes->last_step &&
                             step - probes->last_step <= trace.steps;
        snprintf(probe->name, sizeof probe->name, "%s", name);
        probe->points = trace.points;
        if (!follows) probe->length = 0;
        if (trace.points > VIEWER_MAX_CURVES)
            take_last_step(probe, &trace, points.type);
        else
            add_steps(probe, &trace, points.type, follows ? step - probes->last_step : trace.steps);
        probes->count = BASE_MAX(probes->count, i + 1);
    }
    probes->last_step = step;
}
