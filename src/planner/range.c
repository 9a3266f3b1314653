/* Plans and constants for kernels/families/range.cl. */
#include <kernels/shared/rule_data.h>
#include <stdlib.h>
#include <string.h>

#include "planner/strips.h"

/* A variant's code says where the kernel finds the outcomes. */
enum { COMPILED, LISTED, TABLED };
enum { MAX_COMPILED_FLIPS = 24, MAX_LISTED_FLIPS = 64 };

/* From here on, counting a span of a row word by word is slower than keeping ranks. */
enum { MIN_RANKED_RADIUS = 128 };

static uint32_t bits_for(uint32_t limit)
{
    return 32 - (uint32_t)__builtin_clz(limit);
}

static int method_for(const core_rule *rule)
{
    if (rule->range.shape == CORE_SQUARE && rule->radius > 2) return RANGE_ROWS;
    return rule->range.shape == CORE_DIAMOND && rule->radius > 12 ? RANGE_DIAGONALS : RANGE_OUTLINE;
}

static planner_row_cost row_cost_of(const planner_job *job)
{
    const core_rule *rule = job->rules[0];
    const uint32_t radius = (uint32_t)rule->radius, bits = bits_for(rule->range.cells);
    const bool is_ranked = radius >= MIN_RANKED_RADIUS;
    const uint32_t row_count = is_ranked ? 24 : 8 + radius / 2;
    const uint32_t changes[] = {[RANGE_OUTLINE] = 24 * radius,
                                [RANGE_ROWS] = 14 * bits + 2 * row_count,
                                [RANGE_DIAGONALS] = 40 * bits + radius};
    return (planner_row_cost){
        .marks_live = true,
        .is_ranked = is_ranked,
        .pad_words = radius / 32 + (method_for(rule) == RANGE_DIAGONALS ? 2 : 1),
        .cost = changes[method_for(rule)] + 6 * bits,
        .start_cost = (2 * radius + 1) * (16 + row_count) + 12 * bits,
    };
}

/* Counts the places where one outcome changes, and lists them unless `flips` is NULL. */
static uint32_t find_flips(const core_range *range, unsigned outcome, uint32_t *flips)
{
    uint32_t found = 0;
    for (uint32_t count = 0; count <= range->cells; count++) {
        if (!!(range->outcomes[count] & outcome) == found % 2) continue;
        if (flips) flips[found] = count;
        found++;
    }
    return found;
}

static uint32_t count_flips(const core_range *range)
{
    return find_flips(range, CORE_BORN, NULL) + find_flips(range, CORE_SURVIVES, NULL);
}

static bool accepts(const planner_job *job, bool in_groups, planner_variant *variant)
{
    if (job->rules[0]->kind != CORE_RANGE) return false;
    uint32_t flips = 0;
    for (size_t r = 0; r < job->rule_count; r++)
        flips = BASE_MAX(flips, count_flips(&job->rules[r]->range));
    if (!planner_strips_variant(job, row_cost_of(job), in_groups, variant)) return false;
    variant->code = flips > MAX_LISTED_FLIPS                            ? TABLED
                    : flips > MAX_COMPILED_FLIPS || job->rule_count > 1 ? LISTED
                                                                        : COMPILED;
    return true;
}

static planner_plan plan(const planner_job *job, planner_variant variant, uint32_t width,
                         uint32_t height)
{
    return planner_strips_plan(job, variant, row_cost_of(job), width, height);
}

static bool data(const planner_job *job, planner_variant variant, const core_rule *rule,
                 planner_data *all, gridstep_error *err)
{
    (void)job;
    const core_range *range = &rule->range;
    /* Garbage past the end of a row can make any count that fits its bits. */
    const size_t table_words = ((size_t)1 << bits_for(range->cells)) / sizeof(uint32_t);
    uint32_t *words = planner_data_add(
        all, RANGE_LISTS + (variant.code == TABLED ? table_words : count_flips(range)));
    if (!words) return base_out_of_memory(err);
    words[RANGE_LAST_STATE] = (uint32_t)rule->states - 1;
    if (variant.code == TABLED) {
        memcpy(words + RANGE_LISTS, range->outcomes, range->cells + 1);
        return true;
    }
    words[RANGE_BIRTH_FLIPS] = find_flips(range, CORE_BORN, words + RANGE_LISTS);
    words[RANGE_SURVIVAL_FLIPS] =
        find_flips(range, CORE_SURVIVES, words + RANGE_LISTS + words[RANGE_BIRTH_FLIPS]);
    return true;
}

static bool add_own_rule(const planner_job *job, planner_variant variant, base_text *text,
                         gridstep_error *err)
{
    planner_data own = {0};
    const bool ok = data(job, variant, job->rules[0], &own, err);
    base_text_add(text, "#define COMPILED_RULE");
    for (size_t i = 0; i < own.count; i++) base_text_add(text, " %u,", own.words[i]);
    base_text_add(text, "\n");
    free(own.words);
    return ok;
}

static void add_reach(const core_rule *rule, base_text *text)
{
    if (rule->range.shape != CORE_DISC) {
        base_text_add(text, "#define REACH(k) (RADIUS%s)\n",
                      rule->range.shape == CORE_DIAMOND ? " - (k)" : "");
        return;
    }
    base_text_add(text, "#define REACH(k) reaches[k]\nconstant int reaches[] = {");
    for (int k = 0; k <= rule->radius; k++)
        base_text_add(text, "%d,", core_range_reach(CORE_DISC, rule->radius, k));
    base_text_add(text, "};\n");
}

static bool source(const planner_job *job, planner_variant variant, base_text *text,
                   gridstep_error *err)
{
    const core_rule *rule = job->rules[0];
    planner_start_strips(job, variant, row_cost_of(job), text);
    base_text_add(text, "#define METHOD %d\n#define TABLED %d\n", method_for(rule),
                  variant.code == TABLED);
    base_text_add(text, "#define BITS %u\n#define EDGE_BITS %u\n", bits_for(rule->range.cells),
                  bits_for(2 * (2 * (uint32_t)rule->radius + 1)));
    add_reach(rule, text);
    if (variant.code == COMPILED && !add_own_rule(job, variant, text, err)) return false;
    planner_add_file(text, "bit_sliced.cl");
    planner_add_file(text, "range_counts.cl");
    planner_add_file(text, "range.cl");
    planner_end_strips(text);
    return true;
}

PLANNER_STRIPS_FAMILIES(range)
