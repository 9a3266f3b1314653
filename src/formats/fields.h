/* Reads a model's arrays from files. */
#ifndef FORMATS_FIELDS_H
#define FORMATS_FIELDS_H

#include "core/state.h"
#include "formats/npy_items.h"

/* A .npy file, or a grid of numbers in text, whose shape suits one of a model's arrays. */
typedef struct {
    base_input in;
    npy_header header;
    const core_model *model;
    int array;
} formats_array_file;

/* Opens the array's `file`. The caller closes file->in even after a failure. */
bool formats_open_array(const core_model *model, int array, formats_array_file *file,
                        gridstep_error *err);

/* The part of that for a file of text, which is read whole. It then looks like a .npy file whose
 * header has been read, with the wanted shape if its rows can hold that. `wanted` is NULL if any
 * will do. */
bool formats_open_text_array(formats_array_file *file, const npy_header *wanted,
                             gridstep_error *err);

/* Fills `values`, which has room for the array, in the model's type and in C order. */
bool formats_read_array(formats_array_file *file, base_logger logger, void *values,
                        gridstep_error *err);

/* The same for only the next `count` values. `items` are those of this file. */
bool formats_read_values(const formats_array_file *file, npy_items *items, int64_t count,
                         void *values, gridstep_error *err);

#endif
