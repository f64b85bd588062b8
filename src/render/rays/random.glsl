// Random numbers and directions.

uint random_state;

void seed_random(uint place, uint turn) {
    random_state = scramble(place + scramble(turn + 0x9E3779B9u));
}

// From 0 to below 1.
float random() {
    random_state += 0x9E3779B9u;
    return fraction_of(scramble(random_state));
}

vec2 random2() {
    float first = random();
    return vec2(first, random());
}

// Points of the unit square that spread evenly over any run of turns, and over neighbouring places.
vec2 even_point(uvec2 place, uint turn) {
    const uvec2 plastic = uvec2(0xC13FA9A9u, 0x91E10DA5u);
    uint in_tile = (place.x & 3u) | (place.y & 3u) << 2;
    uint tile = scramble(pack_pixel(place >> 2));
    uvec2 bits = plastic * (turn * 17u + in_tile) + uvec2(tile, scramble(tile));
    return vec2(fraction_of(bits.x), fraction_of(bits.y));
}

// Unit axes, of which the third is `normal`.
mat3 axes_round(vec3 normal) {
    vec3 tangent = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    return mat3(tangent, cross(normal, tangent), normal);
}

// Its odds are its cosine over pi.
vec3 cosine_direction(vec3 normal, vec2 point) {
    float angle = 2.0 * pi * point.y;
    return axes_round(normal) * vec3(sqrt(point.x) * vec2(cos(angle), sin(angle)), sqrt(1.0 - point.x));
}

// `v` mirrored in one of the GGX microfacets that it sees, by Dupuy and Benyoub's spherical caps. `widths` is the
// square of the roughness along the first two axes.
vec3 microfacet_direction(mat3 axes, vec2 widths, vec3 v, vec2 point) {
    vec3 stretched = normalize(v * axes * vec3(widths, 1));
    float height = (1.0 - point.x) * (1.0 + stretched.z) - stretched.z;
    float angle = 2.0 * pi * point.y;
    vec3 on_cap = vec3(sqrt(saturate(1.0 - height * height)) * vec2(cos(angle), sin(angle)), height);
    return reflect(-v, axes * unit_or((on_cap + stretched) * vec3(widths, 1), vec3(0, 0, 1)));
}

// The odds with which `microfacet_direction` gives `l`.
float microfacet_odds(mat3 axes, vec2 widths, vec3 v, vec3 l) {
    vec3 stretch = vec3(widths, 1);
    vec3 h = normalize(v + l + 1e-6 * axes[2]) * axes / stretch;
    v = v * axes;
    if (h.z <= 0.0) return 0.0;
    float distribution = 1.0 / (pi * widths.x * widths.y * square(dot(h, h)));
    return distribution / (2.0 * max(v.z + length(v * stretch), 1e-6));
}
