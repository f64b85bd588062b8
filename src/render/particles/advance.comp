// Brings every particle up to now. Steady forces and drag are integrated exactly, so the length of a step matters only
// to eddies, and to how closely an arc is followed through an opening.
layout(local_size_x = 64) in;
PUSH(AdvancePush);
#include "particles/travel.glsl"

const float longest_step = 1.0 / 30.0;
const float max_steps = 256.0;

vec3 gravity_on(Particle particle) {
    uvec2 boxes = push.tables.spaces.at[particle.space].boxes;
    FOR(uint index = boxes.x; index < boxes.y; ++index) {
        GravityBox box = push.tables.boxes.at[index];
        vec3 in_box = map_vector(box.box_from_offset, offset_from(box.centre_hi, box.centre_lo, particle));
        if (max3(abs(in_box)) <= 1.0) return box.gravity;
    }
    return push.tables.spaces.at[particle.space].gravity;
}

// No part of this flow depends on the coordinate that it runs along, so it gathers particles nowhere.
vec3 swirl(vec3 point, float phase) {
    return sin(point.yzx + phase + vec3(0, 2.1, 4.7)) * cos(point.zxy - 0.7 * phase + vec3(1.3, 0.4, 5.9));
}

// In the emitter's axes, at a time of the scene's. The eddies turn over as fast as they carry things across them.
vec3 eddy_velocity(vec3 travelled, float time) {
    const float finer = 2.3;
    const float finer_share = 0.6;
    vec3 point = travelled * (pi / EMITTER.turbulence_size);
    float phase = time * pi * EMITTER.turbulence / EMITTER.turbulence_size;
    return EMITTER.turbulence * (swirl(point, phase) + finer_share * swirl(point * finer + 1.0, phase * finer));
}

// Under a drag, what a unit of velocity adds to the position over a step, and what a unit of acceleration does.
vec2 reach_under(float drag, float seconds) {
    float x = drag * seconds;
    const float series_below = 0.05;
    if (x < series_below) return seconds * vec2(1.0 - x / 2.0 + x * x / 6.0, seconds * (0.5 - x / 6.0 + x * x / 24.0));
    float coasted = (1.0 - exp(-x)) / drag;
    return vec2(coasted, (seconds - coasted) / drag);
}

void take_step(inout Particle particle, vec2 ago) {
    float seconds = ago.x - ago.y;
    vec4 turn = unpack_turn(particle.turn);
    vec3 pull = rotate(turn, EMITTER.acceleration + EMITTER.wind * EMITTER.drag) * particle.scale;
    vec3 gravity = EMITTER.gravity != 0.0 ? gravity_on(particle) * EMITTER.gravity : vec3(0);
    pull += gravity;
    vec2 reach = reach_under(EMITTER.drag, seconds);
    vec3 step = particle.velocity * reach.x + pull * reach.y;
    particle.velocity += (pull - particle.velocity * EMITTER.drag) * reach.x;
    if (EMITTER.turbulence > 0.0) {
        step += rotate(turn, eddy_velocity(particle.travelled, scene.time - ago.x)) * (particle.scale * seconds);
        particle.travelled += rotate(vec4(-turn.xyz, turn.w), step) / particle.scale;
    }
    vec3 own_gravity = rotate(vec4(-turn.xyz, turn.w), gravity) / particle.scale;
    float seconds_beyond = travel(particle, step, ago);
    if (seconds_beyond == 0.0) return;
    // Beyond an opening it felt the gravity there, and not the one that it brought along.
    vec3 brought = rotate(unpack_turn(particle.turn), own_gravity) * particle.scale;
    particle.velocity += (gravity_on(particle) * EMITTER.gravity - brought) * seconds_beyond;
}

void main() {
    uint index = particle_of_lane();
    if (index == none || push.tables.particles.at[index].space == none) return;
    Particle particle = push.tables.particles.at[index];
    float seconds = particle.age < 0.0 ? -particle.age : push.seconds;
    particle.age = max(particle.age, 0.0) + seconds;
    bool has_space = particle.space < push.space_count && push.tables.spaces.at[particle.space].exists != 0u;
    if (particle.age >= particle.life || !has_space) particle.space = none;
    float steps = min(ceil(seconds / longest_step), max_steps);
    FOR(float left = steps; left > 0.0 && particle.space != none; --left)
        take_step(particle, vec2(left, left - 1.0) * (seconds / steps));
    push.tables.particles.at[index] = particle;
}
