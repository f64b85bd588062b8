// A group for each region of each large triangle. It visits the region's tiles of 8 by 8 that the triangle may cover.
#include "geometry/culling.glsl"
#include "geometry/raster.glsl"

void draw_region(Region region) {
    if (region.triangle == none) return;
    Triangle t = frame.large_triangles.at[region.triangle];
    bool may_be_cut = has(t.view, cut_bit);
    t.view &= ~cut_bit;
    View view = all_views.at[t.view];
    Raster r = set_up(t, view, may_be_cut);

    uvec2 first = unpack_pixel(region.first), last = unpack_pixel(region.last);
    uint width = min(gl_SubgroupSize, 32u), lane = gl_SubgroupInvocationID, end = ((last.y - first.y) / 8u + 1u) * 8u;
    for (uint base = 0u; base < end; base += width) {
        uvec2 corner = first + uvec2((base + lane) % 8u, (base + lane) / 8u) * 8u;
        bool wanted = lane < width && all(lessThanEqual(corner, last)) && may_cover(r, view, corner, min(corner + 7u, last));
        for (uint tiles = subgroupBallot(wanted).x; tiles != 0u; tiles &= tiles - 1u) {
            uint tile = base + uint(findLSB(tiles));
            uvec2 pixel = first + uvec2(tile % 8u, tile / 8u) * 8u + uvec2(gl_LocalInvocationIndex % 8u, gl_LocalInvocationIndex / 8u);
            if (all(lessThanEqual(pixel, last))) rasterise(r, view, pixel);
        }
    }
}

void main() {
    uint end = list_length(own_list(phase_regions));
    for (uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x) draw_region(frame.regions.at[entry]);
}
