#include "backends/dense/boxes.h"

#include <stdlib.h>

/* A wide margin wastes work. A narrow one needs frequent checks, and each costs several steps. */
static int64_t margin_for(const dense_member *member, core_box live)
{
    const int64_t radius = member->rule->radius;
    const int64_t preferred =
        BASE_MIN(64 + BASE_MIN(live.size[CORE_X], live.size[CORE_Y]) / 16, 1024);
    return BASE_MAX(preferred, BASE_CLAMP(16 * radius, 0, BASE_MAX(2 * radius, 256)));
}

core_box dense_box_around(const dense_member *member, core_box live)
{
    core_box box;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const uint64_t smallest = (uint64_t)(live.size[axis] + 2 * margin_for(member, live));
        box.size[axis] = (int64_t)base_round_up(smallest, axis == CORE_X ? PLANNER_WIDTH_UNIT : 1);
        box.origin[axis] = live.origin[axis] - (box.size[axis] - live.size[axis]) / 2;
    }
    return core_domain_extent(&member->domain, box);
}

bool dense_boxes_start(dense_buffers *buffers, uint32_t first, uint32_t count,
                       const core_start *starts, gridstep_error *err)
{
    const uint32_t all = buffers->config->job.members;
    core_box *boxes = calloc(all, sizeof *boxes);
    if (!boxes) return base_out_of_memory(err);
    for (uint32_t i = 0; i < all; i++)
        boxes[i] = i - first < count ? dense_box_around(&buffers->config->members[i],
                                                        core_start_box(&starts[i - first]))
                                     : dense_buffers_box(buffers, i);
    dense_plain cells;
    const bool ok = dense_buffers_move(buffers, boxes, count < all, err) &&
                    dense_buffers_plain(buffers, &cells, err) &&
                    dense_plain_start(&buffers->ops, cells, first, count, starts, err);
    free(boxes);
    return ok;
}

/* The shortest distance from a member's live cells to an unbounded side of a box. */
static int64_t margin_in(const dense_member *member, core_box live, core_box box)
{
    int64_t margin = INT64_MAX;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        if (member->domain.axes[axis].size) continue;
        margin = BASE_MIN(margin, live.origin[axis] - box.origin[axis]);
        margin = BASE_MIN(margin, core_box_end(box, axis) - core_box_end(live, axis));
    }
    return margin;
}

static bool must_move(const dense_member *member, core_box live, core_box box)
{
    return margin_in(member, live, box) < margin_for(member, live) / 4 * 3 ||
           core_box_area(box) > 2 * core_box_area(dense_box_around(member, live));
}

static bool move_if_needed(dense_buffers *buffers, const core_stats *member_stats,
                           gridstep_error *err)
{
    const dense_member *members = buffers->config->members;
    const uint32_t count = buffers->config->job.members;
    bool moves = false;
    for (uint32_t i = 0; i < count; i++)
        moves |= member_stats[i].population &&
                 must_move(&members[i], member_stats[i].live, dense_buffers_box(buffers, i));
    if (!moves) return true;
    core_box *boxes = calloc(count, sizeof *boxes);
    if (!boxes) return base_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = dense_box_around(&members[i], member_stats[i].live);
    const bool ok = dense_buffers_move(buffers, boxes, true, err);
    free(boxes);
    return ok;
}

bool dense_boxes_follow(dense_buffers *buffers, const core_stats *member_stats,
                        uint64_t *safe_steps, gridstep_error *err)
{
    if (!move_if_needed(buffers, member_stats, err)) return false;
    const dense_member *members = buffers->config->members;
    int64_t margin = INT64_MAX;
    for (uint32_t i = 0; i < buffers->config->job.members; i++)
        if (member_stats[i].population)
            margin = BASE_MIN(margin, margin_in(&members[i], member_stats[i].live,
                                                dense_buffers_box(buffers, i)));
    const uint64_t steps = margin == INT64_MAX ? 0 : (uint64_t)(margin / members->rule->radius);
    const uint64_t depth = BASE_MAX(buffers->layout.plan.depth, 1);
    *safe_steps = steps < depth ? steps : steps - steps % depth;
    return true;
}
