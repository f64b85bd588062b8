// Copies records to scattered indices of a table.
layout(local_size_x = 64) in;
PUSH(ScatterPush);

void main() {
    FOR(uint word = gl_GlobalInvocationID.x; word < push.words; word += gl_NumWorkGroups.x * group_size) {
        uint first_word = push.indices.at[word / push.words_each] * push.words_each;
        push.table.at[first_word + word % push.words_each] = push.records.at[word];
    }
}
