// Listing the tiles that each splat covers. A small one's are listed at once, and a large one's by spread.comp.
#include "common/lists.glsl"
#include "common/pyramid.glsl"
#include "splats/entries.glsl"
#include "splats/shapes.glsl"

const uint most_tiles_of_a_small_splat = 12u;

// Where a space's list of views starts and ends.
uvec2 views_of(SplatTargets splats, uint space) {
    if (space >= splats.space_count) return uvec2(0);
    return uvec2(splats.views.at[space], splats.views.at[space + 1u]);
}

// Whether any of these pixels may see into a view as far as a depth.
bool may_show(uint view, uvec4 pixels, float depth) {
    if (view != 0u && option(option_route_culling)) {
        uint last_views = read_pyramid(pass.route_pyramid, pixels, 0, true);
        if (last_views >> 16 < view || (last_views & 0xFFFFu) >= viewport.sights.at[view].end) return false;
    }
    if (!option(option_occlusion_culling)) return true;
    return uintBitsToFloat(read_pyramid(pass.depth_pyramid, pixels, 0, false)) * depth <= viewport.near;
}

// The first and last pixels of a view whose centres are in a rectangle. Returns false if none of them may show it.
bool find_pixels(uint view, vec2 low, vec2 high, float depth, out uvec4 pixels) {
    vec4 bounds = viewport.views.at[view].bounds;
    vec2 first = max(ceil(low - 0.5), floor(bounds.xy));
    vec2 last = min(floor(high - 0.5), min(ceil(bounds.zw), vec2(viewport.size)) - 1.0);
    if (!all(lessThanEqual(first, last)) || any(isnan(low + high))) return false;
    pixels = uvec4(first, last);
    return may_show(view, pixels, depth);
}

// `pixels` bound the splat.
void put_entry(uint place, uint splat, uvec2 tile, uvec4 pixels, float depth) {
    if (!fits(list_splat_entries, place)) return;
    uint index = tile.y * viewport.tiles.x + tile.x;
    uvec4 corner = tile.xyxy * tile_side;
    uint bounded = pack_tile(index, clamp(pixels, corner, corner + tile_side - 1u) - corner);
    pass.splat_entries.at[place] = SplatEntry(splat, bounded, depth, atomicAdd(pass.splat_tiles.at[index].y, 1u));
}

// Every lane of the group calls this, with or without a splat.
void bin_splat(SplatTargets splats, uint splat, uvec4 pixels, float depth) {
    uvec4 tiles = pixels / tile_side;
    uvec2 span = splat == none ? uvec2(0) : tiles.zw - tiles.xy + 1u;
    bool small = span.x * span.y <= most_tiles_of_a_small_splat;
    uint entries = small ? span.x * span.y : 0u;
    uint first_entry = reserve(list_splat_entries, entries, group_size, 0u);
    FOR(uint entry = 0u; entry < entries; ++entry)
        put_entry(first_entry + entry, splat, tiles.xy + uvec2(entry % span.x, entry / span.x), pixels, depth);

    uvec2 regions = small ? uvec2(0) : (span + tile_side - 1u) / tile_side;
    uint first_region = reserve(list_splat_regions, regions.x * regions.y, 1u, 0u);
    FOR(uint region = 0u; region < regions.x * regions.y; ++region) {
        uvec2 first = tiles.xy + uvec2(region % regions.x, region / regions.x) * tile_side;
        uvec2 last = min(first + tile_side - 1u, tiles.zw);
        if (fits(list_splat_regions, first_region + region))
            splats.regions.at[first_region + region] = SplatRegion(splat, pack_pixel(first), pack_pixel(last));
    }
}
