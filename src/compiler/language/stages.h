/* Lowers a step to the staged form of core/stages.h. */
#ifndef LANGUAGE_STAGES_H
#define LANGUAGE_STAGES_H

#include "compiler/language/walls.h"

/* Sets the model's `stages` if it has that form, given the text of each of its passes. Those must
 * have been lowered without an error. */
bool language_find_stages(const language_syntax *texts, const language_walls *walls);

#endif
