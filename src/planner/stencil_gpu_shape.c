/* The weights here were fitted to some hundreds of plans of a dozen models on an H200. */
#include "planner/stencil_gpu_shape.h"

#include "planner/lanes.h"

enum {
    MAX_UNROLL = 4,
    MAX_BURST = 8,        /* unaligned loads that a lane issues together; 64-bit ones count twice */
    MAX_UNROLLED = 10000, /* operations in the loop, which bounds the time to compile it */
    PLANE_INSTRUCTIONS = 10,
    PACKET_INSTRUCTIONS = 24, /* to load and store one, with the waits */
    PIECE_INSTRUCTIONS = 2,   /* for each further piece, if rows are not aligned */
    OTHER_REGISTERS = 26,     /* beside the cells */
};

typedef planner_gpu_shape shape;

static uint64_t words_of(const codegen_stencil *stencil)
{
    return planner_number_bytes(stencil) / 4;
}

static uint64_t padded_planes_of(const codegen_stencil *stencil)
{
    return (uint64_t)(stencil->sideways_plane - stencil->sideways_back) + 1;
}

/* The planes that a stage keeps from one plane to the next. */
static uint64_t planes_kept(const codegen_stencil *stencil, const shape *s)
{
    return planner_reach(stencil).planes + s->lag;
}

/* The cells beside a patch's rows and those above and below it, in all the slots that have them. */
static planner_extent patch_halo_of(const codegen_stencil *stencil, const shape *s)
{
    const planner_extent reach = planner_reach(stencil);
    const uint64_t ends = planner_count_slots(stencil->along_slots) * s->layout.patch_rows +
                          planner_count_slots(stencil->diagonal_slots) * 2 * reach.rows;
    const uint64_t rows = planner_count_slots(stencil->sideways_slots) * 2 * reach.rows;
    return (planner_extent){2 * reach.x * ends, rows * s->layout.patch_x};
}

/* ---- Room ---- */

/* The longest run along an axis. Where the grid's side would cut it short, the last tiles can be
 * shifted, unless they also reach the first side. */
static uint64_t find_run(const codegen_stencil *stencil, int axis, uint64_t patch, uint64_t halo,
                         uint64_t block, bool *shifts)
{
    const uint64_t aligned = planner_run(stencil, axis, patch, halo);
    uint64_t run = patch;
    while (patch % run || halo % run) run--;
    *shifts = run > aligned && (uint64_t)stencil->min_size[axis] >= block + 2 * run;
    return *shifts ? run : aligned;
}

/* False if the halo leaves nothing. The halo is whole patches, to keep loads aligned to memory's
 * sectors. */
static bool find_tile(const codegen_stencil *stencil, shape *s)
{
    const planner_extent reach = planner_reach(stencil);
    const planner_layout f = s->layout;
    const planner_extent block = {f.lanes_x * f.patch_x, f.lanes_rows * f.patch_rows},
                         halo = {base_round_up(s->depth * reach.x, f.patch_x),
                                 s->depth * reach.rows};
    if (2 * halo.x >= block.x || 2 * halo.rows >= block.rows) return false;
    s->tile = (planner_extent){block.x - 2 * halo.x, block.rows - 2 * halo.rows};
    s->run = (planner_extent){
        find_run(stencil, 0, f.patch_x, halo.x, block.x, &s->shifts_x),
        find_run(stencil, 1, f.patch_rows, halo.rows, block.rows, &s->shifts_rows)};
    s->packet = planner_packet(stencil, s->run.x);
    s->pieces =
        BASE_MIN(s->run.x, PLANNER_PACKET_BYTES / planner_number_bytes(stencil)) / s->packet;
    s->always_checks_sides =
        (s->run.x > 1 || planner_is_walled(stencil, 0)) && !stencil->uses_coordinates;
    return true;
}

/* False if local memory has no room. */
static bool count_messages(const planner_stencil_job *job, shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent reach = planner_reach(stencil);
    const planner_layout f = s->layout;
    const uint64_t subgroup = planner_shuffle_lanes(&job->target);
    s->rows_in_subgroup = subgroup && subgroup % f.lanes_x == 0;
    s->message_numbers = PLANNER_PACKET_BYTES / planner_number_bytes(stencil);
    if (reach.rows) s->message_numbers = BASE_MIN(s->message_numbers, f.patch_x);

    const uint64_t senders = s->depth * planner_count_slots(stencil->sideways_slots);
    const uint64_t rows = BASE_MIN(f.patch_rows, 2 * reach.rows);
    const uint64_t columns =
        s->rows_in_subgroup && job->target.has_ptx ? 0 : BASE_MIN(f.patch_x, 2 * reach.x);
    s->messages = senders * rows * base_ceil_div(f.patch_x, s->message_numbers) +
                  columns * base_ceil_div(senders * f.patch_rows, s->message_numbers);
    s->lag = BASE_MAX(reach.planes, (uint64_t)stencil->sideways_plane + (s->messages > 0));

    const uint64_t padding_lanes =
        base_ceil_div(reach.x, f.patch_x) + base_ceil_div(reach.rows, f.patch_rows) * f.lanes_x;
    const uint64_t buffer_bytes = (s->messages * s->group + 2 * padding_lanes) *
                                  s->message_numbers * planner_number_bytes(stencil);
    s->buffers = BASE_MIN(planner_local_bytes(job) / BASE_MAX(buffer_bytes, 1), 2);
    return s->buffers;
}

