// What the passes that keep a history share.
#include "post/exposure.glsl"
#include "post/image.glsl"
LARGE_GROUPS;
PUSH(HistoryPush);

// Rounds to a half at random, since always rounding one way would make a long mean drift.
void store_history(ivec2 pixel, vec3 color, float count) {
    const uint dropped_bits = (1u << 13) - 1u;
    uint noise = uint(white_noise(pixel, viewport.sample_index) * float(dropped_bits + 1u));
    uvec3 bits = floatBitsToUint(clamp(color, 0.0, max_half)) + noise;
    imageStore(targets[push.history], pixel, vec4(uintBitsToFloat(bits & ~dropped_bits), count));
}

// Depth in stops, which fits a half at any distance.
float stops_of(float depth) {
    return log2(clamp(depth, 1e-9, 1e9));
}

float gain;

// Blending is done on brightness and two colour differences, compressed so that one bright sample cannot flicker.
vec3 compress(vec3 color) {
    color *= gain / (1.0 + gain * max3(color));
    return vec3(dot(color, vec3(0.25, 0.5, 0.25)), 0.5 * (color.r - color.b), dot(color, vec3(-0.25, 0.5, -0.25)));
}

vec3 expand(vec3 blended) {
    vec3 color = vec3(blended.x + blended.y - blended.z, blended.x + blended.z, blended.x - blended.y - blended.z);
    return color / (gain * max(1.0 - max3(color), 1e-6));
}

void set_gain() {
    gain = clamp(factor_of(push.exposure), 1e-9, 1e9) * 0.5;
}

// Of a pixel's unrest, from one sample to the next. See `Watch`.
const float unrest_kept = 0.97;
// Pixels a frame. What is slower stands still.
const float least_speed = 1e-3;

// A Catmull-Rom filter without its corners, from five bilinear taps.
vec4 resample(vec2 point) {
    vec2 base = floor(point - 0.5) + 0.5;
    vec2 t = point - base;
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t);
    vec2 after = -0.5 * t * t * (1.0 - t);
    vec2 middle = 1.0 - before - after;
    vec2 second_of_middle = t * (0.5 + t * (2.0 - 1.5 * t));

    vec2 texel = 1.0 / vec2(push.size);
    vec2 centre = (base + second_of_middle / middle) * texel;
    vec2 low = (base - 1.0) * texel;
    vec2 high = (base + 2.0) * texel;
    vec4 weights = vec4(before.x, after.x, before.y, after.y) * middle.yyxx;
    vec4 inner = filtered(push.old_history, centre);
    vec3 sum = inner.rgb * middle.x * middle.y;
    sum += filtered(push.old_history, vec2(low.x, centre.y)).rgb * weights.x;
    sum += filtered(push.old_history, vec2(high.x, centre.y)).rgb * weights.y;
    sum += filtered(push.old_history, vec2(centre.x, low.y)).rgb * weights.z;
    sum += filtered(push.old_history, vec2(centre.x, high.y)).rgb * weights.w;
    float total = middle.x * middle.y + dot(weights, vec4(1));
    return vec4(max(sum / total, 0.0), inner.a);
}

// How surely the place that a surface came from showed something else: something at another depth, which moved
// otherwise. Depth alone would also reject a thin, still thing that only some samples hit.
float revealed(vec2 from, vec3 old, vec2 velocity, vec3 position) {
    // From where each begins to count, to where it is sure.
    const vec2 stops_apart = vec2(0.05, 0.1);
    const vec2 pixels_apart = vec2(1.0 / 6.0, 5.0 / 6.0);
    if (any(lessThan(from, vec2(0))) || any(greaterThanEqual(from, vec2(push.size)))) return 1.0;
    float expected = stops_of(-map_point(viewport.sights.at[0].previous_eye_from_eye, position).z);
    float other_depth = ramp(stops_apart.x, stops_apart.y, abs(old.z - expected));
    return other_depth * ramp(pixels_apart.x, pixels_apart.y, distance(old.xy, velocity));
}

// This picture's nine samples round a pixel. Colours are compressed.
struct Neighbours {
    vec3 present; // filtered to one point
    vec3 mean;
    vec3 deviation;
    vec3 low;
    vec3 high;
    float glass; // the most that blended surfaces hide
    ivec2 nearest;
    float nearness;
};

