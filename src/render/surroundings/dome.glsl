// A dome is the light from all round one point, blurred for six roughnesses. Each is an octahedral tile of one image,
// whose outermost texels lie on the octahedron's edges, so that no seam shows. The roughest is also the irradiance
// over pi.

// Its corner and its side.
ivec3 dome_tile(int level) {
    // The second and third tiles stand beside the first, one over the other, and the last three beside the third.
    const int side = int(dome_side);
    const int least_side = 32;
    int small = max(level - 3, 0);
    ivec2 large_corner = ivec2(min(level, 1) * side, level / 2 * (side / 2));
    ivec2 small_corner = ivec2(side + side / 4, side / 2) + ivec2(small % 2, small / 2) * least_side;
    return ivec3(level < 3 ? large_corner : small_corner, max(side >> level, least_side));
}

// Levels are evenly spaced in the root of the roughness, from about 0.1 to 1.
const float levels_below_sharpest = 2.3;
const float levels_to_roughest = levels_below_sharpest + float(dome_levels - 1u);
float dome_level(float roughness) {
    return clamp(levels_to_roughest * sqrt(roughness) - levels_below_sharpest, 0.0, float(dome_levels - 1u));
}
float dome_roughness(int level) {
    return square((float(level) + levels_below_sharpest) / levels_to_roughest);
}

vec3 dome_direction(vec2 texel, int side) {
    return unfold_octahedron(texel * (2.0 / float(side - 1)) - 1.0);
}

// From 0 to 1 across a tile. The direction may have any length.
vec2 dome_point(vec3 direction) {
    return 0.5 + 0.5 * fold_octahedron(direction);
}

vec3 read_dome(uint image, vec2 point, int level) {
    vec3 tile = vec3(dome_tile(level));
    vec2 uv = (tile.xy + 0.5 + point * (tile.z - 1.0)) / vec2(dome_width, dome_side);
    return textureLod(nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], samplers[sampler_linear])), uv, 0.0).rgb;
}
