/* The weights here were fitted to some hundreds of plans of a dozen models on an H200. */
#include "planner/stencil_gpu_shape.h"

#include "planner/lanes.h"

enum {
    MAX_TURN = 4,
    MAX_UNROLLED = 10000, /* operations in the loop, which bounds the time to compile it */
    MAX_LOOP = 2000,      /* instructions that a GPU's cache holds well */
    PLANE_INSTRUCTIONS = 10,
    PACKET_INSTRUCTIONS = 24, /* to load and store one, with the waits */
    SPARE_REGISTERS = 26,     /* beside the cells */
    CACHED_BYTES = 20 << 20,  /* in each of two buffers that stay on the chip */
};

typedef planner_gpu_shape shape;

static uint64_t words_of(const codegen_stencil *stencil)
{
    return planner_number_bytes(stencil) / 4;
}

static uint64_t sheets_of(const codegen_stencil *stencil)
{
    return (uint64_t)(stencil->sideways_plane - stencil->sideways_back) + 1;
}

/* The planes that a stage keeps from one turn to the next. */
static uint64_t planes_kept(const codegen_stencil *stencil, const shape *s)
{
    return planner_reach(stencil).planes + s->lag;
}

/* The cells beside a patch's rows and those above and below it, in all the slots that have them. */
static planner_extent rim_of(const codegen_stencil *stencil, const shape *s)
{
    const planner_extent reach = planner_reach(stencil);
    const uint64_t ends = planner_count_slots(stencil->along_slots) * s->form.patch_rows +
                          planner_count_slots(stencil->diagonal_slots) * 2 * reach.rows;
    const uint64_t rows = planner_count_slots(stencil->sideways_slots) * 2 * reach.rows;
    return (planner_extent){2 * reach.x * ends, rows * s->form.patch_x};
}

/* ---- Room ---- */

/* False if the halo leaves nothing. One of part of a patch would split memory's sectors. */
static bool find_tile(const codegen_stencil *stencil, shape *s)
{
    const planner_extent reach = planner_reach(stencil);
    const planner_layout f = s->form;
    const planner_extent block = {f.lanes_x * f.patch_x, f.lanes_rows * f.patch_rows},
                         halo = {base_round_up(s->depth * reach.x, f.patch_x),
                                 s->depth * reach.rows};
    if (2 * halo.x >= block.x || 2 * halo.rows >= block.rows) return false;
    s->tile = (planner_extent){block.x - 2 * halo.x, block.rows - 2 * halo.rows};
    s->run = (planner_extent){planner_run(stencil, 0, f.patch_x, halo.x),
                              planner_run(stencil, 1, f.patch_rows, halo.rows)};
    s->minds_sides = (s->run.x > 1 || planner_is_walled(stencil, 0)) && !stencil->uses_coordinates;
    return true;
}

/* False if local memory has no room. */
static bool count_letters(const planner_stencil_job *job, shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const planner_extent reach = planner_reach(stencil);
    const planner_layout f = s->form;
    const uint64_t team = planner_shuffle_lanes(&job->target);
    s->is_teamed = team && team % f.lanes_x == 0;
    s->letter = PLANNER_PACKET_BYTES / planner_number_bytes(stencil);
    if (reach.rows) s->letter = BASE_MIN(s->letter, f.patch_x);

    const uint64_t senders = s->depth * planner_count_slots(stencil->sideways_slots);
    const uint64_t rows = BASE_MIN(f.patch_rows, 2 * reach.rows);
    const uint64_t columns =
        s->is_teamed && job->target.has_ptx ? 0 : BASE_MIN(f.patch_x, 2 * reach.x);
    s->letters = senders * rows * base_ceil_div(f.patch_x, s->letter) +
                 columns * base_ceil_div(senders * f.patch_rows, s->letter);
    s->lag = BASE_MAX(reach.planes, (uint64_t)stencil->sideways_plane + (s->letters > 0));

    const uint64_t spare_lanes =
        base_ceil_div(reach.x, f.patch_x) + base_ceil_div(reach.rows, f.patch_rows) * f.lanes_x;
    const uint64_t box =
        (s->letters * s->group + 2 * spare_lanes) * s->letter * planner_number_bytes(stencil);
    s->boxes = BASE_MIN(planner_local_room(job) / BASE_MAX(box, 1), 2);
    return s->boxes;
}

