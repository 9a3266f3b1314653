/* stencil_wavefront.cl: up to DEPTH steps of a model in one pass over memory, on a CPU.
 *
 * A step is a list of stages (src/compiler/codegen/wavefront.h). A work-item loads a tile's planes,
 * with a halo, BATCH at a time. Each batch lets every stage of every step advance by as many
 * planes, just far enough behind the stages whose values it reads. So only a few planes of each
 * value exist at a time, in rings that stay in the cache.
 *
 * Generated: EACH_STAGE, which has CALL(number) for each. */

INLINE tile open_tile(WORLD, task job, global number *const *planes)
{
    const spot corner = tile_corner(world, job.number), size = tile_size(world, corner);
    const tile t = {planes,
                    {corner.x, corner.row, corner.plane},
                    {size.x, size.row, size.plane},
                    {{-corner.x, -corner.row, -corner.plane},
                     {SIZE_X - corner.x, ROWS - corner.row, PLANES - corner.plane}},
                    job.steps};
    return t;
}

TASK_FUNCTION bool step_wavefront(WORLD, task job, local void *memory)
{
    if (!job.is_wanted) return false;
    global number *planes[2 * RING_PLANES];
    list_planes(job.scratch, planes);
    const tile t = open_tile(world, job, planes);
    global const cell *inputs[LOADS];
    global cell *outputs[LOADS];
    EACH (i, LOADS) {
        const int slot = loaded_arrays[i].slot;
        inputs[i] = input_of(world, i);
        outputs[i] = slot >= 0 && IS_STORED(slot) ? slot_output(world, slot) : 0;
    }
    numbers nan_flags = 0;
    const int end = t.size[ALONG_PLANES] + t.steps * step_reach[HIGH_PLANES];
    for (int front = -t.steps * step_reach[LOW_PLANES]; front < end; front += BATCH) {
        next_batch next;
        ROLLED
        for (int i = 0; i < LOADS; i++) {
            if (loaded_arrays[i].is_read) load_batch(world, &t, i, inputs[i], front);
            find_next_batch(world, &t, i, inputs[i], front, &next);
        }
        for (int step = 0; step < t.steps; step++) {
#define CALL_STAGE(number) stage_##number(world, &t, step, front, &next);
            EACH_STAGE(CALL_STAGE)
            const bool is_last = step == t.steps - 1;
            EACH (i, LOADS)
                if (is_last ? outputs[i] != 0 : IS_REAL && loaded_arrays[i].is_checked)
                    leave_batch(world, &t, step, i, is_last ? outputs[i] : 0, front, &nan_flags);
        }
    }
    END_STREAMING();
    return is_flagged(nan_flags);
}
