#include "planner/render.h"

#include "core/sampling.h"
#include "core/voxels.h"
#include "planner/source.h"

void planner_cells_view_source(size_t group_size, base_text *source)
{
    base_text_add(source, "#define PTX 0\n#define DENSITIES %d\n#define FULL_STRENGTH %d\n",
                  CORE_DENSITIES, CORE_FULL_STRENGTH);
    base_text_add(source, "#define FIRST_SHADE %zu\n",
                  offsetof(core_colours, shades) / sizeof(uint32_t));
    planner_start_program(group_size, source);
    planner_add_file(source, "barrier.h");
    planner_add_file(source, "grid_barrier.cl");
    planner_add_file(source, "tile_pool.h");
    planner_add_file(source, "sparse.cl");
    planner_add_file(source, "image.h");
    planner_add_file(source, "image.cl");
    planner_add_file(source, "render_cells.cl");
    if (group_size == 1) planner_add_file(source, "render_rows.cl");
    planner_add_file(source, "patch.cl");
}

/* Starts a program that reads an array, and defines `wide` as a type that holds its values. */
static void start_for_array(core_type type, const char *wide, size_t group_size, base_text *source)
{
    static const char *const names[] = {
        [CORE_UINT8] = "uchar",    [CORE_INT32] = "int",     [CORE_FLOAT32] = "float",
        [CORE_FLOAT64] = "double", [CORE_INT8] = "char",     [CORE_INT16] = "short",
        [CORE_UINT16] = "ushort",  [CORE_FLOAT16] = "ushort"};
    base_text_add(source, "#define IS_HALF %d\n#define GROUP %zu\n", type == CORE_FLOAT16,
                  group_size);
    base_text_add(source, "#define CELL %s\n#define %s %s\n#define IS_REAL %d\n", names[type], wide,
                  core_is_real(type) ? names[core_widened(type)] : "long", core_is_real(type));
    planner_add_prelude(source);
    planner_add_file(source, "cell_values.cl");
}

void planner_field_view_source(core_type type, size_t group_size, base_text *source)
{
    base_text_add(source, "#define LEVELS %d\n#define MEAN_PARTS %d\n", CORE_LEVELS,
                  CORE_MEAN_PARTS);
    start_for_array(type, "MEAN", group_size, source);
    planner_add_file(source, "image.h");
    planner_add_file(source, "image.cl");
    planner_add_file(source, "render_field.cl");
}

void planner_voxels_source(core_type type, size_t group_size, base_text *source)
{
    base_text_add(source, "#define REAL %s\n",
                  core_voxel_arithmetic(type) == CORE_FLOAT64 ? "double" : "float");
    start_for_array(type, "VALUE", group_size, source);
    planner_add_file(source, "volume.h");
    planner_add_file(source, "render_voxels.cl");
}

void planner_rays_source(volume_mode mode, size_t group_size, base_text *source)
{
    base_text_add(source, "#define MODE %d\n#define GROUP %zu\n", (int)mode, group_size);
    planner_add_prelude(source);
    planner_add_file(source, "volume.h");
    planner_add_file(source, "render_rays.cl");
}
