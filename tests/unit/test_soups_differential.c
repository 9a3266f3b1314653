/* The census's kernel, in each of its shapes, against plain C that steps the same box cell by cell.
 * Both must take out the same cells at the same steps, and end with the same ash. */
#include <kernels/shared/soups.h>

#include "check.h"
#include "core/rule.h"
#include "device/device.h"
#include "features/census/cells.h"
#include "planner/soups.h"

enum { MAX_SIDE = 512, MAX_CELLS = MAX_SIDE * MAX_SIDE, MAX_SOUPS = 24, CAPACITY = 1 << 18 };
enum { CLEARANCE = 6, WINDOW = 32, LOOK_STEPS = 120, LOOKS = 32 };

static bool small;
static device_context *device;

/* ---- Plain C ---- */

typedef struct {
    const core_map *map;
    int side;
    uint32_t step, period, status, escape_count;
    uint8_t boxes[3][MAX_CELLS]; /* the last three steps */
    uint8_t envelope[MAX_CELLS], looks[LOOKS][MAX_CELLS];
    uint32_t escapes[SOUP_MAX_ESCAPES][ESCAPE_WORDS];
} plain_soup;

static uint8_t *box_of(plain_soup *s, uint32_t steps_ago)
{
    return s->boxes[(s->step + 3 - steps_ago) % 3];
}

static size_t cells_of(const plain_soup *s)
{
    return (size_t)s->side * (size_t)s->side;
}

/* The index of the first live cell from `from` on, or -1. */
static int next_live(const plain_soup *s, const uint8_t *box, int from)
{
    const uint8_t *found = memchr(box + from, 1, cells_of(s) - (size_t)from);
    return found ? (int)(found - box) : -1;
}

/* No live cell is on the edge, so each has all its neighbours. */
static void take_step(plain_soup *s)
{
    static uint16_t blocks[MAX_CELLS];
    const uint8_t *from = box_of(s, 0);
    s->step++;
    uint8_t *to = memset(box_of(s, 0), 0, cells_of(s));
    for (int pass = 0; pass < 2; pass++)
        for (int i = next_live(s, from, 0); i >= 0; i = next_live(s, from, i + 1))
            for (int bit = 0; bit < 9; bit++) {
                const int near = i + (bit / 3 - 1) * s->side + bit % 3 - 1;
                if (pass) to[near] |= core_map_get(s->map, blocks[near]);
                blocks[near] = (uint16_t)(pass ? 0 : blocks[near] | 1 << bit);
            }
}

static void take_out(plain_soup *s, uint32_t *escape, int x, int y)
{
    uint8_t *box = box_of(s, 0);
    const int left = (int)escape[ESCAPE_X], top = (int)escape[ESCAPE_Y];
    box[y * s->side + x] = 0;
    escape[ESCAPE_ROWS + y - top] |= 1U << (x - left);
    for (int j = BASE_MAX(y - CLEARANCE, 0); j <= BASE_MIN(y + CLEARANCE, s->side - 1); j++)
        for (int i = BASE_MAX(x - CLEARANCE, 0); i <= BASE_MIN(x + CLEARANCE, s->side - 1); i++) {
            /* The kernel cannot see whether the cells go on past the window's outer columns. */
            const bool is_too_far = j < top || j >= top + WINDOW || (left > 0 && i <= left) ||
                                    (left + WINDOW < s->side && i >= left + WINDOW - 1);
            if (is_too_far)
                s->status = SOUP_OUTGROWN;
            else if (box[j * s->side + i])
                take_out(s, escape, i, j);
        }
}

/* Returns whether any cell was on the edge. */
static bool clear_edge(plain_soup *s)
{
    const uint32_t before = s->escape_count;
    const int last = s->side - 1;
    for (int y = 0; y <= last; y++)
        for (int x = 0; x <= last && s->status == SOUP_SETTLED; x += y && y < last ? last : 1) {
            if (!box_of(s, 0)[y * s->side + x]) continue;
            uint32_t *escape = memset(s->escapes[s->escape_count++], 0, sizeof s->escapes[0]);
            escape[ESCAPE_STEP] = s->step;
            escape[ESCAPE_X] = (uint32_t)BASE_CLAMP(x - WINDOW / 2, 0, s->side - WINDOW);
            escape[ESCAPE_Y] = (uint32_t)BASE_CLAMP(y - WINDOW / 2, 0, s->side - WINDOW);
            take_out(s, escape, x, y);
            if (s->escape_count == SOUP_MAX_ESCAPES) s->status = SOUP_OUTGROWN;
        }
    return s->escape_count > before;
}

/* Leaves a period of 0 if the cells do not repeat in time. */
static void find_period(plain_soup *s)
{
    for (uint32_t looks = 0; !s->period && !s->status && s->step < 64 * (uint32_t)s->side;) {
        take_step(s);
        if (memcmp(box_of(s, 0), box_of(s, 2), cells_of(s)) == 0) {
            s->period = 2;
        } else if (clear_edge(s)) {
            looks = 0;
        } else if (s->step % LOOK_STEPS == 0) {
            for (uint32_t age = BASE_MIN(looks, LOOKS - 1); age; age--)
                if (memcmp(s->looks[(looks - age) % LOOKS], box_of(s, 0), cells_of(s)) == 0)
                    s->period = age * LOOK_STEPS;
            memcpy(s->looks[looks++ % LOOKS], box_of(s, 0), cells_of(s));
        }
    }
}

