/* stencil_wavefront_stage.cl: takes a batch of planes through one stage of stencil_wavefront.cl. It
 * is included once for each stage.
 *
 * A load that straddles two cache lines is slow. So the rows that are read at an offset along x are
 * "held": their last few vectors stay in registers, and a read takes lanes from two of those. That
 * also lets an output overwrite such a row.
 *
 * Generated:
 *   STAGE                      its number
 *   STAGE_HALO, STAGE_PAST     for each side
 *   INPUTS, INPUT_COUNT, OUTPUTS, OUTPUT_COUNT
 *   OVERWRITTEN                for each output, as in codegen_rings
 *   READ_PLANES                the most that a cell reads of any input
 *   HELD_PLANES, HELD_ROWS     likewise, of the reads at an offset along x
 *   HELD_CELLS                 the largest such offset
 *   STAGE_UPDATE               as UPDATE, with inputs and outputs in place of slots */

#define PAD ((HELD_CELLS + WIDTH - 1) / WIDTH)

/* Planes count from the first of the batch. */
#define IN_RING(n, plane, row, vector)                                                             \
    VECTOR_AT(from[n][(plane) + inputs[n].reach[LOW_PLANES]] + here + (row)*PITCH, vector)
#define HELD_PLANE(n, plane) ((plane) + inputs[n].shifted[LOW_PLANES])
#define HELD_ROW(n, row) ((row) + inputs[n].shifted[2 * ALONG_ROWS])
#define IS_HELD(n, plane, row)                                                                     \
    (HELD_PLANE(n, plane) >= 0 && (plane) < BATCH + inputs[n].shifted[HIGH_PLANES] &&              \
     HELD_ROW(n, row) >= 0 && (row) <= inputs[n].shifted[2 * ALONG_ROWS + 1])
#define HELD(n, plane, row, dx)                                                                    \
    held[n][HELD_PLANE(n, plane)][HELD_ROW(n, row)][(PAD * WIDTH + (dx)) / WIDTH]
#define READ_AT(n, plane, row, dx)                                                                 \
    ((dx) % WIDTH ? LANES_FROM(HELD(n, plane, row, dx), HELD(n, plane, row, (dx) + WIDTH),         \
                               (PAD * WIDTH + (dx)) % WIDTH)                                       \
     : IS_HELD(n, plane, row) ? HELD(n, plane, row, dx)                                            \
                              : IN_RING(n, plane, row, 0))
#define READ(n, a, dx, dy, dz) READ_AT(n, p + PLANE_OFFSET(dy, dz), ROW_OFFSET(dy, dz), dx)

/* Moves every held row on by a vector, so that its newest is `vector` vectors from `here`. */
#define HOLD(vector)                                                                               \
    EACH (n, PAD ? INPUT_COUNT : 0)                                                                \
        EACH (q, HELD_PLANES + BATCH - 1)                                                          \
            EACH (r, HELD_ROWS) {                                                                  \
                const int own_plane = q - HELD_PLANE(n, 0), own_row = r - HELD_ROW(n, 0);          \
                if (!IS_HELD(n, own_plane, own_row)) continue;                                     \
                EACH (i, 2 * PAD) held[n][q][r][i] = held[n][q][r][i + 1];                         \
                held[n][q][r][2 * PAD] = IN_RING(n, own_plane, own_row, vector);                   \
            }

INLINE void JOIN(compute_, STAGE)(WORLD, const tile *t, int step, int plane, region cells,
                                  const next_batch *next)
{
    const stage_input inputs[] = {INPUTS};
    const int outputs[] = OUTPUTS, overwritten[] = OVERWRITTEN;
    global number *from[INPUT_COUNT + 1][READ_PLANES + BATCH - 1];
    global number *to[OUTPUT_COUNT][BATCH];
    EACH (n, INPUT_COUNT) {
        const ring_place place = ring_places[step * VALUES + inputs[n].value];
        global number *const *entry = ring_entry(t, place, plane - inputs[n].reach[LOW_PLANES]);
        const int count = inputs[n].reach[LOW_PLANES] + BATCH + inputs[n].reach[HIGH_PLANES];
        EACH (p, READ_PLANES + BATCH - 1)
            if (p < count) from[n][p] = ring_plane(entry + p, place);
    }
    EACH (n, OUTPUT_COUNT) {
        const ring_place place = ring_places[step * VALUES + outputs[n]];
        global number *const *entry = ring_entry(t, place, plane);
        const int input = overwritten[n]; /* knowing it saves a register for each plane */
        EACH (p, BATCH)
            to[n][p] = input < 0
                           ? ring_plane(entry + p, place)
                           : from[input][p] - max(inputs[input].reach[2 * ALONG_ROWS], 0) * PITCH;
    }
    const int first = cells.first[ALONG_X] & -WIDTH;
    const int vectors = (uint)(cells.end[ALONG_X] - first + WIDTH - 1) / WIDTH;
    size_t fetches[FETCHES];
    EACH (i, FETCHES) fetches[i] = fetch_start(next, step * STAGES + STAGE, i, vectors);

    for (int row = AXES == 3 ? cells.first[ALONG_ROWS] : 0;
         row < (AXES == 3 ? cells.end[ALONG_ROWS] : 1); row++) {
        long here = row * (long)PITCH + first;
        size_t fetched = (row - cells.first[ALONG_ROWS]) * sizeof(cell) * SIZE_X;
        numbers held[INPUT_COUNT + 1][HELD_PLANES + BATCH - 1][HELD_ROWS][2 * PAD + 1];
        EACH (vector, 2 * PAD) HOLD(vector - PAD)
        for (int j = 0; j < vectors; j++, here += WIDTH, fetched += FETCHED_BYTES) {
            EACH (i, FETCHES) PREFETCH(fetches[i] + fetched);
            KEEP_AS_INDEX(here);
            HOLD(PAD)
            numbers made[BATCH][OUTPUT_COUNT];
            EACH (p, BATCH) {
                const places at = places_at(world, t, first + j * WIDTH, row, plane + p);
                numbers *const results = made[p];
                STAGE_UPDATE
            }
            EACH (p, BATCH)
                EACH (n, OUTPUT_COUNT) VECTOR_AT(to[n][p] + here, 0) = made[p][n];
        }
    }
}

/* A batch is computed whole if any of its planes is needed. */
NOINLINE void JOIN(stage_, STAGE)(const task_context *given, const tile *given_tile, int step,
                                  int front, const next_batch *next)
{
    task_context own = *given, *const world = &own;
    const tile own_tile = *given_tile, *const t = &own_tile;
    world->time += step;
    const int halo[] = STAGE_HALO, past[] = STAGE_PAST;
    region cells;
    FIND_REGION(cells, t, step, halo[side], past[side])
    const int plane = batch_at(front, step, halo[HIGH_PLANES]), outputs[] = OUTPUTS;
    if (plane + BATCH > cells.first[ALONG_PLANES] && plane < cells.end[ALONG_PLANES])
        JOIN(compute_, STAGE)(world, t, step, plane, cells, next);
    EACH (n, OUTPUT_COUNT)
        if (has_ghosts(outputs[n]))
            fill_ghosts(given, given_tile, step, outputs[n], halo, past, plane);
}

#undef STAGE
#undef STAGE_HALO
#undef STAGE_PAST
#undef INPUTS
#undef INPUT_COUNT
#undef OUTPUTS
#undef OVERWRITTEN
#undef OUTPUT_COUNT
#undef READ_PLANES
#undef HELD_PLANES
#undef HELD_ROWS
#undef HELD_CELLS
#undef STAGE_UPDATE
#undef PLAIN_STAGE_UPDATE
