/* Finds the long sums in a model's code, which can be printed as loops over a table.
 *
 * A link is an operation on an accumulator and a read, such as fma(0.5, u[1,2], sum). A chain is
 * a series of links, each used by the next alone, that differ only in their offsets and
 * literals. A loop takes them in the same order, and so gives the same bits. */
#ifndef CODEGEN_CHAINS_H
#define CODEGEN_CHAINS_H

#include "core/code.h"

typedef struct {
    int length;  /* of the chain that ends at this node; 0 if it is not a link */
    int carried; /* which of its arguments is the accumulator */
} codegen_link;

/* An entry for each node, which the caller frees; NULL if memory ran out. */
codegen_link *codegen_find_links(const core_code *code, const core_ref *roots, int count);

/* Whether a node is a literal, or a real one negated; if so, gives its bits. */
bool codegen_literal_bits(const core_code *code, core_ref ref, core_bits *bits);

/* The node itself; or where it flushes a read for the arithmetic that follows, that read. */
const core_node *codegen_operand_node(const core_code *code, core_ref ref);

/* Whether an argument of a link comes from the table, since it may differ from link to link. */
bool codegen_is_table_operand(const core_code *code, core_ref ref);

#endif
