// Adds bloom, exposes, tone-maps, encodes and dithers the picture.
#include "post/exposure.glsl"
#include "post/image.glsl"
LARGE_GROUPS;
PUSH(PresentPush);

const float contrast = 1.4;
const float grey_in = 0.18;
const float grey_out = 0.2;
// The share of a channel's excess over 1 that spills into the others, so that even a pure colour burns out to white.
const float spill = 0.03;

// Just under one level of eight bits, so that black stays black.
const float dither_range = 0.98 / 255.0;

vec2 encode_srgb(vec2 linear) {
    return mix(linear * 12.92, 1.055 * pow(linear, vec2(1.0 / 2.4)) - 0.055, greaterThan(linear, vec2(0.0031308)));
}

// An S on a scale of stops, from exposed radiance to sRGB's encoding.
vec2 film(vec2 exposed) {
    vec2 raised = pow(max(exposed / grey_in, 1e-12), vec2(contrast));
    return encode_srgb(raised / (raised + (1.0 / grey_out - 1.0)));
}

// The least and the greatest channel go through the curve. The third keeps its place between them, which is the hue.
vec3 tone_map(vec3 color) {
    float low = min3(color);
    float high = max3(color);
    vec3 place = (sqrt(color) - sqrt(low)) / max(sqrt(high) - sqrt(low), 1e-6);
    vec2 ends = film(vec2(low, high) + spill * max(high - 1.0, 0.0));
    return mix(vec3(ends.x), vec3(ends.y), place);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    vec3 color = fetch(push.source, pixel).rgb;
    vec3 lifted = push.lift * color / (1.0 + max3(color));
    if (push.bloom_share > 0.0)
        color = mix(color, filtered(push.bloom, (vec2(pixel) + 0.5) / vec2(viewport.size)).rgb, push.bloom_share);
    float dither = option(option_plain) ? 0.0 : (even_noise(pixel, 0u) - 0.5) * dither_range;
    vec3 exposed = clamp(color * factor_of(push.exposure) + lifted, 0.0, 1e6);
    imageStore(targets[push.target], ivec2(push.corner) + pixel, vec4(tone_map(exposed) + dither, 1));
}
