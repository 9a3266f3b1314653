/* Finds small circuits by a random walk that only ever visits correct ones.
 *
 * It starts from two adders and a decision tree. Each move picks a gate, works out the cases in
 * which the output depends on it, and rebuilds it from other signals with one or two gates so that
 * it agrees in those cases. Gates that nothing reads then fall away. A larger circuit is accepted
 * now and then, which lets the walk leave a local minimum. */
#include <string.h>

#include "codegen/truth.h"

enum { AND_NOT = 0x2, XOR = 0x6, AND = 0x8, OR = 0xe, XOR3 = 0x96, MAJORITY = 0xe8 };

/* A circuit with the truth table of each signal. */
typedef struct {
    truth values[CODEGEN_MOST_SIGNALS];
    codegen_circuit circuit;
    int cost;
} network;

/* The cases in which a signal must be 1 and must be 0. In the rest it is free. */
typedef struct {
    truth on, off;
} demand;

typedef struct {
    int fan_in;
    uint64_t random;
    demand rule;
    network empty;                      /* the inputs alone */
    uint8_t pool[CODEGEN_MOST_SIGNALS]; /* the signals that this move may read, shuffled */
    int pool_size;
} search;

static int random_below(search *s, int limit)
{
    s->random = s->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((s->random >> 32) * (uint64_t)limit >> 32);
}

static demand demand_of_rule(model_counts rule)
{
    demand wanted = {0, 0};
    for (int r = 0; r < 128; r++) {
        const int far = r & 3, own = r >> 2 & 3, partner = r >> 4 & 3, alive = r >> 6;
        if (own < alive || own - alive > 2) continue; /* the own sum includes the cell */
        const bool next = (alive ? rule.survival : rule.birth) >> (far + own + partner - alive) & 1;
        *(next ? &wanted.on : &wanted.off) |= (truth)1 << r;
    }
    return wanted;
}

static bool meets(truth value, demand wanted)
{
    return (value & (wanted.on | wanted.off)) == wanted.on;
}

static codegen_gate gate_of(int table, int a, int b, int c)
{
    return (codegen_gate){{(uint8_t)a, (uint8_t)b, (uint8_t)c}, (uint8_t)table};
}

/* Returns the gate's signal, which is an old one if that has the same value. */
static int add_gate(network *net, int table, int a, int b, int c)
{
    const codegen_gate gate = gate_of(table, a, b, c);
    const truth value = truth_of_gate(gate, net->values);
    const int signals = net->circuit.signals;
    for (int i = 0; i < signals; i++)
        if (net->values[i] == value) return i;
    net->circuit.gates[signals] = gate;
    net->values[signals] = value;
    return net->circuit.signals++;
}

static int copy_signal(const codegen_circuit *from, int signal, network *to, int *copies)
{
    if (signal < CODEGEN_INPUTS) return signal;
    if (copies[signal] < 0) {
        const codegen_gate gate = from->gates[signal];
        int in[3];
        for (int i = 0; i < 3; i++) in[i] = copy_signal(from, gate.in[i], to, copies);
        copies[signal] = add_gate(to, gate.table, in[0], in[1], in[2]);
    }
    return copies[signal];
}

/* Copies what the output needs, in an order in which it can be computed. */
static void tidy(const search *s, const codegen_circuit *from, network *to)
{
    int copies[CODEGEN_MOST_SIGNALS];
    memset(copies, -1, sizeof copies);
    memcpy(to->values, s->empty.values, CODEGEN_INPUTS * sizeof *to->values);
    to->circuit = s->empty.circuit;
    to->circuit.output = (uint8_t)copy_signal(from, from->output, to, copies);
    bool shared[CODEGEN_MOST_SIGNALS];
    to->cost = truth_find_shared(&to->circuit, to->values, shared);
}

/* ---- The starting circuit ---- */

enum { TREE_DEPTH = 5 };

/* Sums the same bit of the three lines into sum[0] and sum[1]. */
static void add_adder(const search *s, network *net, int far, int own, int partner, int sum[2])
{
    if (s->fan_in == 3) {
        sum[0] = add_gate(net, XOR3, far, own, partner);
        sum[1] = add_gate(net, MAJORITY, far, own, partner);
        return;
    }
    const int odd = add_gate(net, XOR, own, partner, 0), both = add_gate(net, AND, own, partner, 0);
    sum[0] = add_gate(net, XOR, odd, far, 0);
    sum[1] = add_gate(net, OR, both, add_gate(net, AND, odd, far, 0), 0);
}

