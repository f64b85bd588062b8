// Measures the picture's brightness and moves the exposure toward it. One group does it all.
#include "post/image.glsl"
layout(local_size_x = 128) in;
PUSH(MeterPush);

const int bins = 128;
const int rows = 64;
const float darkest = -16.0; // stops
const float bins_a_stop = 4.0;
const float middle_grey = 0.18;
// Deep shade and lamps do not count: only what lies between these shares of the picture, from the darkest up.
const vec2 counted = vec2(0.3, 0.95);
// An eye takes longer to get used to the dark.
const float seconds_to_brighten = 0.8;
const float seconds_to_darken = 0.3;

shared uint histogram[bins + 1];

void count(vec2 uv) {
    float seen = luminance(filtered(push.source, uv).rgb);
    float place = clamp((log2(max(seen, 1e-9)) - darkest) * bins_a_stop, 0.0, float(bins) - 0.001);
    // The middle counts most, and an empty black background not at all.
    const float weight_in_middle = 256.0;
    const float weight_in_corner = 64.0;
    float toward_corner = 2.0 * dot(uv - 0.5, uv - 0.5);
    float weight = seen > 0.0 ? mix(weight_in_middle, weight_in_corner, toward_corner) : 0.0;
    atomicAdd(histogram[int(place)], uint(weight * (1.0 - fract(place))));
    atomicAdd(histogram[int(place) + 1], uint(weight * fract(place)));
}

void main() {
    uint lane = gl_LocalInvocationIndex;
    histogram[lane] = histogram[bins] = 0u;
    barrier();
    for (int row = 0; row < rows; ++row) count((vec2(lane, row) + 0.5) / vec2(bins, rows));
    barrier();
    if (lane != 0u) return;

    float total = 0.0;
    float below = 0.0;
    float sum = 0.0;
    for (int bin = 0; bin <= bins; ++bin) total += float(histogram[bin]);
    vec2 range = counted * total;
    for (int bin = 0; bin <= bins; ++bin) {
        float above = below + float(histogram[bin]);
        sum += (clamp(above, range.x, range.y) - clamp(below, range.x, range.y)) * float(bin);
        below = above;
    }
    float before = push.seconds < 0.0 ? 0.0 : uintBitsToFloat(push.earlier.at[0]);
    float goal = total > 0.0 ? log2(middle_grey) - darkest - sum / (range.y - range.x) / bins_a_stop : before;
    float left =
        push.seconds < 0.0 ? 0.0 : exp(-push.seconds / (goal > before ? seconds_to_brighten : seconds_to_darken));
    push.adapted.at[0] = floatBitsToUint(mix(goal, before, left));
}
