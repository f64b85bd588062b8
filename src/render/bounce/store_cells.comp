// Blends each update into its cell.
#include "bounce/cells.glsl"

// Of a cell's light, after a frame. Pixels average many cells, so each may be noisy, and quick to follow a change.
const float kept_in_a_frame = 0.45;
const float steady_kept = 0.94;
// Of a round of warming. The early rounds lack the later bounces, so they must fade sooner.
const float steady_kept_in_warming = 0.85;
// The steady light's brightness is kept within this factor of the quick one's.
const float steady_leeway = 3.0;

vec3 tamed(vec3 light) {
    return any(isnan(light)) ? vec3(0) : clamp(light, 0.0, max_half);
}

// Not channel by channel: a few rays often lack one of those altogether.
vec3 kept_near(vec3 steady, vec3 quick) {
    float own = max(max3(steady), 1e-20);
    if (own * steady_leeway < max3(quick)) return steady + quick * (1.0 / steady_leeway - own / max3(quick));
    return steady * min(max3(quick) * steady_leeway / own, 1.0);
}

void main() {
    uint update = own_update();
    if (update == none) return;
    CellUpdate found = push.updates.at[update];
    uint cell = found.cell;
    float age = float(max(push.cache.now - CELL(cell).updated, 1u));
    bool had_light = is_usable(cell);
    bool has_past = push.warming == 0u && had_light;
    float kept = has_past ? pow(kept_in_a_frame, age) : 0.0;
    vec3 bounced = mix(tamed(found.bounced), unpack_light(CELL(cell).bounced), kept);
    CELL(cell).direct = pack_light(mix(tamed(found.direct), unpack_light(CELL(cell).direct), kept));
    CELL(cell).bounced = pack_light(bounced);

    vec3 steady = bounced;
    if (had_light)
        steady =
            mix(bounced, unpack_light(CELL(cell).steady), has_past ? pow(steady_kept, age) : steady_kept_in_warming);
    CELL(cell).steady = pack_light(has_past ? kept_near(steady, bounced) : steady);
    CELL(cell).updated = push.cache.now;
    CELL(cell).divided = found.is_parted;
}
