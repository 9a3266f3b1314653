/* What the families share, private to this folder. */
#ifndef FAMILIES_SOURCE_H
#define FAMILIES_SOURCE_H

#include "families/families.h"

extern const families_entry families_life_gpu, families_life_cpu;

/* Adds a file of kernels/, so that a compiler's messages point into it. */
void families_add_file(base_text *source, const char *name);

/* Starts a Life-like program, up to and including life.cl. */
void families_start_life(const families_job *job, const codegen_circuit *circuit, const char *word,
                         size_t group_size, uint32_t depth, base_text *source);

#endif
