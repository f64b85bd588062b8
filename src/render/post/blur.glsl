// What depth of field and motion blur share. Lengths are in pixels.
#include "post/image.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
PUSH(BlurPush);

// The radius of a point's disc of confusion: positive before the plane of focus, and negative behind it.
float disc_at(ivec2 pixel) {
    return clamp(push.disc_scale * (nearness_at(pixel) - push.focus_nearness), -push.widest_disc, push.widest_disc);
}

// How far a point moves to each side while the shutter is open.
vec2 streak_at(ivec2 pixel) {
    vec2 streak = velocity_at(pixel) * push.half_shutter;
    return streak * min(1.0, push.longest_streak / max(length(streak), 1e-6));
}
