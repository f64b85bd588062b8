// Gives a page to each entry of the table that has none, and lists the views that will draw it.
#include "common/lists.glsl"
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;

void main() {
    uint entry = gl_GlobalInvocationID.x;
    bool missing = frame.page_table.at[entry].tag != 0u && frame.page_table.at[entry].slot == 0u;
    tally(list_page_requests, uint(missing));
    uint place = append(list_missing_pages, missing, 1u, 0u);
    uint page = none, beam = 0u;
    if (place != none) {
        uint empty = frame.lists.at[list_empty_pages].count;
        if (place < empty) page = frame.free_pages.at[place];
        else if (place - empty < frame.lists.at[list_stale_pages].count) page = frame.free_pages.at[frame.page_count + place - empty];
        frame.missing_pages.at[place] = page;
        beam = frame.page_table.at[entry].beam;
    }
    uint stretches = page == none ? 0u : frame.beams.at[beam].hops + 1u;
    uint first = reserve(list_shadow_views, stretches, 1u, 0u);
    if (page == none) return;
    PageKey key = frame.page_table.at[entry].key;
    frame.page_table.at[entry].slot = page + 1u;
    frame.pages.at[page] = Page(hash_page(frame.beams.at[beam].identity, key), entry, stretches);
    for (uint stretch = 0u; stretch < stretches; ++stretch)
        frame.page_views.at[page * max_stretches + stretch] = frame.shadow_views.at[first + stretch] = page_view(beam, stretch, key, page);
}
