/* Parses and prints the boundaries of a model, in YAML and in the syntax of the boundary option. */
#ifndef LANGUAGE_BOUNDARY_H
#define LANGUAGE_BOUNDARY_H

#include "compiler/language/document.h"
#include "core/model.h"

/* Changes the edges of the axes that `item` names, and no others. The model gives its axes and its
 * type. Only a temporary's side may be `computed`. */
bool language_read_boundary(const language_source *source, const core_model *model,
                            const language_item *item, bool is_for_temporary,
                            core_edge edges[CORE_MAX_AXES][2]);

/* Adds YAML that gives these edges to the model's axes. */
void language_format_boundary(const core_model *model, const core_edge edges[CORE_MAX_AXES][2],
                              base_text *yaml);

/* Reads "x", "y" or "z", which the model must have. */
bool language_read_axis(const language_source *source, const core_model *model,
                        const language_item *item, int *axis);

#endif
