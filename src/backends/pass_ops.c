#include "backends/pass_ops.h"

passes_partial backend_merge(passes_partial a, passes_partial b)
{
    const passes_partial low = a.top < b.top ? a : b;
    passes_partial sum = a.top < b.top ? b : a;
    const uint64_t gap = (uint64_t)sum.top - (uint64_t)low.top, bins = BASE_COUNT(sum.bins);
    for (uint64_t i = 0; gap < bins - i; i++)
        sum.bins[i] = (int64_t)((uint64_t)sum.bins[i] + (uint64_t)low.bins[i + gap]);
    return sum;
}

bool backend_check_sums(const core_model *model, int64_t cells, gridstep_error *err)
{
    for (int i = 0; cells > CORE_MAX_REDUCED_CELLS && i < model->pass_count; i++)
        for (int n = 0; n < model->passes[i].store_count; n++)
            if (model->passes[i].stores[n].kind == CORE_TO_SUM)
                return base_invalid(
                    err, "a model that uses grid_sum or grid_mean can have at most 2^31 cells");
    return true;
}
