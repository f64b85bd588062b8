// Queues the chunks that the CPU has changed, and reports those whose rigid frame has moved.
#include "common/lists.glsl"
#include "common/precise.glsl"
#include "world/chunks.glsl"
layout(local_size_x = 64) in;
PUSH(SurveyPush);

void main() {
    uint index = min(gl_GlobalInvocationID.x, push.chunk_count - 1u);
    Chunk chunk = scene.chunks.at[index];
    bool used = gl_GlobalInvocationID.x < push.chunk_count && chunk.count > 0u;
    if (used && chunk.stamp == scene.stamp) queue_chunk(index);

    Placement placement = rigid_frame_at(used ? chunk.rigid_frame : 0u);
    bool moved = used && placement.stamp == scene.stamp && chunk.opened_stamp != scene.stamp;
    ChunkBounds bounds = scene.chunk_bounds.at[index];
    vec4 ball = map_ball(placement.now.hi, vec4(bounds.centre, length(bounds.half_size)));
    disturb(moved, chunk.space, bounds.ball_in_space, bounds.restless == 0u);
    disturb(moved, chunk.space, ball, false);
    if (moved) scene.chunk_bounds.at[index].ball_in_space = ball;
    if (moved || (used && chunk.opened_stamp == scene.stamp)) scene.chunk_bounds.at[index].restless = uint(moved);
}
