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
    for (uint word = gl_GlobalInvocationID.x; word < words; word += gl_NumWorkGroups.x * group_size) {
        uint first_word = indices.at[word / words_each] * words_each;
        table.at[first_word + word % words_each] = records.at[word];
    }
}
