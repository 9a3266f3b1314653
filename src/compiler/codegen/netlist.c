#include "compiler/codegen/netlist.h"

#include <string.h>

#include "compiler/codegen/truth.h"

/* ---- Sharing between the halves ---- */

/* Marks the gates that have the same value in both halves. With one class bit, the own and
 * partner lines have 64 input combinations: one word holds their truth table, and a second holds
 * it with the two lines swapped. */
static void find_shared(const codegen_spec *spec, const codegen_circuit *circuit, bool *shared)
{
    static const uint8_t fields[CODEGEN_FIELDS] = {0xaa, 0xcc, 0xf0, 0x96, 0xe8};
    static const uint64_t spread[CODEGEN_FIELDS] = {0xff00ff00ff00ff00, 0xffff0000ffff0000,
                                                    0xffffffff00000000, 0xff0000ff00ffff00,
                                                    0xffffff00ff000000};
    memset(shared, 0, circuit->signals);
    if (!spec->mirrors || spec->class_bits > 1) return;
    truth values[CODEGEN_MAX_SIGNALS];
    bool is_inner[CODEGEN_MAX_SIGNALS]; /* depends only on the own and partner lines */
    memset(is_inner, 0, CODEGEN_INPUTS);
    values[CODEGEN_ZERO] = (truth){0, 0};
    is_inner[CODEGEN_ZERO] = true;
    for (int field = 0; field < CODEGEN_FIELDS; field++) {
        const int own = codegen_input(0, CODEGEN_OWN, field);
        const int partner = codegen_input(0, CODEGEN_PARTNER, field);
        values[own] = (truth){fields[field] * UINT64_C(0x0101010101010101), spread[field]};
        values[partner] = (truth){values[own][1], values[own][0]};
        is_inner[own] = is_inner[partner] = true;
    }
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        const uint16_t *in = circuit->gates[i].in;
        is_inner[i] = is_inner[in[0]] && is_inner[in[1]] && is_inner[in[2]];
        if (!is_inner[i]) continue;
        truth_of_gate(circuit->gates[i], values, 1, &values[i]);
        shared[i] = values[i][0] == values[i][1];
    }
}

int codegen_pair_cost(const codegen_spec *spec, const codegen_circuit *circuit, int fan_in)
{
    bool shared[CODEGEN_MAX_SIGNALS];
    find_shared(spec, circuit, shared);
    int cost = 0;
    uint64_t read = 0;
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        const uint16_t *in = circuit->gates[i].in;
        cost += shared[i] ? 1 : 2;
        for (int k = 0; k < 3; k++) read |= (uint64_t)(in[k] < CODEGEN_INPUTS) << in[k] % 64;
    }
    /* a sum counts once, whichever line reads it */
    read |= read >> CODEGEN_FIELDS | read >> 2 * CODEGEN_FIELDS;
    for (int class_bit = 0; class_bit < spec->class_bits; class_bit++) {
        if (read >> codegen_input(class_bit, 0, CODEGEN_LOW) & 1) cost += fan_in == 3 ? 2 : 4;
        if (read >> codegen_input(class_bit, 0, CODEGEN_HIGH) & 1) cost += fan_in == 3 ? 2 : 6;
    }
    return cost;
}

/* Inverting three bits inverts both bits of their sum, so every input is simply inverted. */
void codegen_complement(codegen_circuit *circuit)
{
    uint8_t is_inverted[CODEGEN_MAX_SIGNALS];
    memset(is_inverted, 1, sizeof is_inverted);
    is_inverted[CODEGEN_ZERO] = 0;
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        unsigned inverted_inputs = 0;
        for (int k = 0; k < 3; k++)
            inverted_inputs |= (unsigned)is_inverted[circuit->gates[i].in[k]] << k;
        is_inverted[i] = (uint8_t)truth_invert_inputs(&circuit->gates[i], inverted_inputs);
    }
    circuit->outputs[0] ^= !is_inverted[circuit->outputs[0] / 2];
}

/* ---- Verification ---- */

static bool may_read(uint64_t available, int signal, int limit)
{
    return signal < CODEGEN_INPUTS ? available >> signal & 1 : signal < limit;
}

static bool is_well_formed(const codegen_spec *spec, const codegen_circuit *circuit)
{
    const uint64_t available = codegen_available_inputs(spec);
    if (circuit->signals < CODEGEN_INPUTS || circuit->signals > CODEGEN_MAX_SIGNALS) return false;
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
        const codegen_gate gate = circuit->gates[i];
        if (gate.table & ~0xfe) return false;
        for (int k = 0; k < 3; k++)
            if (!may_read(available, gate.in[k], i)) return false;
    }
    for (int plane = 0; plane < spec->planes; plane++)
        if (!may_read(available, circuit->outputs[plane] / 2, circuit->signals)) return false;
    return true;
}

/* Evaluates the gate independently of truth.h, so that a bug there cannot pass verification. */
static uint64_t run_gate(codegen_gate gate, const uint64_t *bits)
{
    uint64_t result = 0;
    for (int row = 0; row < 8; row++) {
        if (!(gate.table >> row & 1)) continue;
        uint64_t cases = UINT64_MAX;
        for (int k = 0; k < 3; k++) cases &= row >> k & 1 ? bits[gate.in[k]] : ~bits[gate.in[k]];
        result |= cases;
    }
    return result;
}

