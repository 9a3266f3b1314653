/* Writes fields as the point data of VTK's XML ImageData. The values follow the XML as raw bytes,
 * each array after a 64-bit count of them. */
#include <inttypes.h>
#include <string.h>

#include "formats/arrays.h"
#include "formats/scalars.h"
#include "formats/spread.h"
#include "formats/vti.h"
#include "formats/writers.h"

const char *formats_vti_type(core_type type)
{
    switch (type) {
    case CORE_FLOAT32: return "Float32";
    case CORE_FLOAT64: return "Float64";
    case CORE_INT32: return "Int32";
    case CORE_INT16: return "Int16";
    case CORE_UINT16: return "UInt16";
    case CORE_INT8: return "Int8";
    default: return "UInt8";
    }
}

/* The first and the last point along each axis. */
static base_str extent_of(core_block block)
{
    base_str extent = {""};
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        extent = base_strf("%s%s%" PRId64 " %" PRId64, extent.text, axis ? " " : "",
                           block.origin[axis], block.origin[axis] + block.size[axis] - 1);
    return extent;
}

static base_str spacing_of(const core_model *model)
{
    base_str spacing = {""};
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        spacing =
            base_strf("%s%s%s", spacing.text, axis ? " " : "",
                      formats_number_text(axis < model->axes ? model->spacing[axis] : 1).text);
    return spacing;
}

static void put_number(FILE *stream, const char *name, base_str value)
{
    fprintf(stream,
            "      <DataArray type=\"Float64\" Name=\"%s\" NumberOfTuples=\"1\" "
            "format=\"ascii\">%s</DataArray>\n",
            name, value.text);
}

/* ParaView takes TimeValue as the time of a series' file. */
static void put_field_data(FILE *stream, const core_state *state)
{
    const core_model *model = state->job.model;
    fputs("    <FieldData>\n", stream);
    put_number(stream, "TimeValue", formats_time_text(state));
    for (const core_param *p = model->params; p < model->params + model->param_count; p++)
        if (p->is_scalar && strcmp(p->name, "TimeValue") != 0)
            put_number(stream, p->name, formats_number_text(core_value_of(p->type, p->bits)));
    fputs("    </FieldData>\n", stream);
}

/* VTK has no float16. */
static core_type type_of(const formats_view *view, int field)
{
    return core_widened(core_array_type(view->state.job.model, view->first_field + field));
}

static uint64_t bytes_of(const formats_view *view, int field)
{
    return formats_block_values(view->region) * core_type_size(type_of(view, field));
}

/* The name of an array or a scalar needs no escaping. */
static void put_xml(FILE *stream, const formats_view *view)
{
    const base_str extent = extent_of(view->region);
    const core_array_spec *fields = &view->state.job.model->arrays[view->first_field];
    fprintf(stream,
            FORMATS_VTI_START " version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\">\n"
                              "  <ImageData WholeExtent=\"%s\" Origin=\"0 0 0\" Spacing=\"%s\">\n",
            FORMATS_VTI_ORDER, extent.text, spacing_of(view->state.job.model).text);
    put_field_data(stream, &view->state);
    fprintf(stream,
            "    <Piece Extent=\"%s\">\n"
            "      <PointData Scalars=\"%s\">\n",
            extent.text, fields[0].name);
    uint64_t offset = 0;
    for (int i = 0; i < view->field_count; offset += sizeof offset + bytes_of(view, i++))
        fprintf(stream,
                "        <DataArray type=\"%s\" Name=\"%s\" format=\"appended\" offset=\"%" PRIu64
                "\"/>\n",
                formats_vti_type(type_of(view, i)), fields[i].name, offset);
    fputs("      </PointData>\n"
          "    </Piece>\n"
          "  </ImageData>\n"
          "  <AppendedData encoding=\"raw\">\n"
          "   _",
          stream);
}

bool formats_write_vti(base_output *out, const formats_view *view, gridstep_error *err)
{
    uint64_t total = 0;
    for (int i = 0; i < view->field_count; i++) total += bytes_of(view, i);
    if (!base_output_check_space(out, total, err))
        return base_fail(err, err->status, "%s; choose a part with params->field or params->region",
                         err->message);
    put_xml(out->stream, view);
    for (int i = 0; i < view->field_count; i++) {
        const uint64_t bytes = bytes_of(view, i);
        fwrite(&bytes, sizeof bytes, 1, out->stream);
        const int array = view->first_field + i;
        formats_spread spread;
        const core_state *state = formats_spread_array(&spread, &view->state, array);
        if (!formats_write_values(out, state, array, view->region, type_of(view, i), err))
            return false;
    }
    fputs("\n  </AppendedData>\n</VTKFile>\n", out->stream);
    return true;
}