const float filter_sharpness = 4.0;

// The filter's centre is `shift` from the pixel's.
Neighbours survey(ivec2 pixel, vec2 shift) {
    const float clearly_nearer = 1.002;
    Neighbours around = Neighbours(vec3(0), vec3(0), vec3(0), vec3(huge), vec3(-huge), 0.0, pixel, nearness_at(pixel));
    vec3 sum = vec3(0);
    vec3 squares = vec3(0);
    vec4 weighted = vec4(0);
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        ivec2 other = inside(pixel + offset);
        vec4 texel = fetch(push.source, other);
        vec3 color = compress(texel.rgb);
        sum += color;
        squares += color * color;
        around.low = min(around.low, color);
        around.high = max(around.high, color);
        around.glass = max(around.glass, texel.a);
        vec2 from_centre = vec2(offset) + viewport.jitter - shift;
        weighted += vec4(color, 1) * exp(-filter_sharpness * dot(from_centre, from_centre));
        if (offset.x == 0 || offset.y == 0) continue;
        float nearness = nearness_at(other);
        if (nearness > around.nearness * clearly_nearer) {
            around.nearness = nearness;
            around.nearest = other;
        }
    }
    around.present = weighted.rgb / weighted.a;
    around.mean = sum / 9.0;
    around.deviation = sqrt(max(squares / 9.0 - around.mean * around.mean, 0.0));
    return around;
}

// History that is unlike anything nearby is stale. `moving` is from 0 to 1.
vec3 pull_in(vec3 past, Neighbours around, float moving) {
    const float deviations_when_still = 2.5;
    const float deviations_in_motion = 1.25;
    vec3 leeway = around.deviation * mix(deviations_when_still, deviations_in_motion, moving);
    return clamp(past, max(around.low, around.mean - leeway), min(around.high, around.mean + leeway));
}

// Resampling blurs, and blended surfaces have no velocity, so less of either is kept.
float most_samples(float moving, float glass) {
    const float lost_in_motion = 0.5;
    const float lost_behind_glass = 0.7;
    // Above 1, a particle or a line shows, which is smooth already and may have been elsewhere.
    float lasting = square(square(saturate(2.0 - glass)));
    return push.most * (1.0 - lost_in_motion * moving) * (1.0 - lost_behind_glass * min(glass, 1.0) * moving) * lasting;
}

// Beside a thin thing the colours round a pixel span both it and its background, so they cannot show that the history
// is stale. So each pixel learns how far its samples stray from its mean while nothing changes, which is its unrest. A
// sample that strays much further shows a change: at once after an edit, and otherwise when the next sample agrees.
struct Watch {
    float unrest;
    bool suspicious; // the last sample strayed too far
};

// The two share one channel of the trace.
Watch unpack_watch(float packed) {
    return Watch(abs(packed), packed < 0.0);
}
float pack_watch(Watch watch) {
    return watch.suspicious ? -watch.unrest : watch.unrest;
}

// Takes in a sample, and returns whether it shows that the mean of `count` earlier ones is stale.
bool shows_change(inout Watch watch, vec3 past, vec3 present, float count, bool still) {
    const float samples_to_learn = 5.0;
    const float usual_unrests = 2.0;
    const float least_change = 0.004;
    const float least_share_of_brightness = 0.1;
    // Little enough that a true change still stands out in the next sample.
    const float learnt_from_a_stray = 0.25;

    float gap = max3(abs(present - past));
    float usual = usual_unrests * watch.unrest + least_change + least_share_of_brightness * max(past.x, present.x);
    bool strays = count >= samples_to_learn && gap > usual;
    if (strays && (push.edited != 0u || (still && watch.suspicious))) {
        watch = Watch(0.0, false);
        return true;
    }
    // A stray that stayed alone was unrest after all.
    if (watch.suspicious && !strays) watch.unrest = min(watch.unrest / learnt_from_a_stray, 1.0);
    watch = Watch(max(watch.unrest * unrest_kept, strays ? learnt_from_a_stray * gap : gap), strays);
    return false;
}
