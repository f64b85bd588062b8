// Offers for reuse the pages that no sample has read: the empty ones before those that are only not wanted now.
#include "common/lists.glsl"
layout(local_size_x = 64) in;
PUSH(PagesPush);

void main() {
    uint page = gl_GlobalInvocationID.x;
    bool empty = pass.pages.at[page].hash.y == 0u;
    bool used = !empty && pass.page_table.at[pass.pages.at[page].entry].used != 0u;
    uint among_empty = reserve(list_empty_pages, uint(empty), 0u, 0u);
    uint among_stale = reserve(list_stale_pages, uint(!empty && !used), 0u, 0u);
    if (!used) pass.free_pages.at[empty ? among_empty : push.page_count + among_stale] = page;
    tally(list_page_requests, uint(used));
    tally(tally_backdrops, uint(used && pass.pages.at[page].is_backdrop != 0u));
    tally(tally_shared_pages, uint(used && pass.pages.at[page].read_stamp == scene.stamp));
    if (used) pass.pages.at[page].read_stamp = scene.stamp;
}
