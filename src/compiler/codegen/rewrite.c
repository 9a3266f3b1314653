/* A rewrite is a resubstitution: it picks a gate, finds the cases in which an output depends on
 * it, and rebuilds it from other signals with one or two gates that agree in those cases. Gates
 * that are no longer read are then removed. */
#include "compiler/codegen/rewrite.h"

#include <string.h>

#include "base/numbers.h"

enum { WIRE = 0xaa, NEARBY_SIGNALS = 4 };

static codegen_gate gate_of(int table, int a, int b, int c)
{
    return (codegen_gate){{(uint16_t)a, (uint16_t)b, (uint16_t)c}, (uint16_t)table};
}

/* ---- Removing dead and duplicate gates ---- */

/* Returns the gate's signal in `next`, reusing an earlier signal with the same truth table. */
static int add_gate(search *s, codegen_gate gate)
{
    network *net = s->next;
    const int signal = net->circuit.signals;
    truth *value = net->values + (ptrdiff_t)signal * net->chunks, sum = {0, 0};
    truth_of_gate(gate, net->values, net->chunks, value);
    for (int k = 0; k < net->chunks; k++) sum += (sum << 5) + (value[k] ^ value[k] >> 29);
    uint16_t *slot = &s->slots[((sum[0] + 3 * sum[1]) * 0x9e3779b97f4a7c15 >> 32) % REWRITE_SLOTS];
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
        codegen_gate gate = s->current->circuit.gates[signal];
        for (int i = 0; i < 3; i++) gate.in[i] = (uint16_t)copy_signal(s, gate.in[i], copies);
        copies[signal] = (int16_t)(gate.table == WIRE ? gate.in[0] : add_gate(s, gate));
    }
    return copies[signal];
}

int rewrite_clean_up(search *s)
{
    const codegen_circuit *from = &s->current->circuit;
    codegen_circuit *to = &s->next->circuit;
    int16_t copies[CODEGEN_MAX_SIGNALS];
    memset(copies, -1, from->signals * sizeof *copies);
    to->signals = CODEGEN_INPUTS;
    for (int p = 0; p < s->spec->planes; p++)
        to->outputs[p] =
            (uint16_t)(2 * copy_signal(s, from->outputs[p] / 2, copies) + from->outputs[p] % 2);
    s->budget -= (int64_t)(to->signals - CODEGEN_INPUTS) * (16 + 2 * s->current->chunks);
    return codegen_pair_cost(s->spec, to, s->fan_in);
}

void rewrite_accept(search *s, int cost)
{
    network *const old = s->current;
    s->current = s->next;
    s->next = old;
    s->cost = cost;
}

/* ---- One rewrite ---- */

static void add_to_pool(search *s, int signal)
{
    const int place = random_below(s, s->pool_size + 1);
    s->pool[s->pool_size++] = s->pool[place];
    s->pool[place] = (uint16_t)signal;
}

/* Finds the gate's care set. Fills the pool with the signals that do not depend on the gate. */
static void find_care_set(search *s, int signal, care_set *wanted)
{
    const network *net = s->current;
    const int chunks = net->chunks;
    const truth *own = truth_table(net, signal);
    const truth *tables[CODEGEN_MAX_SIGNALS]; /* with the gate inverted */
    bool is_affected[CODEGEN_MAX_SIGNALS];
    s->pool_size = 0;
    for (int i = 0; i < net->circuit.signals; i++) {
        const codegen_gate gate = net->circuit.gates[i];
        is_affected[i] =
            i == signal || (i > signal && (is_affected[gate.in[0]] | is_affected[gate.in[1]] |
                                           is_affected[gate.in[2]]));
        truth *scratch = s->next->values + (ptrdiff_t)i * chunks;
        tables[i] = is_affected[i] ? scratch : truth_table(net, i);
        if (i == signal)
            for (int k = 0; k < chunks; k++) scratch[k] = ~own[k];
        else if (is_affected[i])
            truth_of_inputs(gate.table, tables[gate.in[0]], tables[gate.in[1]],
                            gate.in[2] ? tables[gate.in[2]] : NULL, chunks, scratch);
        else if (i >= CODEGEN_INPUTS || (i && s->available >> i & 1))
            add_to_pool(s, i);
    }
    for (int k = 0; k < chunks; k++) {
        truth matters = {0, 0};
        for (int p = 0; p < s->spec->planes; p++) {
            const int output = net->circuit.outputs[p] / 2;
            matters |= tables[output][k] ^ truth_table(net, output)[k];
        }
        wanted->on[k] = matters & own[k];
        wanted->off[k] = matters & ~own[k];
    }
    s->budget -= (int64_t)net->circuit.signals * (6 + chunks);
}