static bool verify_blocks(const codegen_spec *spec, const codegen_circuit *circuit,
                          const codegen_block *blocks, int count)
{
    uint64_t bits[CODEGEN_MAX_SIGNALS] = {0};
    for (int n = 0; n < count; n++)
        for (uint64_t ones = codegen_inputs_of(spec, &blocks[n]); ones; ones &= ones - 1)
            bits[__builtin_ctzll(ones)] |= UINT64_C(1) << n;
    for (int i = CODEGEN_INPUTS; i < circuit->signals; i++)
        bits[i] = run_gate(circuit->gates[i], bits);

    for (int n = 0; n < count; n++) {
        int next = 0;
        for (int plane = 0; plane < spec->planes; plane++) {
            const unsigned output = circuit->outputs[plane];
            next |= (int)((bits[output / 2] >> n ^ output) & 1) << plane;
        }
        codegen_block image;
        for (int line = 0; line < CODEGEN_LINES; line++)
            memcpy(image.states[line], blocks[n].states[CODEGEN_PARTNER - line], 3);
        if (next != codegen_next_state(spec, &blocks[n]) ||
            (spec->mirrors && next != codegen_next_state(spec, &image)))
            return false;
    }
    return true;
}

bool codegen_verify(const codegen_spec *spec, const codegen_circuit *circuit)
{
    if (!is_well_formed(spec, circuit)) return false;
    codegen_block block = {0}, blocks[64];
    for (bool has_more = true; has_more;) {
        int count = 0;
        for (; has_more && count < 64; has_more = codegen_next_block(spec, &block))
            blocks[count++] = block;
        if (!verify_blocks(spec, circuit, blocks, count)) return false;
    }
    return true;
}

/* ---- Printing ---- */

typedef struct {
    const char *lines; /* the names of the far, own and partner lines */
    char prefix;       /* of the gates that are not shared */
    const bool *shared;
} half;

static base_str name_of(int signal, half side)
{
    static const char *const fields[CODEGEN_FIELDS] = {"before", "middle", "after", "low", "high"};
    if (signal == CODEGEN_ZERO) return base_strf("(word)0");
    if (signal >= CODEGEN_INPUTS)
        return base_strf("%c%d", side.shared[signal] ? 'g' : side.prefix, signal);
    if (signal < CODEGEN_FIRST_FIELD)
        return base_strf("%c.own.planes[%d]", side.lines[CODEGEN_OWN],
                         signal - CODEGEN_FIRST_PLANE);
    const int n = signal - CODEGEN_FIRST_FIELD, triple = n / CODEGEN_FIELDS;
    return base_strf("%c.triples[%d].%s", side.lines[triple % CODEGEN_LINES],
                     triple / CODEGEN_LINES, fields[n % CODEGEN_FIELDS]);
}

static void emit_gate(codegen_gate gate, half side, base_text *source)
{
    const base_str a = name_of(gate.in[0], side), b = name_of(gate.in[1], side);
    const base_str c = name_of(gate.in[2], side);
    switch (gate.in[2] == CODEGEN_ZERO ? gate.table & 0xf : 0) {
    case 0x2: base_text_add(source, "%s & ~%s", a.text, b.text); break;
    case 0x4: base_text_add(source, "~%s & %s", a.text, b.text); break;
    case 0x6: base_text_add(source, "%s ^ %s", a.text, b.text); break;
    case 0x8: base_text_add(source, "%s & %s", a.text, b.text); break;
    case 0xe: base_text_add(source, "%s | %s", a.text, b.text); break;
    default: base_text_add(source, "GATE3(0x%02x, %s, %s, %s)", gate.table, c.text, b.text, a.text);
    }
}

void codegen_emit(const codegen_spec *spec, const codegen_circuit *circuit, const char *name,
                  base_text *source)
{
    bool shared[CODEGEN_MAX_SIGNALS];
    find_shared(spec, circuit, shared);
    const half halves[] = {{"abc", 'g', shared}, {spec->mirrors ? "dcb" : "bcd", 'h', shared}};
    base_text_add(source, "#define %s(a, b, c, d, next_b, next_c) { \\\n", name);
    for (const half *side = halves; side < halves + 2; side++) {
        for (int i = CODEGEN_INPUTS; i < circuit->signals; i++) {
            if (side > halves && shared[i]) continue;
            base_text_add(source, "    const word %s = ", name_of(i, *side).text);
            emit_gate(circuit->gates[i], *side, source);
            base_text_add(source, "; \\\n");
        }
        for (int plane = 0; plane < spec->planes; plane++)
            base_text_add(source, "    next_%c->planes[%d] = %s%s; \\\n", side->lines[CODEGEN_OWN],
                          plane, circuit->outputs[plane] % 2 ? "~" : "",
                          name_of(circuit->outputs[plane] / 2, *side).text);
    }
    base_text_add(source, "}\n");
}
