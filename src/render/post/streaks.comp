// Motion blur. Along the longest streak nearby, each tap stands for a moment: it shows if it is in front and moves over
// this pixel, or if it is behind and this pixel moves off it.
#include "post/blur.glsl"

const int taps = 12;
// What moves at this share of the longest streak's speed keeps its own direction.
const float nearly_as_fast = 0.7;
// Two depths are told apart in full when their difference is this share of their sum.
const float distinct_depths = 0.02;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    vec4 result = fetch(push.source, pixel);
    vec2 longest = fetch(push.reaches, pixel / push.tile).xy;
    if (length(longest) > 0.5) {
        vec2 own = streak_at(pixel);
        if (length(own) > nearly_as_fast * length(longest)) longest = normalize(own) * length(longest);
        float nearness = nearness_at(pixel);
        float along = even_noise(pixel, push.turn);
        vec3 change = vec3(0);
        for (int tap = 0; tap < taps; ++tap) {
            vec2 offset = longest * ((float(tap) + along) * 2.0 / float(taps) - 1.0);
            ivec2 other = inside(pixel + ivec2(round(offset)));
            float other_nearness = nearness_at(other);
            float lead = (other_nearness - nearness) / max(other_nearness + nearness, 1e-12);
            float in_front = ramp(-distinct_depths, distinct_depths, lead);
            vec2 covers = clamp(vec2(length(own), length(streak_at(other))) - length(offset) + 1.0, 0.0, 1.0);
            change += (fetch(push.source, other).rgb - result.rgb) * mix(covers.x, covers.y, in_front);
        }
        result.rgb += change / float(taps);
    }
    imageStore(targets[push.target], pixel, result);
}
