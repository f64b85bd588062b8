// Enters in the page table every shadow page that a sample will read.
#include "lighting/beams.glsl"
#include "lighting/shadow_spot.glsl"
layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Push { uint blended; };

void visit_beam(uint beam, vec3 toward, float strength) {
    PageKey key = find_spot(beam, toward).key;
    uvec2 hash = hash_page(frame.beams.at[beam].identity, key);
    for (uint probe = 0u; probe < max_probes; ++probe) {
        uint entry = (hash.x + probe) % page_table_size, tag = frame.page_table.at[entry].tag;
        if (tag == 0u) tag = atomicCompSwap(frame.page_table.at[entry].tag, 0u, hash.y);
        if (tag == hash.y) return;
        if (tag != 0u) continue;
        frame.page_table.at[entry].page = none;
        frame.page_table.at[entry].beam = beam;
        frame.page_table.at[entry].key = key;
        atomicAdd(frame.lists.at[list_page_requests].count, 1u);
        return;
    }
}

void main() {
    for (uint block = first_block(blended != 0u), end = end_block(blended != 0u); block < end; block += gl_NumWorkGroups.x) {
        load_receiver(locate_sample(block));
        visit_beams(true);
    }
}
