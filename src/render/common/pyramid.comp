// Builds four levels of the depth pyramid or, with ROUTES, of the route pyramid.
#include "common/pyramid.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(PyramidPush);

#ifdef ROUTES
const bool routes = true;
#define pyramid pass.route_pyramid
uint read_pixel(uvec2 pixel) {
    return pass.routes.at[pixel_index(pixel)] * 0x10001u;
}
#else
const bool routes = false;
#define pyramid pass.depth_pyramid
uint read_pixel(uvec2 pixel) {
    return floatBitsToUint(depth_at(pixel));
}
#endif

const uint side = 8u;
shared uint texels[side][side];

// A texel of the group's first level, from the pixels or from the level below.
uint gather_texel(uvec2 texel) {
    uint merged = no_texels(routes);
    if (push.level == 0u) {
        for (int tap = 0; tap < pyramid_tile * pyramid_tile; ++tap) {
            uvec2 pixel = texel * pyramid_tile + uvec2(tap % pyramid_tile, tap / pyramid_tile);
            merged = merge_texels(merged, read_pixel(min(pixel, viewport.size - 1u)), routes);
        }
    } else {
        for (int tap = 0; tap < 4; ++tap) {
            uvec2 below = min(texel * 2u + uvec2(tap % 2, tap / 2), pyramid_size(push.level - 1u) - 1u);
            merged = merge_texels(merged, pyramid.at[pyramid_index(push.level - 1u, below)], routes);
        }
    }
    return merged;
}

// Makes one of the group's texels `up` levels higher, straight from its first level.
void reduce(uint up, uint place) {
    uint across = side >> up;
    uvec2 own = uvec2(place % across, place / across);
    uvec2 texel = gl_WorkGroupID.xy * across + own;
    if (push.level + up >= push.level_count || any(greaterThanEqual(texel, pyramid_size(push.level + up)))) return;
    uint span = 1u << up;
    uint merged = no_texels(routes);
    FOR(uint tap = 0u; tap < span * span; ++tap) {
        uvec2 below = own * span + uvec2(tap & (span - 1u), tap >> up);
        merged = merge_texels(merged, texels[below.y][below.x], routes);
    }
    pyramid.at[pyramid_index(push.level + up, texel)] = merged;
}

void main() {
    uvec2 texel = min(gl_GlobalInvocationID.xy, pyramid_size(push.level) - 1u);
    uint merged = gather_texel(texel);
    pyramid.at[pyramid_index(push.level, texel)] = merged;
    texels[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = merged;
    barrier();

    // Sixteen lanes make the next level, four the one after, and one the last.
    const uvec3 ends = uvec3(16, 16 + 4, 16 + 4 + 1);
    uint lane = gl_LocalInvocationIndex;
    uint up = lane < ends.x ? 1u : lane < ends.y ? 2u : 3u;
    uint first_lane = lane < ends.x ? 0u : lane < ends.y ? ends.x : ends.y;
    if (lane < ends.z) reduce(up, lane - first_lane);
}
