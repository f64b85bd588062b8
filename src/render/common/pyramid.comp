// Builds four levels of the depth pyramid or, with ROUTES, of the route pyramid.
#include "common/pyramid.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    uint level;
    uint level_count;
};

#ifdef ROUTES
const bool routes = true;
#define pyramid frame.route_pyramid
uint read_pixel(uvec2 pixel) { return frame.routes.at[pixel_index(pixel)] * 0x10001u; }
#else
const bool routes = false;
#define pyramid frame.depth_pyramid
uint read_pixel(uvec2 pixel) { return floatBitsToUint(depth_at(pixel)); }
#endif

shared uint texels[8][8];

void main() {
    uvec2 own = gl_LocalInvocationID.xy, texel = min(gl_GlobalInvocationID.xy, pyramid_size(level) - 1u);
    uint merged = routes ? 0xFFFFu : none;
    if (level == 0u) {
        for (int tap = 0; tap < pyramid_tile * pyramid_tile; ++tap) {
            uvec2 pixel = texel * pyramid_tile + uvec2(tap % pyramid_tile, tap / pyramid_tile);
            merged = merge_texels(merged, read_pixel(min(pixel, frame.size - 1u)), routes);
        }
    } else {
        for (int tap = 0; tap < 4; ++tap) {
            uvec2 below = min(texel * 2u + uvec2(tap & 1, tap >> 1), pyramid_size(level - 1u) - 1u);
            merged = merge_texels(merged, pyramid.at[pyramid_index(level - 1u, below)], routes);
        }
    }
    pyramid.at[pyramid_index(level, texel)] = texels[own.y][own.x] = merged;
    barrier();

    // Sixteen lanes make the next level, four the one after, and one the last, each straight from the first.
    uint lane = gl_LocalInvocationIndex, up = lane < 16u ? 1u : lane < 20u ? 2u : 3u, across = 8u >> up;
    uint place = lane < 16u ? lane : lane < 20u ? lane - 16u : 0u;
    own = uvec2(place % across, place / across);
    texel = gl_WorkGroupID.xy * across + own;
    if (lane > 20u || level + up >= level_count || any(greaterThanEqual(texel, pyramid_size(level + up)))) return;
    merged = routes ? 0xFFFFu : none;
    for (uint tap = 0u; tap < 1u << 2u * up; ++tap)
        merged = merge_texels(merged, texels[(own.y << up) + (tap >> up)][(own.x << up) + (tap & (1u << up) - 1u)], routes);
    pyramid.at[pyramid_index(level + up, texel)] = merged;
}
