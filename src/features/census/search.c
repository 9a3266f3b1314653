#include "features/census/search.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/cores.h"

enum { FIRST_SIDE = 256, SOUPS_AT_A_TIME = 64, MAX_OUTPUT_WORDS = 1 << 27 };

/* The host counts one launch's ash while the device runs the next. With this many soups, a GPU
 * spends little of a launch waiting for the slowest. */
enum { MAX_LAUNCH_SOUPS = 1 << 14 };

/* ---- Threads ---- */

typedef struct launch launch;
typedef void soup_fn(const launch *l, census_counter *counter, size_t index);

/* One call of the kernel. The arrays are on the host. */
struct launch {
    census_search *search;
    int box;
    const uint64_t *numbers;
    size_t count;
    uint8_t *statuses; /* of the soups, once they are counted */
    uint32_t *starts, *results, *output;
    soup_fn *work;
    atomic_size_t next_soup, next_counter;
};

static uint32_t side_of(const launch *l)
{
    return (uint32_t)FIRST_SIDE << l->box;
}

static int first_box(const census_soups *soups)
{
    return BASE_MAX(32 * soups->start[CORE_X], soups->start[CORE_Y]) > FIRST_SIDE / 2;
}

uint32_t census_first_side(const census_soups *soups)
{
    return (uint32_t)FIRST_SIDE << first_box(soups);
}

static void *take_soups(void *context)
{
    launch *l = context;
    census_counter *counter = &l->search->counters[l->next_counter++];
    counter->map = l->search->map;
    for (size_t first; (first = atomic_fetch_add(&l->next_soup, SOUPS_AT_A_TIME)) < l->count;)
        for (size_t i = first; i < BASE_MIN(first + SOUPS_AT_A_TIME, l->count); i++)
            l->work(l, counter, i);
    return NULL;
}

/* A thread that cannot be started leaves its share to the others. */
static void for_each_soup(launch *l, soup_fn *work)
{
    const size_t cores = (size_t)base_usable_cores(1);
    const size_t wanted =
        BASE_MIN(BASE_MIN(cores, CENSUS_MAX_THREADS), l->count / SOUPS_AT_A_TIME + 1);
    pthread_t threads[CENSUS_MAX_THREADS];
    size_t started = 0;
    l->work = work;
    l->next_soup = l->next_counter = 0;
    while (started + 1 < wanted && !pthread_create(&threads[started], NULL, take_soups, l))
        started++;
    take_soups(l);
    while (started) pthread_join(threads[--started], NULL);
}

static size_t start_words(const census_search *search)
{
    return (size_t)search->soups.start[CORE_X] * search->soups.start[CORE_Y];
}

static void draw_one(const launch *l, census_counter *counter, size_t index)
{
    (void)counter;
    census_draw_soup(&l->search->soups, l->search->first_seed + l->numbers[index],
                     l->starts + index * start_words(l->search));
}

static void count_one(const launch *l, census_counter *counter, size_t index)
{
    const uint32_t *result = l->results + index * SOUP_RESULT_WORDS;
    const bool is_counted =
        result[SOUP_STATUS] == SOUP_SETTLED &&
        census_count_soup(counter, l->numbers[index], side_of(l), result, l->output);
    l->statuses[index] = is_counted ? SOUP_SETTLED : SOUP_OUTGROWN;
}

/* ---- The device ---- */

static bool build(const launch *l, gridstep_error *err)
{
    census_search *search = l->search;
    census_box *box = &search->boxes[l->box];
    if (box->program) return true;
    const double started_at = base_now();
    device_context *device = search->device;
    bool ok;
    do {
        const device_profile target = device_within_limits(device, device_describe(device));
        base_text source = {0};
        box->plan =
            planner_plan_soups(&target, search->map, side_of(l), search->soups.start, &source);
        ok = base_text_ok(&source, err) && device_build(device, source.data, &box->program, err);
        base_text_free(&source);
    } while (!ok && device_plan_again(device, err));
    search->idle_seconds += base_now() - started_at;
    return ok;
}

static bool reserve(device_context *device, device_buffer *buffer, uint64_t words,
                    gridstep_error *err)
{
    if (buffer->bytes >= words * sizeof(uint32_t)) return true;
    device_release(buffer);
    return device_allocate(device, words * sizeof(uint32_t), buffer, err);
}

/* There is room for the usual ash several times over, and for the most that one soup can leave. */
static uint32_t output_words(const launch *l)
{
    const uint64_t cells = (uint64_t)side_of(l) * side_of(l), usual = cells / 128;
    const uint64_t largest = cells / 32 * ASH_WORDS + (uint64_t)SOUP_MAX_ESCAPES * ESCAPE_WORDS;
    return (uint32_t)BASE_MIN(SOUPS_COUNTERS + largest + l->count * usual, MAX_OUTPUT_WORDS);
}

/* Returns while the kernel runs. The launch is marked, so that the driver starts it at once. */
static bool start_launch(launch *l, gridstep_error *err)
{
    census_search *s = l->search;
    device_context *device = s->device;
    const census_box *box = &s->boxes[l->box];
    const uint32_t capacity = output_words(l), counters[SOUPS_COUNTERS] = {0};
    const device_range range = {BASE_MIN(box->plan.groups, l->count), box->plan.group_size};
    const size_t starts = l->count * start_words(s), results = l->count * SOUP_RESULT_WORDS;
    l->starts = calloc(starts, sizeof(uint32_t));
    l->results = calloc(results, sizeof(uint32_t));
    if (!l->starts || !l->results) return base_out_of_memory(err);
    for_each_soup(l, draw_one);
    return reserve(device, &s->starts, starts, err) && reserve(device, &s->results, results, err) &&
           reserve(device, &s->output, capacity, err) &&
           reserve(device, &s->scratch, range.groups * box->plan.scratch_words, err) &&
           device_write(device, s->starts, 0, l->starts, starts * sizeof(uint32_t), err) &&
           device_write(device, s->output, 0, counters, sizeof counters, err) &&
           device_launch(box->program, "advance_soups", range,
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(s->starts), DEVICE_U32(l->count),
                                          DEVICE_BUFFER(s->results), DEVICE_BUFFER(s->output),
                                          DEVICE_U32(capacity), DEVICE_BUFFER(s->scratch)),
                         true, err);
}

