// A group for each page of the atlas. It enters in the table a page in which nothing has moved, and empties the others.
#include "common/lists.glsl"
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;

shared uint disturbed;

bool touches(Projection view, vec4 ball) {
    vec3 centre = map_point(view.eye_from_offset, ball.xyz - view.anchor_hi - view.anchor_lo);
    float radius = ball.w * length(view.eye_from_offset.x.xyz);
    float height = min(height_over(view.enter_plane, centre), height_over(view.leave_plane, centre));
    if (height < -radius || centre.z + radius < view.reach) return false;
    vec4 edges = (view.bounds - view.centre.xyxy) / view.scale.xyxy;
    vec4 beyond = (centre.xyxy - edges * (view.parallel != 0u ? 1.0 : -centre.z)) * vec4(-1, -1, 1, 1);
    return all(lessThanEqual(beyond, radius * (view.parallel != 0u ? vec4(1) : sqrt(1.0 + edges * edges))));
}

void main() {
    uint page = gl_WorkGroupID.x;
    uvec2 hash = pass.pages.at[page].hash;
    if (hash.y == 0u) return;
    uint count = pass.lists.at[list_disturbances].count;
    bool too_many = !fits(list_disturbances, count);
    if (gl_LocalInvocationIndex == 0u) disturbed = uint(too_many);
    barrier();
    FOR(uint stretch = 0u; count > 0u && !too_many && stretch < pass.pages.at[page].stretch_count; ++stretch) {
        Projection view = pass.page_views.at[page * max_stretches + stretch];
        FOR(uint index = gl_LocalInvocationIndex; index < count; index += group_size) {
            Disturbance disturbance = pass.disturbances.at[index];
            if (disturbance.space == view.space && touches(view, disturbance.ball)) disturbed = 1u;
        }
    }
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    bool made = false;
    uint entry = disturbed != 0u ? none : find_entry(hash, made);
    if (made) {
        pass.page_table.at[entry].slot = page + 1u;
        pass.pages.at[page].entry = entry;
    } else {
        pass.pages.at[page].hash = uvec2(0);
    }
}
