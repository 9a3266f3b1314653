#include "formats/model_tables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/fields.h"

bool formats_make_model_table(formats_model_table *table, core_type type, const char *name,
                              gridstep_error *err)
{
    const uint64_t count = base_saturating_mul((uint64_t)table->rows, (uint64_t)table->columns);
    if (!count || count > CORE_MAX_TABLE_VALUES)
        return base_invalid(err,
                            "%s: a table or a set of points has from 1 to 2^24 values, not %" PRId64
                            " by %" PRId64,
                            name, table->rows, table->columns);
    table->values = malloc(count * core_type_size(type));
    return table->values || base_out_of_memory(err);
}

/* The file is read as the one array of a model with as many cells. */
bool formats_read_model_table(const core_table *spec, core_type type, base_logger logger,
                              formats_model_table *table, gridstep_error *err)
{
    core_model model = {.size = {CORE_MAX_TABLE_VALUES, 1, 1},
                        .type = type,
                        .arrays = &(core_array_spec){.axis = CORE_NONE}};
    formats_array_file file = {.model = &model};
    const npy_header *header = &file.header;
    bool ok = base_input_open(&file.in, spec->file, err) &&
              (base_input_starts_with(&file.in, FORMATS_NPY_MAGIC)
                   ? npy_read_header(&file.in, &file.header, err)
                   : formats_open_text_array(&file, NULL, err)) &&
              (header->axes <= 2 + spec->is_weights ||
               base_invalid(err, "%s: the array has the shape %s, but %s", file.in.name,
                            npy_shape_text(header).text,
                            spec->is_weights ? "weights have the model's axes"
                                             : "a table has one axis or two"));
    *table = (formats_model_table){header->axes ? header->shape[0] : 1,
                                   header->axes == 2 ? header->shape[1] : 1, .axes = header->axes};
    if (header->axes == 3) {
        table->planes = header->shape[0];
        table->rows = (int64_t)BASE_MIN(
            base_saturating_mul((uint64_t)header->shape[0], (uint64_t)header->shape[1]), INT64_MAX);
        table->columns = header->shape[2];
    }
    ok = ok && formats_make_model_table(table, type, file.in.name, err);
    if (ok) model.size[0] = table->rows * table->columns;
    ok = ok && formats_read_array(&file, logger, table->values, err);
    base_input_close(&file.in);
    return ok;
}

/* ---- Snapshots ---- */

static npy_header header_of(core_type type, int64_t rows, int64_t columns)
{
    npy_header header = npy_header_of(type);
    header.axes = 2;
    header.shape[0] = rows;
    header.shape[1] = columns;
    return header;
}

typedef struct {
    const void *bytes;
    size_t size;
} block;

static bool give_block(void *state, const void **bytes, size_t *size, gridstep_error *err)
{
    (void)err;
    *bytes = ((const block *)state)->bytes;
    *size = ((const block *)state)->size;
    return true;
}

static bool add_table(archive_writer *w, const core_model *model, int index, json_t *list,
                      gridstep_error *err)
{
    const core_table *table = &model->tables[index];
    const int64_t columns = core_table_shape(model, index, CORE_TABLE_COLUMNS);
    const npy_header header =
        header_of(model->type, core_table_shape(model, index, CORE_TABLE_ROWS), columns);
    block *values = malloc(sizeof *values);
    if (!values) return base_out_of_memory(err);
    *values = (block){core_table_data(model, index), npy_data_bytes(&header)};
    return archive_add(w, base_strf("tables/%s", table->name).text, &header,
                       (archive_source){give_block, free, values}, err) &&
           archive_merge(list,
                         json_pack(table->radius[2] ? "{s{sI so sb}}" : "{s{sI so* sb}}",
                                   table->name, "columns", (json_int_t)columns, "planes",
                                   table->radius[2] ? json_integer(2 * table->radius[2] + 1) : NULL,
                                   "given", table->is_given),
                         err);
}

bool snapshot_add_tables(archive_writer *w, const core_model *model, gridstep_error *err)
{
    if (!model->table_count) return true;
    json_t *manifest = archive_writer_manifest(w);
    bool ok = archive_merge(manifest, json_pack("{s{}}", "tables"), err);
    for (int i = 0; ok && i < model->table_count; i++)
        ok = add_table(w, model, i, json_object_get(manifest, "tables"), err);
    return ok;
}

static json_t *entry_of(const archive *a, const char *name)
{
    return json_object_get(json_object_get(archive_manifest(a), "tables"), name);
}

bool snapshot_has_table(const archive *a, const char *name, bool *is_given)
{
    *is_given = json_is_true(json_object_get(entry_of(a, name), "given"));
    return entry_of(a, name) != NULL;
}

bool snapshot_get_table(archive *a, const char *name, core_type type, formats_model_table *table,
                        gridstep_error *err)
{
    const json_int_t columns = json_integer_value(json_object_get(entry_of(a, name), "columns"));
    if (columns < 1 || columns > CORE_MAX_TABLE_VALUES)
        return archive_damaged(a, err, "table '%s' has no shape", name);
    npy_header header = header_of(type, -1, columns);
    archive_array *stored;
    bool ok = archive_open_array(a, base_strf("tables/%s", name).text, &header, &stored, err);
    *table = (formats_model_table){
        header.shape[0], columns,
        .planes = json_integer_value(json_object_get(entry_of(a, name), "planes"))};
    ok = ok && formats_make_model_table(table, type, archive_name(a), err) &&
         archive_read(stored, 0, table->values, npy_data_bytes(&header), err) &&
         archive_check_array(stored, err);
    archive_close_array(stored);
    return ok;
}
