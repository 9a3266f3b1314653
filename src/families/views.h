/* The programs that picture and edit a grid. They are built only for a run that needs them. */
#ifndef FAMILIES_VIEWS_H
#define FAMILIES_VIEWS_H

#include "base/text.h"
#include "model/code.h"

void families_cells_view_source(size_t group_size, base_text *source);
void families_field_view_source(model_type type, size_t group_size, base_text *source);

#endif