/* Moves signals near the gate to the front of the pool, where most new inputs come from. In a
 * large circuit they are far more likely to help than random ones. */
static void prefer_nearby(search *s, int signal)
{
    const codegen_gate *gates = s->current->circuit.gates;
    for (int front = 0; front < NEARBY_SIGNALS && front < s->pool_size; front++) {
        int nearby = gates[signal].in[random_below(s, s->fan_in)];
        if (nearby >= CODEGEN_INPUTS && random_below(s, 2))
            nearby = gates[nearby].in[random_below(s, s->fan_in)];
        for (int i = front; i < s->pool_size; i++) {
            if (s->pool[i] != nearby) continue;
            s->pool[i] = s->pool[front];
            s->pool[front] = (uint16_t)nearby;
            break;
        }
    }
}

static truth cases_where(const search *s, int x, int y, int row, int k)
{
    return (truth_table(s->current, x)[k] ^ truth_all_if(~(unsigned)row)) &
           (truth_table(s->current, y)[k] ^ truth_all_if(~(unsigned)row >> 1));
}

/* Looks at the cases where (x, y) equals `row`. Sets bit 0 if some must be 0, and bit 1 if some
 * must be 1. */
static int needs_where(const search *s, const care_set *wanted, int x, int y, int row)
{
    int needs = 0;
    for (int k = 0; k < s->current->chunks && needs != 3; k++) {
        const truth cases = cases_where(s, x, y, row, k);
        needs |= truth_any(cases & wanted->off[k]) | truth_any(cases & wanted->on[k]) << 1;
    }
    return needs;
}

/* Finds a table with which the gate's inputs satisfy `wanted`, choosing free entries at random. */
static bool fit_table(search *s, const care_set *wanted, codegen_gate *gate)
{
    int ones = 0, zeros = 1;
    for (int k = 0; k < s->current->chunks; k++) {
        const truth c = truth_table(s->current, gate->in[2])[k];
        for (int row = 0; row < 1 << s->fan_in; row++) {
            const truth cases = cases_where(s, gate->in[0], gate->in[1], row, k) &
                                (c ^ truth_all_if(~(unsigned)row >> 2));
            ones |= truth_any(cases & wanted->on[k]) << row;
            zeros |= truth_any(cases & wanted->off[k]) << row;
        }
        s->budget -= 4 << s->fan_in;
        if (ones & zeros) return false;
    }
    gate->table = (uint16_t)(ones | (random_below(s, 1 << (1 << s->fan_in)) & ~zeros));
    return true;
}

/* Cases that agree in x and y but need different outputs. The last input must distinguish them. */
typedef struct {
    truth cases, on;
    int chunk;
} conflict;

static int find_conflicts(const search *s, const care_set *wanted, int x, int y,
                          conflict conflicts[], int max_count)
{
    int count = 0;
    for (int k = 0; k < s->current->chunks; k++) {
        for (int row = 0; row < (y ? 4 : 2); row++) {
            const truth cases = cases_where(s, x, y, row, k);
            const truth on = cases & wanted->on[k], off = cases & wanted->off[k];
            if (truth_any(on) && truth_any(off)) conflicts[count++] = (conflict){on | off, on, k};
            if (count == max_count) return count;
        }
    }
    return count;
}

/* Looks through the pool for the last input of a gate that reads x and y. */
static bool fit_last_input(search *s, const care_set *wanted, int x, int y, codegen_gate *gate)
{
    enum { MAX_CONFLICTS = 6 };
    conflict conflicts[MAX_CONFLICTS];
    const int count = find_conflicts(s, wanted, x, y, conflicts, MAX_CONFLICTS);
    s->budget -= 30 + 2 * s->pool_size;
    *gate = gate_of(0, x, y, CODEGEN_ZERO);
    if (!count && fit_table(s, wanted, gate)) return true;
    for (int i = s->pool_size - 1; i >= 0; i--) {
        const truth *z = truth_table(s->current, s->pool[i]);
        const conflict *c = conflicts;
        for (; c < conflicts + count; c++) {
            const truth wrong = (z[c->chunk] & c->cases) ^ c->on;
            if (truth_any(wrong) && truth_any(wrong ^ c->cases)) break;
        }
        if (c < conflicts + count) continue;
        gate->in[y ? 2 : 1] = s->pool[i];
        if (fit_table(s, wanted, gate)) return true;
    }
    return false;
}

