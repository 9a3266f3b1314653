/* Optimises a synthesised circuit by simulated annealing. Every rewrite keeps the circuit correct.
 * A larger circuit is sometimes accepted, less often as the run goes on, to escape local minima. */
#include "compiler/codegen/circuit.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "compiler/codegen/rewrite.h"
#include "compiler/codegen/synthesis.h"

enum { SHORT_RUNS = 6 };

/* Work is estimated rather than timed, so that the result is deterministic. */
#define MILLISECOND INT64_C(1000000)

/* Tuned on a mix of rules, for gates of two inputs and of three. */
static const search_params two_input_params = {
    .front = 2, .one_gate_chance = 30, .two_gate_tries = 4, .first_chance = 30, .last_chance = 15};
static const search_params three_input_params = {
    .front = 8, .one_gate_chance = 70, .two_gate_tries = 2, .first_chance = 25, .last_chance = 5};

static int synthesise(search *s, const decision_order *order)
{
    const bool fits = synthesis_build(s->spec, s->fan_in, order, s->current);
    const int64_t signals = s->current->circuit.signals;
    s->budget -= signals * (2 * signals + INT64_C(60) * s->current->chunks);
    return fits ? rewrite_clean_up(s) : INT32_MAX;
}

static void mutate(search *s, decision_order *order)
{
    const decision_order old = *order;
    const int from = random_below(s, order->count), to = random_below(s, order->count);
    const int step = from < to ? 1 : -1, change = random_below(s, 4);
    order->levels[from].is_inverted ^= change == 0;
    order->levels[from].is_mux ^= change == 1;
    if (change < 2) return;
    for (int level = from; level != to; level += step)
        order->levels[level] = old.levels[level + step];
    order->levels[to] = old.levels[from];
}

/* Improves the decision order by local search, and makes the resulting circuit the current one. */
static void choose_start(search *s, bool counts_first, int64_t budget)
{
    decision_order best = synthesis_first_order(s->spec, counts_first);
    int best_cost = synthesise(s, &best);
    for (s->budget = budget; best.count && s->budget > 0;) {
        decision_order order = best;
        do mutate(s, &order);
        while (random_below(s, 2));
        const int cost = synthesise(s, &order);
        if (cost <= best_cost) best = order;
        best_cost = BASE_MIN(best_cost, cost);
    }
    rewrite_accept(s, synthesise(s, &best));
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

/* At equal cost the shallower circuit wins: it has less latency and needs fewer registers. */
static void keep_if_best(search *s)
{
    if (s->cost > s->best_cost) return;
    const int depth = depth_of(&s->current->circuit);
    if (s->cost == s->best_cost && depth >= s->best_depth) return;
    *s->best = s->current->circuit;
    s->best_cost = s->cost;
    s->best_depth = depth;
}

static void anneal(search *s, int64_t budget)
{
    const int first_chance = s->params.first_chance, last_chance = s->params.last_chance;
    for (s->budget = budget;;) {
        keep_if_best(s);
        if (s->budget <= 0 || s->current->circuit.signals == CODEGEN_INPUTS) return;
        rewrite_try(s, last_chance + (int)((first_chance - last_chance) * s->budget / budget));
    }
}

/* Makes several short runs, then continues from the best, for longer if it is large. */
static void run_search(search *s)
{
    const bool is_easy = s->spec->is_totalistic && !s->spec->tree;
    s->best_cost = INT32_MAX;
    for (int n = 0; n < SHORT_RUNS; n++) {
        choose_start(s, n % 2, (is_easy ? 1 : 15) * MILLISECOND);
        anneal(s, (is_easy && s->fan_in == 3 ? 10 : 25) * MILLISECOND);
    }
    s->current->circuit = *s->best;
    rewrite_accept(s, rewrite_clean_up(s));
    anneal(s, BASE_MIN(2 * s->best_cost, 250) * MILLISECOND);
}

bool codegen_search(const codegen_spec *spec, int fan_in, codegen_circuit *circuit,
                    gridstep_error *err)
{
    search s = {.spec = spec,
                .fan_in = fan_in,
                .params = fan_in == 3 ? three_input_params : two_input_params,
                .current = synthesis_new_network(spec),
                .next = synthesis_new_network(spec),
                .available = codegen_available_inputs(spec),
                .best = circuit};
    const bool ok = (s.current && s.next) || base_out_of_memory(err);
    if (ok && s.current->chunks) {
        run_search(&s);
    } else if (ok) {
        synthesis_build(spec, fan_in, &(decision_order){.count = 0}, s.current);
        *circuit = s.current->circuit;
    }
    free(s.current);
    free(s.next);
    return ok;
}

int codegen_initial_size(const codegen_spec *spec)
{
    network *net = synthesis_new_network(spec);
    int size = -1;
    for (int counts_first = spec->tree != NULL; net && counts_first < 2; counts_first++) {
        const decision_order order = synthesis_first_order(spec, counts_first);
        if (!synthesis_build(spec, 3, &order, net)) continue;
        const int gates = net->circuit.signals - CODEGEN_INPUTS;
        if (gates <= SYNTHESIS_MAX_GATES && (size < 0 || gates < size)) size = gates;
    }
    free(net);
    return size;
}
