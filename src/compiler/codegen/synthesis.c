/* A map or a totalistic tree becomes adders and a decision tree. Any other tree is translated
 * node by node. A literal is twice a signal's number, plus 1 if it is inverted. */
#include "compiler/codegen/synthesis.h"

#include <stdlib.h>
#include <string.h>

enum { XOR = 0x66, AND = 0x88, OR = 0xee, XOR3 = 0x96, MAJORITY = 0xe8 };
enum { CHOOSE = 0xca /* in[2] ? in[1] : in[0] */, FLIP_IF_BOTH = 0x6a /* in[0] ^ in[1] & in[2] */ };

/* ---- The cases ---- */

/* For a totalistic rule, permutations of a line are the same case, so only the sorted one is
 * kept. */
static bool is_new_case(const codegen_spec *spec, const codegen_block *block)
{
    for (int line = 0; spec->is_totalistic && line < CODEGEN_LINES; line++) {
        const uint8_t *states = block->states[line];
        if (states[0] > states[2]) return false;
        if (line != CODEGEN_OWN && (states[0] > states[1] || states[1] > states[2])) return false;
    }
    return true;
}

static void set_case(truth *table, int n)
{
    table[n / TRUTH_CASES][n / 64 % 2] |= UINT64_C(1) << n % 64;
}

static void add_case(const codegen_spec *spec, const codegen_block *block, int n, network *net)
{
    for (uint64_t ones = codegen_inputs_of(spec, block); ones; ones &= ones - 1)
        set_case(net->values + (ptrdiff_t)__builtin_ctzll(ones) * net->chunks, n);
    const int next = codegen_next_state(spec, block);
    for (int plane = 0; plane < spec->planes; plane++)
        set_case(next >> plane & 1 ? net->outputs[plane].on : net->outputs[plane].off, n);
}

network *synthesis_new_network(const codegen_spec *spec)
{
    network *net = malloc(sizeof *net); /* most of it is never touched */
    if (!net) return NULL;
    net->chunks = 0;
    net->circuit = (codegen_circuit){CODEGEN_INPUTS};
    codegen_block block = {0};
    int cases = 0;
    do {
        cases += is_new_case(spec, &block);
        if (cases > TRUTH_CASES * TRUTH_MAX_CHUNKS) return net;
    } while (codegen_next_block(spec, &block));

    /* The bits left over have inputs of 0, and so repeat the first case. */
    net->chunks = (cases + TRUTH_CASES - 1) / TRUTH_CASES;
    memset(net->values, 0, (size_t)net->chunks * CODEGEN_INPUTS * sizeof(truth));
    memset(net->outputs, 0, sizeof net->outputs);
    for (int n = 0; n < cases; codegen_next_block(spec, &block))
        if (is_new_case(spec, &block)) add_case(spec, &block, n++, net);
    return net;
}

/* ---- Gates ---- */

typedef struct {
    const codegen_spec *spec;
    int fan_in;
    network *net;
    int max_signals;
    bool is_full; /* too many gates were needed, so the circuit is invalid */
    bool is_hidden[CODEGEN_MAX_SIGNALS];
} builder;

static int add_gate(builder *d, unsigned table, int a, int b, int c)
{
    codegen_gate gate = {{(uint16_t)(a / 2), (uint16_t)(b / 2), (uint16_t)(c / 2)},
                         (uint16_t)table};
    const unsigned at_zero =
        truth_invert_inputs(&gate, (unsigned)(a % 2 + 2 * (b % 2) + 4 * (c % 2)));

    network *net = d->net;
    int signal = CODEGEN_INPUTS;
    while (signal < net->circuit.signals &&
           memcmp(&net->circuit.gates[signal], &gate, sizeof gate) != 0)
        signal++;
    d->is_full |= signal == d->max_signals;
    if (d->is_full) return 0;
    if (signal == net->circuit.signals) {
        net->circuit.gates[net->circuit.signals++] = gate;
        truth_of_gate(gate, net->values, net->chunks,
                      net->values + (ptrdiff_t)signal * net->chunks);
    }
    return 2 * signal + (int)at_zero;
}

/* base ^ (key & flip) */
static int add_flip(builder *d, int base, int variable, int flip)
{
    if (flip == 0) return base;
    if (base < 2) return (flip == 1 ? variable : add_gate(d, AND, variable, flip, 0)) ^ base;
    if (flip == 1) return add_gate(d, XOR, base, variable, 0);
    if (d->fan_in == 3) return add_gate(d, FLIP_IF_BOTH, base, variable, flip);
    return add_gate(d, XOR, base, add_gate(d, AND, variable, flip, 0), 0);
}

