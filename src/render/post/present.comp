// Exposes, tone-maps and encodes the picture.
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    uint source;
    uint target;
    float exposure;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec3 color = texelFetch(textures[source], pixel, 0).rgb * exposure;
    color = 1.0 - exp(-1.4 * color);
    color = mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, greaterThan(color, vec3(0.0031308)));
    imageStore(targets[target], pixel, vec4(color, 1));
}
