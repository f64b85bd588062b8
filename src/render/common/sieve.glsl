// A subgroup's lanes share out the culling of a batch of candidates, one each. A lane can only rule its candidate out.
// So where lanes are missing, because the subgroup is not full or has split at a branch, more candidates are left and
// none is lost. Whoever takes those that are left must test them exactly.

// A batch's candidates are the bits of one word.
uint batch_size() {
    return min(gl_SubgroupSize, 32u);
}

// This lane's candidate in the batch that starts at `first`. It is `end` or more if there is none.
uint own_candidate(uint first) {
    return first + gl_SubgroupInvocationID;
}

// A bit for each candidate of the batch that no lane has ruled out.
uint sift(uint first, uint end, bool ruled_out) {
    uint all = 0xFFFFFFFFu >> (32u - min(end - first, batch_size()));
    return all & ~subgroupBallot(ruled_out).x;
}

// The same, where lanes that split and met again may bring different batches, or test them against different balls.
// One lane's verdict then says nothing to the others.
uint sift_against(vec4 ball, uint first, uint end, bool ruled_out) {
    bool same_ball = subgroupAllEqual(ball);
    bool same_batch = subgroupAllEqual(first);
    return sift(first, end, same_ball && same_batch && ruled_out);
}
