/* The table of backends. BACKENDS is the list in meson.build, and each folder NAME there defines
 * NAME_backend. */
#include "backends/backend.h"

#define BACKEND(name) extern const backend_ops name##_backend;
BACKENDS
#undef BACKEND

const backend_ops *backend_for(const core_job *job, const backend_options *options)
{
#define BACKEND(name) &name##_backend,
    static const backend_ops *const table[] = {BACKENDS};
#undef BACKEND
    /* The last takes whatever the others leave. */
    size_t i = 0;
    while (i + 1 < BASE_COUNT(table) && !table[i]->accepts(job, options)) i++;
    return table[i];
}
