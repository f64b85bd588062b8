// A dome is the light from all round one point, blurred for six roughnesses. Each is an octahedral tile of one image,
// whose outermost texels lie on the octahedron's edges, so that no seam shows. The roughest is also the irradiance
// over pi.

// Its corner and its side.
ivec3 dome_tile(int level) {
    int small = max(level - 3, 0);
    ivec2 corner = level < 3 ? ivec2(min(level, 1) * 256, level / 2 * 128) : ivec2(320 + (small & 1) * 32, 128 + small / 2 * 32);
    return ivec3(corner, max(int(dome_side) >> level, 32));
}

float dome_level(float roughness) { return clamp(7.3 * sqrt(roughness) - 2.3, 0.0, float(dome_levels - 1u)); }
float dome_roughness(int level) { return square((float(level) + 2.3) / 7.3); }

vec3 dome_direction(vec2 texel, int side) { return unfold_octahedron(texel * (2.0 / float(side - 1)) - 1.0); }

// From 0 to 1 across a tile. The direction may have any length.
vec2 dome_point(vec3 direction) {
    vec3 n = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return 0.5 + 0.5 * (n.z >= 0.0 ? n.xy : (1.0 - abs(n.yx)) * (step(0.0, n.xy) * 2.0 - 1.0));
}

vec3 read_dome(uint image, vec2 point, int level) {
    vec3 tile = vec3(dome_tile(level));
    vec2 uv = (tile.xy + 0.5 + point * (tile.z - 1.0)) / vec2(dome_width, dome_side);
    return textureLod(nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], samplers[sampler_linear])), uv, 0.0).rgb;
}