static void settle(plain_soup *s, const uint32_t *start)
{
    s->step = s->period = s->escape_count = 0;
    s->status = SOUP_SETTLED;
    memset(s->boxes, 0, sizeof s->boxes);
    memset(s->envelope, 0, sizeof s->envelope);
    for (size_t i = 0; i < cells_of(s); i++) s->boxes[0][i] = start[i / 32] >> i % 32 & 1;
    find_period(s);
    if (!s->period) s->status = SOUP_OUTGROWN;
    for (uint32_t phase = 0; phase < s->period; phase++) {
        take_step(s);
        const uint8_t *box = box_of(s, 0);
        for (int i = next_live(s, box, 0); i >= 0; i = next_live(s, box, i + 1)) s->envelope[i] = 1;
    }
}

/* ---- The comparison ---- */

static void compare(plain_soup *s, const uint32_t *result, const uint32_t *output)
{
    assert_int_equal(result[SOUP_STATUS], s->status);
    if (s->status != SOUP_SETTLED) return;
    assert_int_equal(result[SOUP_PERIOD], s->period);
    uint32_t at = result[SOUP_LAST_ESCAPE];
    for (uint32_t i = s->escape_count; i--; at = output[at + ESCAPE_EARLIER]) {
        assert_int_not_equal(at, 0);
        assert_memory_equal(output + at + ESCAPE_STEP, s->escapes[i] + ESCAPE_STEP,
                            (ESCAPE_WORDS - ESCAPE_STEP) * sizeof *output);
    }
    assert_int_equal(at, 0);

    static uint8_t live[MAX_CELLS], envelope[MAX_CELLS];
    memset(live, 0, sizeof live);
    memset(envelope, 0, sizeof envelope);
    const uint32_t *ash = output + result[SOUP_ASH];
    for (uint32_t i = 0; i < result[SOUP_ASH_COUNT]; i++, ash += ASH_WORDS) {
        assert_true(ash[ASH_PLACE] < cells_of(s) / 32);
        for (uint32_t bit = 0; bit < 32; bit++) {
            live[ash[ASH_PLACE] * 32 + bit] += (uint8_t)(ash[ASH_LIVE] >> bit & 1);
            envelope[ash[ASH_PLACE] * 32 + bit] += (uint8_t)(ash[ASH_ENVELOPE] >> bit & 1);
        }
    }
    assert_true(memcmp(live, box_of(s, 0), cells_of(s)) == 0);
    assert_true(memcmp(envelope, s->envelope, cells_of(s)) == 0);
}

/* Each start fills its box, so that a test can put cells anywhere. */
typedef struct {
    int side;
    uint32_t count;
    uint32_t starts[MAX_SOUPS * MAX_CELLS / 32];
    uint32_t results[MAX_SOUPS][SOUP_RESULT_WORDS], output[CAPACITY];
} batch;

static uint32_t *start_of(batch *b, uint32_t soup)
{
    return b->starts + (size_t)soup * (size_t)b->side * (size_t)b->side / 32;
}

static void set_cell(batch *b, int x, int y)
{
    start_of(b, b->count - 1)[(y * b->side + x) / 32] |= 1U << x % 32;
}

static void draw(batch *b, int left, int y, const char *cells)
{
    for (int x = left; *cells; cells++, x++) {
        if (*cells == 'O') set_cell(b, x, y);
        if (*cells == '/') x = left - 1, y++;
    }
}

static void add_starts(batch *b, uint64_t *random)
{
    const int far = b->side - 7;
    b->count++; /* spaceships leave by all four edges, two of them in one step */
    draw(b, 3, 40, "OO./O.O/O..");
    draw(b, 5, 29, "....OO/....OO/....../....../OO..../OO...."); /* goes with it, from its sleep */
    draw(b, 90, 3, "OO./O.O/O..");
    draw(b, far, 61, ".O./..O/OOO");
    draw(b, 30, far, "O.O./...O/...O/O..O/.OOO");
    draw(b, 31, 127, "OOO");
    b->count++; /* a fuse is too long to take out */
    for (int i = 0; i < 20; i++) set_cell(b, 1 + i, 70 + i);
    draw(b, 1, 71, "O/O");
    b->count++; /* a pentadecathlon, across the border of two blocks */
    draw(b, b->side / 2 - 5, 63, "..O....O../OO.OOOO.OO/..O....O..");
    b->count++; /* nothing */
    while (!small && b->count < MAX_SOUPS) {
        b->count++;
        const int left = 1 + (int)check_random(random, (uint32_t)b->side - 18);
        const int top = 1 + (int)check_random(random, (uint32_t)b->side - 18);
        for (int i = 0; i < 16 * 16; i++)
            if (check_random(random, 2)) set_cell(b, left + i % 16, top + i / 16);
    }
}

