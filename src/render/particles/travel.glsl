// Moving a particle along a straight line, through the openings on the way.
#include "particles/particles.glsl"

const int max_crossings = 8;
// Metres. What is this far behind an opening still enters it, so that rounding lets nothing slip past.
const float entry_margin = 5e-4;
// What comes out is put this far in front, clear of an opening that is back to back with the exit.
const float exit_clearance = 2.0 * entry_margin;

vec3 velocity_at(uint hatch, vec3 from_centre) {
    return HATCH(hatch).velocity + cross(HATCH(hatch).spin, from_centre);
}

struct Meeting {
    uint hatch; // or none
    float share;
    vec3 from_centre;
};

// The hatches are as they stand now, and the step lasts from `ago.x` to `ago.y` seconds before that.
Meeting first_meeting(Particle particle, vec3 step, vec2 ago) {
    Meeting first = Meeting(none, 2.0, vec3(0));
    uvec2 hatches = push.tables.spaces.at[particle.space].hatches;
    FOR(uint hatch = hatches.x; hatch < hatches.y; ++hatch) {
        vec3 offset = offset_from(HATCH(hatch).centre_hi, HATCH(hatch).centre_lo, particle);
        vec3 velocity = velocity_at(hatch, offset);
        vec3 start = offset + velocity * ago.x;
        vec3 end = offset + step + velocity * ago.y;
        vec2 heights = vec2(dot(HATCH(hatch).normal, start), dot(HATCH(hatch).normal, end));
        if (heights.x < -entry_margin || heights.y >= min(heights.x, 0.0)) continue;
        float share = max(heights.x, 0.0) / (heights.x - heights.y);
        vec3 point = mix(start, end, share);
        if (share < first.share && has(HATCH(hatch).flags, hatch_enterable) && gap_to_outline(hatch, point) <= 0.0)
            first = Meeting(hatch, share, point);
    }
    return first;
}

// A particle dies at an opening that is solid. Returns the seconds of the step that were left when it first crossed
// one.
float travel(inout Particle particle, vec3 step, vec2 ago) {
    float seconds_beyond = 0.0;
    FOR(int crossings = 0; crossings < max_crossings; ++crossings) {
        Meeting met = first_meeting(particle, step, ago);
        if (met.hatch == none) {
            particle.offset += step;
            break;
        }
        if (has(HATCH(met.hatch).flags, hatch_solid)) {
            particle.space = none;
            return 0.0;
        }
        ago.x = mix(ago.x, ago.y, met.share);
        float seconds_left = ago.x - ago.y;
        seconds_beyond = max(seconds_beyond, seconds_left);
        vec3 entry_velocity = velocity_at(met.hatch, met.from_centre);
        vec3 step_left = step * (1.0 - met.share) - entry_velocity * seconds_left;
        particle.velocity -= entry_velocity;
        carry_through(met.hatch, met.from_centre, particle);

        uint exit = HATCH(met.hatch).partner;
        vec3 exit_velocity = velocity_at(exit, particle.offset - HATCH(exit).centre_lo);
        particle.velocity += exit_velocity;
        particle.offset += HATCH(exit).normal * exit_clearance - exit_velocity * ago.x;
        step = rotate(HATCH(met.hatch).turn, step_left) * HATCH(met.hatch).scale + exit_velocity * seconds_left;
    }
    return seconds_beyond;
}
