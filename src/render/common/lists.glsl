// Appending to the lists that the GPU fills. Every lane of a subgroup calls these together. Each returns the first of
// the caller's `count` places, which it may write only where `fits` says so.

uint list_length(uint list) { return min(frame.lists.at[list].count, frame.lists.at[list].capacity); }
bool fits(uint list, uint place) { return place < frame.lists.at[list].capacity; }

// With `per_group` above zero, the list also sizes a dispatch. With `corners` above zero, it sizes a draw.
uint reserve(uint list, uint count, uint per_group, uint corners) {
    uint total = subgroupAdd(count);
    if (total == 0u) return 0u;
    uint first = 0u;
    if (subgroupElect()) {
        first = atomicAdd(frame.lists.at[list].count, total);
        uint end = min(first + total, frame.lists.at[list].capacity);
        if (per_group > 0u) atomicMax(frame.lists.at[list].groups_x, min((end + per_group - 1u) / per_group, max_groups));
        if (corners > 0u) atomicMax(frame.lists.at[list].vertex_count, end * corners);
    }
    return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
}

// One place for each lane that wants one, or none.
uint append(uint list, bool wanted, uint per_group, uint corners) {
    uint place = reserve(list, uint(wanted), per_group, corners);
    return wanted && fits(list, place) ? place : none;
}

void tally(uint list, uint count) {
    uint total = subgroupAdd(count);
    if (total > 0u && subgroupElect()) atomicAdd(frame.lists.at[list].count, total);
}
