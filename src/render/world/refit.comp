// Fits the bounds of the queued chunks, and reports the instances in them that are new, or have moved or changed.
#include "common/lists.glsl"
#include "common/precise.glsl"
#include "world/chunks.glsl"
layout(local_size_x = 64) in;

// A radius of zero would mark the instance as new.
const float least_radius = 1e-30;

shared vec3 lows[group_size];
shared vec3 highs[group_size];

void main() {
    uint lane = gl_LocalInvocationIndex;
    FOR(uint entry = gl_WorkGroupID.x; entry < list_length(list_dirty_chunks); entry += gl_NumWorkGroups.x) {
        uint index = scene.dirty_chunks.at[entry];
        Chunk chunk = scene.chunks.at[index];
        vec3 low = vec3(huge);
        vec3 high = vec3(-huge);
        vec4 old_ball = vec4(0);
        vec4 ball = vec4(0);
        bool moved = false;
        bool of_still = false;
        if (lane < chunk.count) {
            uint member = scene.chunk_members.at[index * group_size + lane];
            Instance instance = scene.instances.at[member];
            Affine object_from_mesh = scene.parts.at[instance.part].object_from_mesh;
            Affine frame_from_object = scene.placements.at[instance.row].now.hi;
            vec3 own_centre = instance.size * map_point(object_from_mesh, scene.parts.at[instance.part].centre);
            vec3 own_half_size =
                abs(instance.size) * map_half_size(object_from_mesh, scene.parts.at[instance.part].half_size);
            vec3 centre = map_point(frame_from_object, own_centre);
            vec3 half_size = map_half_size(frame_from_object, own_half_size) + rounding * max3(abs(centre));
            low = centre - half_size;
            high = centre + half_size;
            moved = scene.placements.at[instance.row].stamp == scene.stamp || instance.stamp == scene.stamp;
            old_ball = ball_of(member);
            ball = vec4(centre, max(length(half_size), least_radius));
            bool was_restless = instance.born_restless != 0u || is_restless(member, index);
            bool restless =
                was_restless || (scene.placements.at[instance.row].stamp == scene.stamp && old_ball.w > 0.0);
            of_still = !was_restless;
            scene.instance_balls.at[member] = vec4(centre, restless ? -ball.w : ball.w);
        }
        Affine space_from_frame = rigid_frame_at(chunk.rigid_frame).now.hi;
        float gap = distance(old_ball.xyz, ball.xyz);
        bool is_new = old_ball.w == 0.0;
        bool near = !is_new && gap < ball.w;
        vec4 round_both = vec4(ball.xyz, max(ball.w, old_ball.w + gap));
        disturb(moved, chunk.space, map_ball(space_from_frame, near ? round_both : ball), of_still);
        disturb(moved && !near && !is_new, chunk.space, map_ball(space_from_frame, old_ball), of_still);

        low = subgroupMin(low);
        high = subgroupMax(high);
        if (subgroupElect()) {
            lows[gl_SubgroupID] = low;
            highs[gl_SubgroupID] = high;
        }
        barrier();
        if (lane == 0u) {
            FOR(uint other = 0u; other < gl_NumSubgroups; ++other) {
                low = min(low, lows[other]);
                high = max(high, highs[other]);
            }
            scene.chunk_bounds.at[index].centre = (low + high) / 2.0;
            scene.chunk_bounds.at[index].half_size = (high - low) / 2.0;
            vec4 round_all = vec4(low + high, distance(low, high)) / 2.0;
            scene.chunk_bounds.at[index].ball_in_space = map_ball(space_from_frame, round_all);
        }
        barrier();
    }
}
