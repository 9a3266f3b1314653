/* Shrinks a draft by a random walk that only ever visits correct circuits. A larger circuit is
 * accepted now and then, less often as the walk goes on, which lets it leave a local minimum. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "compiler/codegen/moves.h"

enum { SHORT_WALKS = 6 };

/* Effort is counted and not timed, so that the result is always the same. */
#define MILLISECOND INT64_C(1000000)

/* For each width of gate, these did best on a mix of rules. */
static const habits narrow = {2, 30, 4, 30, 15}, wide = {8, 70, 2, 25, 5};

static int draft_cost(search *s, const recipe *how)
{
    const bool fits = truth_draft(s->task, s->fan_in, how, s->now);
    const int64_t signals = s->now->circuit.signals;
    s->effort -= signals * (2 * signals + INT64_C(60) * s->now->chunks);
    return fits ? moves_tidy(s) : INT32_MAX;
}

static void vary(search *s, recipe *how)
{
    const recipe old = *how;
    const int from = random_below(s, how->count), to = random_below(s, how->count);
    const int step = from < to ? 1 : -1, change = random_below(s, 4);
    how->levels[from].is_opposite ^= change == 0;
    how->levels[from].chooses ^= change == 1;
    if (change < 2) return;
    for (int level = from; level != to; level += step)
        how->levels[level] = old.levels[level + step];
    how->levels[to] = old.levels[from];
}

/* Makes `now` the best draft that small changes to a first recipe lead to. */
static void start_walk(search *s, bool counts_first, int64_t effort)
{
    recipe best = truth_first_recipe(s->task, counts_first);
    int least = draft_cost(s, &best);
    for (s->effort = effort; best.count && s->effort > 0;) {
        recipe how = best;
        do vary(s, &how);
        while (random_below(s, 2));
        const int cost = draft_cost(s, &how);
        if (cost <= least) best = how;
        least = BASE_MIN(least, cost);
    }
    moves_go_on(s, draft_cost(s, &best));
}

/* The longest chain of gates. */
static int depth_of(const codegen_circuit *circuit)
{
    int depths[CODEGEN_MAX_SIGNALS], deepest = 0;
    memset(depths, 0, CODEGEN_INPUTS * sizeof *depths);
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        const uint16_t *in = circuit->gates[i].in;
        depths[i] = 1 + BASE_MAX(BASE_MAX(depths[in[0]], depths[in[1]]), depths[in[2]]);
        deepest = BASE_MAX(deepest, depths[i]);
    }
    return deepest;
}

/* Of equal circuits the shallower is better: it waits less, and needs fewer registers. */
static void keep_if_best(search *s)
{
    if (s->cost > s->least) return;
    const int depth = depth_of(&s->now->circuit);
    if (s->cost == s->least && depth >= s->least_depth) return;
    *s->best = s->now->circuit;
    s->least = s->cost;
    s->least_depth = depth;
}

static void walk(search *s, int64_t effort)
{
    const int first_chance = s->habit.first_chance, last_chance = s->habit.last_chance;
    for (s->effort = effort;;) {
        keep_if_best(s);
        if (s->effort <= 0 || s->now->circuit.signals == CODEGEN_INPUTS) return;
        moves_make(s, last_chance + (int)((first_chance - last_chance) * s->effort / effort));
    }
}

/* Some short walks, and then one from the best of them, for longer if it is large. */
static void run_search(search *s)
{
    const bool is_easy = s->task->is_counted && !s->task->tree;
    s->least = INT32_MAX;
    for (int n = 0; n < SHORT_WALKS; n++) {
        start_walk(s, n % 2, (is_easy ? 1 : 15) * MILLISECOND);
        walk(s, (is_easy && s->fan_in == 3 ? 10 : 25) * MILLISECOND);
    }
    s->now->circuit = *s->best;
    moves_go_on(s, moves_tidy(s));
    walk(s, BASE_MIN(2 * s->least, 250) * MILLISECOND);
}

bool codegen_search(const codegen_task *task, int fan_in, codegen_circuit *circuit,
                    gridstep_error *err)
{
    search s = {task,
                fan_in,
                fan_in == 3 ? wide : narrow,
                .now = truth_new_network(task),
                .next = truth_new_network(task),
                .offered = codegen_offered(task),
                .best = circuit};
    const bool ok = (s.now && s.next) || base_out_of_memory(err);
    if (ok && s.now->chunks) {
        run_search(&s);
    } else if (ok) {
        truth_draft(task, fan_in, &(recipe){.count = 0}, s.now);
        *circuit = s.now->circuit;
    }
    free(s.now);
    free(s.next);
    return ok;
}
