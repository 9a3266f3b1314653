#include "model/rules/rule_build.h"

#include <stdlib.h>
#include <string.h>

model_map model_map_of_counts(model_counts counts)
{
    model_map map = {{0}};
    for (unsigned block = 0; block < MODEL_BLOCKS; block++) {
        const unsigned list = block & MODEL_MIDDLE ? counts.survival : counts.birth;
        model_map_set(&map, block, list >> __builtin_popcount(block & MODEL_RING) & 1);
    }
    return map;
}

bool model_map_counts(const model_map *map, model_counts *counts)
{
    *counts = (model_counts){0};
    for (unsigned block = 0; block < MODEL_BLOCKS; block++) {
        uint16_t *list = block & MODEL_MIDDLE ? &counts->survival : &counts->birth;
        *list |= (uint16_t)(model_map_get(map, block) << __builtin_popcount(block & MODEL_RING));
    }
    const model_map again = model_map_of_counts(*counts);
    return memcmp(&again, map, sizeof again) == 0;
}

unsigned model_block_image(unsigned block, unsigned symmetry)
{
    unsigned image = 0;
    for (unsigned cell = 0; cell < 9; cell++) {
        const unsigned x = cell % 3, y = cell / 3;
        const unsigned to = symmetry == MODEL_MIRROR_X   ? 3 * y + 2 - x
                            : symmetry == MODEL_MIRROR_Y ? 3 * (2 - y) + x
                                                         : 3 * x + 2 - y;
        image |= (block >> cell & 1) << to;
    }
    return image;
}

static bool map_has_symmetry(const model_map *map, unsigned symmetry)
{
    for (unsigned block = 0; block < MODEL_BLOCKS; block++)
        if (model_map_get(map, block) != model_map_get(map, model_block_image(block, symmetry)))
            return false;
    return true;
}

void model_rule_set_map(model_rule *rule, const model_map *map, int states)
{
    rule->kind = MODEL_MAP;
    rule->states = states;
    rule->radius = 1;
    rule->symmetries = 0;
    for (unsigned symmetry = 1; symmetry <= MODEL_QUARTER_TURN; symmetry *= 2)
        if (map_has_symmetry(map, symmetry)) rule->symmetries |= symmetry;

    /* Cells are stored XOR the background. With B0 that is alive at odd steps, and at even ones
     * too if a full block survives. */
    const unsigned full = MODEL_BLOCKS - 1;
    const bool has_b0 = model_map_get(map, 0);
    const bool background[2] = {has_b0 && model_map_get(map, full), has_b0};
    for (int parity = 0; parity < 2; parity++)
        for (unsigned block = 0; block < MODEL_BLOCKS; block++)
            model_map_set(&rule->maps[parity], block,
                          model_map_get(map, background[parity] ? block ^ full : block) !=
                              background[1 - parity]);
}

model_rule *model_rule_new(void)
{
    model_rule *rule = calloc(1, sizeof *rule);
    if (rule) rule->holders = 1;
    return rule;
}

bool model_rule_take_name(model_rule *rule, base_text *name, gridstep_error *err)
{
    rule->name = name->data;
    return base_text_ok(name, err);
}

const model_rule *model_rule_hold(const model_rule *rule)
{
    if (rule) ((model_rule *)rule)->holders++;
    return rule;
}

void model_rule_release(const model_rule *rule)
{
    model_rule *own = (model_rule *)rule;
    if (!own || --own->holders) return;
    free(own->range.outcomes);
    free(own->tree.entries);
    free(own->name);
    free(own->file_text);
    free(own->path);
    free(own);
}

bool model_rule_equal(const model_rule *a, const model_rule *b)
{
    if (a == b) return true;
    if (a->kind != b->kind || a->states != b->states || a->radius != b->radius) return false;
    if (a->kind == MODEL_MAP) return memcmp(a->maps, b->maps, sizeof a->maps) == 0;
    if (a->kind == MODEL_RANGE)
        return a->range.shape == b->range.shape &&
               memcmp(a->range.outcomes, b->range.outcomes, a->range.cells + 1) == 0;
    const size_t entries = (size_t)a->tree.node_count * (size_t)a->states;
    return a->tree.cells == b->tree.cells && a->tree.node_count == b->tree.node_count &&
           a->tree.root == b->tree.root && a->tree.middle_first == b->tree.middle_first &&
           memcmp(a->tree.entries, b->tree.entries, entries * sizeof *a->tree.entries) == 0;
}

bool model_rule_is_quiescent(const model_rule *rule)
{
    if (rule->kind == MODEL_MAP) return true;
    if (rule->kind == MODEL_RANGE) return !(rule->range.outcomes[0] & MODEL_BORN);
    uint32_t entry = rule->tree.root;
    for (int cell = 0; cell < rule->tree.cells; cell++)
        entry = rule->tree.entries[(size_t)entry * (size_t)rule->states];
    return entry == 0;
}

bool model_rule_check_domain(const model_rule *rule, const model_domain *domain,
                             gridstep_error *err)
{
    const base_label name = base_excerpt(rule->name);
    const model_axis x = domain->axes[MODEL_X], y = domain->axes[MODEL_Y];
    if (x.boundary == MODEL_SPHERE && x.size != y.size)
        return base_invalid(err, "a sphere's width and height must be equal");
    const unsigned outside = BASE_MAX(x.outside, y.outside);
    if (outside >= (unsigned)rule->states)
        return base_invalid(err, "the boundary is fixed:%u, but rule %s has only states 0 to %d",
                            outside, name.text, rule->states - 1);
    if (rule->kind == MODEL_RANGE && model_domain_is_warped(domain))
        return base_invalid(err, "Larger than Life does not run on a shifted torus, a Klein "
                                 "bottle, a cross-surface or a sphere");
    return model_rule_is_quiescent(rule) || model_domain_is_finite(domain) ||
           base_invalid(err,
                        "rule %s brings empty space to life, so it needs a bounded grid: give "
                        "--size, or a suffix such as :T100,100",
                        name.text);
}

base_label model_rule_suffix(const model_rule *rule, const model_domain *domain)
{
    const int64_t shortest = BASE_MIN(domain->axes[MODEL_X].size, domain->axes[MODEL_Y].size);
    if (rule->kind == MODEL_RANGE && shortest < 2 * (int64_t)rule->radius) return (base_label){""};
    return model_domain_suffix(domain);
}
