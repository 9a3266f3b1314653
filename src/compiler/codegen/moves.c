/* A move picks a gate, works out the cases in which an output depends on it, and rebuilds it from
 * other signals with one or two gates so that it agrees in those cases. Gates that nothing reads
 * then fall away. */
#include "compiler/codegen/moves.h"

#include <string.h>

#include "base/numbers.h"

enum { WIRE = 0xaa, RELATIVES = 4 };

static codegen_gate gate_of(int table, int a, int b, int c)
{
    return (codegen_gate){{(uint16_t)a, (uint16_t)b, (uint16_t)c}, (uint16_t)table};
}

/* ---- Tidying ---- */

/* Returns the gate's signal in `next`, which is an old one if that has the same value. */
static int add_gate(search *s, codegen_gate gate)
{
    network *net = s->next;
    const int signal = net->circuit.signals;
    truth *value = net->values + (ptrdiff_t)signal * net->chunks, sum = {0, 0};
    truth_of_gate(gate, net->values, net->chunks, value);
    for (int k = 0; k < net->chunks; k++) sum += (sum << 5) + (value[k] ^ value[k] >> 29);
    uint16_t *slot = &s->slots[((sum[0] + 3 * sum[1]) * 0x9e3779b97f4a7c15 >> 32) % MOVES_SLOTS];
    if (*slot < signal &&
        memcmp(truth_table(net, *slot), value, (size_t)net->chunks * sizeof *value) == 0)
        return *slot;
    net->circuit.gates[signal] = gate;
    return *slot = net->circuit.signals++;
}

static int copy_signal(search *s, int signal, int16_t *copies)
{
    if (signal < CODEGEN_INPUTS) return signal;
    if (copies[signal] < 0) {
        codegen_gate gate = s->now->circuit.gates[signal];
        for (int i = 0; i < 3; i++) gate.in[i] = (uint16_t)copy_signal(s, gate.in[i], copies);
        copies[signal] = (int16_t)(gate.table == WIRE ? gate.in[0] : add_gate(s, gate));
    }
    return copies[signal];
}

int moves_tidy(search *s)
{
    const codegen_circuit *from = &s->now->circuit;
    codegen_circuit *to = &s->next->circuit;
    int16_t copies[CODEGEN_MAX_SIGNALS];
    memset(copies, -1, from->signals * sizeof *copies);
    to->signals = CODEGEN_INPUTS;
    for (int p = 0; p < s->task->planes; p++)
        to->outputs[p] =
            (uint16_t)(2 * copy_signal(s, from->outputs[p] / 2, copies) + from->outputs[p] % 2);
    s->effort -= (int64_t)(to->signals - CODEGEN_INPUTS) * (16 + 2 * s->now->chunks);
    return codegen_pair_cost(s->task, to, s->fan_in);
}

void moves_go_on(search *s, int cost)
{
    network *const old = s->now;
    s->now = s->next;
    s->next = old;
    s->cost = cost;
}

/* ---- One move ---- */

static void add_to_pool(search *s, int signal)
{
    const int place = random_below(s, s->pool_size + 1);
    s->pool[s->pool_size++] = s->pool[place];
    s->pool[place] = (uint16_t)signal;
}

/* What the rest of the circuit needs from a gate. Fills the pool with what it may read. */
static void demand_on_gate(search *s, int signal, demand *wanted)
{
    const network *net = s->now;
    const int chunks = net->chunks;
    const truth *own = truth_table(net, signal);
    const truth *tables[CODEGEN_MAX_SIGNALS]; /* if the gate gave its opposite */
    bool is_affected[CODEGEN_MAX_SIGNALS];
    s->pool_size = 0;
    for (int i = 0; i < net->circuit.signals; i++) {
        const codegen_gate gate = net->circuit.gates[i];
        is_affected[i] =
            i == signal || (i > signal && (is_affected[gate.in[0]] | is_affected[gate.in[1]] |
                                           is_affected[gate.in[2]]));
        truth *spare = s->next->values + (ptrdiff_t)i * chunks;
        tables[i] = is_affected[i] ? spare : truth_table(net, i);
        if (i == signal)
            for (int k = 0; k < chunks; k++) spare[k] = ~own[k];
        else if (is_affected[i])
            truth_of_inputs(gate.table, tables[gate.in[0]], tables[gate.in[1]],
                            gate.in[2] ? tables[gate.in[2]] : NULL, chunks, spare);
        else if (i >= CODEGEN_INPUTS || (i && s->offered >> i & 1))
            add_to_pool(s, i);
    }
    for (int k = 0; k < chunks; k++) {
        truth matters = {0, 0};
        for (int p = 0; p < s->task->planes; p++) {
            const int output = net->circuit.outputs[p] / 2;
            matters |= tables[output][k] ^ truth_table(net, output)[k];
        }
        wanted->on[k] = matters & own[k];
        wanted->off[k] = matters & ~own[k];
    }
    s->effort -= (int64_t)net->circuit.signals * (6 + chunks);
}

