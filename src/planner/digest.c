#include "planner/digest.h"

#include "compiler/codegen/stencil.h"
#include "planner/source.h"

void planner_digest_source(core_type type, size_t group_size, base_text *source)
{
    codegen_define(source, "GROUP", group_size);
    codegen_define(source, "TYPE", type);
    planner_add_prelude(source);
    planner_add_file(source, "hash.cl");
    planner_add_file(source, "field_bits.cl");
    planner_add_file(source, "digest_terms.cl");
    planner_add_file(source, "digest.cl");
}
