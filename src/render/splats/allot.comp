// Gives each tile a range for its entries. A tile is where that starts, and how many it has.
#include "common/lists.glsl"
layout(local_size_x = 64) in;

void main() {
    uint tile = gl_GlobalInvocationID.x;
    bool exists = tile < viewport.tiles.x * viewport.tiles.y;
    uint first = reserve(tally_splats_allotted, exists ? pass.splat_tiles.at[tile].y : 0u, 0u, 0u);
    if (exists) pass.splat_tiles.at[tile].x = first;
}