/* Most of a gate's inputs come from the front of the pool. In a large circuit few signals would be
 * of any use there, but those near the gate often are. */
static void favour_relatives(search *s, int signal)
{
    const codegen_gate *gates = s->now->circuit.gates;
    for (int front = 0; front < RELATIVES && front < s->pool_size; front++) {
        int relative = gates[signal].in[random_below(s, s->fan_in)];
        if (relative >= CODEGEN_INPUTS && random_below(s, 2))
            relative = gates[relative].in[random_below(s, s->fan_in)];
        for (int i = front; i < s->pool_size; i++) {
            if (s->pool[i] != relative) continue;
            s->pool[i] = s->pool[front];
            s->pool[front] = (uint16_t)relative;
            break;
        }
    }
}

static truth cases_where(const search *s, int x, int y, int row, int k)
{
    return (truth_table(s->now, x)[k] ^ truth_all_if(~(unsigned)row)) &
           (truth_table(s->now, y)[k] ^ truth_all_if(~(unsigned)row >> 1));
}

/* Bit 0 is set if some of these cases must be 0, and bit 1 if some must be 1. */
static int needs_where(const search *s, const demand *wanted, int x, int y, int row)
{
    int needs = 0;
    for (int k = 0; k < s->now->chunks && needs != 3; k++) {
        const truth cases = cases_where(s, x, y, row, k);
        needs |= truth_any(cases & wanted->off[k]) | truth_any(cases & wanted->on[k]) << 1;
    }
    return needs;
}

/* Finds a table with which the gate's inputs meet the demand, choosing free entries at random. */
static bool fit_table(search *s, const demand *wanted, codegen_gate *gate)
{
    int ones = 0, zeros = 1;
    for (int k = 0; k < s->now->chunks; k++) {
        const truth c = truth_table(s->now, gate->in[2])[k];
        for (int row = 0; row < 1 << s->fan_in; row++) {
            const truth cases = cases_where(s, gate->in[0], gate->in[1], row, k) &
                                (c ^ truth_all_if(~(unsigned)row >> 2));
            ones |= truth_any(cases & wanted->on[k]) << row;
            zeros |= truth_any(cases & wanted->off[k]) << row;
        }
        s->effort -= 4 << s->fan_in;
        if (ones & zeros) return false;
    }
    gate->table = (uint16_t)(ones | (random_below(s, 1 << (1 << s->fan_in)) & ~zeros));
    return true;
}

/* Cases that agree in x and y but not in what they want. A last input must tell them apart. */
typedef struct {
    truth cases, on;
    int chunk;
} clash;

static int find_clashes(const search *s, const demand *wanted, int x, int y, clash clashes[],
                        int most)
{
    int count = 0;
    for (int k = 0; k < s->now->chunks; k++) {
        for (int row = 0; row < (y ? 4 : 2); row++) {
            const truth cases = cases_where(s, x, y, row, k);
            const truth on = cases & wanted->on[k], off = cases & wanted->off[k];
            if (truth_any(on) && truth_any(off)) clashes[count++] = (clash){on | off, on, k};
            if (count == most) return count;
        }
    }
    return count;
}

/* Looks through the pool for the last input of a gate that reads x and y. */
static bool fit_last_input(search *s, const demand *wanted, int x, int y, codegen_gate *gate)
{
    enum { MAX_CLASHES = 6 };
    clash clashes[MAX_CLASHES];
    const int count = find_clashes(s, wanted, x, y, clashes, MAX_CLASHES);
    s->effort -= 30 + 2 * s->pool_size;
    *gate = gate_of(0, x, y, CODEGEN_ZERO);
    if (!count && fit_table(s, wanted, gate)) return true;
    for (int i = s->pool_size - 1; i >= 0; i--) {
        const truth *z = truth_table(s->now, s->pool[i]);
        const clash *c = clashes;
        for (; c < clashes + count; c++) {
            const truth wrong = (z[c->chunk] & c->cases) ^ c->on;
            if (truth_any(wrong) && truth_any(wrong ^ c->cases)) break;
        }
        if (c < clashes + count) continue;
        gate->in[y ? 2 : 1] = s->pool[i];
        if (fit_table(s, wanted, gate)) return true;
    }
    return false;
}

