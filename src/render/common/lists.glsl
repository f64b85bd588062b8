// Appending to the lists that the GPU fills.
//
// In `reserve` and `append` one lane of each subgroup takes places for all. Vulkan promises that the others wait for it
// only where control flow is the same for the whole group. So every lane of a group must call them together, and no
// lane may have left the others by a `continue` or a `return` that it is still inside.

uint list_length(uint list) {
    return min(pass.lists.at[list].count, pass.lists.at[list].capacity);
}
bool fits(uint list, uint place) {
    return place < pass.lists.at[list].capacity;
}

// Takes `total` places for the subgroup, and returns the first. With `per_group` above zero, the list also sizes a
// dispatch. With `corners` above zero, it sizes a draw.
uint take_places(uint list, uint total, uint per_group, uint corners) {
    bool leads = subgroupElect();
    uint first = 0u;
    if (leads && total > 0u) {
        first = atomicAdd(pass.lists.at[list].count, total);
        uint end = min(first + total, pass.lists.at[list].capacity);
        if (per_group > 0u) {
            uint groups = (end + per_group - 1u) / per_group;
            atomicMax(pass.lists.at[list].groups_x, min(groups, max_groups));
        }
        if (corners > 0u) atomicMax(pass.lists.at[list].vertex_count, end * corners);
    }
    return subgroupBroadcastFirst(first);
}

// The first of the caller's `count` places, which it may write only where `fits` says so.
uint reserve(uint list, uint count, uint per_group, uint corners) {
    uint offset = subgroupExclusiveAdd(count);
    return take_places(list, subgroupAdd(count), per_group, corners) + offset;
}

// One place for each lane that wants one, or none.
uint append(uint list, bool wanted, uint per_group, uint corners) {
    uvec4 wanting = subgroupBallot(wanted);
    uint offset = subgroupBallotExclusiveBitCount(wanting);
    uint place = take_places(list, subgroupBallotBitCount(wanting), per_group, corners) + offset;
    return wanted && fits(list, place) ? place : none;
}

// Any lanes may call this.
void tally(uint list, uint count) {
    bool leads = subgroupElect();
    uint total = subgroupAdd(count);
    if (leads && total > 0u) atomicAdd(pass.lists.at[list].count, total);
}
