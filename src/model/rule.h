/* Life-like rules: two states, and a count of the eight neighbours. */
#ifndef MODEL_RULE_H
#define MODEL_RULE_H

#include "model/domain.h"

/* Bit n is set if a cell with n live neighbours is born, or survives. Never born with 0. */
typedef struct {
    uint16_t birth, survival;
} model_rule;

#define MODEL_LIFE ((model_rule){.birth = 1 << 3, .survival = 1 << 2 | 1 << 3})

/* Parses a rule in any of Golly's spellings. *domain is the grid of its suffix, or the plane. */
bool model_rule_parse(const char *text, model_rule *rule, model_domain *domain,
                      gridstep_error *err);

/* The canonical name, such as "B3/S23:T70,9". domain may be NULL. */
base_label model_rule_name(model_rule rule, const model_domain *domain);

#endif
