// Moves one image a share of the way to another.
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(FadePush);

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec4 value = texelFetch(textures[push.goal], texel, 0);
    if (push.share < 1.0) value = mix(texelFetch(textures[push.image], texel, 0), value, push.share);
    imageStore(targets[push.target], texel, value);
}
