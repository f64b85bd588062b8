// Moves one image a share of the way to another.
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    uint goal;
    uint image;
    uint target;
    float share;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec4 value = texelFetch(textures[goal], texel, 0);
    if (share < 1.0) value = mix(texelFetch(textures[image], texel, 0), value, share);
    imageStore(targets[target], texel, value);
}
