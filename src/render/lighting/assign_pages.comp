// Gives a page to each entry of the table that has none, and lists the views that will draw it.
#include "common/lists.glsl"
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;

// The page for one place in the list of those missing, or none if the atlas is full.
uint free_page(uint place) {
    uint empty = frame.lists.at[list_empty_pages].count;
    if (place < empty) return frame.free_pages.at[place];
    uint among_stale = place - empty;
    if (among_stale >= frame.lists.at[list_stale_pages].count) return none;
    return frame.free_pages.at[frame.page_count + among_stale];
}

void main() {
    uint entry = gl_GlobalInvocationID.x;
    bool missing = frame.page_table.at[entry].tag != 0u && frame.page_table.at[entry].slot == 0u;
    tally(list_page_requests, uint(missing));
    uint place = append(list_missing_pages, missing, 1u, 0u);
    uint page = none;
    uint beam = 0u;
    if (place != none) {
        page = free_page(place);
        frame.missing_pages.at[place] = page;
        beam = frame.page_table.at[entry].beam;
    }
    uint stretches = page == none ? 0u : frame.beams.at[beam].hops + 1u;
    uint first = reserve(list_shadow_views, stretches, 1u, 0u);
    if (page == none) return;
    PageKey key = frame.page_table.at[entry].key;
    frame.page_table.at[entry].slot = page + 1u;
    frame.pages.at[page] = Page(hash_page(frame.beams.at[beam].identity, key), entry, stretches);
    for (uint stretch = 0u; stretch < stretches; ++stretch) {
        Projection view = page_view(beam, stretch, key, page);
        frame.page_views.at[page * max_stretches + stretch] = view;
        frame.shadow_views.at[first + stretch] = view;
    }
}
