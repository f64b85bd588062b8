// Adds this picture's samples to a history that has more pixels. A sample counts for a pixel by how near it falls, so
// over a few frames the jitter fills in the detail. Without FOLLOW nothing has moved since the old history.
#include "post/history.glsl"

// The picture's pixels to one of the history's.
float ratio() {
    return float(viewport.size.y) / float(push.size.y);
}

// The four samples round a point of the picture, weighed as the history's own pixels would weigh them. Alpha is the sum
// of the weights, which is 1 on average where the two sizes are equal.
vec4 near_samples(vec2 point) {
    vec2 among_samples = point - 0.5 - viewport.jitter;
    vec4 sum = vec4(0);
    for (int tap = 0; tap < 4; ++tap) {
        ivec2 pixel = ivec2(floor(among_samples)) + ivec2(tap % 2, tap / 2);
        vec2 apart = (vec2(pixel) - among_samples) / ratio();
        float weight = exp(-filter_sharpness * dot(apart, apart)) * filter_sharpness / pi;
        sum += vec4(compress(fetch(push.source, inside(pixel)).rgb), 1) * weight;
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, push.size))) return;
    set_gain();
    vec2 point = (vec2(pixel) + 0.5 - vec2(push.size) / 2.0) * ratio() + vec2(viewport.size) / 2.0;
    ivec2 under = inside(ivec2(point));
    Neighbours around = survey(under, point - vec2(under) - 0.5);
    vec2 velocity = velocity_at(around.nearest) / ratio();
    float depth = 1.0 / max(around.nearness, 1e-9);

#ifdef FOLLOW
    vec2 from = vec2(pixel) + 0.5 - velocity;
    bool still = length(velocity) < least_speed;
    float moving = saturate(length(velocity));
    vec4 traced = fetch(push.old_trace, clamp(ivec2(from), ivec2(0), ivec2(push.size) - 1));
    vec4 old = still ? fetch(push.old_history, pixel) : resample(from);
    vec3 past = pull_in(compress(old.rgb), around, moving);
    // Samples come more slowly, so as many would reach too far back.
    float kept = min(old.a, most_samples(moving, around.glass) * ratio());
    kept *= 1.0 - revealed(from, traced.xyz, velocity, point_on(pixel_ray(uvec2(around.nearest)), depth));
    Watch watch = unpack_watch(traced.w);
    if (shows_change(watch, past, around.present, old.a / ratio(), still)) kept = 0.0;
#else
    vec4 old = push.most > 0.0 ? fetch(push.old_history, pixel) : vec4(0);
    vec3 past = compress(old.rgb);
    float kept = min(old.a, push.most);
    Watch watch = Watch(max3(around.high - around.low), false);
#endif

    // Until a pixel has about one sample of its own, the picture's smooth value stands in.
    const float weight_of_smooth = 0.3;
    vec4 sum = vec4(past, 1) * kept + near_samples(point);
    sum += vec4(around.present, 1) * weight_of_smooth * saturate(1.0 - kept);
    store_history(pixel, expand(sum.rgb / sum.a), sum.a);
    imageStore(targets[push.trace], pixel, vec4(velocity, stops_of(depth), pack_watch(watch)));
}