/* The registers of a patch. */
static uint64_t patch_words(const codegen_stencil *stencil, const shape *s)
{
    return words_of(stencil) * (uint64_t)stencil->slots * s->cells;
}

static uint64_t rim_words(const codegen_stencil *stencil, const shape *s)
{
    const planner_extent rim = rim_of(stencil, s);
    return words_of(stencil) * (rim.x + rim.rows);
}

static uint64_t kept_words(const codegen_stencil *stencil, const shape *s)
{
    return s->depth * (planes_kept(stencil, s) * patch_words(stencil, s) +
                       (sheets_of(stencil) - 1) * rim_words(stencil, s));
}

/* Of the constants that all the stages read for a plane, which are loaded together. */
static uint64_t constant_words(const codegen_stencil *stencil, const shape *s)
{
    const uint64_t constants = (uint64_t)(stencil->model->array_count - stencil->slots);
    return s->depth * constants * s->cells * words_of(stencil);
}

/* A lane that is short of registers is far slower than one with fewer neighbours, and a long update
 * has many values on their way. So it gets all there are, unless it is content with what lets three
 * warps share a quarter of a compute unit, or two large groups the whole. What is left over is
 * spent on loading further ahead, which matters most where the cache cannot be asked to. */
static void allot_registers(const planner_stencil_job *job, shape *s)
{
    const codegen_stencil *stencil = job->stencil;
    const uint64_t patch = patch_words(stencil, s), shared = s->group > 128 ? 128 : 168;
    s->registers = kept_words(stencil, s) + 2 * patch + rim_words(stencil, s) + SPARE_REGISTERS;
    const uint64_t addresses = 2 * s->cells / (s->run.x * s->run.rows);
    /* A compiler that cannot be held to an allowance spends more on them. */
    const int on_their_way = BASE_CLAMP(stencil->operations + stencil->edge_operations - 9, 0, 64);
    const uint64_t wanted = s->registers + constant_words(stencil, s) + addresses +
                            (job->target.has_ptx ? 1 : 2) * (uint64_t)on_their_way;
    s->allowance = wanted <= shared ? shared : PLANNER_MAX_REGISTERS;

    const uint64_t spare = s->allowance - BASE_MIN(wanted, s->allowance);
    const uint64_t most =
        BASE_MIN(spare, job->target.has_ptx || stencil->model->axes == 3 ? 12 : 24);
    s->ahead = s->turn;
    while (s->turn % s->ahead || (s->ahead - 1) * patch > most) s->ahead--;
}

/* ---- Work ---- */

static void count_work(const codegen_stencil *stencil, shape *s)
{
    const planner_extent rim = rim_of(stencil, s);
    const uint64_t words = words_of(stencil), cells = (uint64_t)stencil->slots * s->cells;
    const double shuffles = s->is_teamed ? (double)(s->depth * words * rim.x) : 0;
    const uint64_t mailed =
        s->letters * s->letter + s->depth * (rim.rows + (s->is_teamed ? 0 : rim.x));
    s->trades = 0.6 * shuffles + (double)mailed * (words == 2 ? 4 : 1.2) +
                2 * (double)constant_words(stencil, s);

    /* A boundary costs only the cells that could lie on it. */
    const double operations = stencil->operations + (stencil->faults_persist ? 0 : stencil->slots) +
                              BASE_MAX(stencil->edge_operations - stencil->operations, 0) / 6.0;
    const double packet = (double)planner_packet(stencil, s->run.x);
    s->instructions = (double)(s->depth * s->cells * words) * operations + shuffles +
                      (double)(2 * s->letters + patch_words(stencil, s)) +
                      PACKET_INSTRUCTIONS * (double)cells / packet + PLANE_INSTRUCTIONS;

    /* A row of a patch is dearer to store in several packets. */
    const uint64_t size = core_type_size(stencil->model->type);
    const double stored = (double)(s->tile.x * s->tile.rows) / (double)(s->group * s->cells);
    s->bytes =
        (double)(cells * size) * (1 + stored * (0.6 + 0.2 * (double)s->form.patch_x / packet));
    s->is_cached = stencil->cells * (uint64_t)stencil->slots * size < CACHED_BYTES;
    if (s->is_cached) s->bytes *= 0.6;
}

