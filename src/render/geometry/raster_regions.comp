// A group for each region of each large triangle. It visits the region's tiles of 8 by 8 that the triangle may cover.
#include "common/sieve.glsl"
#include "geometry/culling.glsl"
#include "geometry/raster.glsl"

const uint tiles_across = region_size / tile_side;

uvec2 tile_corner(uvec2 region_corner, uint tile) {
    return region_corner + uvec2(tile % tiles_across, tile / tiles_across) * tile_side;
}

void draw_region(Region region) {
    if (region.triangle == none) return;
    Triangle t = pass.large_triangles.at[region.triangle];
    bool may_be_cut = has(t.view, cut_bit);
    t.view &= ~cut_bit;
    Projection view = all_views.at[t.view];
    Raster r = set_up(t, view, may_be_cut);

    uvec2 first = unpack_pixel(region.first);
    uvec2 last = unpack_pixel(region.last);
    uvec2 pixel_in_tile = uvec2(gl_LocalInvocationIndex % tile_side, gl_LocalInvocationIndex / tile_side);
    uint rows = (last.y - first.y) / tile_side + 1u;
    uint tile_count = rows * tiles_across;
    FOR(uint batch = 0u; batch < tile_count; batch += batch_size()) {
        uvec2 corner = tile_corner(first, own_candidate(batch));
        bool may_be_covered =
            all(lessThanEqual(corner, last)) && may_cover(r, view, corner, min(corner + tile_side - 1u, last));
        FOR(uint tiles = sift(batch, tile_count, !may_be_covered); tiles != 0u; tiles &= tiles - 1u) {
            uvec2 pixel = tile_corner(first, batch + uint(findLSB(tiles))) + pixel_in_tile;
            if (all(lessThanEqual(pixel, last))) rasterise(r, view, pixel);
        }
    }
}

void main() {
    uint end = list_length(own_list(phase_regions));
    FOR(uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x) draw_region(pass.regions.at[entry]);
}
