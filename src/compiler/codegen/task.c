#include "compiler/codegen/task.h"

#include <string.h>

#include "core/rules/rule_build.h"

enum { MAX_BLOCKS = 1 << 19, MAX_COUNTED_CLASSES = 3 };

/* ---- From a rule ---- */

static core_map map_of_range(const core_range *range)
{
    const unsigned counted = core_range_reach(range->shape, 1, 1) ? 0777 : 0272;
    core_map map = {{0}};
    for (unsigned block = 0; block < CORE_BLOCKS; block++)
        core_map_set(&map, block,
                     range->outcomes[__builtin_popcount(block & counted)] &
                         (block & CORE_MIDDLE ? CORE_SURVIVES : CORE_BORN));
    return map;
}

/* The nodes that look at each of the neighbours. */
typedef struct {
    bool has[8][CODEGEN_MAX_NODES];
} levels;

static uint32_t child_of(const codegen_task *task, uint32_t node, int state)
{
    return task->tree->entries[node * (uint32_t)task->states + (uint32_t)state];
}

static void find_levels(const codegen_task *task, levels *nodes)
{
    memset(nodes, 0, sizeof *nodes);
    nodes->has[0][task->tree->root] = true;
    for (int level = 0; level < task->tree->cells - 2; level++)
        for (uint32_t node = 0; node < task->tree->node_count; node++)
            for (int state = 0; nodes->has[level][node] && state < task->states; state++)
                nodes->has[level + 1][child_of(task, node, state)] = true;
}

static bool look_alike(const codegen_task *task, const levels *nodes, int a, int b)
{
    for (int level = 0; level < task->tree->cells - 1; level++)
        for (uint32_t node = 0; node < task->tree->node_count; node++)
            if (nodes->has[level][node] && child_of(task, node, a) != child_of(task, node, b))
                return false;
    return true;
}

/* If any two neighbours that the tree reads in turn may be swapped, so may any two at all. */
static bool may_swap(const codegen_task *task, const levels *nodes, int a, int b)
{
    for (int level = 0; level < task->tree->cells - 2; level++)
        for (uint32_t node = 0; node < task->tree->node_count; node++)
            if (nodes->has[level][node] && child_of(task, child_of(task, node, a), b) !=
                                               child_of(task, child_of(task, node, b), a))
                return false;
    return true;
}

static void find_classes(codegen_task *task, const levels *nodes)
{
    task->classes = 0;
    for (int state = 0; state < task->states; state++) {
        int class = 0;
        while (class < task->classes && !look_alike(task, nodes, state, task->first_of[class]))
            class ++;
        if (class == task->classes) task->first_of[task->classes++] = (uint8_t)state;
        task->class_of[state] = (uint8_t) class;
    }
}

static bool take_tree(const core_rule *rule, codegen_task *task)
{
    if (rule->states > CODEGEN_MAX_STATES || rule->tree.node_count > CODEGEN_MAX_NODES ||
        rule->tree.middle_first)
        return false;
    task->tree = &rule->tree;
    task->states = rule->states;
    task->planes = core_planes_for(rule->states);
    task->has_corners = rule->tree.cells == 9;
    levels nodes;
    find_levels(task, &nodes);
    find_classes(task, &nodes);
    task->signs = core_planes_for(task->classes);

    task->is_counted = task->has_corners && task->classes <= MAX_COUNTED_CLASSES;
    for (int a = 1; task->is_counted && a < task->classes; a++)
        for (int b = 0; b < a; b++)
            task->is_counted &= may_swap(task, &nodes, task->first_of[a], task->first_of[b]);

    uint64_t blocks = (uint64_t)task->states;
    for (int cell = 1; cell < rule->tree.cells; cell++) blocks *= (uint64_t)task->classes;
    return task->signs <= CODEGEN_MAX_SIGNS && blocks <= MAX_BLOCKS;
}

