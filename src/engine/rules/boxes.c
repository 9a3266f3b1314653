#include "engine/rules/boxes.h"

#include <stdlib.h>

/* A wide margin wastes work, and a narrow one needs frequent looks, each as dear as some steps. */
static int64_t margin_for(const engine_member *member, model_box live)
{
    const int64_t radius = member->rule->radius;
    const int64_t usual =
        BASE_MIN(64 + BASE_MIN(live.size[MODEL_X], live.size[MODEL_Y]) / 16, 1024);
    return BASE_MAX(usual, BASE_CLAMP(16 * radius, 0, BASE_MAX(2 * radius, 256)));
}

model_box engine_box_around(const engine_member *member, model_box live)
{
    model_box box;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const uint64_t least = (uint64_t)(live.size[axis] + 2 * margin_for(member, live));
        box.size[axis] = (int64_t)base_round_up(least, axis == MODEL_X ? FAMILIES_WIDTH_UNIT : 1);
        box.origin[axis] = live.origin[axis] - (box.size[axis] - live.size[axis]) / 2;
    }
    return model_domain_extent(&member->domain, box);
}

bool engine_boxes_start(engine_bits *bits, uint32_t first, uint32_t count,
                        const engine_start *starts, gridstep_error *err)
{
    const uint32_t all = bits->lineup->job.members;
    model_box *boxes = calloc(all, sizeof *boxes);
    if (!boxes) return base_out_of_memory(err);
    for (uint32_t i = 0; i < all; i++)
        boxes[i] = i - first < count ? engine_box_around(&bits->lineup->members[i],
                                                         engine_start_box(&starts[i - first]))
                                     : engine_bits_box(bits, i);
    engine_plain cells;
    const bool ok = engine_bits_move(bits, boxes, count < all, err) &&
                    engine_bits_plain(bits, &cells, err) &&
                    engine_plain_start(&bits->ops, cells, first, count, starts, err);
    free(boxes);
    return ok;
}

/* The least distance from a member's live cells to an unbounded side of a box. */
static int64_t margin_in(const engine_member *member, model_box live, model_box box)
{
    int64_t margin = INT64_MAX;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        if (member->domain.axes[axis].size) continue;
        margin = BASE_MIN(margin, live.origin[axis] - box.origin[axis]);
        margin = BASE_MIN(margin, model_box_end(box, axis) - model_box_end(live, axis));
    }
    return margin;
}

static bool must_move(const engine_member *member, model_box live, model_box box)
{
    return margin_in(member, live, box) < margin_for(member, live) / 4 * 3 ||
           model_box_area(box) > 2 * model_box_area(engine_box_around(member, live));
}

static bool move_if_need_be(engine_bits *bits, const model_census *censuses, gridstep_error *err)
{
    const engine_member *members = bits->lineup->members;
    const uint32_t count = bits->lineup->job.members;
    bool moves = false;
    for (uint32_t i = 0; i < count; i++)
        moves |= censuses[i].population &&
                 must_move(&members[i], censuses[i].live, engine_bits_box(bits, i));
    if (!moves) return true;
    model_box *boxes = calloc(count, sizeof *boxes);
    if (!boxes) return base_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = engine_box_around(&members[i], censuses[i].live);
    const bool ok = engine_bits_move(bits, boxes, true, err);
    free(boxes);
    return ok;
}

bool engine_boxes_follow(engine_bits *bits, const model_census *censuses, uint64_t *safe_steps,
                         gridstep_error *err)
{
    if (!move_if_need_be(bits, censuses, err)) return false;
    const engine_member *members = bits->lineup->members;
    int64_t margin = INT64_MAX;
    for (uint32_t i = 0; i < bits->lineup->job.members; i++)
        if (censuses[i].population)
            margin = BASE_MIN(margin,
                              margin_in(&members[i], censuses[i].live, engine_bits_box(bits, i)));
    const uint64_t steps = margin == INT64_MAX ? 0 : (uint64_t)(margin / members->rule->radius);
    const uint64_t depth = BASE_MAX(bits->arena.plan.depth, 1);
    *safe_steps = steps < depth ? steps : steps - steps % depth;
    return true;
}
