// Starts each new particle where its emitter was at its birth. advance.comp then brings it up to now.
layout(local_size_x = 64) in;
PUSH(BirthPush);
#include "particles/travel.glsl"

// Evenly among those within a cone about +Y.
vec3 draw_direction(inout uint state, float least_cosine) {
    float cosine = mix(1.0, least_cosine, draw(state));
    float angle = 2.0 * pi * draw(state);
    float sine = sqrt(saturate(1.0 - cosine * cosine));
    return vec3(sine * cos(angle), cosine, sine * sin(angle));
}

// Within 1 of the origin.
vec3 draw_point(inout uint state, uint region) {
    float x = draw(state);
    float y = draw(state);
    if (region == region_box) return vec3(x, y, draw(state)) * 2.0 - 1.0;
    if (region == region_sphere) return draw_direction(state, -1.0) * pow(max(x, 1e-9), 1.0 / 3.0);
    return vec3(cos(2.0 * pi * x), 0, sin(2.0 * pi * x)) * (region == region_ring ? 1.0 : sqrt(y));
}

void main() {
    Litter litter = push.litters.at[gl_WorkGroupID.x];
    uint sibling = gl_WorkGroupID.y * group_size + gl_LocalInvocationIndex;
    if (sibling >= litter.count) return;
    emitter = litter.emitter;
    uint seed = scramble(scramble(litter.first_number + sibling) + litter.salt);
    uint state = seed;
    float age = max(litter.first_age - float(sibling) * litter.interval, 1e-12);
    float progress = saturate(1.0 - age / max(litter.motion_seconds, 1e-9));
    vec4 turn = normalize(mix(litter.first_turn, litter.last_turn, progress));

    float life = mix(EMITTER.life.x, EMITTER.life.y, draw(state));
    float speed = mix(EMITTER.speed.x, EMITTER.speed.y, draw(state)) * litter.scale;
    vec3 velocity = rotate(turn, draw_direction(state, EMITTER.spread_cosine)) * speed + litter.velocity;
    vec3 point = draw_point(state, EMITTER.region) * litter.half_size;
    Particle particle = Particle(litter.anchor, litter.space, litter.offset, -age, velocity, life, point / litter.scale,
                                 litter.scale, pack_turn(turn), seed);
    travel(particle, litter.motion * progress + rotate(turn, point), vec2(age));
    push.tables.particles.at[litter.first + sibling] = particle;
}
