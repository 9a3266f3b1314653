#include "engine/circuits.h"

#include <stdlib.h>

#include "base/cache.h"

codegen_circuit engine_circuit(model_counts rule, int fan_in)
{
    const base_label key = base_label_of("circuit\n%s\n%s\n%d", gridstep_version(),
                                         model_counts_name(rule).text, fan_in);
    size_t size;
    codegen_circuit *cached = base_cache_get(key.text, &size);
    const bool is_good = cached && size == sizeof *cached && codegen_prove(cached, rule);
    const codegen_circuit circuit = is_good ? *cached : codegen_search(rule, fan_in);
    if (!is_good) base_cache_put(key.text, &circuit, sizeof circuit);
    free(cached);
    return circuit;
}
