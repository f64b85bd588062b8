// The mean of each pixel's paths.
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(PathMeansPush);

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    vec3 mean = push.sums.at[pixel_index(pixel)].rgb * push.share;
    imageStore(targets[push.target], ivec2(pixel), vec4(min(mean, max_half), 0));
}
