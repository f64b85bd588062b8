// What the passes that send rays from a signal's texels share. A texel's first ray has its index.
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(GatherPush);
#include "bounce/guides.glsl"
#include "rays/aims.glsl"

ivec2 texel;
uint index;
uint second_ray;

// Returns false for a lane with no texel.
bool find_texel(uint purpose) {
    texel = ivec2(gl_GlobalInvocationID.xy);
    index = texel_index(push.grid, texel);
    second_ray = index + push.grid.size.x * push.grid.size.y;
    seed_random(index * 8u + push.grid.signal * 2u + purpose, push.turn);
    return is_in(push.grid.size, texel);
}

// A point in the eye's coordinates, where it really is in one of its views.
Place place_in_view(uint view, vec3 point) {
    uint zone = viewport.sights.at[view].zone;
    return Place(lights.zones.at[zone].anchor, map_point(viewport.sights.at[view].zone_from_eye, point),
                 lights.zones.at[zone].space);
}

vec3 direction_in_view(uint view, vec3 direction) {
    return normalize(map_vector(viewport.sights.at[view].zone_from_eye, direction));
}

// The side of the cells that a site's rays end in, if they are short.
float cell_size_at(Site site) {
    const float least_size = 0.25; // of the eye's metres
    const float cells_up_the_picture = 40.0;
    float on_screen = footprint_at(site) * float(viewport.size.y) / cells_up_the_picture;
    return max(least_size, on_screen) * viewport.sights.at[site.view].scale;
}

// What each metre of a texel's ray adds to that.
const float texel_ray_cone = 0.05;

uint first_fragment(uvec2 pixel) {
    if (push.has_fragments == 0u) return none;
    return pass.fragment_heads.at[pixel_index(pixel)];
}