static int add_choice(builder *d, int variable, int if_clear, int if_set)
{
    if (if_clear < 2 || if_clear / 2 == if_set / 2)
        return add_flip(d, if_clear, variable, if_clear ^ if_set);
    if (if_set < 2) return add_flip(d, if_set, variable ^ 1, if_clear ^ if_set);
    if (d->fan_in == 3) return add_gate(d, CHOOSE, if_clear, if_set, variable);
    return add_flip(d, if_clear, variable, add_gate(d, XOR, if_clear, if_set, 0));
}

/* ---- From a tree ---- */

/* For each node of each level, its literal plus 1, or 0 if it is yet to be made. */
typedef struct {
    uint16_t made[9][CODEGEN_MAX_NODES];
    int plane;
} node_memo;

static int add_node(builder *d, node_memo *memo, int level, uint32_t node)
{
    const codegen_spec *spec = d->spec;
    if (level == spec->tree->cells) return (int)(node >> memo->plane & 1);
    if (memo->made[level][node] || d->is_full) return memo->made[level][node] - !d->is_full;

    const bool is_centre = level == spec->tree->cells - 1;
    const codegen_position position = codegen_tree_position(spec, level);
    const uint32_t *entries = spec->tree->entries + (size_t)node * (size_t)spec->states;
    int options[CODEGEN_MAX_STATES] = {0}, count = is_centre ? spec->states : spec->classes;
    for (int i = 0; i < count; i++)
        options[i] = add_node(d, memo, level + 1, entries[is_centre ? i : spec->first_of[i]]);
    for (int bit = 0; count > 1; bit++, count = (count + 1) / 2) {
        const int variable = is_centre ? codegen_plane_input(spec, bit)
                                       : codegen_input(bit, position.line, position.place);
        for (int i = 0; i < count; i += 2)
            options[i / 2] = i + 1 < count ? add_choice(d, 2 * variable, options[i], options[i + 1])
                                           : options[i];
    }
    memo->made[level][node] = (uint16_t)(options[0] + 1);
    return options[0];
}

static void build_from_tree(builder *d)
{
    if (d->fan_in == 3) d->max_signals = CODEGEN_INPUTS + SYNTHESIS_MAX_GATES;
    for (int plane = 0; plane < d->spec->planes; plane++) {
        node_memo memo = {.plane = plane};
        d->net->circuit.outputs[plane] = (uint16_t)add_node(d, &memo, 0, d->spec->tree->root);
    }
}

/* ---- From the cases ---- */

/* Decision variables, which together determine the next state. */
typedef struct {
    int literals[SYNTHESIS_MAX_VARIABLES], count;
} variables;

enum { NEIGHBOURS = 8, SUM_VARIABLES = 4, PART_VARIABLES = 2 * 3 };

static void add_variable(variables *list, int literal)
{
    list->literals[list->count++] = literal;
}

/* Adds a full adder, and lists its sum and carry as variables. */
static void add_adder(builder *d, int a, int b, int c, variables *list)
{
    if (d->fan_in == 3) {
        add_variable(list, add_gate(d, XOR3, a, b, c));
        add_variable(list, add_gate(d, MAJORITY, a, b, c));
        return;
    }
    const int odd = add_gate(d, XOR, b, c, 0), both = add_gate(d, AND, b, c, 0);
    add_variable(list, add_gate(d, XOR, odd, a, 0));
    add_variable(list, add_gate(d, OR, both, add_gate(d, AND, odd, a, 0), 0));
}

static int literal_of(int class_bit, int line, int field)
{
    return 2 * codegen_input(class_bit, line, field);
}

/* Counts four cells into three variables: their parity and two carries. */
static void add_part(builder *d, const int cells[4], variables *list)
{
    add_adder(d, cells[0], cells[1], cells[2], list);
    int *sum = &list->literals[list->count - 2];
    add_variable(list, add_gate(d, AND, *sum, cells[3], 0));
    *sum = add_gate(d, XOR, *sum, cells[3], 0);
}

/* Lists the cell's planes and the sums. For a map, also lists the neighbours and the counts of
 * the orthogonal and the diagonal ones. */
static variables add_variables(builder *d)
{
    const codegen_spec *spec = d->spec;
    variables list = {.count = 0};
    for (int plane = 0; plane < spec->planes; plane++)
        add_variable(&list, 2 * codegen_plane_input(spec, plane));
    for (int class_bit = 0; class_bit < spec->class_bits; class_bit++)
        for (int field = CODEGEN_LOW; field <= CODEGEN_HIGH; field++)
            add_adder(d, literal_of(class_bit, CODEGEN_FAR, field),
                      literal_of(class_bit, CODEGEN_OWN, field),
                      literal_of(class_bit, CODEGEN_PARTNER, field), &list);
    if (spec->is_totalistic) return list;

    static const int sides_then_corners[NEIGHBOURS] = {1, 3, 5, 7, 0, 2, 6, 8};
    const int *neighbours = list.literals + list.count;
    for (int i = 0; i < NEIGHBOURS; i++)
        add_variable(&list, literal_of(0, sides_then_corners[i] / 3, sides_then_corners[i] % 3));
    add_part(d, neighbours, &list);
    add_part(d, neighbours + 4, &list);
    return list;
}

