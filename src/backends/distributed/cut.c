#include "backends/distributed/cut.h"

#include "base/numbers.h"

slab_span slab_overlap(slab_span a, slab_span b)
{
    const int64_t first = BASE_MAX(a.first, b.first), end = BASE_MIN(a.end, b.end);
    return (slab_span){first, BASE_MAX(first, end)};
}

int64_t slab_rows_length(const slab_rows *rows)
{
    return slab_place_of(rows, INT64_MAX);
}

int64_t slab_place_of(const slab_rows *rows, int64_t row)
{
    int64_t place = 0;
    for (int i = 0; i < rows->count; i++)
        place += slab_length(slab_overlap(rows->spans[i], (slab_span){0, row}));
    return place;
}

int64_t slab_row_at(const slab_rows *rows, int64_t place)
{
    const slab_span *span = rows->spans;
    for (; place >= slab_length(*span); span++) place -= slab_length(*span);
    return span->first + place;
}

static slab_rows joined(slab_rows rows, slab_span more)
{
    if (!slab_length(more)) return rows;
    slab_rows all = {0};
    const slab_span *span = rows.spans, *const end = span + rows.count;
    for (; span < end && span->end < more.first; span++) all.spans[all.count++] = *span;
    for (; span < end && span->first <= more.end; span++)
        more = (slab_span){BASE_MIN(more.first, span->first), BASE_MAX(more.end, span->end)};
    all.spans[all.count++] = more;
    for (; span < end; span++) all.spans[all.count++] = *span;
    return all;
}

slab_span slab_body(const slab_cut *cut, int rank)
{
    return (slab_span){cut->rows * rank / cut->ranks, cut->rows * (rank + 1) / cut->ranks};
}

int slab_owner(const slab_cut *cut, int64_t row)
{
    return (int)(((row + 1) * cut->ranks - 1) / cut->rows);
}

slab_rows slab_edges(const slab_cut *cut, int rank)
{
    const slab_span body = slab_body(cut, rank);
    const int64_t depth = BASE_MIN(cut->halo, slab_length(body));
    const bool is_ring = cut->wraps && cut->ranks > 1;
    slab_rows edges = {0};
    if (is_ring || rank > 0) edges = joined(edges, (slab_span){body.first, body.first + depth});
    if (is_ring || rank + 1 < cut->ranks)
        edges = joined(edges, (slab_span){body.end - depth, body.end});
    return edges;
}

slab_rows slab_hem(const slab_cut *cut, int rank)
{
    const slab_rows edges = slab_edges(cut, rank);
    slab_rows hem = {0};
    for (int i = 0; i < edges.count; i++) {
        for (int64_t turn = -cut->wraps; turn <= cut->wraps; turn++) {
            const slab_span reach = {edges.spans[i].first - cut->halo + turn * cut->rows,
                                     edges.spans[i].end + cut->halo + turn * cut->rows};
            hem = joined(hem, slab_overlap(reach, (slab_span){0, cut->rows}));
        }
    }
    return hem;
}
