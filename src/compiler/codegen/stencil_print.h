/* What the printers of a model's code share, private to this folder. */
#ifndef CODEGEN_STENCIL_PRINT_H
#define CODEGEN_STENCIL_PRINT_H

#include "compiler/codegen/stencil.h"

/* In OpenCL C. A bool is an int that is 0 or not. */
const char *codegen_type_name(core_type type);

/* A node as an expression in the variables of its arguments. */
void codegen_print_value(const codegen_stencil *s, const core_code *code, const core_node *node,
                         base_text *out);

/* A line of a macro that declares the node's variable. */
void codegen_print_node(const codegen_stencil *stencil, const core_code *code, core_ref ref,
                        base_text *out);

/* Defines the macro `name` with scaled arithmetic. It falls back on PLAIN_<name> for a member
 * that is not scaled. `roots` has a node for each slot. */
void codegen_print_scaled(const codegen_stencil *stencil, const core_code *code,
                          const core_ref *roots, const char *name, base_text *out);

#endif
