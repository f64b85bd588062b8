// Gives each missing page its backdrop, if that is cached or has been wished for.
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;

void main() {
    uint entry = gl_GlobalInvocationID.x;
    PageEntry asked = pass.page_table.at[entry];
    if (asked.tag == 0u || asked.slot != 0u || asked.casters != casters_all) return;
    uint backdrop = existing_entry(backdrop_hash(hash_page(lights.beams.at[asked.beam].identity, asked.key)));
    if (backdrop == none) return;
    pass.page_table.at[entry].casters = casters_restless;
    pass.page_table.at[entry].backdrop = backdrop;
    pass.page_table.at[backdrop].used = 1u;
    pass.page_table.at[backdrop].beam = asked.beam;
    pass.page_table.at[backdrop].key = asked.key;
    pass.page_table.at[backdrop].casters = casters_still;
}
