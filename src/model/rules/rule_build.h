/* What the files that make rules share. */
#ifndef MODEL_RULE_BUILD_H
#define MODEL_RULE_BUILD_H

#include "model/rule.h"

/* The bits of a map's block. */
enum { MODEL_BLOCKS = 512, MODEL_MIDDLE = 0020, MODEL_RING = 0757 };

static inline void model_map_set(model_map *map, unsigned block, bool value)
{
    map->words[block / 64] &= ~(UINT64_C(1) << block % 64);
    map->words[block / 64] |= (uint64_t)value << block % 64;
}

/* Makes `rule` a map rule, given the true next state of each block. */
void model_rule_set_map(model_rule *rule, const model_map *map, int states);

/* Each fills in a zeroed rule from text without blanks or suffix, and leaves the rule to be
 * released even if it fails. `lower` is the text in lower case. */
bool model_parse_map_rule(const char *text, const char *lower, model_rule *rule,
                          gridstep_error *err);
bool model_parse_range_rule(const char *lower, model_rule *rule, gridstep_error *err);

/* Whether the text is meant for the second of those. */
bool model_is_range_rule(const char *lower);

/* Either of them, from text that may have blanks and capitals. */
bool model_parse_notation(const char *text, const model_rule **rule, gridstep_error *err);

bool model_read_rule_file(const char *path, const model_rule **rule, gridstep_error *err);

/* model_rule_compile for text that starts after `lines_before` lines of the file `source`. */
bool model_compile_rule_text(const char *path, const char *source, size_t lines_before,
                             const char *text, size_t size, const model_rule **rule,
                             gridstep_error *err);

/* Whether `name` and `ending` spell `other`, but for case, blanks and punctuation within words. */
bool model_is_alike(const char *name, const char *ending, const char *other);

/* Succeeds with *rule NULL if none of them has that name. */
bool model_find_embedded(const char *name, const model_embedded_rules *embedded,
                         const model_rule **rule, gridstep_error *err);

/* Succeeds with *rule NULL if nothing has that name, and the second then says so. */
bool model_find_named(const char *name, const model_rule_places *places, const model_rule **rule,
                      gridstep_error *err);
bool model_refuse_name(const char *name, const model_rule_places *places, gridstep_error *err);

/* A zeroed rule with one holder, or NULL. */
model_rule *model_rule_new(void);

/* Hands `name` over to the rule. */
bool model_rule_take_name(model_rule *rule, base_text *name, gridstep_error *err);

#endif
