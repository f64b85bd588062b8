// Adds this picture's sample to each pixel's history, whose alpha counts the samples that it is worth. With FOLLOW the
// history is from the instant before, and is found along the velocity. A trace notes what each pixel showed.
#include "post/history.glsl"

#ifndef FOLLOW
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    vec3 present = fetch(push.source, pixel).rgb;
    vec4 old = vec4(0);
    float unrest = 0.0;
    if (push.most > 0.0) {
        old = fetch(push.old_history, pixel);
        set_gain();
        float gap = max3(abs(compress(present) - compress(old.rgb)));
        unrest = max(abs(fetch(push.old_trace, pixel).w) * unrest_kept, gap);
    }
    float count = min(old.a, push.most) + 1.0;
    store_history(pixel, mix(old.rgb, present, 1.0 / count), count);
    float depth = 1.0 / max(nearness_at(pixel), 1e-9);
    imageStore(targets[push.trace], pixel, vec4(velocity_at(pixel), stops_of(depth), unrest));
}
#else
void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    set_gain();
    Neighbours around = survey(pixel, vec2(0));
    // An edge moves with what is in front.
    vec2 velocity = velocity_at(around.nearest);
    float depth = 1.0 / max(around.nearness, 1e-9);
    vec2 from = vec2(pixel) + 0.5 - velocity;
    bool still = length(velocity) < least_speed;
    float moving = saturate(length(velocity));

    vec4 traced = fetch(push.old_trace, inside(ivec2(from)));
    vec4 old = still ? fetch(push.old_history, pixel) : resample(from);
    vec3 past = pull_in(compress(old.rgb), around, moving);
    float kept = min(old.a, most_samples(moving, around.glass));
    kept *= 1.0 - revealed(from, traced.xyz, velocity, point_on(pixel_ray(uvec2(around.nearest)), depth));
    Watch watch = unpack_watch(traced.w);
    if (shows_change(watch, past, around.present, old.a, still)) kept = 0.0;

    float count = kept + 1.0;
    store_history(pixel, expand(mix(past, around.present, 1.0 / count)), count);
    imageStore(targets[push.trace], pixel, vec4(velocity, stops_of(depth), pack_watch(watch)));
}
#endif
