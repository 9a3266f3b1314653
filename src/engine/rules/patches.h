/* The grid method `patch`, on a device. */
#ifndef ENGINE_PATCHES_H
#define ENGINE_PATCHES_H

#include "engine/rules/rule_cohort.h"

/* For a cohort of one. Unless the device fails, a failure changes no cell. */
bool engine_patch_cohort(engine_rule_cohort *cohort, const model_patch *patch, gridstep_error *err);

#endif
