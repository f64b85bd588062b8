// What the passes that update the light cache share.
layout(local_size_x = 64) in;
PUSH(CachePush);
#include "bounce/cache.glsl"

bool is_wanted(uint cell) {
    return CELL(cell).divided == 0u && (CELL(cell).bid != 0u || (push.warming != 0u && CELL(cell).spot != 0u));
}

// Which of the frame's updates this lane takes, or none.
uint own_update() {
    uint update = gl_GlobalInvocationID.x;
    return update < min(push.counts.at[0].chosen, push.budget) ? update : none;
}

uint first_ray_of(uint update) {
    return push.first_ray + update * rays_of_a_cell;
}

// By its key and not its place in the table, which can differ from run to run.
void seed_for_cell(uint cell, uint purpose) {
    seed_random(push.cache.keys.at[cell] + purpose, push.turn);
}