static bool fit_one_gate(search *s, const care_set *wanted, codegen_gate *gate)
{
    const int front = BASE_MIN(s->pool_size, s->params.front);
    if (s->fan_in == 3) {
        for (int i = 1; i < front; i++)
            for (int j = 0; j < i; j++)
                if (fit_last_input(s, wanted, s->pool[i], s->pool[j], gate)) return true;
        return false;
    }
    /* Any gate but an xor has an input that alone determines some of the cases. */
    s->budget -= INT64_C(6) * s->pool_size;
    for (int i = s->pool_size - 1; i >= 0; i--) {
        const int x = s->pool[i];
        const bool may_fit = i < front || needs_where(s, wanted, x, CODEGEN_ZERO, 0) != 3 ||
                             needs_where(s, wanted, x, CODEGEN_ZERO, 1) != 3;
        if (may_fit && fit_last_input(s, wanted, x, CODEGEN_ZERO, gate)) return true;
    }
    return false;
}

/* Picks the outer gate's other inputs at random. For each of their values the outer gate is a
 * constant, the inner gate or its inverse, and that gives the inner gate's care set. */
static bool fit_two_gates(search *s, const care_set *wanted, codegen_gate *outer,
                          codegen_gate *inner)
{
    const int front = BASE_MIN(s->pool_size, NEARBY_SIGNALS), chunks = s->current->chunks;
    const int x = s->pool[random_below(s, front)];
    const int y = s->fan_in == 3 ? s->pool[random_below(s, front)] : CODEGEN_ZERO;
    care_set rest;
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
        const bool inverted = row && random_below(s, 2);
        for (int k = 0; k < chunks; k++) {
            const truth cases = cases_where(s, x, y, row, k);
            rest.on[k] |= cases & (inverted ? wanted->off : wanted->on)[k];
            rest.off[k] |= cases & (inverted ? wanted->on : wanted->off)[k];
        }
        table |= (inverted ? 1 : 2) << 2 * row;
        needs_inner = true;
    }
    *outer = gate_of(table, outer->in[0], x, y);
    return needs_inner && fit_one_gate(s, &rest, inner);
}

/* Replaces the gate in the current circuit with an equivalent one, which may read a newly
 * appended gate. */
static bool rebuild_gate(search *s, int signal)
{
    codegen_circuit *circuit = &s->current->circuit;
    codegen_gate *gate = &circuit->gates[signal];
    care_set wanted;
    find_care_set(s, signal, &wanted);
    for (int i = -1; i < s->pool_size; i++) {
        const int other = i < 0 ? CODEGEN_ZERO : s->pool[i];
        if (!truth_satisfies(s->current, other, false, &wanted)) continue;
        *gate = gate_of(WIRE, other, CODEGEN_ZERO, CODEGEN_ZERO);
        return true;
    }
    prefer_nearby(s, signal);
    if (circuit->signals == CODEGEN_MAX_SIGNALS || random_below(s, 100) < s->params.one_gate_chance)
        return fit_one_gate(s, &wanted, gate);
    gate->in[0] = circuit->signals++;
    for (int try = 0; try < s->params.two_gate_tries; try++)
        if (fit_two_gates(s, &wanted, gate, &circuit->gates[gate->in[0]])) return true;
    return false;
}

void rewrite_try(search *s, int chance)
{
    codegen_circuit *circuit = &s->current->circuit;
    const uint16_t signals = circuit->signals;
    const int signal = CODEGEN_INPUTS + random_below(s, signals - CODEGEN_INPUTS);
    const codegen_gate old = circuit->gates[signal];
    if (rebuild_gate(s, signal) && memcmp(&old, &circuit->gates[signal], sizeof old) != 0) {
        const int cost = rewrite_clean_up(s);
        int extra = cost - s->cost;
        while (extra > 0 && random_below(s, 100) < chance) extra--;
        if (extra <= 0) rewrite_accept(s, cost);
    }
    circuit->gates[signal] = old;
    circuit->signals = signals;
}
