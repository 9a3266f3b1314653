/* Boundaries, in every spelling that a model or --boundary has for them. */
#ifndef LANGUAGE_BOUNDARY_H
#define LANGUAGE_BOUNDARY_H

#include "compiler/language/document.h"
#include "core/model.h"

/* Changes the edges of the axes that `item` names, and no others. The model gives its axes and its
 * type. */
bool language_read_boundary(const language_source *source, const core_model *model,
                            const language_item *item, core_edge edges[CORE_MAX_AXES][2]);

/* The same, but a side may also be `computed`. */
bool language_read_temporary_boundary(const language_source *source, const core_model *model,
                                      const language_item *item, core_edge edges[CORE_MAX_AXES][2]);

/* Adds YAML that gives these edges to the model's axes. */
void language_spell_boundary(const core_model *model, const core_edge edges[CORE_MAX_AXES][2],
                             base_text *yaml);

/* Reads "x", "y" or "z", which the model must have. */
bool language_read_axis(const language_source *source, const core_model *model,
                        const language_item *item, int *axis);

#endif
