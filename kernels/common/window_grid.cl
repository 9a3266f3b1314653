/* window_grid.cl: steps a window with any family, as a small torus in the group's scratch space.
 * The errors from wrapping round stay within the halo. Generated, from the family's plan for that
 * torus: WINDOW_BYTES, WINDOW_PIECES and WINDOW_DEPTH. */

#define GROUP_BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef struct {
    global const ulong *plain;
} stepped;

NOINLINE void step_window(tile_window *w, local local_memory *space, stepped *result)
{
    global uchar *from = w->scratch, *to = from + WINDOW_BYTES;
    FOR_SHARE (n, WINDOW * PLANES * WINDOW_WORDS) {
        const uint run = (uint)n / WINDOW_WORDS, i = (uint)n % WINDOW_WORDS;
        ((global ulong *)to)[n] =
            window_word(w, run / PLANES, run % PLANES, i) & low_bits(WINDOW - 64 * (int)i);
    }
    GROUP_BARRIER;
    pack_member((global const ulong *)to, (global void *)from, &w->entry);
    GROUP_BARRIER;
    for (uint done = 0; done < w->steps; done += WINDOW_DEPTH) {
#ifdef HAS_WRAP_HALO
        fill_wrap_halo_member((global void *)from, &w->entry);
        GROUP_BARRIER;
#endif
        for (uint number = 0; number < WINDOW_PIECES; number++) {
            const piece work = {from,
                                to,
                                w->scratch + 2 * WINDOW_BYTES,
                                w->data,
                                WINDOW,
                                WINDOW,
                                w->entry.pitch,
                                w->entry.strip_rows,
                                number,
                                min(w->steps - done, (uint)WINDOW_DEPTH),
                                (w->parity + done) % 2};
            advance_piece(work, space);
            GROUP_BARRIER;
        }
        global uchar *const newer = to;
        to = from;
        from = newer;
        GROUP_BARRIER;
    }
    unpack_member((global const void *)from, (global ulong *)to, &w->entry);
    result->plain = (global const ulong *)to;
    GROUP_BARRIER;
}

INLINE ulong stepped_word(const stepped *result, uint row, uint plane)
{
    global const ulong *const run = result->plain + ((HALO + row) * PLANES + plane) * WINDOW_WORDS;
    return middle_of(run[0], run[1]);
}
