/* Reads a model's tables from files, and keeps them in snapshots. */
#ifndef FORMATS_MODEL_TABLES_H
#define FORMATS_MODEL_TABLES_H

#include "formats/snapshot.h"

/* One table's values, in the model's type. The caller frees them, even after a failure. */
typedef struct {
    int64_t rows, columns;
    void *values;
    int64_t planes; /* that the rows of weights make up; 0 counts as 1 */
    int axes;       /* of the file that it is from, or 0 */
} formats_model_table;

/* Gives it room, or fails past the limit. `name` is for the message. */
bool formats_make_model_table(formats_model_table *table, core_type type, const char *name,
                              gridstep_error *err);

/* From a .npy file or a grid of numbers. One with a single axis has one column. Only weights may
 * have three. */
bool formats_read_model_table(const core_table *spec, core_type type, base_logger logger,
                              formats_model_table *table, gridstep_error *err);

/* Borrows the model's values until the archive is saved. */
bool snapshot_add_tables(archive_writer *w, const core_model *model, gridstep_error *err);

/* Whether the snapshot has a table of this name, and whether that came from a file. */
bool snapshot_has_table(const archive *a, const char *name, bool *is_given);

/* `type` is that of the snapshot's model. */
bool snapshot_get_table(archive *a, const char *name, core_type type, formats_model_table *table,
                        gridstep_error *err);

#endif
