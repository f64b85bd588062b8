// Finds each tile's longest streak and widest disc, or with SPREAD those of all the tiles that reach it.
#include "post/blur.glsl"

void main() {
    ivec2 here = ivec2(gl_GlobalInvocationID.xy);
    ivec2 tiles = (ivec2(viewport.size) + push.tile - 1) / push.tile;
    if (any(greaterThanEqual(here, tiles))) return;
    vec3 most = vec3(0);
#ifdef SPREAD
    int around = int(ceil(max(push.widest_disc, push.longest_streak) / float(push.tile)));
    for (int y = -around; y <= around; ++y) {
        for (int x = -around; x <= around; ++x) {
            vec3 other = fetch(push.source, clamp(here + ivec2(x, y), ivec2(0), tiles - 1)).xyz;
            float gap = length(vec2(max(abs(ivec2(x, y)) - 1, 0) * push.tile));
            if (length(other.xy) > max(gap, length(most.xy))) most.xy = other.xy;
            if (other.z > max(gap, most.z)) most.z = other.z;
        }
    }
#else
    for (int index = 0; index < push.tile * push.tile; ++index) {
        ivec2 pixel = inside(here * push.tile + ivec2(index % push.tile, index / push.tile));
        if (push.disc_scale > 0.0) most.z = max(most.z, abs(disc_at(pixel)));
        if (push.half_shutter > 0.0) {
            vec2 streak = streak_at(pixel);
            if (dot(streak, streak) > dot(most.xy, most.xy)) most.xy = streak;
        }
    }
#endif
    imageStore(targets[push.target], here, vec4(most, 0));
}
