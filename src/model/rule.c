#include "model/rule.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_RULE = 200 };

typedef struct {
    char letter; /* 'b', 's', or 0 if the list has none */
    uint16_t counts;
} count_list;

static count_list scan_list(const char **text)
{
    count_list list = {0};
    if (**text == 'b' || **text == 's') list.letter = *(*text)++;
    for (; **text >= '0' && **text <= '8'; ++*text) list.counts |= (uint16_t)(1 << (**text - '0'));
    return list;
}

/* Says why parsing stopped at `rest`, naming the family of rules if it is a known one. */
static const char *obstacle(const char *text, const char *rest)
{
    if (text[0] == 'r' && base_is_digit(text[1])) return "Larger than Life is not supported";
    if (text[0] == 'w' && base_is_digit(text[1])) return "Wolfram's rules are not supported";
    if (base_starts_with(text, "map")) return "MAP rules are not supported";
    if (rest > text && *rest == '9') return "a cell has only 8 neighbours";
    if (rest > text && *rest == '/') return "Generations rules are not supported";
    if (rest > text && (strcmp(rest, "v") == 0 || strcmp(rest, "h") == 0))
        return "von Neumann and hexagonal neighbourhoods are not supported";
    if (rest > text && base_is_digit(rest[-1]) && *rest && strchr("-aceijknqrtwyz", *rest))
        return "non-totalistic rules are not supported";
    return "expected counts for birth and survival, such as B3/S23";
}

static bool parse_counts(const char *text, model_counts *rule, gridstep_error *err)
{
    if (strcmp(text, "life") == 0) {
        *rule = MODEL_LIFE;
        return true;
    }
    const char *at = text;
    const count_list first = scan_list(&at);
    const bool has_slash = *at == '/';
    at += has_slash;
    const count_list second = scan_list(&at);
    const bool is_bare = !has_slash && !first.letter && !second.letter;
    if (*at || is_bare || (first.letter && first.letter == second.letter))
        return base_invalid(err, "%s", obstacle(text, at));

    /* With no letters at all, survival comes first. */
    const bool birth_first = first.letter == 'b' || second.letter == 's';
    rule->birth = birth_first ? first.counts : second.counts;
    rule->survival = birth_first ? second.counts : first.counts;
    return !(rule->birth & 1) || base_invalid(err, "rules with B0 are not supported");
}

static bool parse_rule(const char *text, model_counts *rule, model_domain *domain,
                       gridstep_error *err)
{
    char plain[LONGEST_RULE + 1] = {0}; /* in lower case and without blanks */
    size_t length = 0;
    for (; *text; text++) {
        if (*text == ' ' || *text == '\t') continue;
        if (length == LONGEST_RULE)
            return base_invalid(err, "it is longer than %d characters", LONGEST_RULE);
        plain[length++] = (char)tolower((unsigned char)*text);
    }
    char *colon = strchr(plain, ':');
    if (colon) *colon = '\0';
    *domain = (model_domain){0};
    return parse_counts(plain, rule, err) &&
           (!colon || model_domain_parse_suffix(colon + 1, domain, err));
}

static base_label digits_of(uint16_t counts)
{
    base_label digits = {""};
    char *end = digits.text;
    for (int n = 0; n <= 8; n++)
        if (counts >> n & 1) *end++ = (char)('0' + n);
    return digits;
}

base_label model_counts_name(model_counts counts)
{
    return base_label_of("B%s/S%s", digits_of(counts.birth).text, digits_of(counts.survival).text);
}

model_map model_map_of_counts(model_counts counts)
{
    model_map map = {{0}};
    for (unsigned block = 0; block < 512; block++) {
        const unsigned list = block & 0020 ? counts.survival : counts.birth;
        map.words[block / 64] |= (uint64_t)(list >> __builtin_popcount(block & 0757) & 1)
                                 << block % 64;
    }
    return map;
}

bool model_map_counts(const model_map *map, model_counts *counts)
{
    *counts = (model_counts){0};
    for (unsigned block = 0; block < 512; block++) {
        uint16_t *list = block & 0020 ? &counts->survival : &counts->birth;
        *list |= (uint16_t)(model_map_get(map, block) << __builtin_popcount(block & 0757));
    }
    const model_map again = model_map_of_counts(*counts);
    return memcmp(&again, map, sizeof again) == 0;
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
           a->tree.root == b->tree.root &&
           memcmp(a->tree.entries, b->tree.entries, entries * sizeof *a->tree.entries) == 0;
}

bool model_rule_parse(const char *text, const model_rule **rule, model_domain *domain,
                      gridstep_error *err)
{
    model_counts counts;
    if (!parse_rule(text, &counts, domain, err))
        return base_invalid(err, "rule '%s': %s", base_excerpt(text).text, err->message);
    model_rule *made = malloc(sizeof *made);
    char *name = strdup(model_counts_name(counts).text);
    if (!made || !name) {
        free(made);
        free(name);
        return base_out_of_memory(err);
    }
    const model_map map = model_map_of_counts(counts);
    *made = (model_rule){MODEL_MAP,   2,
                         1,           MODEL_MIRROR_X | MODEL_MIRROR_Y | MODEL_QUARTER_TURN,
                         {map, map},  .name = name,
                         .holders = 1};
    *rule = made;
    return true;
}
