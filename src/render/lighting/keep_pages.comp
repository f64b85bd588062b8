// A group for each page of the atlas. It keeps a page that is wanted again and in which nothing has moved, and offers
// the others for reuse: the empty ones before those that are only not wanted now.
#include "common/lists.glsl"
#include "lighting/pages.glsl"
layout(local_size_x = 64) in;

shared uint disturbed;

bool touches(View view, vec4 ball) {
    vec3 centre = map_point(view.eye_from_offset, ball.xyz - view.anchor_hi - view.anchor_lo);
    float radius = ball.w * length(view.eye_from_offset.x.xyz);
    if (height_over(view.enter_plane, centre) < -radius || height_over(view.leave_plane, centre) < -radius || centre.z + radius < view.reach) return false;
    vec4 edges = (view.bounds - view.centre.xyxy) / view.scale.xyxy;
    vec4 beyond = (centre.xyxy - edges * (view.parallel != 0u ? 1.0 : -centre.z)) * vec4(-1, -1, 1, 1);
    return all(lessThanEqual(beyond, radius * (view.parallel != 0u ? vec4(1) : sqrt(1.0 + edges * edges))));
}

void main() {
    uint page = gl_WorkGroupID.x;
    uvec2 hash = frame.pages.at[page];
    uint entry = hash.y == 0u ? none : find_entry(hash);
    uint count = frame.lists.at[list_disturbances].count;
    bool too_many = !fits(list_disturbances, count);
    if (gl_LocalInvocationIndex == 0u) disturbed = uint(too_many || (entry == none && count > 0u));
    barrier();
    if (entry != none && count > 0u && !too_many) {
        uint beam = frame.page_table.at[entry].beam;
        for (uint stretch = 0u; stretch <= frame.beams.at[beam].hops; ++stretch) {
            View view = page_view(beam, stretch, frame.page_table.at[entry].key, page);
            for (uint index = gl_LocalInvocationIndex; index < count; index += group_size)
                if (frame.disturbances.at[index].space == view.space && touches(view, frame.disturbances.at[index].ball)) disturbed = 1u;
        }
    }
    barrier();
    if (gl_LocalInvocationIndex != 0u) return;
    if (hash.y == 0u || disturbed != 0u) {
        frame.pages.at[page] = uvec2(0);
        frame.free_pages.at[atomicAdd(frame.lists.at[list_empty_pages].count, 1u)] = page;
    } else if (entry == none) {
        frame.free_pages.at[frame.page_count + atomicAdd(frame.lists.at[list_stale_pages].count, 1u)] = page;
    } else {
        frame.page_table.at[entry].page = page;
    }
}
