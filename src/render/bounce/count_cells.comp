// Frees the cells that have expired, and counts those that ask to be updated.
#include "bounce/cells.glsl"

void main() {
    uint cell = gl_GlobalInvocationID.x;
    if (push.cache.keys.at[cell] == 0u) return;
    if (CELL(cell).expiry <= push.cache.now) {
        push.cache.keys.at[cell] = 0u;
        CELL(cell) = Cell(0u, 0u, ivec3(0), 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0, 0u);
        return;
    }
    bool wanted = is_wanted(cell);
    bool urgent = wanted && !is_usable(cell);
    bool leads = subgroupElect();
    uvec3 counts = subgroupAdd(uvec3(1, urgent, wanted));
    if (!leads) return;
    atomicAdd(push.counts.at[0].live, counts.x);
    atomicAdd(push.counts.at[0].urgent, counts.y);
    atomicAdd(push.counts.at[0].wanted, counts.z);
}
