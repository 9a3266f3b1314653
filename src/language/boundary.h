/* Boundaries, in every spelling that a model or --boundary has for them. */
#ifndef LANGUAGE_BOUNDARY_H
#define LANGUAGE_BOUNDARY_H

#include "language/document.h"
#include "model/stencil.h"

/* Changes the edges of the axes that `item` names, and no others. The model gives its axes and its
 * type. */
bool language_read_boundary(const language_source *source, const model_stencil *model,
                            const language_item *item, model_edge edges[MODEL_MOST_AXES][2]);

/* The same, but a side may also be `computed`. */
bool language_read_temporary_boundary(const language_source *source, const model_stencil *model,
                                      const language_item *item,
                                      model_edge edges[MODEL_MOST_AXES][2]);

/* Adds YAML that gives these edges to the model's axes. */
void language_spell_boundary(const model_stencil *model, const model_edge edges[MODEL_MOST_AXES][2],
                             base_text *yaml);

/* Reads "x", "y" or "z", which the model must have. */
bool language_read_axis(const language_source *source, const model_stencil *model,
                        const language_item *item, int *axis);

#endif
