// Lists a chunk for refitting, once an update. The list has room for every chunk.
void queue_chunk(uint chunk) {
    if (scene.chunk_bounds.at[chunk].queued_stamp == scene.stamp) return;
    if (atomicExchange(scene.chunk_bounds.at[chunk].queued_stamp, scene.stamp) == scene.stamp) return;
    uint place = atomicAdd(pass.lists.at[list_dirty_chunks].count, 1u);
    atomicMax(pass.lists.at[list_dirty_chunks].groups_x, min(place + 1u, max_groups));
    scene.dirty_chunks.at[place] = chunk;
}

// An instance's ball has a negative radius once it is restless. Those of a chunk whose rigid frame has moved are all
// restless too.
bool is_restless(uint instance, uint chunk) {
    return scene.instance_balls.at[instance].w < 0.0 || scene.chunk_bounds.at[chunk].restless != 0u;
}
vec4 ball_of(uint instance) {
    vec4 ball = scene.instance_balls.at[instance];
    return vec4(ball.xyz, abs(ball.w));
}

// The most that a map lengthens any vector, or a little more.
float greatest_stretch(Affine m) {
    mat3 axes = mat3(m.x.xyz, m.y.xyz, m.z.xyz);
    mat3 gram = transpose(axes) * axes;
    return sqrt(max3(abs(gram[0]) + abs(gram[1]) + abs(gram[2])));
}

vec4 map_ball(Affine m, vec4 ball) {
    vec3 centre = map_point(m, ball.xyz);
    float stretch = greatest_stretch(m);
    float slack = rounding * (max3(abs(centre)) + max3(abs(ball.xyz)) * stretch);
    return vec4(centre, ball.w * stretch + slack);
}

// Reports that the casters within a ball of a space are not as they were. The whole group calls it together.
void disturb(bool changed, uint space, vec4 ball, bool of_still) {
    uint place = append(list_disturbances, changed, 0u, 0u);
    if (place != none) pass.disturbances.at[place] = Disturbance(ball, space, uint(of_still));
}