static bool fit_one_gate(search *s, const demand *wanted, codegen_gate *gate)
{
    const int front = BASE_MIN(s->pool_size, s->habit.front);
    if (s->fan_in == 3) {
        for (int i = 1; i < front; i++)
            for (int j = 0; j < i; j++)
                if (fit_last_input(s, wanted, s->pool[i], s->pool[j], gate)) return true;
        return false;
    }
    /* Any gate but an xor has an input that alone settles some of the cases. */
    s->effort -= INT64_C(6) * s->pool_size;
    for (int i = s->pool_size - 1; i >= 0; i--) {
        const int x = s->pool[i];
        const bool may_fit = i < front || needs_where(s, wanted, x, CODEGEN_ZERO, 0) != 3 ||
                             needs_where(s, wanted, x, CODEGEN_ZERO, 1) != 3;
        if (may_fit && fit_last_input(s, wanted, x, CODEGEN_ZERO, gate)) return true;
    }
    return false;
}

/* Picks the outer gate's other inputs at random. For each of their values the outer gate is a
 * constant, the inner gate, or its opposite, and that sets the demand on the inner gate. */
static bool fit_two_gates(search *s, const demand *wanted, codegen_gate *outer, codegen_gate *inner)
{
    const int front = BASE_MIN(s->pool_size, RELATIVES), chunks = s->now->chunks;
    const int x = s->pool[random_below(s, front)];
    const int y = s->fan_in == 3 ? s->pool[random_below(s, front)] : CODEGEN_ZERO;
    demand rest;
    for (int k = 0; k < chunks; k++) rest.on[k] = rest.off[k] = (truth){0, 0};
    int table = 0;
    bool needs_inner = false;
    for (int row = 0; row < 4; row++) {
        const int needs = needs_where(s, wanted, x, y, row);
        if (needs < 2) continue;
        if (needs == 2 && row) {
            table |= 3 << 2 * row;
            continue;
        }
        const bool opposite = row && random_below(s, 2);
        for (int k = 0; k < chunks; k++) {
            const truth cases = cases_where(s, x, y, row, k);
            rest.on[k] |= cases & (opposite ? wanted->off : wanted->on)[k];
            rest.off[k] |= cases & (opposite ? wanted->on : wanted->off)[k];
        }
        table |= (opposite ? 1 : 2) << 2 * row;
        needs_inner = true;
    }
    *outer = gate_of(table, outer->in[0], x, y);
    return needs_inner && fit_one_gate(s, &rest, inner);
}

/* Gives `now` another way to compute this gate, and perhaps a new last gate for that to read. */
static bool rebuild_gate(search *s, int signal)
{
    codegen_circuit *circuit = &s->now->circuit;
    codegen_gate *gate = &circuit->gates[signal];
    demand wanted;
    demand_on_gate(s, signal, &wanted);
    for (int i = -1; i < s->pool_size; i++) {
        const int other = i < 0 ? CODEGEN_ZERO : s->pool[i];
        if (!truth_meets(s->now, other, false, &wanted)) continue;
        *gate = gate_of(WIRE, other, CODEGEN_ZERO, CODEGEN_ZERO);
        return true;
    }
    favour_relatives(s, signal);
    if (circuit->signals == CODEGEN_MAX_SIGNALS || random_below(s, 100) < s->habit.one_gate_chance)
        return fit_one_gate(s, &wanted, gate);
    gate->in[0] = circuit->signals++;
    for (int try = 0; try < s->habit.two_gate_tries; try++)
        if (fit_two_gates(s, &wanted, gate, &circuit->gates[gate->in[0]])) return true;
    return false;
}

void moves_make(search *s, int chance)
{
    codegen_circuit *circuit = &s->now->circuit;
    const uint16_t signals = circuit->signals;
    const int signal = CODEGEN_INPUTS + random_below(s, signals - CODEGEN_INPUTS);
    const codegen_gate old = circuit->gates[signal];
    if (rebuild_gate(s, signal) && memcmp(&old, &circuit->gates[signal], sizeof old) != 0) {
        const int cost = moves_tidy(s);
        int extra = cost - s->cost;
        while (extra > 0 && random_below(s, 100) < chance) extra--;
        if (extra <= 0) moves_go_on(s, cost);
    }
    circuit->gates[signal] = old;
    circuit->signals = signals;
}