/* False if even one plane would take too long to compile. */
static bool unroll(const codegen_stencil *stencil, shape *s)
{
    const planner_extent reach = planner_reach(stencil);
    const uint64_t sheet = (s->form.patch_x + 2 * reach.x) * (s->form.patch_rows + 2 * reach.rows);
    const uint64_t window = (uint64_t)stencil->slots *
                            (sheets_of(stencil) * sheet + planes_kept(stencil, s) * s->cells);
    const uint64_t stage = s->cells * (uint64_t)(stencil->operations + stencil->edge_operations) +
                           (stencil->edge_operations ? 2 : 1) * window;
    const double cached = MAX_LOOP * (double)words_of(stencil) / s->instructions;
    const uint64_t most = reach.rows > 2 ? 2 : MAX_TURN; /* such rims are slow to compile */
    s->turn = BASE_MIN(BASE_CLAMP((uint64_t)cached, 1, most), MAX_UNROLLED / (s->depth * stage));
    s->unrolled = s->turn * s->depth * stage;
    /* A loop that is shorter than a window moves its cells, and leaves little to overlap. */
    if (s->turn && s->turn <= planes_kept(stencil, s))
        s->instructions +=
            (s->turn <= 2 ? 2.5 : 1) * (double)kept_words(stencil, s) / (double)s->turn;
    return s->turn;
}

/* Only NVIDIA's lanes are known to have so many registers, but a tuner may find out about others.
 */
bool planner_make_gpu_shape(const planner_stencil_job *job, planner_layout form, uint64_t depth,
                            shape *s)
{
    *s = (shape){form, depth, .group = form.lanes_x * form.lanes_rows,
                 .cells = form.patch_x * form.patch_rows};
    if (!find_tile(job->stencil, s) || !count_letters(job, s)) return false;
    count_work(job->stencil, s);
    if (!unroll(job->stencil, s)) return false;
    allot_registers(job, s);
    return s->registers <=
           (job->target.has_ptx || job->target.knobs.depth ? PLANNER_MAX_REGISTERS : 168);
}

void planner_define_gpu_shape(const planner_stencil_job *job, const shape *s, base_text *source)
{
    const codegen_stencil *stencil = job->stencil;
    codegen_define(source, "DEPTH", s->depth);
    codegen_define(source, "LANES_X", s->form.lanes_x);
    codegen_define(source, "LANES_ROWS", s->form.lanes_rows);
    codegen_define(source, "PATCH_X", s->form.patch_x);
    codegen_define(source, "PATCH_ROWS", s->form.patch_rows);
    codegen_define(source, "RUN_ROWS", s->run.rows);
    codegen_define(source, "LAG", s->lag);
    codegen_define(source, "TURN", s->turn);
    codegen_define(source, "AHEAD", s->ahead);
    codegen_define(source, "MINDS_SIDES", s->minds_sides);
    if (job->target.has_ptx) codegen_define(source, "FORESIGHT", stencil->model->axes == 3 ? 2 : 4);
    codegen_define(source, "IS_TEAMED", s->is_teamed);
    codegen_define(source, "LETTER", s->letter);
    codegen_define(source, "BOXES", s->boxes);
    codegen_define(source, "SHEETS", sheets_of(stencil));
    codegen_define(source, "SIDEWAYS_PLANE", (uint64_t)stencil->sideways_plane);
    codegen_define(source, "SIDEWAYS_COUNT", planner_count_slots(stencil->sideways_slots));
    codegen_define_mask(source, "SIDEWAYS_SLOTS", stencil->sideways_slots);
}
