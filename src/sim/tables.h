/* Gives a model the values of its tables and points: from files, from their formulas, or from a
 * snapshot. */
#ifndef SIM_TABLES_H
#define SIM_TABLES_H

#include "core/model.h"
#include "formats/archive.h"

/* Where the tables that have no file may come from. {0} is nowhere, so they are computed. */
typedef struct {
    archive *archive;
    core_type type;   /* of its model */
    bool is_changed;  /* the parameters or the text have, so only the tables that it was given count
                       */
    bool hides_files; /* it replaces the files that the tables name, too */
} sim_saved_tables;

/* The parameters must have been derived. */
bool sim_load_tables(core_model *model, sim_saved_tables saved, base_logger logger,
                     gridstep_error *err);

#endif
