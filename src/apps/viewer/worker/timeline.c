#include "apps/viewer/worker/timeline.h"

#include <math.h>

#include "apps/cli/handles.h"
#include "base/clock.h"
#include "base/numbers.h"

/* A checkpoint follows this much stepping, or more if it would otherwise take over this share of
 * the time. */
#define MIN_SPACING 0.1
#define COPYING_TIME_SHARE 0.05
#define GOAL_TIME_SHARE 1.0
/* One slow copy, such as the first, must not make a step back take many seconds. */
#define LONG_SPACING 3.0
#define LONG_TIME_SHARE 0.25

static void drop(viewer_timeline *t, size_t at)
{
    viewer_backup_release(t->checkpoints[at].state);
    memmove(t->checkpoints + at, t->checkpoints + at + 1,
            (--t->count - at) * sizeof *t->checkpoints);
}

void viewer_timeline_fork(viewer_timeline *timeline, uint64_t step)
{
    viewer_timeline *t = timeline;
    while (t->count && t->checkpoints[t->count - 1].step >= step) drop(t, t->count - 1);
    t->end = step;
    t->is_pending = true;
}

void viewer_timeline_restart(viewer_timeline *timeline, uint64_t step)
{
    viewer_timeline_fork(timeline, 0);
    timeline->end = step;
}

/* The checkpoint that would leave the smallest gap for its distance from the present, so that the
 * near past stays quick to reach. If only edits are left, the timeline loses its beginning. */
static size_t least_useful(const viewer_timeline *t, uint64_t present)
{
    size_t found = 0;
    double least = INFINITY;
    for (size_t i = 1; i < t->count; i++) {
        const viewer_checkpoint *c = &t->checkpoints[i];
        const double gap = (double)((i + 1 < t->count ? c[1].step : t->end) - c[-1].step);
        const double use = gap / sqrt(1 + fabs((double)c->step - (double)present));
        if (c->is_edit || use >= least) continue;
        least = use;
        found = i;
    }
    return found;
}

static bool is_full(const viewer_timeline *t)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < t->count; i++) bytes += viewer_backup_bytes(t->checkpoints[i].state);
    return t->count > VIEWER_MAX_CHECKPOINTS || bytes > viewer_copy_budget() / 2;
}

static void add(viewer_timeline *t, viewer_checkpoint fresh)
{
    size_t at = t->count++;
    for (; at && t->checkpoints[at - 1].step > fresh.step; at--)
        t->checkpoints[at] = t->checkpoints[at - 1];
    t->checkpoints[at] = fresh;
    while (t->count > 1 && is_full(t)) drop(t, least_useful(t, fresh.step));
    t->stepping = 0;
}

void viewer_timeline_prepare(viewer_timeline *timeline, viewer_document *document)
{
    const uint64_t step = viewer_document_step(document);
    const bool is_start = document->is_start;
    const double began = base_now();
    viewer_document_prepare(document);
    /* A state that holds a NaN cannot be gone on from. */
    timeline->is_pending &= !cli_report_of(document->sim).has_failed;
    if (!timeline->is_pending) return;
    viewer_backup *state =
        is_start ? viewer_backup_hold(document->start) : viewer_document_copy(document);
    timeline->copy_cost = base_now() - began;
    if (state)
        add(timeline, (viewer_checkpoint){state, step, .is_edit = true});
    else
        viewer_timeline_restart(timeline, step); /* no replay may pass this edit */
    timeline->is_pending = false;
}

/* On the way to a goal they come closer and closer, since the next step back is likely to be from
 * there. */
static bool is_due(const viewer_timeline *t, uint64_t since, uint64_t ahead)
{
    const double share = ahead && ahead <= since / 3  ? GOAL_TIME_SHARE
                         : t->stepping > LONG_SPACING ? LONG_TIME_SHARE
                                                      : COPYING_TIME_SHARE;
    return t->stepping >= fmax(MIN_SPACING, t->copy_cost / share);
}

void viewer_timeline_advance(viewer_timeline *timeline, viewer_document *document, double seconds,
                             uint64_t goal)
{
    viewer_timeline *t = timeline;
    const uint64_t step = viewer_document_step(document);
    const viewer_checkpoint *last = viewer_timeline_before(t, step);
    t->end = BASE_MAX(t->end, step);
    t->stepping += seconds;
    if (!last || last->step == step || cli_report_of(document->sim).has_failed ||
        !is_due(t, step - last->step, goal - step))
        return;
    const double began = base_now();
    viewer_backup *state = viewer_document_copy(document);
    t->copy_cost = base_now() - began;
    if (state) add(t, (viewer_checkpoint){state, step});
    t->stepping = 0;
}

const viewer_checkpoint *viewer_timeline_before(const viewer_timeline *timeline, uint64_t step)
{
    for (size_t i = timeline->count; i--;)
        if (timeline->checkpoints[i].step <= step) return &timeline->checkpoints[i];
    return NULL;
}

const viewer_checkpoint *viewer_timeline_next_edit(const viewer_timeline *timeline, uint64_t step)
{
    for (size_t i = 0; i < timeline->count; i++)
        if (timeline->checkpoints[i].is_edit && timeline->checkpoints[i].step > step)
            return &timeline->checkpoints[i];
    return NULL;
}

const viewer_checkpoint *viewer_timeline_last_edit(const viewer_timeline *timeline)
{
    for (size_t i = timeline->count; i--;)
        if (timeline->checkpoints[i].is_edit) return &timeline->checkpoints[i];
    return NULL;
}

uint64_t viewer_timeline_first(const viewer_timeline *timeline, uint64_t present)
{
    return timeline->count ? BASE_MIN(timeline->checkpoints[0].step, present) : present;
}
