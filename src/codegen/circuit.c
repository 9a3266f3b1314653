/* Proving, costing and printing a circuit. */
#include "codegen/truth.h"

void truth_of_inputs(truth values[CODEGEN_INPUTS])
{
    values[CODEGEN_ZERO] = 0;
    for (int input = 1; input < CODEGEN_INPUTS; input++) {
        values[input] = 0;
        for (int r = 0; r < 128; r++) values[input] |= (truth)(r >> (input - 1) & 1) << r;
    }
}

/* For a signal that depends on the own and partner sums alone: may the two change places? */
static bool is_symmetric(truth value)
{
    for (int own = 0; own < 4; own++)
        for (int partner = 0; partner < own; partner++)
            if ((value >> (4 * own + 16 * partner) ^ value >> (4 * partner + 16 * own)) & 1)
                return false;
    return true;
}

int truth_find_shared(const codegen_circuit *circuit, const truth *values, bool *shared)
{
    for (int i = 0; i < CODEGEN_INPUTS; i++)
        shared[i] = i != CODEGEN_FAR_LOW && i != CODEGEN_FAR_HIGH && i != CODEGEN_CELL;
    int cost = 0;
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        const uint8_t *in = circuit->gates[i].in;
        shared[i] = shared[in[0]] && shared[in[1]] && shared[in[2]] && is_symmetric(values[i]);
        cost += shared[i] ? 1 : 2;
    }
    return cost;
}

static int find_shared(const codegen_circuit *circuit, bool shared[CODEGEN_MOST_SIGNALS])
{
    truth values[CODEGEN_MOST_SIGNALS];
    truth_of_inputs(values);
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++)
        values[i] = truth_of_gate(circuit->gates[i], values);
    return truth_find_shared(circuit, values, shared);
}

int codegen_pair_cost(const codegen_circuit *circuit)
{
    bool shared[CODEGEN_MOST_SIGNALS];
    return find_shared(circuit, shared);
}

static bool is_well_formed(const codegen_circuit *circuit)
{
    if (circuit->signals < CODEGEN_INPUTS || circuit->signals > CODEGEN_MOST_SIGNALS) return false;
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        const codegen_gate gate = circuit->gates[i];
        if (gate.in[0] >= i || gate.in[1] >= i || gate.in[2] >= i || gate.table & 1) return false;
    }
    return circuit->output < circuit->signals;
}

/* One cell at a time and without truth tables, so that a mistake in the search cannot hide. */
bool codegen_prove(const codegen_circuit *circuit, model_counts rule)
{
    if (!is_well_formed(circuit)) return false;
    for (unsigned cells = 0; cells < 512; cells++) {
        const int far = __builtin_popcount(cells & 0007), own = __builtin_popcount(cells & 0070);
        const int partner = __builtin_popcount(cells & 0700), alive = (cells & 0020) != 0;
        int bits[CODEGEN_MOST_SIGNALS] = {
            0, far % 2, far / 2, own % 2, own / 2, partner % 2, partner / 2, alive,
        };
        for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
            const codegen_gate gate = circuit->gates[i];
            const int row = bits[gate.in[0]] + 2 * bits[gate.in[1]] + 4 * bits[gate.in[2]];
            bits[i] = gate.table >> row & 1;
        }
        const int neighbours = far + own + partner - alive;
        if (bits[circuit->output] != ((alive ? rule.survival : rule.birth) >> neighbours & 1))
            return false;
    }
    return true;
}

static base_label name_of(int signal, int half, const bool *shared)
{
    static const char *const inputs[2][CODEGEN_INPUTS] = {
        {"(word)0", "a.low", "a.high", "b.low", "b.high", "c.low", "c.high", "b.cell"},
        {"(word)0", "d.low", "d.high", "c.low", "c.high", "b.low", "b.high", "c.cell"},
    };
    if (signal < CODEGEN_INPUTS) return base_label_of("%s", inputs[half][signal]);
    return base_label_of("%c%d", half && !shared[signal] ? 'h' : 'g', signal);
}

static void emit_gate(codegen_gate gate, int half, const bool *shared, base_text *source)
{
    const base_label a = name_of(gate.in[0], half, shared), b = name_of(gate.in[1], half, shared);
    const base_label c = name_of(gate.in[2], half, shared);
    switch (gate.in[2] == CODEGEN_ZERO ? gate.table & 0xf : 0) {
    case 0x2: base_text_add(source, "%s & ~%s", a.text, b.text); break;
    case 0x4: base_text_add(source, "~%s & %s", a.text, b.text); break;
    case 0x6: base_text_add(source, "%s ^ %s", a.text, b.text); break;
    case 0x8: base_text_add(source, "%s & %s", a.text, b.text); break;
    case 0xe: base_text_add(source, "%s | %s", a.text, b.text); break;
    default: base_text_add(source, "GATE3(0x%02x, %s, %s, %s)", gate.table, c.text, b.text, a.text);
    }
}

void codegen_emit(const codegen_circuit *circuit, base_text *source)
{
    bool shared[CODEGEN_MOST_SIGNALS];
    find_shared(circuit, shared);
    base_text_add(source, "#define RULE_PAIR(a, b, c, d, next_b, next_c) { \\\n");
    for (int half = 0; half < 2; half++) {
        for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
            if (half && shared[i]) continue;
            base_text_add(source, "    const word %s = ", name_of(i, half, shared).text);
            emit_gate(circuit->gates[i], half, shared, source);
            base_text_add(source, "; \\\n");
        }
    }
    base_text_add(source, "    next_b = %s; \\\n    next_c = %s; \\\n}\n",
                  name_of(circuit->output, 0, shared).text,
                  name_of(circuit->output, 1, shared).text);
}
