/* The grid method `patch`, on a device. */
#ifndef SPARSE_PATCHES_H
#define SPARSE_PATCHES_H

#include "backends/sparse/group.h"

/* For a launch group of one. Unless the device fails, a failure changes no cell. */
bool sparse_patch_group(sparse_group *group, const core_patch *patch, gridstep_error *err);

#endif