decision_order synthesis_first_order(const codegen_spec *spec, bool counts_first)
{
    decision_order order = {.count = spec->planes + SUM_VARIABLES * spec->class_bits};
    if (!spec->is_totalistic)
        order.count = spec->tree ? 0 : order.count + NEIGHBOURS + PART_VARIABLES;
    for (int level = 0; level < order.count; level++) {
        const int later = counts_first || spec->is_totalistic ? 0 : SUM_VARIABLES;
        order.levels[level].variable =
            (uint8_t)(level ? 1 + (level - 1 + later) % (order.count - 1) : 0);
        order.levels[level].is_mux = !spec->is_totalistic && counts_first && level <= SUM_VARIABLES;
    }
    return order;
}

static truth cases_of(const network *net, int literal, int k)
{
    return truth_table(net, literal / 2)[k] ^ truth_all_if((unsigned)literal);
}

/* Restricts `wanted` to the cases where `variable` is 1, and xors it with `base`. Returns false if
 * no case is left. */
static bool restrict_care_set(const network *net, const care_set *wanted, int variable, int base,
                              care_set *part)
{
    truth any = {0, 0};
    for (int k = 0; k < net->chunks; k++) {
        const truth cases = (wanted->on[k] | wanted->off[k]) & cases_of(net, variable, k);
        part->on[k] = cases & (wanted->on[k] ^ cases_of(net, base, k));
        part->off[k] = cases & ~part->on[k];
        any |= cases;
    }
    return truth_any(any);
}

/* An existing literal that satisfies `wanted`, or -1. */
static int find_literal(const builder *d, const care_set *wanted)
{
    const network *net = d->net;
    int k = 0; /* most signals fail on the first constrained chunk */
    while (k + 1 < net->chunks && !truth_any(wanted->on[k] | wanted->off[k])) k++;
    const truth cases = wanted->on[k] | wanted->off[k];
    for (int i = 0; i < net->circuit.signals; i++) {
        const truth wrong = (truth_table(net, i)[k] & cases) ^ wanted->on[k];
        const bool is_inverted = truth_any(wrong);
        if ((is_inverted && truth_any(wrong ^ cases)) || d->is_hidden[i]) continue;
        if (truth_satisfies(net, i, is_inverted, wanted)) return 2 * i + is_inverted;
    }
    return -1;
}

/* Builds `wanted` by Shannon expansion, x ? g : f, if the level `is_mux`, and otherwise by
 * Davio expansion, f ^ (x & g). x is the level's variable or its inverse. */
static int add_decision(builder *d, const variables *list, const decision_order *order, int level,
                        const care_set *wanted)
{
    const int found = d->is_full ? 0 : find_literal(d, wanted);
    if (found >= 0) return found;
    care_set part;
    int x;
    for (;; level++) { /* skip variables that are constant in these cases */
        x = list->literals[order->levels[level].variable] ^ order->levels[level].is_inverted;
        if (restrict_care_set(d->net, wanted, x, 0, &part) &&
            restrict_care_set(d->net, wanted, x ^ 1, 0, &part))
            break;
    }
    const bool is_mux = order->levels[level].is_mux;
    const int f = add_decision(d, list, order, level + 1, &part);
    restrict_care_set(d->net, wanted, x, is_mux ? 0 : f, &part);
    const int g = add_decision(d, list, order, level + 1, &part);
    return is_mux ? add_choice(d, x, f, g) : add_flip(d, f, x, g);
}

/* A decision tree may reuse only signals that its variables determine, or it could run out of
 * variables. */
static void hide_signals(builder *d, const variables *list)
{
    const uint64_t available = codegen_available_inputs(d->spec);
    for (int i = 1; i < d->net->circuit.signals; i++)
        d->is_hidden[i] = d->spec->is_totalistic || (i < CODEGEN_INPUTS && !(available >> i & 1));
    for (int i = 0; i < list->count; i++) d->is_hidden[list->literals[i] / 2] = false;
}

bool synthesis_build(const codegen_spec *spec, int fan_in, const decision_order *order,
                     network *net)
{
    builder d = {spec, fan_in, net, .max_signals = CODEGEN_MAX_SIGNALS};
    net->circuit.signals = CODEGEN_INPUTS;
    if (spec->tree && !spec->is_totalistic) {
        build_from_tree(&d);
        return !d.is_full;
    }
    const variables list = add_variables(&d);
    hide_signals(&d, &list);
    for (int plane = 0; plane < spec->planes; plane++)
        net->circuit.outputs[plane] =
            (uint16_t)add_decision(&d, &list, order, 0, &net->outputs[plane]);
    return !d.is_full;
}