/* Two work-groups, so that each takes several soups. */
static void run_kernel(batch *b, device_program *program, planner_soups plan, uint32_t capacity)
{
    const size_t start_bytes = (size_t)(start_of(b, b->count) - b->starts) * sizeof(uint32_t);
    const size_t output_bytes = capacity * sizeof(uint32_t);
    const size_t result_bytes = b->count * sizeof b->results[0];
    const uint32_t counters[SOUPS_COUNTERS] = {0};
    device_buffer starts, results, output, scratch;
    check_ok(device_allocate(device, start_bytes, &starts, &err) &&
             device_allocate(device, result_bytes, &results, &err) &&
             device_allocate(device, output_bytes, &output, &err) &&
             device_allocate(device, 2 * plan.scratch_words * sizeof(uint32_t), &scratch, &err));
    check_ok(device_write(device, starts, 0, b->starts, start_bytes, &err) &&
             device_write(device, output, 0, counters, sizeof counters, &err) &&
             device_launch(program, "advance_soups", (device_range){2, plan.group_size},
                           DEVICE_ARGUMENTS(DEVICE_BUFFER(starts), DEVICE_U32(b->count),
                                            DEVICE_BUFFER(results), DEVICE_BUFFER(output),
                                            DEVICE_U32(capacity), DEVICE_BUFFER(scratch)),
                           false, &err) &&
             device_read(device, results, 0, b->results, result_bytes, &err) &&
             device_read(device, output, 0, b->output, output_bytes, &err));
    device_release(&starts);
    device_release(&results);
    device_release(&output);
    device_release(&scratch);
}

static void check_shape(const device_profile *target, const char *rule_name, int side)
{
    static batch b;
    static plain_soup plain;
    const core_rule *rule;
    check_ok(core_rule_parse(rule_name, &rule, &(core_domain){0}, &err));
    memset(&b, 0, sizeof b);
    b.side = plain.side = side;
    plain.map = &rule->maps[0];
    uint64_t random = check_seed();
    add_starts(&b, &random);

    base_text source = {0};
    device_program *program;
    const uint32_t start[] = {(uint32_t)side / 32, (uint32_t)side};
    const planner_soups plan = planner_plan_soups(target, plain.map, start[1], start, &source);
    check_ok(base_text_ok(&source, &err) && device_build(device, source.data, &program, &err));
    base_text_free(&source);
    run_kernel(&b, program, plan, CAPACITY);
    uint32_t escapes = 0, outgrown = 0, longest = 0;
    for (uint32_t i = 0; i < b.count; i++) {
        settle(&plain, start_of(&b, i));
        compare(&plain, b.results[i], b.output);
        escapes += plain.status == SOUP_SETTLED ? plain.escape_count : 0;
        outgrown += plain.status == SOUP_OUTGROWN;
        longest = BASE_MAX(longest, plain.period);
    }
    assert_true(escapes >= 3 && outgrown >= 1 && longest > 2);

    b.count = 1;
    run_kernel(&b, program, plan, SOUPS_COUNTERS + ESCAPE_WORDS);
    assert_int_equal(b.results[0][SOUP_STATUS], SOUP_NO_ROOM);
    device_program_free(program);
    core_rule_release(rule);
}

static void a_cpu_s_shapes_match_plain_c(void **state)
{
    (void)state;
    device_profile target = *device_describe(device);
    if (!target.is_cpu && !small) skip();
    target.is_cpu = target.has_avx512 = true;
    check_shape(&target, "B3/S23", 256);
    if (!small) check_shape(&target, "B3/S234c", 512);
}

static void a_gpu_s_shapes_match_plain_c(void **state)
{
    (void)state;
    device_profile target = *device_describe(device);
    if (target.is_cpu || small) target.largest_group = 8;
    target.is_cpu = false;
    check_shape(&target, "B3/S23", 256);
    target.local_memory = 1024;
    check_shape(&target, "B3/S234c", small ? 256 : 512);
}

/* Growing it once more would free the cells that it still points to. */
static void a_list_of_cells_stays_as_it_is_once_memory_has_run_out(void **state)
{
    (void)state;
    census_cells list = {0};
    do census_add_cell(&list, (census_cell){1, 2});
    while (list.count < list.capacity);
    const size_t count = list.count;
    list.failed = true;
    census_add_cell(&list, (census_cell){3, 4});
    assert_true(list.failed && list.count == count && list.capacity == count);
    census_free_cells(&list);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const char *choice = getenv("GRIDSTEP_DEVICE");
    check_ok(device_open(choice ? choice : "auto", (base_logger){0}, NULL, &device, &err));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpu_s_shapes_match_plain_c),
        cmocka_unit_test(a_gpu_s_shapes_match_plain_c),
        cmocka_unit_test(a_list_of_cells_stays_as_it_is_once_memory_has_run_out),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    device_close(device);
    return failures;
}
