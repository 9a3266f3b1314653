/* Chooses how far ahead of the stores each value of a pipeline is computed, so that the fewest
 * registers are kept from one iteration to the next. This is the retiming of Leiserson and Saxe
 * (1991): a linear program, solved through its dual, a flow of least cost.
 *
 * It finds by itself that a short stencil should keep the planes that it reads, and that a wide sum
 * should keep partial sums instead. */
#include <limits.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/pipeline.h"

/* Each value has two variables: its lead, and the least lead at which it is read. They differ by
 * the iterations that it is kept. One more is the lead of the stores. */
typedef struct {
    int lead;
    int supply;     /* the registers that raising it by 1 would save */
    int first;      /* of its arcs */
    int visit, via; /* the search that last reached it, and by which arc */
} variable;

/* The constraint to >= from + gap, followed by its reverse. Flow may go along a constraint that
 * is tight, or back where it has gone. */
typedef struct {
    int to, next, gap, flow;
} arc;

typedef struct {
    variable *variables;
    arc *arcs;
    int *queue;
    int arc_count, visit;
} network;

static int lead_of(int value)
{
    return 2 * value + 1;
}

static int last_read_of(int value)
{
    return 2 * value + 2;
}

enum { STORES = 0, NO_ARC = 0 };

static void constrain(network *n, int from, int to, int gap)
{
    n->arcs[n->arc_count] = (arc){to, n->variables[from].first, gap};
    n->variables[from].first = n->arc_count++;
    n->arcs[n->arc_count] = (arc){from, n->variables[to].first};
    n->variables[to].first = n->arc_count++;
}

static int delay_of(const codegen_pipeline *p, const codegen_value *reader)
{
    return reader->kind == CODEGEN_UNPACK     ? p->shape.load_delay
           : reader->kind == CODEGEN_EXCHANGE ? p->shape.send_delay
                                              : 0;
}

int codegen_value_words(const codegen_pipeline *p, const codegen_value *value)
{
    const size_t bytes =
        value->kind == CODEGEN_LOAD
            ? (size_t)value->cells * core_item_size(p->stencil->model, value->node.index)
            : core_type_size(value->node.type);
    return BASE_MAX((int)bytes / 4, 1);
}

/* Readers come first, so this also starts each value as late as it can be. A check takes a value
 * as it is computed, and so does not keep it. */
static void add_read(network *n, const codegen_pipeline *p, int reader, codegen_operand operand,
                     int delay, bool keeps)
{
    const codegen_value *value = &p->values[operand.value];
    if (value->is_recomputed) return;
    const int at = n->variables[reader].lead + operand.ahead;
    variable *lead = &n->variables[lead_of(operand.value)];
    variable *last = &n->variables[last_read_of(operand.value)];
    lead->lead = lead->first ? BASE_MAX(lead->lead, at + delay) : at + delay;
    constrain(n, reader, lead_of(operand.value), operand.ahead + delay);
    if (!keeps) return;
    last->lead = last->first ? BASE_MIN(last->lead, at) : at;
    constrain(n, last_read_of(operand.value), reader, -operand.ahead);
    last->supply = codegen_value_words(p, value);
    lead->supply = -last->supply;
}

static int slack_of(const network *n, int from, const arc *a)
{
    return n->variables[a->to].lead - n->variables[from].lead - a->gap;
}

/* Returns the nearest variable that can take flow from `source`. If there is none, it raises all
 * that it reached until one more constraint is tight, and returns CORE_NONE. */
static int search(network *n, int source)
{
    int count = 0;
    n->queue[count++] = source;
    n->variables[source].visit = ++n->visit;
    for (int i = 0; i < count; i++)
        for (int a = n->variables[n->queue[i]].first; a != NO_ARC; a = n->arcs[a].next) {
            variable *to = &n->variables[n->arcs[a].to];
            const bool is_open =
                a % 2 ? n->arcs[a - 1].flow : !slack_of(n, n->queue[i], &n->arcs[a]);
            if (!is_open || to->visit == n->visit) continue;
            to->visit = n->visit;
            to->via = a;
            if (to->supply < 0) return n->arcs[a].to;
            n->queue[count++] = n->arcs[a].to;
        }
    int rise = INT_MAX;
    for (int i = 0; i < count; i++)
        for (int a = n->variables[n->queue[i]].first; a != NO_ARC; a = n->arcs[a].next)
            if (a % 2 == 0 && n->variables[n->arcs[a].to].visit != n->visit)
                rise = BASE_MIN(rise, slack_of(n, n->queue[i], &n->arcs[a]));
    for (int i = 0; i < count; i++) n->variables[n->queue[i]].lead += rise;
    return CORE_NONE;
}

static void drain(network *n, int source)
{
    while (n->variables[source].supply > 0) {
        const int end = search(n, source);
        if (end == CORE_NONE) continue;
        n->variables[source].supply--;
        n->variables[end].supply++;
        for (int at = end; at != source;) {
            const int a = n->variables[at].via;
            n->arcs[a - a % 2].flow += a % 2 ? -1 : 1;
            at = n->arcs[a ^ 1].to;
        }
    }
}

static void note_read(codegen_pipeline *p, int lead, codegen_operand operand)
{
    codegen_value *value = &p->values[operand.value];
    if (!value->is_recomputed)
        value->kept = BASE_MAX(value->kept, value->lead - lead - operand.ahead);
}

static void take_schedule(codegen_pipeline *p, const network *n)
{
    for (int i = 0; i < (int)p->count; i++) {
        codegen_value *value = &p->values[i];
        if (!value->is_needed || value->is_recomputed) continue;
        value->lead = n->variables[lead_of(i)].lead - n->variables[STORES].lead;
        p->lead_in = BASE_MAX(p->lead_in, value->lead + value->before[CODEGEN_PLANES]);
        for (int a = 0; a < value->arity; a++) note_read(p, value->lead, value->args[a]);
    }
    for (size_t i = 0; i < p->result_count; i++)
        if (p->results[i].is_stored) note_read(p, 0, p->results[i].operand);
}

bool codegen_pipeline_schedule(codegen_pipeline *p)
{
    const size_t variables = 2 * p->count + 1;
    network n = {calloc(variables, sizeof *n.variables),
                 calloc(4 * (3 * p->count + p->result_count) + 2, sizeof *n.arcs),
                 calloc(variables, sizeof *n.queue), .arc_count = 2};
    const bool ok = n.variables && n.arcs && n.queue;
    for (size_t i = 0; ok && i < p->result_count; i++)
        add_read(&n, p, STORES, p->results[i].operand, 0, p->results[i].is_stored);
    for (int i = (int)p->count; ok && i--;) {
        const codegen_value *value = &p->values[i];
        for (int a = 0; value->is_needed && a < value->arity; a++)
            add_read(&n, p, lead_of(i), value->args[a], delay_of(p, value), true);
    }
    for (int i = (int)p->count; ok && i--;) drain(&n, last_read_of(i));
    if (ok) take_schedule(p, &n);
    free(n.variables);
    free(n.arcs);
    free(n.queue);
    return ok;
}
