/* The built-in examples: assets/patterns/NAME.rle, each described by its first #C line. */
#include <stdio.h>

#include "base/embedded.h"
#include "formats/formats.h"
#include "gridstep_private.h"

extern const base_embedded formats_examples[];

bool formats_open_example(const char *name, base_input *in)
{
    const base_embedded *file =
        base_embedded_find(formats_examples, base_label_of("%s.rle", name).text);
    if (file) *in = base_input_of_memory(name, file->data, file->size);
    return file != NULL;
}

bool gridstep_example_at(size_t index, gridstep_example *example)
{
    const base_embedded *file = formats_examples;
    for (; file->name && index; index--) file++;
    if (!file->name) return false;
    const char *comment = strstr(file->data, "#C ");
    const char *text = comment ? comment + strlen("#C ") : "";
    snprintf(example->name, sizeof example->name, "%.*s", (int)strcspn(file->name, "."),
             file->name);
    snprintf(example->description, sizeof example->description, "%.*s", (int)strcspn(text, "\n"),
             text);
    return true;
}