/* The registers of a patch. */
static uint64_t patch_words(const codegen_stencil *stencil, const shape *s)
{
    return words_of(stencil) * (uint64_t)stencil->slots * s->cells;
}

static uint64_t halo_words(const codegen_stencil *stencil, const shape *s)
{
    const planner_extent patch_halo = patch_halo_of(stencil, s);
    return words_of(stencil) * (patch_halo.x + patch_halo.rows);
}

static uint64_t kept_words(const codegen_stencil *stencil, const shape *s)
{
    return s->depth * (planes_kept(stencil, s) * patch_words(stencil, s) +
                       (padded_planes_of(stencil) - 1) * halo_words(stencil, s));
}

/* The registers for the constants that all the stages read for a plane, which are loaded together.
 */
static uint64_t constant_words(const codegen_stencil *stencil, const shape *s)
{
    const uint64_t constants = (uint64_t)(stencil->model->array_count - stencil->slots);
    return s->depth * constants * s->cells * words_of(stencil);
}

/* Spilling registers costs far more than low occupancy, and a long update has many live values. So
 * a lane gets all the registers that it can have, unless it fits in a share that lets three warps
 * use a quarter of a compute unit, or two large groups use the whole. Registers that are left over
 * load further ahead, which matters most where there is no prefetch instruction. */
static void assign_registers(const planner_stencil_job *job, shape *s)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    const codegen_stencil *stencil = job->stencil;
    const uint64_t patch = patch_words(stencil, s);
    const uint64_t shared =
        s->group > gpu->issue_lanes ? gpu->paired_registers : gpu->shared_registers;
    s->registers = kept_words(stencil, s) + 2 * patch + halo_words(stencil, s) + OTHER_REGISTERS;
    const uint64_t addresses = 2 * s->cells / (s->run.x * s->run.rows);
    /* A compiler that cannot be held to a limit spends more registers on live values. */
    const int live_values = BASE_CLAMP(stencil->operations + stencil->edge_operations - 9, 0, 64);
    const uint64_t wanted = s->registers + constant_words(stencil, s) + addresses +
                            (job->target.has_ptx ? 1 : 2) * (uint64_t)live_values;
    s->register_limit = wanted <= shared ? shared : gpu->lane_registers;

    const uint64_t unused = s->register_limit - BASE_MIN(wanted, s->register_limit);
    const uint64_t limit =
        BASE_MIN(unused, job->target.has_ptx || stencil->model->axes == 3 ? 12 : 24);
    /* A long burst of unaligned loads from memory holds up the exchange. That matters less if
     * boundaries add work. */
    const bool limits_burst = s->pieces > 1 && !s->is_cached && !stencil->edge_operations;
    s->ahead = limits_burst ? BASE_CLAMP(MAX_BURST * s->packet / patch, 1, s->unroll_planes)
                            : s->unroll_planes;
    while (s->unroll_planes % s->ahead || (s->ahead - 1) * patch > limit) s->ahead--;
}

/* ---- Work ---- */

static void count_work(const planner_stencil_job *job, shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent patch_halo = patch_halo_of(stencil, s);
    const uint64_t words = words_of(stencil), cells = (uint64_t)stencil->slots * s->cells;
    const double shuffles = s->rows_in_subgroup ? (double)(s->depth * words * patch_halo.x) : 0;
    const uint64_t sent = s->messages * s->message_numbers +
                          s->depth * (patch_halo.rows + (s->rows_in_subgroup ? 0 : patch_halo.x));
    s->exchanges = 0.6 * shuffles + (double)sent * (words == 2 ? 4 : 1.2) +
                   2 * (double)constant_words(stencil, s);

    /* A boundary costs only the cells that could lie on it. */
    const double operations = planner_serial_operations(stencil) +
                              (stencil->non_finite_persists ? 0 : stencil->slots) +
                              BASE_MAX(stencil->edge_operations - stencil->operations, 0) / 6.0;
    const double packet = (double)(s->packet * s->pieces), packets = (double)cells / packet;
    s->extra_pieces = packets * (double)(s->pieces - 1);
    s->instructions = (double)(s->depth * s->cells * words) * operations + shuffles +
                      (double)(2 * s->messages + patch_words(stencil, s)) +
                      PACKET_INSTRUCTIONS * packets + PIECE_INSTRUCTIONS * s->extra_pieces +
                      PLANE_INSTRUCTIONS;

    /* A row of a patch is slower to store in several packets, or in pieces of one. */
    const uint64_t size = core_type_size(stencil->model->type);
    const double stored = (double)(s->tile.x * s->tile.rows) / (double)(s->group * s->cells);
    const double stores = (double)s->layout.patch_x / packet * (double)(s->pieces + 1) / 2;
    s->bytes = (double)(cells * size) * (1 + stored * (0.6 + 0.2 * stores)) +
               4 * (double)constant_words(stencil, s) / (double)s->depth;
    s->is_cached = stencil->cells * (uint64_t)stencil->slots * size < job->target.gpu.l2_bytes;
    if (s->is_cached) s->bytes *= 0.6;
}

