// Places one generation of the changed rows in their rigid frames, and queues their children as the next.
// Generation 0 is the list of changed rows that have no changed ancestor.
#include "common/lists.glsl"
#include "common/precise.glsl"
#include "world/chunks.glsl"
layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Push {
    Uvec2s roots; // a row and the transition that it has just crossed, or none
    Precises transitions;
    Generations generations;
    Families families;
    uint root_count;
    uint generation;
};

void resolve(uint row, uint transition, uint first_free_family) {
    Links links = frame.links.at[row];
    Precise frame_from_row = frame.locals.at[row];
    if (links.parent != none) frame_from_row = compose(frame.placements.at[links.parent].now, frame_from_row);
    Precise previous_frame_from_row = frame.placements.at[row].now;
    if (transition != none)
        previous_frame_from_row = compose(transitions.at[transition], previous_frame_from_row);
    else if (links.restructured_stamp == frame.stamp)
        previous_frame_from_row = frame_from_row;
    frame.placements.at[row] =
        Placement(frame_from_row, previous_frame_from_row.hi, translation(previous_frame_from_row.lo), frame.stamp);

    for (uint index = 0u; index < links.instance_count; ++index)
        queue_chunk(frame.instances.at[links.first_instance + index].chunk);

    uint count = (links.child_count + group_size - 1u) / group_size;
    if (count == 0u) return;
    uint first = atomicAdd(generations.at[generation + 1u].family_count, count);
    atomicMax(generations.at[generation + 1u].groups_x, min(first + count, max_groups));
    for (uint index = 0u; index < count; ++index) {
        uint done = index * group_size;
        families.at[first_free_family + first + index] =
            Family(links.first_child + done, min(links.child_count - done, group_size), transition);
    }
}

void main() {
    Generation own = generations.at[generation];
    uint first_free_family = own.first_family + own.family_count;
    if (gl_GlobalInvocationID.x == 0u) generations.at[generation + 1u].first_family = first_free_family;
    uint batches = generation == 0u ? (root_count + group_size - 1u) / group_size : own.family_count;
    for (uint batch = gl_WorkGroupID.x; batch < batches; batch += gl_NumWorkGroups.x) {
        uvec2 work = uvec2(none);
        if (generation == 0u) {
            uint index = batch * group_size + gl_LocalInvocationIndex;
            if (index < root_count) work = roots.at[index];
        } else {
            Family family = families.at[own.first_family + batch];
            if (gl_LocalInvocationIndex < family.count)
                work = uvec2(frame.children.at[family.first_child + gl_LocalInvocationIndex], family.transition);
        }
        tally(tally_rows_resolved, uint(work.x != none));
        if (work.x != none) resolve(work.x, work.y, first_free_family);
    }
}
