// One step down the chain of ever smaller pictures, or with UP one step back, which mixes in the wider blurs.
#include "post/exposure.glsl"
#include "post/image.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(BloomPush);

// Exposed. Without a limit, a glint of the sun in one pixel would flash over the whole picture.
const float brightest = 150.0;

vec3 tap(uint image, vec2 uv) {
    vec3 color = filtered(image, uv).rgb;
#ifdef FIRST
    color /= 1.0 + max3(color) * factor_of(push.exposure) / brightest;
#endif
    return color;
}

vec3 blurred(uint image, vec2 uv, vec2 by) {
    return (tap(image, uv - by) + tap(image, uv + by) + tap(image, uv + vec2(by.x, -by.y)) +
            tap(image, uv + vec2(-by.x, by.y))) /
           4.0;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, push.size))) return;
    vec2 uv = (vec2(pixel) + 0.5) / vec2(push.size);
    vec3 color = blurred(push.source, uv, push.spread);
#ifdef UP
    color = mix(color, blurred(push.wider, uv, 2.0 * push.spread), push.wider_share);
#endif
    imageStore(targets[push.target], ivec2(pixel), vec4(color, 0));
}
