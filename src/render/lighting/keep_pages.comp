// A group for each page of the atlas. It enters in the table a page in which nothing has moved, and empties the others.
#include "common/lists.glsl"
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;

const uint by_restless = 1u;
const uint by_still = 2u;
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
    if (gl_LocalInvocationIndex == 0u) disturbed = too_many ? by_still : 0u;
    barrier();
    FOR(uint stretch = 0u; count > 0u && !too_many && stretch < pass.pages.at[page].stretch_count; ++stretch) {
        Projection view = pass.page_views.at[page * max_stretches + stretch];
        FOR(uint index = gl_LocalInvocationIndex; index < count; index += group_size) {
            Disturbance disturbance = pass.disturbances.at[index];
            if (disturbance.space == view.space && touches(view, disturbance.ball))
                atomicOr(disturbed, disturbance.of_still != 0u ? by_still : by_restless);
        }
    }
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    bool made = false;
    bool is_backdrop = pass.pages.at[page].is_backdrop != 0u;
    if (!is_backdrop && disturbed == by_restless) {
        uint wished = find_entry(backdrop_hash(hash), made);
        if (wished != none) pass.page_table.at[wished].casters = casters_wished;
    }
    bool holds = is_backdrop ? !has(disturbed, by_still) : disturbed == 0u;
    uint entry = holds ? find_entry(hash, made) : none;
    // A wish may have made a backdrop's entry already.
    if (entry != none && atomicCompSwap(pass.page_table.at[entry].slot, 0u, page + 1u) == 0u) {
        pass.pages.at[page].entry = entry;
    } else {
        pass.pages.at[page].hash = uvec2(0);
    }
}
