// What the passes over the picture share.

vec4 fetch(uint image, ivec2 pixel) {
    return texelFetch(textures[image], pixel, 0);
}
vec4 filtered(uint image, vec2 uv) {
    return textureLod(sampler2D(textures[image], samplers[sampler_linear]), uv, 0.0);
}
ivec2 inside(ivec2 pixel) {
    return clamp(pixel, ivec2(0), ivec2(viewport.size) - 1);
}
float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// One over the unfolded depth. It is zero where nothing is hit.
float nearness_at(ivec2 pixel) {
    float stored = depth_at(uvec2(inside(pixel)));
    return (stored > held_depth_lead ? stored - held_depth_lead : stored) / viewport.near;
}

// From 0 to 1, spread evenly over any few neighbouring pixels, and over any few turns at one pixel.
float even_noise(ivec2 pixel, uint turn) {
    return fraction_of(uint(pixel.x) * 0xC13FA9A9u + uint(pixel.y) * 0x91E10DA5u + turn * 0x9E3779B9u);
}

float white_noise(ivec2 pixel, uint turn) {
    return fraction_of(scramble(pixel_index(uvec2(pixel)) + scramble(turn)));
}