static bool read_launch(launch *l, gridstep_error *err)
{
    const census_search *s = l->search;
    uint32_t counters[SOUPS_COUNTERS];
    if (!device_read(s->device, s->results, 0, l->results,
                     l->count * SOUP_RESULT_WORDS * sizeof(uint32_t), err) ||
        !device_read(s->device, s->output, 0, counters, sizeof counters, err))
        return false;
    const size_t bytes =
        BASE_MIN(SOUPS_COUNTERS + counters[SOUPS_WORDS_USED], output_words(l)) * sizeof(uint32_t);
    l->output = malloc(bytes);
    return l->output ? device_read(s->device, s->output, 0, l->output, bytes, err)
                     : base_out_of_memory(err);
}

static bool lacked_room(const launch *l)
{
    for (size_t i = 0; i < l->count; i++)
        if (l->results[i * SOUP_RESULT_WORDS + SOUP_STATUS] == SOUP_NO_ROOM) return true;
    return false;
}

/* Leaves it with no soups. */
static void free_launch(launch *l)
{
    free(l->starts);
    free(l->results);
    free(l->output);
    *l = (launch){l->search, l->box};
}

bool census_settle_soup(census_search *search, uint64_t number, uint8_t *envelope, bool *is_plain,
                        gridstep_error *err)
{
    launch l = {search, first_box(&search->soups), &number, 1};
    census_counter unkept = {search->map};
    const uint32_t side = side_of(&l);
    bool ok = build(&l, err) && start_launch(&l, err) && read_launch(&l, err);
    *is_plain = ok && l.results[SOUP_STATUS] == SOUP_SETTLED && l.results[SOUP_PERIOD] == 2 &&
                census_count_soup(&unkept, number, side, l.results, l.output);
    ok = ok && (!unkept.failed || base_out_of_memory(err));
    memset(envelope, 0, (size_t)side * side);
    for (size_t i = 0; *is_plain && i < l.results[SOUP_ASH_COUNT]; i++) {
        const uint32_t *ash = l.output + l.results[SOUP_ASH] + i * ASH_WORDS;
        for (uint32_t bit = 0; bit < 32; bit++)
            envelope[ash[ASH_PLACE] * 32 + bit] = ash[ASH_ENVELOPE] >> bit & 1;
    }
    census_free_counter(&unkept);
    free_launch(&l);
    return ok;
}

/* ---- Batches ---- */

/* Sets each soup's status. A launch that finds the output full is run again with half its soups. */
static bool run_soups(census_search *search, int box, const uint64_t *numbers, size_t count,
                      uint8_t *statuses, gridstep_error *err)
{
    launch launches[2] = {{search, box}, {search, box}}, *running = launches, *done = launches + 1;
    bool ok = build(running, err);
    const double started_at = base_now();
    for (size_t first = 0, most = MAX_LAUNCH_SOUPS; ok && first < count;) {
        *running =
            (launch){search, box, numbers + first, BASE_MIN(count - first, most), statuses + first};
        ok = start_launch(running, err);
        if (ok) for_each_soup(done, count_one);
        free_launch(done);
        ok = ok && read_launch(running, err);
        if (ok && lacked_room(running)) {
            most = running->count / 2;
            ok = most ||
                 base_fail(err, GRIDSTEP_DEVICE, "the device gave more ash than a box holds");
            free_launch(running);
        }
        first += running->count;
        launch *const next = done;
        done = running;
        running = next;
    }
    if (ok) for_each_soup(done, count_one);
    free_launch(done);
    /* With fewer soups than work-groups, part of the device was idle. */
    const double groups = (double)search->boxes[box].plan.groups;
    if (ok && (double)count < groups)
        search->idle_seconds += (1 - (double)count / groups) * (base_now() - started_at);
    return ok;
}

bool census_search_soups(census_search *search, uint64_t *numbers, size_t *count,
                         census_tally *tally, gridstep_error *err)
{
    uint8_t *statuses = malloc(*count);
    bool ok = statuses || base_out_of_memory(err);
    for (int box = first_box(&search->soups); ok && *count && box < CENSUS_BOXES; box++) {
        ok = run_soups(search, box, numbers, *count, statuses, err);
        size_t left = 0;
        for (size_t i = 0; ok && i < *count; i++)
            if (statuses[i] != SOUP_SETTLED) numbers[left++] = numbers[i];
        *count = left;
    }
    free(statuses);
    census_counter *const end = search->counters + CENSUS_MAX_THREADS;
    for (const census_counter *c = search->counters; ok && c < end; c++)
        ok = c->failed ? base_out_of_memory(err) : census_prepare_move(&c->tally, tally, err);
    for (census_counter *c = search->counters; c < end; c++) {
        census_move_counts(&c->tally, ok ? tally : NULL);
        if (c->failed) census_free_counter(c);
    }
    return ok;
}

void census_free_search(census_search *search)
{
    for (int i = 0; i < CENSUS_BOXES; i++) device_program_free(search->boxes[i].program);
    device_release(&search->starts);
    device_release(&search->results);
    device_release(&search->output);
    device_release(&search->scratch);
    for (int i = 0; i < CENSUS_MAX_THREADS; i++) census_free_counter(&search->counters[i]);
}