/* Builds `wanted` as f ^ (x & g), where x is the first key and f and g depend on the others. It
 * must be 0 where all the keys are. Takes at most 2^(count + 1) - 2 gates. */
static int add_tree(network *net, const int *keys, int count, demand wanted)
{
    for (int i = 0; i < net->circuit.signals; i++)
        if (meets(net->values[i], wanted)) return i;
    if (count == 0) return CODEGEN_ZERO;

    const truth x = net->values[keys[0]], cases = (wanted.on | wanted.off) & x;
    const int f = add_tree(net, keys + 1, count - 1, (demand){wanted.on & ~x, wanted.off & ~x});
    const truth wrong = (wanted.on ^ net->values[f]) & cases, right = cases & ~wrong;
    truth wrong_at_zero = wrong;
    for (int i = 1; i < count; i++) wrong_at_zero &= ~net->values[keys[i]];
    const int g = add_tree(net, keys + 1, count - 1,
                           wrong_at_zero ? (demand){right, wrong} : (demand){wrong, right});
    return add_gate(net, XOR, f, add_gate(net, wrong_at_zero ? AND_NOT : AND, keys[0], g, 0), 0);
}

static void start_walk(search *s, network *start)
{
    network net = s->empty;
    int keys[TREE_DEPTH] = {CODEGEN_CELL};
    add_adder(s, &net, CODEGEN_FAR_LOW, CODEGEN_OWN_LOW, CODEGEN_PARTNER_LOW, keys + 1);
    add_adder(s, &net, CODEGEN_FAR_HIGH, CODEGEN_OWN_HIGH, CODEGEN_PARTNER_HIGH, keys + 3);
    for (int i = TREE_DEPTH - 1; i > 0; i--) {
        const int j = random_below(s, i + 1), key = keys[i];
        keys[i] = keys[j];
        keys[j] = key;
    }
    net.circuit.output = (uint8_t)add_tree(&net, keys, TREE_DEPTH, s->rule);
    tidy(s, &net.circuit, start);
}

/* ---- One move ---- */

/* What the rest of the circuit needs from a gate. Fills the pool with what does not depend on it.
 */
static demand demand_on_gate(search *s, const network *net, int signal)
{
    const codegen_circuit *circuit = &net->circuit;
    truth flipped[CODEGEN_MOST_SIGNALS];
    bool affected[CODEGEN_MOST_SIGNALS] = {false};
    s->pool_size = 0;
    flipped[CODEGEN_ZERO] = 0;
    for (int i = 1; i < circuit->signals; i++) {
        const uint8_t *in = circuit->gates[i].in;
        affected[i] = i == signal || affected[in[0]] || affected[in[1]] || affected[in[2]];
        if (affected[i]) {
            flipped[i] = i == signal ? ~net->values[i] : truth_of_gate(circuit->gates[i], flipped);
            continue;
        }
        flipped[i] = net->values[i];
        const int place = random_below(s, s->pool_size + 1);
        s->pool[s->pool_size++] = s->pool[place];
        s->pool[place] = (uint8_t)i;
    }
    const truth matters =
        (flipped[circuit->output] ^ net->values[circuit->output]) & (s->rule.on | s->rule.off);
    return (demand){matters & net->values[signal], matters & ~net->values[signal]};
}

static truth cases_where(truth value, int bit)
{
    return bit & 1 ? value : ~value;
}

/* Finds a table with which the gate's inputs meet the demand, choosing free entries at random. */
static bool fit_table(search *s, const truth *values, demand wanted, codegen_gate *gate)
{
    const truth a = values[gate->in[0]], b = values[gate->in[1]], c = values[gate->in[2]];
    int ones = 0, zeros = 1;
    for (int row = 0; row < 1 << s->fan_in; row++) {
        const truth cases =
            cases_where(a, row) & cases_where(b, row >> 1) & cases_where(c, row >> 2);
        ones |= ((cases & wanted.on) != 0) << row;
        zeros |= ((cases & wanted.off) != 0) << row;
        if (ones & zeros) return false;
    }
    gate->table = (uint8_t)(ones | (random_below(s, 1 << (1 << s->fan_in)) & ~zeros));
    return true;
}

