// Reports where the instances stood that have been removed. It reads the tables as they were before this update.
#include "common/lists.glsl"
#include "common/precise.glsl"
#include "world/chunks.glsl"
layout(local_size_x = 64) in;
PUSH(VacatePush);

void main() {
    FOR(uint first = gl_WorkGroupID.x * group_size; first < push.count; first += gl_NumWorkGroups.x * group_size) {
        uint entry = first + gl_LocalInvocationIndex;
        uint space = none;
        vec4 ball = vec4(0);
        bool was_still = false;
        if (entry < push.count) {
            uint instance = push.instances.at[entry];
            Chunk chunk = scene.chunks.at[scene.instances.at[instance].chunk];
            space = chunk.space;
            ball = map_ball(rigid_frame_at(chunk.rigid_frame).now.hi, ball_of(instance));
            was_still = !is_restless(instance, scene.instances.at[instance].chunk);
            scene.instance_balls.at[instance] = vec4(0);
        }
        disturb(entry < push.count, space, ball, was_still);
    }
}
