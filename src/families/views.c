#include "families/views.h"

#include "families/source.h"
#include "model/lens.h"

void families_cells_view_source(size_t group_size, base_text *source)
{
    base_text_add(source, "#define PTX 0\n#define DENSITIES %d\n#define FULL_STRENGTH %d\n",
                  MODEL_DENSITIES, MODEL_FULL_STRENGTH);
    families_start_program(group_size, source);
    families_add_file(source, "crew.cl");
    families_add_file(source, "sparse.cl");
    families_add_file(source, "lens.cl");
    families_add_file(source, "shoot_cells.cl");
    if (group_size == 1) families_add_file(source, "shoot_rows.cl");
    families_add_file(source, "patch.cl");
}

void families_field_view_source(model_type type, size_t group_size, base_text *source)
{
    static const char *const names[] = {[MODEL_UINT8] = "uchar",
                                        [MODEL_INT32] = "int",
                                        [MODEL_FLOAT32] = "float",
                                        [MODEL_FLOAT64] = "double"};
    base_text_add(source, "#define CELL %s\n#define MEAN %s\n#define IS_REAL %d\n", names[type],
                  model_is_real(type) ? names[type] : "long", model_is_real(type));
    base_text_add(source, "#define LEVELS %d\n#define MEAN_PARTS %d\n#define GROUP %zu\n",
                  MODEL_LEVELS, MODEL_MEAN_PARTS, group_size);
    families_add_file(source, "share.cl");
    families_add_file(source, "lens.cl");
    families_add_file(source, "shoot_field.cl");
}
