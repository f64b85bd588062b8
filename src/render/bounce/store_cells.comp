// Blends each update into its cell.
#include "bounce/cells.glsl"

// Of a cell's light, after a frame. Pixels average many cells, so each may be noisy, and quick to follow a change.
const float kept_in_a_frame = 0.45;
const float steady_kept = 0.94;
// The steady light is kept within this factor of the quick one.
const float steady_leeway = 3.0;

vec3 tamed(vec3 light) {
    return any(isnan(light)) ? vec3(0) : clamp(light, 0.0, max_half);
}

void main() {
    uint update = own_update();
    if (update == none) return;
    CellUpdate found = push.updates.at[update];
    uint cell = found.cell;
    float age = float(max(push.cache.now - CELL(cell).updated, 1u));
    bool has_past = push.warming == 0u && is_usable(cell);
    float kept = has_past ? pow(kept_in_a_frame, age) : 0.0;
    vec3 bounced = mix(tamed(found.bounced), unpack_light(CELL(cell).bounced), kept);
    CELL(cell).direct = pack_light(mix(tamed(found.direct), unpack_light(CELL(cell).direct), kept));
    CELL(cell).bounced = pack_light(bounced);

    vec3 steady = mix(bounced, unpack_light(CELL(cell).steady), has_past ? pow(steady_kept, age) : 0.0);
    CELL(cell).steady = pack_light(clamp(steady, bounced / steady_leeway, bounced * steady_leeway));
    CELL(cell).updated = push.cache.now;
    CELL(cell).divided = found.is_parted;
}
