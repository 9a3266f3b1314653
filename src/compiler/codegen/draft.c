/* First drafts: circuits that are correct, and that the search then shrinks.
 *
 * A map, or a tree that only counts, becomes adders and a decision tree. Any other tree is copied
 * node for node. Signals are handled as literals: twice the signal, plus 1 for its opposite. */
#include <stdlib.h>
#include <string.h>

#include "compiler/codegen/truth.h"

enum { XOR = 0x66, AND = 0x88, OR = 0xee, XOR3 = 0x96, MAJORITY = 0xe8 };
enum { CHOOSE = 0xca /* in[2] ? in[1] : in[0] */, FLIP_IF_BOTH = 0x6a /* in[0] ^ in[1] & in[2] */ };

/* A tree with more takes many seconds to build, and gains little on looking its nodes up. Each
 * gate is at most three of two inputs, and those must fit too. */
enum { MAX_TREE_GATES = 480 };

/* ---- The cases ---- */

/* Where only counts matter, lines that differ in their order alone are the same case. */
static bool is_new_case(const codegen_task *task, const codegen_block *block)
{
    for (int line = 0; task->is_counted && line < CODEGEN_LINES; line++) {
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

static void add_case(const codegen_task *task, const codegen_block *block, int n, network *net)
{
    for (uint64_t ones = codegen_inputs_of(task, block); ones; ones &= ones - 1)
        set_case(net->values + (ptrdiff_t)__builtin_ctzll(ones) * net->chunks, n);
    const int next = codegen_outcome(task, block);
    for (int plane = 0; plane < task->planes; plane++)
        set_case(next >> plane & 1 ? net->outputs[plane].on : net->outputs[plane].off, n);
}

network *truth_new_network(const codegen_task *task)
{
    network *net = malloc(sizeof *net); /* most of it is never touched */
    if (!net) return NULL;
    net->chunks = 0;
    net->circuit = (codegen_circuit){CODEGEN_INPUTS};
    codegen_block block = {0};
    int cases = 0;
    do {
        cases += is_new_case(task, &block);
        if (cases > TRUTH_CASES * TRUTH_MAX_CHUNKS) return net;
    } while (codegen_next_block(task, &block));

    /* The bits left over have inputs of 0, and so repeat the first case. */
    net->chunks = (cases + TRUTH_CASES - 1) / TRUTH_CASES;
    memset(net->values, 0, (size_t)net->chunks * CODEGEN_INPUTS * sizeof(truth));
    memset(net->outputs, 0, sizeof net->outputs);
    for (int n = 0; n < cases; codegen_next_block(task, &block))
        if (is_new_case(task, &block)) add_case(task, &block, n++, net);
    return net;
}

/* ---- Gates ---- */

typedef struct {
    const codegen_task *task;
    int fan_in;
    network *net;
    int most_signals;
    bool is_full; /* then what is made is wrong */
    bool is_hidden[CODEGEN_MAX_SIGNALS];
} drafter;

static int add_gate(drafter *d, unsigned table, int a, int b, int c)
{
    codegen_gate gate = {{(uint16_t)(a / 2), (uint16_t)(b / 2), (uint16_t)(c / 2)},
                         (uint16_t)table};
    const unsigned at_zero =
        truth_oppose_inputs(&gate, (unsigned)(a % 2 + 2 * (b % 2) + 4 * (c % 2)));

    network *net = d->net;
    int signal = CODEGEN_INPUTS;
    while (signal < net->circuit.signals &&
           memcmp(&net->circuit.gates[signal], &gate, sizeof gate) != 0)
        signal++;
    d->is_full |= signal == d->most_signals;
    if (d->is_full) return 0;
    if (signal == net->circuit.signals) {
        net->circuit.gates[net->circuit.signals++] = gate;
        truth_of_gate(gate, net->values, net->chunks,
                      net->values + (ptrdiff_t)signal * net->chunks);
    }
    return 2 * signal + (int)at_zero;
}

/* base ^ (key & flip) */
static int add_flip(drafter *d, int base, int key, int flip)
{
    if (flip == 0) return base;
    if (base < 2) return (flip == 1 ? key : add_gate(d, AND, key, flip, 0)) ^ base;
    if (flip == 1) return add_gate(d, XOR, base, key, 0);
    if (d->fan_in == 3) return add_gate(d, FLIP_IF_BOTH, base, key, flip);
    return add_gate(d, XOR, base, add_gate(d, AND, key, flip, 0), 0);
}

static int add_choice(drafter *d, int key, int if_clear, int if_set)
{
    if (if_clear < 2 || if_clear / 2 == if_set / 2)
        return add_flip(d, if_clear, key, if_clear ^ if_set);
    if (if_set < 2) return add_flip(d, if_set, key ^ 1, if_clear ^ if_set);
    if (d->fan_in == 3) return add_gate(d, CHOOSE, if_clear, if_set, key);
    return add_flip(d, if_clear, key, add_gate(d, XOR, if_clear, if_set, 0));
}

/* ---- From a tree ---- */

/* For each node of each level, its literal plus 1, or 0 if it is yet to be made. */
typedef struct {
    uint16_t made[9][CODEGEN_MAX_NODES];
    int plane;
} tree_notes;

static int add_node(drafter *d, tree_notes *notes, int level, uint32_t node)
{
    const codegen_task *task = d->task;
    if (level == task->tree->cells) return (int)(node >> notes->plane & 1);
    if (notes->made[level][node] || d->is_full) return notes->made[level][node] - !d->is_full;

    const bool is_centre = level == task->tree->cells - 1;
    const codegen_spot spot = codegen_tree_spot(task, level);
    const uint32_t *entries = task->tree->entries + (size_t)node * (size_t)task->states;
    int options[CODEGEN_MAX_STATES] = {0}, count = is_centre ? task->states : task->classes;
    for (int i = 0; i < count; i++)
        options[i] = add_node(d, notes, level + 1, entries[is_centre ? i : task->first_of[i]]);
    for (int bit = 0; count > 1; bit++, count = (count + 1) / 2) {
        const int key =
            is_centre ? codegen_plane_input(task, bit) : codegen_input(bit, spot.line, spot.place);
        for (int i = 0; i < count; i += 2)
            options[i / 2] =
                i + 1 < count ? add_choice(d, 2 * key, options[i], options[i + 1]) : options[i];
    }
    notes->made[level][node] = (uint16_t)(options[0] + 1);
    return options[0];
}

static void draft_from_tree(drafter *d)
{
    if (d->fan_in == 3) d->most_signals = CODEGEN_INPUTS + MAX_TREE_GATES;
    for (int plane = 0; plane < d->task->planes; plane++) {
        tree_notes notes = {.plane = plane};
        d->net->circuit.outputs[plane] = (uint16_t)add_node(d, &notes, 0, d->task->tree->root);
    }
}

/* ---- From the cases ---- */

/* Together they settle the outcome. */
typedef struct {
    int literals[TRUTH_MAX_KEYS], count;
} keys;

enum { NEIGHBOURS = 8, SUM_KEYS = 4, PART_KEYS = 2 * 3 };

static void add_key(keys *list, int literal)
{
    list->literals[list->count++] = literal;
}

/* Its sum and its carry become keys. */
static void add_adder(drafter *d, int a, int b, int c, keys *list)
{
    if (d->fan_in == 3) {
        add_key(list, add_gate(d, XOR3, a, b, c));
        add_key(list, add_gate(d, MAJORITY, a, b, c));
        return;
    }
    const int odd = add_gate(d, XOR, b, c, 0), both = add_gate(d, AND, b, c, 0);
    add_key(list, add_gate(d, XOR, odd, a, 0));
    add_key(list, add_gate(d, OR, both, add_gate(d, AND, odd, a, 0), 0));
}

static int literal_of(int sign, int line, int field)
{
    return 2 * codegen_input(sign, line, field);
}

/* Three keys for how many of four cells are alive: whether that is odd, and two carries. */
static void add_part(drafter *d, const int cells[4], keys *list)
{
    add_adder(d, cells[0], cells[1], cells[2], list);
    int *sum = &list->literals[list->count - 2];
    add_key(list, add_gate(d, AND, *sum, cells[3], 0));
    *sum = add_gate(d, XOR, *sum, cells[3], 0);
}

/* The cell's planes and the sums; then for a map its neighbours, and their sums by kind. */
static keys add_keys(drafter *d)
{
    const codegen_task *task = d->task;
    keys list = {.count = 0};
    for (int plane = 0; plane < task->planes; plane++)
        add_key(&list, 2 * codegen_plane_input(task, plane));
    for (int sign = 0; sign < task->signs; sign++)
        for (int field = CODEGEN_LOW; field <= CODEGEN_HIGH; field++)
            add_adder(d, literal_of(sign, CODEGEN_FAR, field), literal_of(sign, CODEGEN_OWN, field),
                      literal_of(sign, CODEGEN_PARTNER, field), &list);
    if (task->is_counted) return list;

    static const int sides_then_corners[NEIGHBOURS] = {1, 3, 5, 7, 0, 2, 6, 8};
    const int *neighbours = list.literals + list.count;
    for (int i = 0; i < NEIGHBOURS; i++)
        add_key(&list, literal_of(0, sides_then_corners[i] / 3, sides_then_corners[i] % 3));
    add_part(d, neighbours, &list);
    add_part(d, neighbours + 4, &list);
    return list;
}

recipe truth_first_recipe(const codegen_task *task, bool counts_first)
{
    recipe how = {.count = task->planes + SUM_KEYS * task->signs};
    if (!task->is_counted) how.count = task->tree ? 0 : how.count + NEIGHBOURS + PART_KEYS;
    for (int level = 0; level < how.count; level++) {
        const int later = counts_first || task->is_counted ? 0 : SUM_KEYS;
        how.levels[level].key = (uint8_t)(level ? 1 + (level - 1 + later) % (how.count - 1) : 0);
        how.levels[level].chooses = !task->is_counted && counts_first && level <= SUM_KEYS;
    }
    return how;
}

static truth cases_of(const network *net, int literal, int k)
{
    return truth_table(net, literal / 2)[k] ^ truth_all_if((unsigned)literal);
}

/* The part of a demand where `key` is 1, for what is to be xored with `base`. False if none. */
static bool restrict_demand(const network *net, const demand *wanted, int key, int base,
                            demand *part)
{
    truth any = {0, 0};
    for (int k = 0; k < net->chunks; k++) {
        const truth cases = (wanted->on[k] | wanted->off[k]) & cases_of(net, key, k);
        part->on[k] = cases & (wanted->on[k] ^ cases_of(net, base, k));
        part->off[k] = cases & ~part->on[k];
        any |= cases;
    }
    return truth_any(any);
}

/* A literal that already meets the demand, or -1. */
static int find_literal(const drafter *d, const demand *wanted)
{
    const network *net = d->net;
    int k = 0; /* most signals fail on the first chunk that asks for anything */
    while (k + 1 < net->chunks && !truth_any(wanted->on[k] | wanted->off[k])) k++;
    const truth cases = wanted->on[k] | wanted->off[k];
    for (int i = 0; i < net->circuit.signals; i++) {
        const truth wrong = (truth_table(net, i)[k] & cases) ^ wanted->on[k];
        const bool is_opposite = truth_any(wrong);
        if ((is_opposite && truth_any(wrong ^ cases)) || d->is_hidden[i]) continue;
        if (truth_meets(net, i, is_opposite, wanted)) return 2 * i + is_opposite;
    }
    return -1;
}

/* Builds `wanted` as x ? g : f if the level chooses, and otherwise as f ^ (x & g), where x is the
 * level's key or its opposite. */
static int add_decision(drafter *d, const keys *list, const recipe *how, int level,
                        const demand *wanted)
{
    const int found = d->is_full ? 0 : find_literal(d, wanted);
    if (found >= 0) return found;
    demand part;
    int x;
    for (;; level++) { /* past the keys that are the same in all these cases */
        x = list->literals[how->levels[level].key] ^ how->levels[level].is_opposite;
        if (restrict_demand(d->net, wanted, x, 0, &part) &&
            restrict_demand(d->net, wanted, x ^ 1, 0, &part))
            break;
    }
    const bool chooses = how->levels[level].chooses;
    const int f = add_decision(d, list, how, level + 1, &part);
    restrict_demand(d->net, wanted, x, chooses ? 0 : f, &part);
    const int g = add_decision(d, list, how, level + 1, &part);
    return chooses ? add_choice(d, x, f, g) : add_flip(d, f, x, g);
}

/* A decision tree may reuse only signals that its keys settle, or it could run out of keys. */
static void hide_signals(drafter *d, const keys *list)
{
    const uint64_t offered = codegen_offered(d->task);
    for (int i = 1; i < d->net->circuit.signals; i++)
        d->is_hidden[i] = d->task->is_counted || (i < CODEGEN_INPUTS && !(offered >> i & 1));
    for (int i = 0; i < list->count; i++) d->is_hidden[list->literals[i] / 2] = false;
}

bool truth_draft(const codegen_task *task, int fan_in, const recipe *how, network *net)
{
    drafter d = {task, fan_in, net, CODEGEN_MAX_SIGNALS};
    net->circuit.signals = CODEGEN_INPUTS;
    if (task->tree && !task->is_counted) {
        draft_from_tree(&d);
        return !d.is_full;
    }
    const keys list = add_keys(&d);
    hide_signals(&d, &list);
    for (int plane = 0; plane < task->planes; plane++)
        net->circuit.outputs[plane] =
            (uint16_t)add_decision(&d, &list, how, 0, &net->outputs[plane]);
    return !d.is_full;
}

int codegen_draft_size(const codegen_task *task)
{
    network *net = truth_new_network(task);
    int size = -1;
    for (int counts_first = task->tree != NULL; net && counts_first < 2; counts_first++) {
        const recipe how = truth_first_recipe(task, counts_first);
        if (!truth_draft(task, 3, &how, net)) continue;
        const int gates = net->circuit.signals - CODEGEN_INPUTS;
        if (gates <= MAX_TREE_GATES && (size < 0 || gates < size)) size = gates;
    }
    free(net);
    return size;
}
