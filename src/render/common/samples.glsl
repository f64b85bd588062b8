// Where samples are kept. The first blocks are the picture's tiles, and the rest hold the blended fragments.
#include "common/lists.glsl"

// From a word that holds it in its low half, such as a surface's `view_and_flags`.
uint view_in(uint word) {
    return word & 0xFFFFu;
}

uint tile_count() {
    return viewport.tiles.x * viewport.tiles.y;
}

// A tile's pixels are in Morton order, so that a subgroup of any size covers a compact patch.
uint sample_of_pixel(uvec2 pixel) {
    uvec2 spread = (pixel & 1u) | (pixel & 2u) << 1 | (pixel & 4u) << 2;
    uvec2 tile = pixel / tile_side;
    return (tile.y * viewport.tiles.x + tile.x) * group_size + (spread.x | spread.y << 1);
}

uint sample_of_fragment(uint fragment) {
    return tile_count() * group_size + fragment;
}

// The fragments' records have buffers of their own, so that more glass in view does not move the pixels'.
bool is_fragment(uint index) {
    return index >= sample_of_fragment(0u);
}
uint record_of(uint index) {
    return is_fragment(index) ? index - sample_of_fragment(0u) : index;
}
Surfaces surfaces_holding(uint index) {
    if (is_fragment(index)) return pass.blended_surfaces;
    return pass.surfaces;
}
#define SURFACE(index) surfaces_holding(index).at[record_of(index)]

struct Sample {
    bool exists;
    bool blended;
    uint index;
    uvec2 pixel;
};

Sample locate_sample(uint block) {
    uint lane = gl_LocalInvocationIndex;
    Sample found = Sample(false, block >= tile_count(), block * group_size + lane, uvec2(0));
    if (found.blended) {
        uint fragment = found.index - sample_of_fragment(0u);
        found.exists = fragment < list_length(list_fragments);
        found.pixel = unpack_pixel(found.exists ? pass.fragments.at[fragment].pixel : 0u);
    } else {
        uvec2 bits = uvec2(lane, lane >> 1);
        uvec2 in_tile = (bits & 1u) | (bits >> 1 & 2u) | (bits >> 2 & 4u);
        uvec2 tile = uvec2(block % viewport.tiles.x, block / viewport.tiles.x);
        found.pixel = tile * tile_side + in_tile;
        found.exists = all(lessThan(found.pixel, viewport.size));
    }
    return found;
}

// Adds a block to a list, once. From `first` on, `blocks` has a flag for each block and then the list's entries.
void list_block(Uints blocks, uint first, uint list, uint block) {
    // Atomics on one word take turns, so a lane stands back if the subgroup's first is asking for the same.
    uvec3 leader = subgroupBroadcastFirst(uvec3(gl_SubgroupInvocationID, list, block));
    if (leader.x != gl_SubgroupInvocationID && leader.yz == uvec2(list, block)) return;
    if (blocks.at[first + block] != 0u || atomicExchange(blocks.at[first + block], 1u) != 0u) return;
    uint place = atomicAdd(pass.lists.at[list].count, 1u);
    atomicMax(pass.lists.at[list].groups_x, min(place + 1u, max_groups));
    blocks.at[first + viewport.block_capacity + place] = block;
}

// A dispatch covers the tiles, or with `blended` the fragments.
uint first_block(bool blended) {
    return gl_WorkGroupID.x + (blended ? tile_count() : 0u);
}
uint end_block(bool blended) {
    uint fragments = list_length(list_fragments);
    return tile_count() + (blended ? (fragments + group_size - 1u) / group_size : 0u);
}
