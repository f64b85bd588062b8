// An equirectangular image. Its middle lies along -Z, with +X to the right.

vec3 panorama_direction(vec2 uv) {
    float around = (uv.x - 0.5) * 2.0 * pi;
    float down = uv.y * pi;
    return vec3(sin(down) * sin(around), cos(down), -sin(down) * cos(around));
}

vec3 read_panorama(uint image, vec3 direction) {
    float around = atan(direction.x, 1e-20 - direction.z);
    float down = atan(length(direction.xz), direction.y);
    vec2 uv = vec2(0.5 + around / (2.0 * pi), down / pi);
    return textureLod(nonuniformEXT(sampler2D(textures[nonuniformEXT(image)], samplers[sampler_panorama])), uv, 0.0)
        .rgb;
}
