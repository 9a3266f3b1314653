/* Plans and constants for kernels/families/range.cl. */
#include <kernels/shared/rule_data.h>
#include <stdlib.h>

#include "planner/range_terms.h"
#include "planner/strips.h"

/* Where the kernel finds the outcomes. */
enum { COMPILED, LISTED, TABLED };
enum { MAX_COMPILED_FLIPS = 24, MAX_LISTED_FLIPS = 64 };

/* From here on, counting a span of a row word by word is slower than keeping ranks. */
enum { MIN_RANKED_RADIUS = 128 };

/* A variant's code holds that place and, since choosing it is slow, the walk of RANGE_TERMS. */
static uint32_t code_of(uint32_t outcomes, planner_walk walk)
{
    return outcomes | (uint32_t)walk.order << 2 | (uint32_t)(walk.stride == 2) << 4 |
           (uint32_t)walk.first_compiled << 5 | walk.terms << 7;
}

static uint32_t outcomes_of(planner_variant variant)
{
    return variant.code & 3;
}

static planner_walk walk_of(uint32_t code)
{
    return (planner_walk){.order = (int)(code >> 2 & 3),
                          .stride = 1 + (int)(code >> 4 & 1),
                          .first_compiled = (int)(code >> 5 & 3),
                          .terms = code >> 7};
}

static uint32_t bits_for(uint32_t limit)
{
    return 32 - (uint32_t)__builtin_clz(limit);
}

/* A negative count wraps round to one above the highest. The adders need three bits. */
static uint32_t count_bits(const core_range *range)
{
    return bits_for(BASE_MAX(range->cells + (uint32_t)-range->lowest, 7));
}

static int method_for(const core_rule *rule)
{
    const core_shape shape = rule->range.neighbourhood.shape;
    if (shape == CORE_WEIGHTED) return RANGE_TERMS;
    if (shape == CORE_SQUARE && rule->radius > 2) return RANGE_ROWS;
    return shape == CORE_DIAMOND && rule->radius > 12 ? RANGE_DIAGONALS : RANGE_OUTLINE;
}

static planner_row_cost cost_of_terms(const core_range *range, planner_walk walk)
{
    enum { COMPILED_TERM = 6, LISTED_TERM = 12 };
    const core_neighbourhood *n = &range->neighbourhood;
    const uint32_t side = 2 * (uint32_t)n->radius + 1, reads = 1 + n->is_triangular;
    const uint32_t first_terms = BASE_MIN(range->cells, 2 * side * side); /* roughly */
    return (planner_row_cost){
        .marks_live = true,
        .weight_runs = core_has_state_weights(n) ? bits_for(core_max_state_weight(n) | 1) : 0,
        .pad_words = (uint32_t)n->radius / 32 + 1,
        .cost =
            walk.terms * reads * (walk.first_compiled <= walk.order ? COMPILED_TERM : LISTED_TERM) +
            (6 + 3 * (uint32_t)walk.order) * count_bits(range),
        .start_cost = (uint32_t)(walk.order * walk.stride) * first_terms * reads *
                      (walk.first_compiled ? LISTED_TERM : COMPILED_TERM),
    };
}

static planner_row_cost row_cost_of(const planner_job *job, uint32_t code)
{
    const core_rule *rule = job->rules[0];
    const int method = method_for(rule);
    if (method == RANGE_TERMS) return cost_of_terms(&rule->range, walk_of(code));
    const uint32_t radius = (uint32_t)rule->radius, bits = count_bits(&rule->range);
    const bool is_ranked = radius >= MIN_RANKED_RADIUS;
    const uint32_t row_count = is_ranked ? 24 : 8 + radius / 2;
    const uint32_t changes[] = {[RANGE_OUTLINE] = 24 * radius,
                                [RANGE_ROWS] = 14 * bits + 2 * row_count,
                                [RANGE_DIAGONALS] = 40 * bits + radius};
    return (planner_row_cost){
        .marks_live = true,
        .is_ranked = is_ranked,
        .pad_words = radius / 32 + (method == RANGE_DIAGONALS ? 2 : 1),
        .cost = changes[method] + 6 * bits,
        .start_cost = (2 * radius + 1) * (16 + row_count) + 12 * bits,
    };
}

/* Counts the places where one outcome changes, and lists them unless `flips` is NULL. */
static uint32_t find_flips(const core_range *range, unsigned parity, unsigned outcome,
                           uint32_t *flips)
{
    uint32_t found = 0;
    for (uint32_t count = 0; count <= range->cells + (range->lowest < 0); count++) {
        const bool is_so = count <= range->cells && core_range_get(range, parity, count) & outcome;
        if (is_so == found % 2) continue;
        if (flips) flips[found] = count;
        found++;
    }
    return found;
}

static uint32_t count_flips(const core_range *range, unsigned parity)
{
    return find_flips(range, parity, CORE_BORN, NULL) +
           find_flips(range, parity, CORE_SURVIVES, NULL);
}

static bool accepts(const planner_job *job, bool in_groups, planner_variant *variant)
{
    const core_rule *first = job->rules[0];
    if (first->kind != CORE_RANGE) return false;
    uint32_t flips = 0;
    for (size_t r = 0; r < job->rule_count; r++)
        for (unsigned parity = 0; parity <= core_rule_alternates(job->rules[r]); parity++)
            flips = BASE_MAX(flips, count_flips(&job->rules[r]->range, parity));
    const uint32_t outcomes = flips > MAX_LISTED_FLIPS                            ? TABLED
                              : flips > MAX_COMPILED_FLIPS || job->rule_count > 1 ? LISTED
                                                                                  : COMPILED;
    planner_walk walk = {0};
    if (method_for(first) == RANGE_TERMS)
        walk = planner_choose_walk(&first->range.neighbourhood, count_bits(&first->range));
    const uint32_t code = code_of(outcomes, walk);
    if (!planner_strips_variant(job, row_cost_of(job, code), in_groups, variant)) return false;
    variant->code = code;
    return true;
}

