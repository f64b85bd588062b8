// Adds this picture's sample to each pixel's history, whose alpha counts the samples that it is worth. With FOLLOW the
// history is from the instant before, and is found along the velocity. A trace notes what each pixel showed.
#include "post/exposure.glsl"
#include "post/image.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    Exposure exposure;
    uint source;
    uint old_history;
    uint old_trace;
    uint history;
    uint trace;
    float most; // the old history counts for no more samples than this
    uint edited; // something has appeared, gone or been set since the old history
};

// Rounds to a half at random, since always rounding one way would make a long mean drift.
void store_history(ivec2 pixel, vec3 color, float count) {
    uvec3 bits = floatBitsToUint(clamp(color, 0.0, max_half)) + uint(white_noise(pixel, frame.sample_index) * 8192.0);
    imageStore(targets[history], pixel, vec4(uintBitsToFloat(bits & ~0x1FFFu), count));
}

// Depth in stops, which fits a half at any distance.
float stops_of(float depth) { return log2(clamp(depth, 1e-9, 1e9)); }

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

void set_gain() { gain = clamp(factor_of(exposure), 1e-9, 1e9) * 0.5; }

// Of a pixel's unrest, from one sample to the next. See `Watch`.
const float unrest_kept = 0.97;

#ifndef FOLLOW
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    vec3 present = fetch(source, pixel).rgb;
    vec4 old = vec4(0);
    float unrest = 0.0;
    if (most > 0.0) {
        old = fetch(old_history, pixel);
        set_gain();
        float gap = max3(abs(compress(present) - compress(old.rgb)));
        unrest = max(abs(fetch(old_trace, pixel).w) * unrest_kept, gap);
    }
    float count = min(old.a, most) + 1.0;
    store_history(pixel, mix(old.rgb, present, 1.0 / count), count);
    float depth = 1.0 / max(nearness_at(pixel), 1e-9);
    imageStore(targets[trace], pixel, vec4(fetch(frame.velocity_image, pixel).xy, stops_of(depth), unrest));
}
#else
// A Catmull-Rom filter without its corners, from five bilinear taps.
vec4 resample(vec2 point) {
    vec2 base = floor(point - 0.5) + 0.5, t = point - base, texel = 1.0 / vec2(frame.size);
    vec2 before = -0.5 * t * (1.0 - t) * (1.0 - t), after = -0.5 * t * t * (1.0 - t), middle = 1.0 - before - after;
    vec2 centre = (base + t * (0.5 + t * (2.0 - 1.5 * t)) / middle) * texel, low = (base - 1.0) * texel, high = (base + 2.0) * texel;
    vec4 weights = vec4(before.x, after.x, before.y, after.y) * middle.yyxx, inner = filtered(old_history, centre);
    vec3 sum = inner.rgb * middle.x * middle.y + filtered(old_history, vec2(low.x, centre.y)).rgb * weights.x +
               filtered(old_history, vec2(high.x, centre.y)).rgb * weights.y + filtered(old_history, vec2(centre.x, low.y)).rgb * weights.z +
               filtered(old_history, vec2(centre.x, high.y)).rgb * weights.w;
    return vec4(max(sum / (middle.x * middle.y + dot(weights, vec4(1))), 0.0), inner.a);
}

// How surely the place that a surface came from showed something else: something at another depth, which moved otherwise.
// Depth alone would also reject a thin, still thing that only some samples hit.
float revealed(vec2 from, vec3 old, vec2 velocity, vec3 position) {
    if (any(lessThan(from, vec2(0))) || any(greaterThanEqual(from, vec2(frame.size)))) return 1.0;
    float expected = stops_of(-map_point(frame.sights.at[0].previous_eye_from_eye, position).z);
    return saturate(abs(old.z - expected) * 20.0 - 1.0) * saturate(distance(old.xy, velocity) * 1.5 - 0.25);
}

// Beside a thin thing the colours round a pixel span both it and its background, so they cannot show that the history is
// stale. So each pixel learns how far its samples stray from its mean while nothing changes, which is its unrest. A
// sample that strays much further shows a change: at once after an edit, and otherwise when the next sample agrees.
struct Watch {
    float unrest;
    bool suspicious; // the last sample strayed too far
};

// The two share one channel of the trace.
Watch unpack_watch(float packed) { return Watch(abs(packed), packed < 0.0); }
float pack_watch(Watch watch) { return watch.suspicious ? -watch.unrest : watch.unrest; }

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
    if (strays && (edited != 0u || (still && watch.suspicious))) {
        watch = Watch(0.0, false);
        return true;
    }
    // A stray that stayed alone was unrest after all.
    if (watch.suspicious && !strays) watch.unrest = min(watch.unrest / learnt_from_a_stray, 1.0);
    watch = Watch(max(watch.unrest * unrest_kept, strays ? learnt_from_a_stray * gap : gap), strays);
    return false;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, frame.size))) return;
    set_gain();
    vec2 jitter = vec2(frame.size) / 2.0 - frame.centre;

    vec3 sum = vec3(0), squares = vec3(0), low = vec3(huge), high = vec3(-huge);
    vec4 present = vec4(0);
    float nearness = nearness_at(pixel), glass = 0.0;
    ivec2 nearest = pixel;
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 offset = ivec2(tap % 3, tap / 3) - 1, other = inside(pixel + offset);
        vec4 texel = fetch(source, other);
        vec3 color = compress(texel.rgb);
        sum += color, squares += color * color, low = min(low, color), high = max(high, color), glass = max(glass, texel.a);
        present += vec4(color, 1) * exp(-4.0 * dot(vec2(offset) + jitter, vec2(offset) + jitter));
        if (offset.x == 0 || offset.y == 0) continue;
        // An edge moves with what is in front.
        float own = nearness_at(other);
        if (own > nearness * 1.002) nearness = own, nearest = other;
    }
    vec2 velocity = fetch(frame.velocity_image, nearest).xy, from = vec2(pixel) + 0.5 - velocity;
    float depth = 1.0 / max(nearness, 1e-9), speed = length(velocity);
    bool still = speed < 1e-3;
    vec4 traced = fetch(old_trace, inside(ivec2(from)));

    vec4 old;
    if (still) old = fetch(old_history, pixel);
    else old = resample(from);

    // History that is unlike anything nearby is stale: pull it in. Blended surfaces have no velocity, so keep less.
    float moving = saturate(speed);
    vec3 mean = sum / 9.0, leeway = sqrt(max(squares / 9.0 - mean * mean, 0.0)) * mix(2.5, 1.25, moving);
    vec3 past = clamp(compress(old.rgb), max(low, mean - leeway), min(high, mean + leeway));
    float kept = min(old.a, most * (1.0 - 0.5 * moving) * (1.0 - 0.7 * glass * moving));
    kept *= 1.0 - revealed(from, traced.xyz, velocity, pixel_ray(uvec2(nearest)) * depth);
    vec3 now = present.rgb / present.a;
    Watch watch = unpack_watch(traced.w);
    if (shows_change(watch, past, now, old.a, still)) kept = 0.0;
    float count = kept + 1.0;
    store_history(pixel, expand(mix(past, now, 1.0 / count)), count);
    imageStore(targets[trace], pixel, vec4(velocity, stops_of(depth), pack_watch(watch)));
}
#endif
