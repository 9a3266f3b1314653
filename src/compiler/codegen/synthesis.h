/* Synthesis: builds a correct but unoptimised circuit for a specification. */
#ifndef CODEGEN_SYNTHESIS_H
#define CODEGEN_SYNTHESIS_H

#include "compiler/codegen/truth.h"

/* Returns a network with the inputs' truth tables and no gates, for the caller to free. NULL if
 * memory ran out. */
network *synthesis_new_network(const codegen_spec *spec);

enum { SYNTHESIS_MAX_VARIABLES = 20 };

/* A circuit with more gates takes many seconds to compile, and is little faster than looking the
 * tree up. Each gate expands to at most three two-input gates, and those must fit too. */
enum { SYNTHESIS_MAX_GATES = 480 };

/* The order in which a decision tree tests its variables: the cell, the counts and single
 * neighbours. */
typedef struct {
    struct {
        uint8_t variable;
        bool is_inverted, is_mux; /* see add_decision in synthesis.c */
    } levels[SYNTHESIS_MAX_VARIABLES];
    int count; /* 0 if there is no order to choose */
} decision_order;

/* A starting order. A nearly totalistic map does best with the counts first, and any other with
 * them last. */
decision_order synthesis_first_order(const codegen_spec *spec, bool counts_first);

/* Fills in the network's circuit. Returns false if it is too large, which cannot happen with the
 * starting order if codegen_initial_size accepts the specification. */
bool synthesis_build(const codegen_spec *spec, int fan_in, const decision_order *order,
                     network *net);

#endif
