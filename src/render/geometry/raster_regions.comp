// A group for each region of each large triangle. It visits the region's tiles of 8 by 8 that the triangle may cover.
#include "common/sieve.glsl"
#include "geometry/culling.glsl"
#include "geometry/raster.glsl"

const uint tiles_across = region_size / tile_side;

uvec2 tile_corner(uvec2 region_corner, uint tile) {
    return region_corner + uvec2(tile % tiles_across, tile / tiles_across) * tile_side;
}

// Most regions of a large triangle are far from any rim.
uint kind_in_region(Triangle t, uint kind, uvec4 pixels) {
    if (has(pass.occurrences.at[t.occurrence].flags, occurrence_held)) return kind;
    uint routes = test_routes(t, pixels, 1);
    if (routes == route_hides) return dropped;
    return routes == route_ends_here && kind == routed ? whole : kind;
}

void draw_region(Region region) {
    if (region.triangle == none) return;
    Triangle t = pass.large_triangles.at[region.triangle];
    uint kind = t.view >> kind_shift;
    t.view -= kind << kind_shift;
    uvec2 first = unpack_pixel(region.first);
    uvec2 last = unpack_pixel(region.last);
    if (!shadow && kind != whole) kind = kind_in_region(t, kind, uvec4(first, last));
    if (kind == dropped) return;
    Projection view = all_views.at[t.view];
    Raster r = set_up(t, view, kind != whole);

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
