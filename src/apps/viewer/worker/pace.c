#include "apps/viewer/worker/pace.h"

#include <math.h>

#include "apps/viewer/messages.h"
#include "base/numbers.h"

/* When the device is the limit, it steps this many times as long as it draws, within bounds. */
#define STEPPING_TO_DRAWING 8.0
#define LONGEST_BATCH 0.5
#define RATE_INTERVAL 0.5

enum { MAX_GROWTH = 8, DEEPEST_KERNEL = 64 };

uint64_t viewer_pace_stride(const viewer_pace *pace)
{
    const double speed = isinf(pace->speed) ? pace->ability : pace->speed;
    return (uint64_t)fmax(speed / VIEWER_FRAME_RATE, 1);
}

void viewer_pace_start(viewer_pace *pace, double speed, double now)
{
    *pace = (viewer_pace){speed, .ability = pace->ability, .last = pace->last, .since = now};
    pace->paid_to = now - (double)viewer_pace_stride(pace) / speed;
}

double viewer_pace_due_at(const viewer_pace *pace)
{
    return pace->paid_to + (double)viewer_pace_stride(pace) / pace->speed;
}

uint64_t viewer_pace_batch(const viewer_pace *pace, double now, double picture_cost,
                           uint64_t launch)
{
    const double seconds =
        BASE_CLAMP(STEPPING_TO_DRAWING * picture_cost, 1.0 / VIEWER_FRAME_RATE, LONGEST_BATCH);
    const double most = fmin(pace->ability * seconds, MAX_GROWTH * (double)pace->last);
    uint64_t steps = (uint64_t)fmax(most, 1);
    /* A launch of fewer steps than its kernel could take costs nearly as much. */
    if (launch && launch <= DEEPEST_KERNEL && steps > launch) steps = base_round_up(steps, launch);
    if (isinf(pace->speed)) return steps;
    const uint64_t stride = viewer_pace_stride(pace);
    const uint64_t due = (uint64_t)fmax((now - pace->paid_to) * pace->speed, (double)stride);
    return BASE_MIN(steps, due - due % stride);
}

void viewer_pace_count(viewer_pace *pace, uint64_t steps, double updates, double began, double now)
{
    if (!steps) return;
    pace->ability = (double)steps / fmax(now - began, 1e-6);
    pace->last = steps;
    /* Time lost to a build or a slow device is not made up for in a rush. */
    pace->paid_to = fmax(pace->paid_to + (double)steps / pace->speed, now - LONGEST_BATCH);
    pace->steps += steps;
    pace->updates += updates;
    const double seconds = now - pace->since;
    if (seconds < RATE_INTERVAL) return;
    pace->steps_per_second = (double)pace->steps / seconds;
    pace->updates_per_second = pace->updates / seconds;
    pace->since = now;
    pace->steps = 0;
    pace->updates = 0;
}