/* False if even one plane would take too long to compile. */
static bool unroll(const planner_stencil_job *job, shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent reach = planner_reach(stencil);
    const uint64_t padded_cells =
        (s->layout.patch_x + 2 * reach.x) * (s->layout.patch_rows + 2 * reach.rows);
    const uint64_t window = (uint64_t)stencil->slots * (padded_planes_of(stencil) * padded_cells +
                                                        planes_kept(stencil, s) * s->cells);
    const uint64_t stage = s->cells * (uint64_t)(stencil->operations + stencil->edge_operations) +
                           (stencil->edge_operations ? 2 : 1) * window;
    const double cached =
        (double)job->target.gpu.cached_instructions * (double)words_of(stencil) / s->instructions;
    const uint64_t limit = reach.rows > 2 ? 2 : MAX_UNROLL; /* such halos are slow to compile */
    s->unroll_planes =
        BASE_MIN(BASE_CLAMP((uint64_t)cached, 1, limit), MAX_UNROLLED / (s->depth * stage));
    s->unrolled = s->unroll_planes * s->depth * stage;
    /* A loop that is shorter than a window moves its cells, and leaves little to overlap. */
    if (s->unroll_planes && s->unroll_planes <= planes_kept(stencil, s))
        s->instructions += (s->unroll_planes <= 2 ? 2.5 : 1) * (double)kept_words(stencil, s) /
                           (double)s->unroll_planes;
    return s->unroll_planes;
}

/* Only NVIDIA's lanes are known to have all their registers, but a tuned depth may use them
 * anywhere. */
bool planner_make_gpu_shape(const planner_stencil_job *job, planner_layout layout, uint64_t depth,
                            shape *s)
{
    const device_gpu_profile *gpu = &job->target.gpu;
    *s = (shape){layout, depth, .group = layout.lanes_x * layout.lanes_rows,
                 .cells = layout.patch_x * layout.patch_rows};
    if (!find_tile(job->stencil, s) || !count_messages(job, s)) return false;
    count_work(job, s);
    if (!unroll(job, s)) return false;
    assign_registers(job, s);
    return s->registers <= (job->tunables.depth ? gpu->lane_registers : gpu->stream_registers);
}

void planner_define_gpu_shape(const planner_stencil_job *job, const shape *s, base_text *source)
{
    const codegen_stencil *stencil = job->stencil;
    codegen_define(source, "DEPTH", s->depth);
    codegen_define(source, "LANES_X", s->layout.lanes_x);
    codegen_define(source, "LANES_ROWS", s->layout.lanes_rows);
    codegen_define(source, "PATCH_X", s->layout.patch_x);
    codegen_define(source, "PATCH_ROWS", s->layout.patch_rows);
    codegen_define(source, "RUN_ROWS", s->run.rows);
    codegen_define(source, "SHIFTS_X", s->shifts_x);
    codegen_define(source, "SHIFTS_ROWS", s->shifts_rows);
    /* With no barrier, late stores would only queue behind the loads of several planes. Aligned
     * rows in 3D gain from them only with PTX. */
    codegen_define(source, "STORES_LATE",
                   (stencil->model->axes == 3 && job->target.has_ptx) ||
                       (s->pieces > 1 && (s->messages || s->ahead == 1)));
    codegen_define(source, "USES_COORDINATES", stencil->uses_coordinates);
    codegen_define(source, "LAG", s->lag);
    codegen_define(source, "UNROLL", s->unroll_planes);
    codegen_define(source, "AHEAD", s->ahead);
    codegen_define(source, "ALWAYS_CHECKS_SIDES", s->always_checks_sides);
    if (job->target.has_ptx)
        codegen_define(source, "PREFETCH_PLANES", stencil->model->axes == 3 ? 2 : 4);
    codegen_define(source, "ROWS_IN_SUBGROUP", s->rows_in_subgroup);
    codegen_define(source, "MESSAGE_NUMBERS", s->message_numbers);
    codegen_define(source, "EXCHANGE_BUFFERS", s->buffers);
    codegen_define(source, "PADDED_PLANES", padded_planes_of(stencil));
    codegen_define(source, "SIDEWAYS_PLANE", (uint64_t)stencil->sideways_plane);
    codegen_define(source, "SIDEWAYS_COUNT", planner_count_slots(stencil->sideways_slots));
    codegen_define_mask(source, "SIDEWAYS_SLOTS", stencil->sideways_slots);
}