static bool fit_one_gate(search *s, const truth *values, demand wanted, codegen_gate *gate)
{
    for (int i = 0; i < s->pool_size; i++) {
        for (int j = 0; j < i; j++) {
            for (int k = -1; k < (s->fan_in == 3 ? j : 0); k++) {
                *gate = gate_of(0, s->pool[i], s->pool[j], k < 0 ? CODEGEN_ZERO : s->pool[k]);
                if (fit_table(s, values, wanted, gate)) return true;
            }
        }
    }
    return false;
}

/* Picks the outer gate's other inputs at random. For each of their values the outer gate is a
 * constant, the inner gate, or its opposite, and that sets the demand on the inner gate. */
static bool fit_two_gates(search *s, const truth *values, demand wanted, codegen_gate *outer,
                          codegen_gate *inner)
{
    const int x = s->pool[random_below(s, s->pool_size)];
    const int y = s->fan_in == 3 ? s->pool[random_below(s, s->pool_size)] : CODEGEN_ZERO;
    demand rest = {0, 0};
    int table = 0;
    for (int row = 0; row < 4; row++) {
        const truth cases = cases_where(values[x], row) & cases_where(values[y], row >> 1);
        const truth on = cases & wanted.on, off = cases & wanted.off;
        if (!on) continue;
        if (!off && row) {
            table |= 3 << 2 * row;
            continue;
        }
        const bool opposite = row && random_below(s, 2);
        rest.on |= opposite ? off : on;
        rest.off |= opposite ? on : off;
        table |= (opposite ? 1 : 2) << 2 * row;
    }
    *outer = gate_of(table, outer->in[0], x, y);
    return rest.on && rest.off && fit_one_gate(s, values, rest, inner);
}

/* Gives `changed` another way to compute one of its gates. */
static bool rebuild_gate(search *s, const network *net, codegen_circuit *changed)
{
    enum { TRIES = 8 };
    const int signal = CODEGEN_INPUTS + random_below(s, changed->signals - CODEGEN_INPUTS);
    const demand wanted = demand_on_gate(s, net, signal);
    codegen_gate *gate = &changed->gates[signal];
    for (int i = 0; i < s->pool_size; i++) {
        if (!meets(net->values[s->pool[i]], wanted)) continue;
        *gate = gate_of(OR, s->pool[i], CODEGEN_ZERO, CODEGEN_ZERO); /* a wire, which tidy drops */
        return true;
    }
    if (changed->signals == CODEGEN_MOST_SIGNALS || random_below(s, 2))
        return fit_one_gate(s, net->values, wanted, gate);
    gate->in[0] = changed->signals++;
    for (int try = 0; try < TRIES; try++)
        if (fit_two_gates(s, net->values, wanted, gate, &changed->gates[gate->in[0]])) return true;
    return false;
}

/* Each unit of extra cost has to win a draw. Two-input circuits need more room to move. */
static bool accepts(search *s, int extra_cost)
{
    for (; extra_cost > 0; extra_cost--)
        if (random_below(s, 100) >= (s->fan_in == 3 ? 30 : 48)) return false;
    return true;
}

codegen_circuit codegen_search(model_counts rule, int fan_in)
{
    const int walks = 6, moves = fan_in == 3 ? 6000 : 25000;
    search s = {.fan_in = fan_in, .rule = demand_of_rule(rule)};
    s.empty.circuit.signals = CODEGEN_INPUTS;
    truth_of_inputs(s.empty.values);

    codegen_circuit best = s.empty.circuit;
    int best_cost = INT32_MAX;
    for (int walk = 0; walk < walks; walk++) {
        network nets[2], *now = &nets[0], *next = &nets[1];
        start_walk(&s, now);
        for (int move = 0; move < moves; move++) {
            if (now->cost < best_cost) {
                best = now->circuit;
                best_cost = now->cost;
            }
            if (best_cost == 0) return best;
            codegen_circuit changed = now->circuit;
            if (!rebuild_gate(&s, now, &changed)) continue;
            tidy(&s, &changed, next);
            if (!accepts(&s, next->cost - now->cost)) continue;
            network *const old = now;
            now = next;
            next = old;
        }
    }
    return best;
}
