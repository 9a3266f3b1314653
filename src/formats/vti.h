/* Reading a .vti file, and what that shares with writing one. */
#ifndef FORMATS_VTI_H
#define FORMATS_VTI_H

#include "base/numbers.h"
#include "formats/fields.h"

#define FORMATS_VTI_START "<?xml version=\"1.0\"?>\n<VTKFile type=\"ImageData\""

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define FORMATS_VTI_ORDER "BigEndian"
#else
#define FORMATS_VTI_ORDER "LittleEndian"
#endif

/* VTK's name for a type. */
const char *formats_vti_type(core_type type);

/* Consumes nothing. */
bool formats_is_vti(base_input *in);

/* Gives an empty model its size, its type and the names of its fields. */
bool formats_read_vti_header(base_input *in, core_model *shape, gridstep_error *err);

/* Reads the next of those fields. */
bool formats_read_vti_field(base_input *in, const core_model *shape, int field, void *values,
                            gridstep_error *err);

#endif
