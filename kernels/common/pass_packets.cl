/* pass_packets.cl: how a GPU's work-item takes PACKET neighbouring cells at once, with loads and
 * stores of up to 16 bytes. The members have one size.
 *
 * Packets are aligned in memory, whatever the width of a row. The cells of those that come near a
 * side are taken singly, by other work-items, so that few warps run both forms of a pass. */

typedef cell __attribute__((ext_vector_type(PACKET))) packed;
typedef union {
    packed whole;
    cell each[PACKET];
} packet;

/* Each lane asks for the packet that has its value, and the compiler loads each only once. */
INLINE number read_in_packet(WORLD, global const cell *buffer, array a, CELL_INDEX first, int lane,
                             places at, int dx, int dy, int dz)
{
    if (a.axis >= 0 || a.type) return read_array(world, buffer, a, at, dx, dy, dz, false);
    const long offset = ((long)dz * MAX_Y + dy) * MAX_X + dx + lane;
    const packet p = {*(global const packed *)(buffer + a.start + first + (offset & -PACKET))};
    return p.each[offset & (PACKET - 1)];
}

/* A store could change what a later lane reads, as far as the compiler knows, so all wait for the
 * last. */
INLINE void write_in_packet(global cell *buffer, array a, CELL_INDEX first, int lane, number value,
                            number kept[PACKET])
{
    kept[lane] = value;
    if (lane < PACKET - 1) return;
    packet p;
    EACH (i, PACKET) p.each[i] = AS_STORED(kept[i]);
    if (!a.type) *(global packed *)(buffer + a.start + first) = p.whole;
    if (a.type)
        EACH (i, PACKET) store_numbers(buffer, a, a.start + first + i, kept[i], 1);
}

INLINE places place_of(CELL_INDEX n)
{
    const CELL_INDEX row = n / MAX_X;
    return (places){n - row * MAX_X, AXES < 3 ? row : row % MAX_Y, AXES < 3 ? 0 : row / MAX_Y};
}

INLINE bool is_inner_packet(places at, int3 care)
{
    return !is_near_side(at.x, PACKET, MAX_X, care.x) && !is_near_side(at.y, 1, MAX_Y, care.y) &&
           !is_near_side(at.z, 1, MAX_Z, care.z);
}

/* The cells that may lie in other packets are counted in three parts: the two ends of every row,
 * the rest of the planes near the front and the back, and the rest of the rows near the top and the
 * bottom. */
#define END_CELLS(care) min(2 * (care.x + PACKET - 1), MAX_X)
#define NEAR_ROWS(care) min(2 * care.y, MAX_Y)
#define NEAR_PLANES(care) min(2 * care.z, MAX_Z)

INLINE CELL_INDEX count_near_sides(int3 care)
{
    const CELL_INDEX inner = (CELL_INDEX)(MAX_X - END_CELLS(care)) * (MAX_Y - NEAR_ROWS(care)) *
                             (MAX_Z - NEAR_PLANES(care));
    return (CELL_INDEX)MAX_X * MAX_Y * MAX_Z - inner;
}

/* The nth of the `count` places that are nearest to the two ends of an axis. */
INLINE int near_an_end(int n, int count, int size)
{
    return n < count / 2 ? n : n + size - count;
}

INLINE CELL_INDEX nth_near_side(CELL_INDEX n, int3 care)
{
    const int ends = END_CELLS(care), rows = NEAR_ROWS(care), planes = NEAR_PLANES(care);
    const CELL_INDEX in_ends = (CELL_INDEX)ends * MAX_Y * MAX_Z, middle = max(MAX_X - ends, 1);
    if (n < in_ends) return n / ends * MAX_X + near_an_end(n % ends, ends, MAX_X);
    CELL_INDEX row = (n - in_ends) / middle;
    const CELL_INDEX in_planes = (CELL_INDEX)planes * MAX_Y, some_rows = max(rows, 1);
    if (row < in_planes)
        row = (CELL_INDEX)near_an_end(row / MAX_Y, planes, MAX_Z) * MAX_Y + row % MAX_Y;
    else
        row = ((row - in_planes) / some_rows + planes / 2) * MAX_Y +
              near_an_end((row - in_planes) % some_rows, rows, MAX_Y);
    return row * MAX_X + ends / 2 + (n - in_ends) % middle;
}
