/* What the files that make rules share. */
#ifndef CORE_RULES_RULE_BUILD_H
#define CORE_RULES_RULE_BUILD_H

#include "core/rule.h"

/* The bits of a map's block. */
enum { CORE_BLOCKS = 512, CORE_MIDDLE = 0020, CORE_RING = 0757 };

static inline void core_map_set(core_map *map, unsigned block, bool value)
{
    map->words[block / 64] &= ~(UINT64_C(1) << block % 64);
    map->words[block / 64] |= (uint64_t)value << block % 64;
}

/* Makes `rule` a map rule, given the true next state of each block. */
void core_rule_set_map(core_rule *rule, const core_map *map, int states);

/* Each fills in a zeroed rule from text without blanks or suffix, and leaves the rule to be
 * released even if it fails. `lower` is the text in lower case. */
bool core_parse_map_rule(const char *text, const char *lower, core_rule *rule, gridstep_error *err);
bool core_parse_range_rule(const char *lower, core_rule *rule, gridstep_error *err);

/* Whether the text is meant for the second of those. */
bool core_is_range_rule(const char *lower);

/* Either of them, from text that may have blanks and capitals. */
bool core_parse_notation(const char *text, const core_rule **rule, gridstep_error *err);

bool core_read_rule_file(const char *path, const core_rule **rule, gridstep_error *err);

/* core_rule_compile for text that starts after `lines_before` lines of the file `source`. */
bool core_compile_rule_text(const char *path, const char *source, size_t lines_before,
                            const char *text, size_t size, const core_rule **rule,
                            gridstep_error *err);

/* Whether `name` and `ending` spell `other`, but for case, blanks and punctuation within words. */
bool core_is_alike(const char *name, const char *ending, const char *other);

/* Succeeds with *rule NULL if none of them has that name. */
bool core_find_embedded(const char *name, const core_embedded_rules *embedded,
                        const core_rule **rule, gridstep_error *err);

/* Succeeds with *rule NULL if nothing has that name, and the second then says so. */
bool core_find_named(const char *name, const core_rule_places *places, const core_rule **rule,
                     gridstep_error *err);
bool core_refuse_name(const char *name, const core_rule_places *places, gridstep_error *err);

/* A zeroed rule with one holder, or NULL. */
core_rule *core_rule_new(void);

/* Hands `name` over to the rule. */
bool core_rule_take_name(core_rule *rule, base_text *name, gridstep_error *err);

#endif