static planner_plan plan(const planner_job *job, planner_variant variant, uint32_t width,
                         uint32_t height)
{
    return planner_strips_plan(job, variant, row_cost_of(job, variant.code), width, height);
}

static bool add_outcomes(const core_rule *rule, unsigned parity, bool is_table, planner_data *all)
{
    const core_range *range = &rule->range;
    /* Garbage past the end of a row can make any count that fits its bits. */
    const size_t table_words = ((size_t)1 << count_bits(range)) / sizeof(uint32_t);
    uint32_t *words =
        planner_data_add(all, RANGE_LISTS + (is_table ? table_words : count_flips(range, parity)));
    if (!words) return false;
    uint32_t *lists = words + RANGE_LISTS;
    words[RANGE_LAST_STATE] = (uint32_t)rule->states - 1;
    for (uint32_t count = 0; is_table && count <= range->cells; count++)
        ((uint8_t *)lists)[count] = (uint8_t)core_range_get(range, parity, count);
    if (is_table) return true;
    words[RANGE_BIRTH_FLIPS] = find_flips(range, parity, CORE_BORN, lists);
    words[RANGE_SURVIVAL_FLIPS] =
        find_flips(range, parity, CORE_SURVIVES, lists + words[RANGE_BIRTH_FLIPS]);
    return true;
}

static bool add_rule(const core_rule *rule, bool is_table, planner_data *all, gridstep_error *err)
{
    const size_t start = all->count;
    if (!add_outcomes(rule, 0, is_table, all)) return base_out_of_memory(err);
    if (!core_rule_alternates(rule)) return true;
    all->words[start + RANGE_ODD_STEPS] = (uint32_t)(all->count - start);
    return add_outcomes(rule, 1, is_table, all) || base_out_of_memory(err);
}

/* The job's rules have one neighbourhood, so they all use the sums that follow the first. */
static bool data(const planner_job *job, planner_variant variant, const core_rule *rule,
                 planner_data *all, gridstep_error *err)
{
    (void)job;
    const size_t start = all->count;
    if (!add_rule(rule, outcomes_of(variant) == TABLED, all, err)) return false;
    if (method_for(rule) != RANGE_TERMS) return true;
    all->words[start + RANGE_SUMS] =
        (uint32_t)(start ? all->words[RANGE_SUMS] - start : all->count);
    return start || planner_add_term_lists(&rule->range.neighbourhood, walk_of(variant.code),
                                           count_bits(&rule->range), all, err);
}

static bool add_own_rule(const core_rule *rule, base_text *text, gridstep_error *err)
{
    planner_data own = {0};
    const bool ok = add_rule(rule, false, &own, err);
    base_text_add(text, "#define COMPILED_RULE");
    for (size_t i = 0; i < own.count; i++) base_text_add(text, " %u,", own.words[i]);
    base_text_add(text, "\n");
    free(own.words);
    return ok;
}

static void add_reach(const core_neighbourhood *n, base_text *text)
{
    base_text_add(text, "#define EDGE_BITS %u\n", bits_for(2 * (2 * (uint32_t)n->radius + 1)));
    if (n->shape == CORE_SQUARE || n->shape == CORE_DIAMOND) {
        base_text_add(text, "#define REACH(k) (RADIUS%s)\n",
                      n->shape == CORE_DIAMOND ? " - (k)" : "");
        return;
    }
    base_text_add(text, "#define REACH(k) reaches[k]\nconstant int reaches[] = {");
    for (int k = 0; k <= n->radius; k++)
        base_text_add(text, "%d,", core_range_reach(n->shape, n->radius, k));
    base_text_add(text, "};\n");
}

static void add_state_weights(const core_rule *rule, base_text *text)
{
    base_text_add(text, "#define STATE_WEIGHTS");
    for (int state = 0; state < 1 << core_planes_for(rule->states); state++)
        base_text_add(text, " %d,", rule->range.neighbourhood.state_weights[state]);
    base_text_add(text, "\n");
}

static bool source(const planner_job *job, planner_variant variant, base_text *text,
                   gridstep_error *err)
{
    const core_rule *rule = job->rules[0];
    const core_neighbourhood *n = &rule->range.neighbourhood;
    const planner_walk walk = walk_of(variant.code);
    const uint32_t bits = count_bits(&rule->range);
    const bool has_terms = method_for(rule) == RANGE_TERMS;
    if (core_has_state_weights(n)) add_state_weights(rule, text);
    planner_start_strips(job, variant, row_cost_of(job, variant.code), text);
    base_text_add(text, "#define METHOD %d\n#define TABLED %d\n#define ALTERNATES %d\n",
                  method_for(rule), outcomes_of(variant) == TABLED, planner_alternates(job));
    base_text_add(text, "#define BITS %u\n#define STRIDE %d\n", bits, walk.stride);
    if (has_terms) planner_add_term_source(n, walk, bits, text);
    if (!has_terms) add_reach(n, text);
    if (outcomes_of(variant) == COMPILED && !add_own_rule(rule, text, err)) return false;
    planner_add_file(text, "gates.cl");
    planner_add_file(text, "bit_sliced.cl");
    planner_add_file(text, has_terms ? "range_terms.cl" : "range_counts.cl");
    planner_add_file(text, "range.cl");
    planner_end_strips(text);
    return true;
}

PLANNER_STRIPS_FAMILIES(range)
