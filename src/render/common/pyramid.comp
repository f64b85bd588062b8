// Builds one level of the depth pyramid or, with ROUTES, of the route pyramid.
#include "common/pyramid.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push { uint level; };

#ifdef ROUTES
const bool routes = true;
#define pyramid frame.route_pyramid
uint read_pixel(uvec2 pixel) { return frame.routes.at[pixel_index(pixel)] * 0x10001u; }
#else
const bool routes = false;
#define pyramid frame.depth_pyramid
uint read_pixel(uvec2 pixel) { return floatBitsToUint(depth_at(pixel)); }
#endif

void main() {
    uvec2 texel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(texel, pyramid_size(level)))) return;
    uint merged = routes ? 0xFFFFu : none;
    if (level == 0u) {
        for (uint tap = 0u; tap < pyramid_tile * pyramid_tile; ++tap) {
            uvec2 pixel = texel * pyramid_tile + uvec2(tap % pyramid_tile, tap / pyramid_tile);
            merged = merge_texels(merged, read_pixel(min(pixel, frame.size - 1u)), routes);
        }
    } else {
        for (uint tap = 0u; tap < 4u; ++tap) {
            uvec2 below = min(texel * 2u + uvec2(tap & 1u, tap >> 1), pyramid_size(level - 1u) - 1u);
            merged = merge_texels(merged, pyramid.at[pyramid_index(level - 1u, below)], routes);
        }
    }
    pyramid.at[pyramid_index(level, texel)] = merged;
}
