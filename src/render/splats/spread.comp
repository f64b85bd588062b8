// Lists the tiles that large splats cover. A group takes a region, and each lane a tile.
#include "splats/binning.glsl"
layout(local_size_x = 64) in;
PUSH(SpreadPush);

// From a tile's middle to its outermost pixels' centres.
const float half_tile = float(tile_side - 1u) / 2.0;

bool sprite_covers(Sprite sprite, vec2 middle) {
    vec4 rows = sprite.own_from_pixel;
    vec2 own = vec2(dot(rows.xy, middle - sprite.centre), dot(rows.zw, middle - sprite.centre));
    vec2 gap = max(abs(own) - half_tile * (abs(rows.xz) + abs(rows.yw)), 0.0);
    return (sprite.image == none ? length(gap) : max(gap.x, gap.y)) <= 1.0;
}

// In the picture a segment is a strip that tapers evenly.
bool segment_covers(Segment segment, vec2 middle) {
    vec2 start = pixel_at(segment.start);
    vec2 along = pixel_at(segment.end) - start;
    float radius = max(segment.radii.x, segment.radii.y);
    vec2 reaches =
        vec2(reach_at(segment.flags, radius, -segment.start.z), reach_at(segment.flags, radius, -segment.end.z));
    float span = max(length(along), 1e-6);
    float share = saturate(dot(middle - start, along) / (span * span));
    float upright = sqrt(saturate(1.0 - square((reaches.x - reaches.y) / span)));
    return distance(middle, start + along * share) * upright <=
           mix(reaches.x, reaches.y, share) + half_tile * sqrt(2.0);
}

// Returns false if the splat does not show in the tile.
bool find_depth(uint splat, uvec2 tile, out float depth) {
    uvec4 pixels = uvec4(tile * tile_side, min(tile * tile_side + tile_side, viewport.size) - 1u);
    vec2 middle = (vec2(tile) + 0.5) * float(tile_side);
    if (splat < first_segment) {
        Sprite sprite = pass.sprites.at[splat];
        depth = sprite.depth;
        return sprite_covers(sprite, middle) && may_show(sprite.view, pixels, depth);
    }
    Segment segment = pass.segments.at[splat - first_segment];
    depth = -mix(segment.start.z, segment.end.z, saturate(nearest_share(segment.start, segment.end, ray_at(middle))));
    return segment_covers(segment, middle) && may_show(segment.view, pixels, 0.0);
}

void main() {
    FOR(uint index = gl_WorkGroupID.x; index < list_length(list_splat_regions); index += gl_NumWorkGroups.x) {
        SplatRegion region = push.regions.at[index];
        uvec2 tile = unpack_pixel(region.first) +
                     uvec2(gl_LocalInvocationIndex % tile_side, gl_LocalInvocationIndex / tile_side);
        float depth = 0.0;
        bool covered = false;
        if (all(lessThanEqual(tile, unpack_pixel(region.last)))) covered = find_depth(region.splat, tile, depth);
        uint place = append(list_splat_entries, covered, group_size, 0u);
        if (place != none) put_entry(place, region.splat, tile, uvec4(0, 0, viewport.size), depth);
    }
}
