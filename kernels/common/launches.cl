/* launches.cl: the kernels of every family that steps rules. It comes last in the program.
 *
 * Generated, for the family's files too:
 *   GROUP                 the work-group size
 *   PTX                   1 if NVIDIA's inline assembly is allowed
 *   PLANES                the bits of a state
 *   FIXED_X, FIXED_Y      1 if that axis has ends, 0 if it wraps
 *   OUTSIDE_X, OUTSIDE_Y  the state past those ends; past both, OUTSIDE_Y applies
 *   MANY_MEMBERS          1 if the launch group has several grids
 *   SYNCS                 1 if launches use the grid barrier
 *   STOPS_AT_SIDES        1 if advance_piece returns whether live cells might have left the grid.
 *                         The round is then abandoned, and the launch ends
 *
 * The family defines:
 *   local_memory            the type of its local memory
 *   advance_piece           steps one piece; all of a group's work-items call it together
 *   pack_member             converts from the layout of plain.cl to its own, with FOR_SHARE
 *   unpack_member           converts back, and writes every word of the plain layout
 *   count_member            only with HAS_COUNT; the live cells in this work-item's share
 *   fill_wrap_halo_member   only with HAS_WRAP_HALO; see wrap_halo_steps in planner_plan */

#ifndef SPARSE /* the plane's tiles use sparse_launches.cl instead */

KERNEL void pack(global const ulong *restrict plain, global uchar *restrict own,
                 global const member *restrict table)
{
    const member m = OWN_MEMBER(table);
    pack_member(CELLS_OF(plain, m), (global void *)CELLS_OF(own, m), &m);
}

KERNEL void unpack(global const uchar *restrict own, global ulong *restrict plain,
                   global const member *restrict table)
{
    const member m = OWN_MEMBER(table);
    unpack_member((global const void *)CELLS_OF(own, m), CELLS_OF(plain, m), &m);
}

#ifdef HAS_COUNT /* as count_population in kernels/ops/count.cl, but with no need to unpack */
KERNEL void count_packed(global const uchar *restrict own, global const member *restrict table,
                         global uint *counts, ulong first)
{
    const member m = OWN_MEMBER(table);
    local uint parts[2];
    add_group_to_count(counts, first + get_group_id(1),
                       count_member((global const void *)CELLS_OF(own, m), &m), parts);
}
#endif

#ifdef HAS_WRAP_HALO
KERNEL void fill_wrap_halo(global uchar *restrict own, global const member *restrict table)
{
    const member m = OWN_MEMBER(table);
    fill_wrap_halo_member((global void *)CELLS_OF(own, m), &m);
}
#endif

INLINE member owner_of(uint number, global const member *table, uint count)
{
    uint first = 0; /* Mesa's llvmpipe crashes if the pointer itself moves */
    while (count > 1) {
        const uint half_count = count / 2;
        const bool is_later = table[first + half_count].first_piece <= number;
        if (is_later) first += half_count;
        count = is_later ? count - half_count : half_count;
    }
    return table[first];
}

/* `whole` has the launch's buffers, steps and parity. */
INLINE piece piece_of(piece whole, member m, uint number)
{
    const piece own = {whole.in + m.start,
                       whole.out + m.start,
                       whole.scratch,
                       whole.data + m.data,
                       m.size[0],
                       m.size[1],
                       m.pitch,
                       m.strip_rows,
                       number - m.first_piece,
                       whole.steps,
                       whole.parity ^ m.parity};
    return own;
}

#if SYNCS
#define RESTRICT
#else
#define RESTRICT restrict
#endif

/* A single member is passed by value, which saves a GPU a load and some registers. */
#define PIECE(number)                                                                              \
    piece_of(whole, MANY_MEMBERS ? owner_of(number, table, members) : first, number)

KERNEL void advance(INPUT uchar *RESTRICT in, global uchar *RESTRICT out, global uchar *scratch,
                    ulong scratch_stride, global const uint *restrict data,
                    global const member *restrict table, member first, uint members, uint pieces,
                    uint steps, uint depth, uint parity, BARRIER_PARAMETERS)
{
    local local_memory space;
    piece whole = {in, out, scratch + get_group_id(0) * scratch_stride, data};
    whole.steps = steps;
    whole.parity = parity;
#if SYNCS
    local participant self;
    const participant own = grid_barrier_join(barrier_state, spins, &self);
    bool continues = own.size != 0;
    for (uint round = 0; continues; round++) {
        whole.in = round % 2 ? out : in;
        whole.out = round % 2 ? (global uchar *)in : out;
        whole.steps = min(depth, steps - round * depth);
        whole.parity = (parity + round * depth) % 2;
        for (uint number = own.rank; number < pieces; number += own.size) {
#if STOPS_AT_SIDES
            if (advance_piece(PIECE(number), &space)) self.size = 0;
#else
            advance_piece(PIECE(number), &space);
#endif
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        continues =
            grid_barrier_wait(barrier_state, spins, round, steps - round * depth <= depth, &self);
    }
#elif GROUP == 1
    FOR_SHARE (number, pieces) advance_piece(PIECE(number), &space);
#else
    advance_piece(PIECE(get_group_id(0)), &space);
#endif
}

#endif
