/* Reads back what vti_write.c wrote. VTK's other encodings are left to VTK. */
#include <stdlib.h>
#include <string.h>

#include "formats/vti.h"

enum { MAX_HEADER_BYTES = 1 << 16 };

#define DATA_MARK "<AppendedData encoding=\"raw\">\n   _"

bool formats_is_vti(base_input *in)
{
    return base_input_starts_with(in, FORMATS_VTI_START);
}

/* Moves *at past the next `mark`. */
static bool pass(const char **at, const char *mark)
{
    const char *found = strstr(*at, mark);
    if (found) *at = found + strlen(mark);
    return found != NULL;
}

static bool read_extent(const char **at, core_model *shape)
{
    uint64_t cells = 1;
    shape->axes = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        uint64_t ends[2];
        for (int i = 0; i < 2; i++) {
            *at = base_skip_blanks(*at);
            if (!base_scan_unsigned(at, CORE_MAX_SIDE, &ends[i])) return false;
        }
        if (ends[1] < ends[0]) return false;
        shape->size[axis] = (int64_t)(ends[1] - ends[0] + 1);
        cells = base_saturating_mul(cells, (uint64_t)shape->size[axis]);
        if (shape->size[axis] > 1) shape->axes = axis + 1;
    }
    return cells <= CORE_MAX_CELLS;
}

/* *at is just past the quote that opens a field's type. */
static bool read_field(const char **at, core_model *shape)
{
    static const core_type types[] = {CORE_UINT8, CORE_INT32, CORE_FLOAT32, CORE_FLOAT64,
                                      CORE_INT8,  CORE_INT16, CORE_UINT16};
    size_t i = 0;
    while (i < BASE_COUNT(types) && !base_starts_with(*at, formats_vti_type(types[i]))) i++;
    if (i == BASE_COUNT(types) || shape->field_count == CORE_MAX_ARRAYS || !pass(at, "Name=\""))
        return false;
    const size_t length = strspn(*at, BASE_NAME_LETTERS);
    if (!length || length >= CORE_NAME_SIZE || (*at)[length] != '"') return false;
    core_array_spec *field = &shape->arrays[shape->field_count++];
    *field = (core_array_spec){.axis = CORE_NONE, .own_type = types[i]};
    memcpy(field->name, *at, length);
    shape->array_count++;
    return true;
}

static bool read_xml(const char *at, core_model *shape)
{
    if (!pass(&at, "byte_order=\"" FORMATS_VTI_ORDER "\" header_type=\"UInt64\">") ||
        !pass(&at, "WholeExtent=\"") || !read_extent(&at, shape) || !pass(&at, "<PointData"))
        return false;
    while (pass(&at, "<DataArray type=\""))
        if (!read_field(&at, shape)) return false;
    return shape->field_count > 0;
}

static bool refuse(const base_input *in, gridstep_error *err)
{
    return base_input_ok(in, err) &&
           base_invalid(err, "%s: the file is cut short, or is not a .vti as gridstep writes it",
                        in->name);
}

bool formats_read_vti_header(base_input *in, core_model *shape, gridstep_error *err)
{
    const size_t known = base_input_lookahead(in, MAX_HEADER_BYTES);
    char *xml = strndup((const char *)in->at, BASE_MIN(known, MAX_HEADER_BYTES));
    if (!xml) return base_out_of_memory(err);
    const char *end = xml;
    bool ok = pass(&end, DATA_MARK);
    xml[end - xml] = '\0';
    in->at += end - xml;
    ok = ok && read_xml(xml, shape);
    free(xml);
    return ok || refuse(in, err);
}

bool formats_read_vti_field(base_input *in, const core_model *shape, int field, void *values,
                            gridstep_error *err)
{
    uint64_t bytes;
    return (base_input_read(in, &bytes, sizeof bytes) && bytes == core_array_bytes(shape, field) &&
            base_input_read(in, values, bytes)) ||
           refuse(in, err);
}
