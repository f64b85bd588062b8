// What depth of field and motion blur share. Lengths are in pixels.
#include "post/image.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    uint source;
    uint target;
    uint reaches; // for each tile: the longest streak, and the widest disc, that may reach it
    int tile;
    float disc_scale;
    float focus_nearness;
    float widest_disc;
    float half_shutter;
    float longest_streak;
    uint turn;
};

// The radius of a point's disc of confusion: positive before the plane of focus, and negative behind it.
float disc_at(ivec2 pixel) {
    return clamp(disc_scale * (nearness_at(pixel) - focus_nearness), -widest_disc, widest_disc);
}

// How far a point moves to each side while the shutter is open.
vec2 streak_at(ivec2 pixel) {
    vec2 streak = fetch(frame.velocity_image, pixel).xy * half_shutter;
    return streak * min(1.0, longest_streak / max(length(streak), 1e-6));
}
