// Reads a beam's shadow at the receiver.
#include "lighting/shadow_spot.glsl"

// Whether the texel at `offset` from the receiver is lit. It is compared with the receiver's plane under it, but never
// with less than the receiver: in a corner that plane goes on inside the wall.
float is_lit(Spot spot, uint texel, vec2 offset) {
    return step(uintBitsToFloat(pass.atlas.at[texel]), spot.depth + max(dot(offset, spot.slope), 0.0));
}

vec4 spline_weights(float t) {
    float s = 1.0 - t;
    return vec4(s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t) / 6.0;
}

// The page that holds a spot, or none. It notes that the page is in use, or that it must be drawn.
uint find_page(uint beam, PageKey key) {
    uvec2 hash = hash_page(lights.beams.at[beam].identity, key);
    uint slot = 0u;
    WITH_ALIKE(tag, hash.y) {
        bool made;
        uint entry = ALIKE(find_entry(uvec2(ALIKE(hash.x), tag), made));
        if (made) {
            pass.page_table.at[entry].beam = beam;
            pass.page_table.at[entry].key = key;
        }
        if (entry != none) slot = pass.page_table.at[entry].slot;
        if (slot != 0u && pass.page_table.at[entry].used == 0u) pass.page_table.at[entry].used = 1u;
    }
    return slot - 1u;
}

float unshadowed(Spot spot, uint page) {
    vec2 point = spot.texel + (float(page_border) - 0.5);
    vec2 t = fract(point);
    uint texel = atlas_index(page, uvec2(point));
    if (option(option_plain)) {
        vec2 upper = vec2(is_lit(spot, texel, -t), is_lit(spot, texel + 1u, vec2(1, 0) - t));
        uint below = texel + page_size;
        vec2 lower = vec2(is_lit(spot, below, vec2(0, 1) - t), is_lit(spot, below + 1u, 1.0 - t));
        return mix(mix(upper.x, upper.y, t.x), mix(lower.x, lower.y, t.x), t.y);
    }
    vec4 across = spline_weights(t.x);
    vec4 down = spline_weights(t.y);
    float share = 0.0;
    for (int tap = 0; tap < 16; ++tap) {
        ivec2 offset = ivec2(tap % 4, tap / 4) - 1;
        uint tapped = texel + uint(offset.y * int(page_size) + offset.x);
        share += is_lit(spot, tapped, vec2(offset) - t) * across[tap % 4] * down[tap / 4];
    }
    return share;
}
