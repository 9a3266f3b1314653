#include "families/digest.h"

#include "codegen/stencil.h"
#include "families/source.h"

void families_digest_source(model_type type, size_t group_size, base_text *source)
{
    codegen_define(source, "GROUP", group_size);
    codegen_define(source, "CELL_BITS", 8 * model_type_size(type));
    families_add_file(source, "share.cl");
    families_add_file(source, "mixing.cl");
    families_add_file(source, "digest.cl");
}