bool codegen_task_of(const core_rule *rule, int parity, int line_axis, codegen_task *task)
{
    *task = (codegen_task){.line_axis = line_axis,
                           .states = 2,
                           .planes = 1,
                           .classes = 2,
                           .signs = 1,
                           .class_of = {0, 1},
                           .first_of = {0, 1},
                           .has_corners = true};
    if (rule->radius != 1 || (rule->kind == CORE_TREE && !take_tree(rule, task))) return false;
    if (!task->tree) {
        core_counts counts;
        task->map = rule->kind == CORE_MAP ? rule->maps[parity] : map_of_range(&rule->range);
        task->is_counted = core_map_counts(&task->map, &counts);
    }
    task->mirrors = task->is_counted ||
                    rule->symmetries & (line_axis == CORE_X ? CORE_MIRROR_Y : CORE_MIRROR_X);
    if (task->is_counted) task->line_axis = CORE_X; /* so that one circuit serves both */
    return true;
}

/* ---- Inputs ---- */

static bool is_corner(int line, int place)
{
    return line != CODEGEN_OWN && place != CODEGEN_MIDDLE;
}

static bool is_centre(int line, int place)
{
    return line == CODEGEN_OWN && place == CODEGEN_MIDDLE;
}

/* A kernel keeps the signs anyway, so where a sign is the state it keeps nothing more. */
int codegen_plane_input(const codegen_task *task, int plane)
{
    return task->states == 2 && task->classes == 2 ? codegen_input(0, CODEGEN_OWN, CODEGEN_MIDDLE)
                                                   : CODEGEN_FIRST_PLANE + plane;
}

static bool offers(const codegen_task *task, int line, int field)
{
    if (field >= CODEGEN_LOW) return task->has_corners;
    if (task->is_counted) return is_centre(line, field);
    return task->has_corners || !is_corner(line, field);
}

uint64_t codegen_offered(const codegen_task *task)
{
    uint64_t inputs = UINT64_C(1) << CODEGEN_ZERO;
    for (int plane = 0; plane < task->planes; plane++)
        inputs |= UINT64_C(1) << codegen_plane_input(task, plane);
    for (int sign = 0; sign < task->signs; sign++)
        for (int line = 0; line < CODEGEN_LINES; line++)
            for (int field = 0; field < CODEGEN_FIELDS; field++)
                inputs |= (uint64_t)offers(task, line, field) << codegen_input(sign, line, field);
    return inputs;
}

/* ---- Neighbourhoods ---- */

static codegen_spot spot_at(const codegen_task *task, int x, int y)
{
    return task->line_axis == CORE_X ? (codegen_spot){y, x} : (codegen_spot){x, y};
}

codegen_spot codegen_tree_spot(const codegen_task *task, int level)
{
    const int cell = core_tree_cell(task->tree, level);
    return spot_at(task, cell % 3, cell / 3);
}

bool codegen_next_block(const codegen_task *task, codegen_block *block)
{
    for (int cell = 0; cell < 9; cell++) {
        const int line = cell / 3, place = cell % 3;
        uint8_t *state = &block->states[line][place];
        if (is_centre(line, place)) {
            if (++*state < task->states) return true;
        } else if (task->has_corners || !is_corner(line, place)) {
            const int next = task->class_of[*state] + 1;
            *state = task->first_of[next % task->classes];
            if (next < task->classes) return true;
        }
        *state = 0;
    }
    return false;
}

uint64_t codegen_inputs_of(const codegen_task *task, const codegen_block *block)
{
    uint64_t inputs = (uint64_t)block->states[CODEGEN_OWN][CODEGEN_MIDDLE] << CODEGEN_FIRST_PLANE;
    for (int sign = 0; sign < task->signs; sign++) {
        for (int line = 0; line < CODEGEN_LINES; line++) {
            uint64_t fields = 0;
            for (int place = 0; place < 3; place++)
                if (task->class_of[block->states[line][place]] >> sign & 1)
                    fields += (1U << place) + (1U << CODEGEN_LOW);
            inputs |= fields << codegen_input(sign, line, 0);
        }
    }
    return inputs;
}

int codegen_outcome(const codegen_task *task, const codegen_block *block)
{
    if (task->tree) {
        uint32_t entry = task->tree->root;
        for (int level = 0; level < task->tree->cells; level++) {
            const codegen_spot spot = codegen_tree_spot(task, level);
            entry = child_of(task, entry, block->states[spot.line][spot.place]);
        }
        return (int)entry;
    }
    unsigned index = 0;
    for (int cell = 0; cell < 9; cell++) {
        const codegen_spot spot = spot_at(task, cell % 3, cell / 3);
        index = 2 * index + block->states[spot.line][spot.place];
    }
    return core_map_get(&task->map, index);
}
