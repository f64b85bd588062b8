// Each view against the chunks of its space. A column of groups serves one view.
#include "common/precise.glsl"
#include "geometry/culling.glsl"

void main() {
    uint view_index = gl_WorkGroupID.x;
    Projection view = all_views.at[view_index];
    if (view.space == none) return;
    uvec2 range = scene.spaces.at[view.space];
    FOR(uint first = gl_WorkGroupID.y * group_size; first < range.y; first += gl_NumWorkGroups.y * group_size) {
        uint chunk = 0u;
        bool kept = false;
        bool early = true;
        if (first + gl_LocalInvocationIndex < range.y) {
            chunk = scene.space_chunks.at[range.x + first + gl_LocalInvocationIndex];
            Precise space_from_frame = rigid_frame_at(scene.chunks.at[chunk].rigid_frame).now;
            vec3 origin = to_eye(view, column(space_from_frame, 3));
            Affine eye_from_frame = with_translation(compose(view.eye_from_offset, space_from_frame.hi), origin);
            ChunkBounds bounds = scene.chunk_bounds.at[chunk];
            vec3 half_size = map_half_size(eye_from_frame, bounds.half_size) + rounding * max3(abs(origin));
            bool may_be_held = !shadow && view_index == 0u && scene.chunks.at[chunk].has_owned != 0u;
            kept = survives(view_index, view, map_point(eye_from_frame, bounds.centre), half_size, may_be_held, early);
        }
        uint place = append(own_list(phase_chunks), kept, 1u, 0u);
        if (place != none) pass.visible_chunks.at[place] = uvec2(view_index | (early ? early_bit : 0u), chunk);
    }
}
