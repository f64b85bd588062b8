// Gives each pixel the mean of the nine cells round it, of those that lie in its own surface.
#include "occlusion/occlusion.glsl"

// A search of the picture misses whatever is hidden or turned away. This makes up for it.
const float strength = 1.8;
// A cell counts as this surface's until it is so many cells' widths off its plane.
const float max_cells_off_plane = 1.25;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    uint index = sample_of_pixel(pixel);
    uint flags = pass.surfaces.at[index].view_and_flags;
    if (has(flags, surface_empty | surface_unlit)) return;
    float depth = pass.surfaces.at[index].depth;
    float per_metre = viewport.focal / (2.0 * spread_at(depth));
    vec3 position = point_on(pixel_ray(pixel), depth);
    vec3 normal = unpack_direction(pass.surfaces.at[index].face_normal);
    vec2 sum = vec2(1e-3);
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 cell = nearest_cell(ivec2(pixel / 2u) + ivec2(tap % 3, tap / 3) - 1);
        uvec2 result = push.results.at[cell_index(cell)];
        vec3 point = position_of(cell, result);
        float cells_off_plane = abs(dot(point - position, normal)) * per_metre;
        float weight = result.x == 0u ? 0.0 : saturate(max_cells_off_plane - cells_off_plane);
        if (joined(position, view_in(flags), point, view_in(result.y)))
            sum += vec2(unpackUnorm2x16(result.y).y, 1) * weight;
    }
    imageStore(targets[push.target], ivec2(pixel), vec4(pow(sum.x / sum.y, strength)));
}
