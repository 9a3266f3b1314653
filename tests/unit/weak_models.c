/* Fits every model of a differential test to the device, on which the reference then runs the same.
 * Without float64 it is in float32. Without subnormal numbers it flushes them, unless it says
 * otherwise, since the device would else be given only its simplest kernel.
 *
 * The linker sends the calls of language_load here, so that no test needs to know. */
#include <stdio.h>

#include "check.h"
#include "compiler/language/source.h"
#include "rule_trial.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
bool __real_language_load(base_input *in, language_source *source, gridstep_error *err);
bool __wrap_language_load(base_input *in, language_source *source, gridstep_error *err);

bool __wrap_language_load(base_input *in, language_source *source, gridstep_error *err)
{
    if (!__real_language_load(in, source, err)) return false;
    if (strcmp(in->name, "params->stop") == 0) return true; /* a rule's, which the host evaluates */
    const device_profile *device = device_describe(rule_trial_device());
    char *text = source->text;
    for (char *type; !device->has_float64 && (type = strstr(text, "float64"));)
        memcpy(type, "float32", sizeof "float32" - 1);
    const bool is_whole = strstr(text, "type: uint8") || strstr(text, "type: int32");
    if (!device->has_subnormal_float32 && !is_whole && !strstr(text, "subnormals:"))
        source->length += (size_t)snprintf(
            text + source->length, LANGUAGE_MAX_BYTES - source->length, "\nsubnormals: flush\n");
    return true;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
