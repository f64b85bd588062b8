// Copies records to scattered indices of a table.
layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Push {
    Uints table;
    Uints indices;
    Uints records;
    uint words_each;
    uint words;
};

void main() {
    for (uint word = gl_GlobalInvocationID.x; word < words; word += gl_NumWorkGroups.x * group_size)
        table.at[indices.at[word / words_each] * words_each + word % words_each] = records.at[word];
}
