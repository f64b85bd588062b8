// Puts each tile's entries in order, the farthest first. With no `run` it only gathers them by tile. Otherwise each
// entry counts those that come before it in the runs that are being merged, and so finds its place with no help.
#include "common/lists.glsl"
#include "splats/entries.glsl"
layout(local_size_x = 64) in;
PUSH(SortPush);

// Depths are compared by their bits, so that any two are in an order.
bool comes_before(uint other, SplatEntry entry, bool wins_ties) {
    uint depth = floatBitsToUint(pass.splat_entries.at[other].depth);
    if (depth != floatBitsToUint(entry.depth)) return depth > floatBitsToUint(entry.depth);
    uint order = pass.splat_entries.at[other].rank;
    return order == entry.rank ? wins_ties : order < entry.rank;
}

uint count_before(uint first, uint end, SplatEntry entry, bool wins_ties) {
    uint low = first;
    WHILE(low < end) {
        uint middle = (low + end) / 2u;
        if (comes_before(middle, entry, wins_ties))
            low = middle + 1u;
        else
            end = middle;
    }
    return low - first;
}

uint merged_place(uint index, SplatEntry entry, uvec2 tile) {
    uint first = tile.x + (index - tile.x) / push.merged * push.merged;
    uint end = first + min(push.merged, tile.x + tile.y - first);
    uint place = first;
    FOR(uint run = first; run < end; run += push.run) {
        bool is_own = index - run < push.run;
        place += is_own ? index - run : count_before(run, min(run + push.run, end), entry, run < index);
    }
    return place;
}

uint order_of(uint splat) {
    if (splat < first_segment) return pass.sprites.at[splat].order;
    return pass.segments.at[splat - first_segment].order;
}

void main() {
    uint end = list_length(list_splat_entries);
    FOR(uint index = gl_GlobalInvocationID.x; index < end; index += gl_NumWorkGroups.x * group_size) {
        SplatEntry entry = pass.splat_entries.at[index];
        uvec2 tile = pass.splat_tiles.at[tile_of(entry)];
        uint place = tile.x + entry.rank;
        if (push.run == 0u)
            entry.rank = order_of(entry.splat);
        else
            place = merged_place(index, entry, tile);
        if (push.merged >= pass.lists.at[list_splat_entries].capacity) entry.rank = columns_and_rows_of(entry);
        push.sorted.at[place] = entry;
    }
}
