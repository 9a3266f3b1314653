/* launches.cl: the kernels of every family that steps rules. It comes last in the program.
 *
 * Generated, for the family too:
 *   GROUP, PTX, PLANES    the work-group size, 1 where NVIDIA's assembly is allowed, a state's bits
 *   FIXED_X, FIXED_Y      1 if that axis has ends, 0 if it wraps
 *   OUTSIDE_X, OUTSIDE_Y  the state past those ends; past both, y's wins
 *   MANY, SYNCS           whether there are several members, and barriers across groups
 *
 * The family defines:
 *   room                                       a type for its local memory
 *   advance_piece(piece, local room *)         called by all of a group's work-items together
 *   arrange_member(plain, own, const member *) from the layout of plain.cl, with FOR_SHARE
 *   restore_member(own, plain, const member *) and back, writing every plain word
 *   mend_member(own, const member *)           only if it defines MENDS; see planner_plan */

#ifndef SPARSE /* which has sparse_launches.cl instead */

KERNEL void arrange(global const ulong *restrict plain, global uchar *restrict own,
                    global const member *restrict table)
{
    const member m = OWN_MEMBER(table);
    arrange_member(CELLS_OF(plain, m), (global void *)CELLS_OF(own, m), &m);
}

KERNEL void restore(global const uchar *restrict own, global ulong *restrict plain,
                    global const member *restrict table)
{
    const member m = OWN_MEMBER(table);
    restore_member((global const void *)CELLS_OF(own, m), CELLS_OF(plain, m), &m);
}

#ifdef MENDS
KERNEL void mend(global uchar *restrict own, global const member *restrict table)
{
    const member m = OWN_MEMBER(table);
    mend_member((global void *)CELLS_OF(own, m), &m);
}
#endif

INLINE member owner_of(uint number, global const member *table, uint count)
{
    while (count > 1) {
        const uint half_count = count / 2;
        const bool is_later = table[half_count].first_piece <= number;
        if (is_later) table += half_count;
        count = is_later ? count - half_count : half_count;
    }
    return *table;
}

/* `whole` has the launch's buffers, steps and parity. */
INLINE piece piece_of(piece whole, member m, uint number)
{
    const piece own = {whole.in + m.start,
                       whole.out + m.start,
                       whole.scratch,
                       whole.data + m.data,
                       m.width,
                       m.height,
                       m.pitch,
                       m.strip_rows,
                       number - m.first_piece,
                       whole.steps,
                       whole.parity ^ m.parity};
    return own;
}

#if SYNCS
#define UNSHARED
#else
#define UNSHARED restrict
#endif

/* A lone member comes as an argument, which spares a GPU a load and some registers. */
#define PIECE(number) piece_of(whole, MANY ? owner_of(number, table, members) : first, number)

KERNEL void advance(INPUT uchar *UNSHARED in, global uchar *UNSHARED out, global uchar *scratch,
                    ulong scratch_stride, global const uint *restrict data,
                    global const member *restrict table, member first, uint members, uint pieces,
                    uint steps, uint depth, uint parity, CREW_PARAMETERS)
{
    local room space;
    piece whole = {in, out, scratch + get_group_id(0) * scratch_stride, data};
    whole.steps = steps;
    whole.parity = parity;
#if SYNCS
    local crew note;
    const crew own = crew_join(board, spins, &note);
    bool goes_on = own.size != 0;
    for (uint round = 0; goes_on; round++) {
        whole.in = round % 2 ? out : in;
        whole.out = round % 2 ? (global uchar *)in : out;
        whole.steps = min(depth, steps - round * depth);
        whole.parity = (parity + round * depth) % 2;
        for (uint number = own.rank; number < pieces; number += own.size) {
            advance_piece(PIECE(number), &space);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        goes_on = crew_meet(board, spins, round, steps - round * depth <= depth, &note);
    }
#elif GROUP == 1
    FOR_SHARE (number, pieces) advance_piece(PIECE(number), &space);
#else
    advance_piece(PIECE(get_group_id(0)), &space);
#endif
}

#endif
