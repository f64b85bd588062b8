// Gives a page to each entry of the table that has none, and lists the views that will draw it.
#include "common/lists.glsl"
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;
PUSH(PagesPush);

// The page for one place in the list of those missing, or none if the atlas is full.
uint free_page(uint place) {
    uint empty = pass.lists.at[list_empty_pages].count;
    if (place < empty) return pass.free_pages.at[place];
    uint among_stale = place - empty;
    if (among_stale >= pass.lists.at[list_stale_pages].count) return none;
    return pass.free_pages.at[push.page_count + among_stale];
}

void main() {
    uint entry = gl_GlobalInvocationID.x;
    uint casters = pass.page_table.at[entry].casters;
    bool missing =
        pass.page_table.at[entry].tag != 0u && pass.page_table.at[entry].slot == 0u && casters != casters_wished;
    tally(tally_still_pages_drawn, uint(missing && casters != casters_restless));
    tally(tally_backdrops, uint(missing && casters == casters_still));
    tally(list_page_requests, uint(missing));
    uint place = append(list_missing_pages, missing, 1u, 0u);
    uint page = none;
    uint beam = 0u;
    if (place != none) {
        page = free_page(place);
        pass.missing_pages.at[place] = page;
        beam = pass.page_table.at[entry].beam;
    }
    uint stretches = page == none ? 0u : lights.beams.at[beam].hops + 1u;
    uint first = reserve(list_shadow_views, stretches, 1u, 0u);
    if (page == none) return;
    PageKey key = pass.page_table.at[entry].key;
    pass.page_table.at[entry].slot = page + 1u;
    uvec2 hash = hash_page(lights.beams.at[beam].identity, key);
    bool is_backdrop = casters == casters_still;
    pass.pages.at[page] =
        Page(is_backdrop ? backdrop_hash(hash) : hash, entry, stretches, uint(is_backdrop), scene.stamp);
    FOR(uint stretch = 0u; stretch < stretches; ++stretch) {
        Projection view = page_view(beam, stretch, key, page);
        view.casters = casters;
        pass.page_views.at[page * max_stretches + stretch] = view;
        pass.shadow_views.at[first + stretch] = view;
    }
}
