// Gives each pixel the mean of the nine cells round it, of those that lie in its own surface.
#include "occlusion/occlusion.glsl"

// A search of the picture misses whatever is hidden or turned away. This makes up for it.
const float strength = 1.8;
// A cell counts as this surface's until it is so many cells' widths off its plane.
const float max_cells_off_plane = 1.25;

vec3 position;
vec3 normal;
float per_metre;

// A cell's share that is open, times its weight, and that weight.
vec2 weighed(uvec2 result, vec3 point) {
    float cells_off_plane = abs(dot(point - position, normal)) * per_metre;
    float weight = result.x == 0u ? 0.0 : saturate(max_cells_off_plane - cells_off_plane);
    return vec2(unpackUnorm2x16(result.y).y, 1) * weight;
}

ivec2 cell_round(uvec2 pixel, int tap) {
    return nearest_cell(ivec2(pixel / 2u) + ivec2(tap % 3, tap / 3) - 1);
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    uint index = sample_of_pixel(pixel);
    uint flags = pass.surfaces.at[index].view_and_flags;
    if (has(flags, surface_empty | surface_unlit)) return;
    float depth = pass.surfaces.at[index].depth;
    per_metre = viewport.focal / (2.0 * spread_at(depth));
    position = point_on(pixel_ray(pixel), depth);
    normal = unpack_direction(pass.surfaces.at[index].face_normal);
    vec2 sum = vec2(1e-3);
    // The few cells that show another view are left for a loop of their own, so that this one has no branch.
    uint of_other_views = 0u;
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 cell = cell_round(pixel, tap);
        uvec2 result = push.results.at[cell_index(cell)];
        bool same_view = view_in(result.y) == view_in(flags);
        sum += weighed(result, position_of(cell, result)) * float(same_view);
        of_other_views |= uint(!same_view) << tap;
    }
    FOR(; of_other_views != 0u; of_other_views &= of_other_views - 1u) {
        ivec2 cell = cell_round(pixel, findLSB(of_other_views));
        uvec2 result = push.results.at[cell_index(cell)];
        vec3 point = position_of(cell, result);
        if (joined(position, view_in(flags), point, view_in(result.y))) sum += weighed(result, point);
    }
    imageStore(targets[push.target], ivec2(pixel), vec4(pow(sum.x / sum.y, strength)));
}
