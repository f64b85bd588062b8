// Places one generation of the changed rows in their rigid frames, and queues their children as the next.
// Generation 0 is the list of changed rows that have no changed ancestor.
#include "common/lists.glsl"
#include "common/precise.glsl"
#include "world/chunks.glsl"
layout(local_size_x = 64) in;
PUSH(ResolvePush);

void resolve(uint row, uint transition, uint first_free_family) {
    Links links = scene.links.at[row];
    Precise frame_from_row = scene.locals.at[row];
    if (links.parent != none) frame_from_row = compose(scene.placements.at[links.parent].now, frame_from_row);
    Precise previous_frame_from_row = scene.placements.at[row].now;
    if (transition != none)
        previous_frame_from_row = compose(push.transitions.at[transition], previous_frame_from_row);
    else if (links.restructured_stamp == scene.stamp)
        previous_frame_from_row = frame_from_row;
    scene.placements.at[row] =
        Placement(frame_from_row, previous_frame_from_row.hi, translation(previous_frame_from_row.lo), scene.stamp);

    FOR(uint index = 0u; index < links.instance_count; ++index)
        queue_chunk(scene.instances.at[links.first_instance + index].chunk);

    uint count = (links.child_count + group_size - 1u) / group_size;
    if (count == 0u) return;
    uint first = atomicAdd(push.generations.at[push.generation + 1u].family_count, count);
    atomicMax(push.generations.at[push.generation + 1u].groups_x, min(first + count, max_groups));
    FOR(uint index = 0u; index < count; ++index) {
        uint done = index * group_size;
        push.families.at[first_free_family + first + index] =
            Family(links.first_child + done, min(links.child_count - done, group_size), transition);
    }
}

void main() {
    Generation own = push.generations.at[push.generation];
    uint first_free_family = own.first_family + own.family_count;
    if (gl_GlobalInvocationID.x == 0u) push.generations.at[push.generation + 1u].first_family = first_free_family;
    uint batches = push.generation == 0u ? (push.root_count + group_size - 1u) / group_size : own.family_count;
    FOR(uint batch = gl_WorkGroupID.x; batch < batches; batch += gl_NumWorkGroups.x) {
        uvec2 work = uvec2(none);
        if (push.generation == 0u) {
            uint index = batch * group_size + gl_LocalInvocationIndex;
            if (index < push.root_count) work = push.roots.at[index];
        } else {
            Family family = push.families.at[own.first_family + batch];
            if (gl_LocalInvocationIndex < family.count)
                work = uvec2(scene.children.at[family.first_child + gl_LocalInvocationIndex], family.transition);
        }
        tally(tally_rows_resolved, uint(work.x != none));
        if (work.x != none) resolve(work.x, work.y, first_free_family);
    }
}
