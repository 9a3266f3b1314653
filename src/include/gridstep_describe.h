/* What a file holds, found without running it. Private, as gridstep_private.h is. */
#ifndef GRIDSTEP_DESCRIBE_H
#define GRIDSTEP_DESCRIBE_H

#include "gridstep.h"

typedef enum {
    GRIDSTEP_FILE_PATTERN,
    GRIDSTEP_FILE_ARRAY,
    GRIDSTEP_FILE_MODEL,
    GRIDSTEP_FILE_RULE
} gridstep_file_kind;

/* The numbers are whole. They are exact below 2^63, which a macrocell file can pass by far. */
typedef struct {
    char *rule;                     /* as the file spells it; NULL if it names none */
    char grid[96];                  /* such as "100x50 periodic,periodic"; empty for the plane */
    uint64_t stated_size[2];        /* what a header claims; 0 if nothing does */
    long double origin[2], size[2]; /* the live cells' box, where Golly puts it */
    long double population;
    uint64_t step, highest_state;
} gridstep_pattern_facts;

typedef struct {
    char type[16]; /* NumPy's name, such as "float32" */
    uint64_t axes, shape[8];
    bool fortran_order;
} gridstep_array_facts;

typedef struct {
    char name[64];
    double value;
} gridstep_parameter;

typedef struct {
    const char *type; /* such as "float32" */
    uint64_t axes, size[3];
    char (*arrays)[64]; /* the names of the fields, and then of the constants */
    size_t field_count, constant_count;
    gridstep_parameter *parameters;
    size_t parameter_count;
} gridstep_model_facts;

typedef struct {
    uint64_t states;
    uint64_t neighbours; /* that its decision tree reads: 4 or 8 */
    bool has_colours;
} gridstep_rule_facts;

/* A snapshot is also described as the pattern or the model that it holds. */
typedef struct {
    uint64_t version; /* 0 for any other file */
    uint64_t step;
    char hash[17];
} gridstep_snapshot_facts;

typedef struct {
    gridstep_file_kind kind; /* which of the four parts below is filled in */
    const char *format;      /* such as "RLE", "Life 1.06" or "macrocell" */
    bool is_gzipped;
    char *name;     /* the title in the file, or NULL */
    char *comments; /* each with its line end, or NULL. Both are UTF-8 with no control codes */
    gridstep_pattern_facts pattern;
    gridstep_array_facts array;
    gridstep_model_facts model;
    gridstep_rule_facts rule;
    gridstep_snapshot_facts snapshot;
} gridstep_description;

/* `input` is a file, an example or "-". The caller clears *out, even after a failure. */
bool gridstep_describe(const char *input, gridstep_warning_fn *on_warning, void *user,
                       gridstep_description *out, gridstep_error *err);
void gridstep_description_clear(gridstep_description *description);

#endif
