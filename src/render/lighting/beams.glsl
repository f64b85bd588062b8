// Finds the beams that reach a sample. The includer defines `visit_beam`.
#include "common/sieve.glsl"
#include "lighting/receiver.glsl"

// `toward` is a unit vector to the light, and `strength` what is left of its intensity before shadows.
void visit_beam(uint beam, vec3 toward, float strength);

// How far inside a gate's outline the light passed, in half widths. It is negative outside.
float margin_in(uint gate, vec3 point, float earliness, bool parallel) {
    vec2 across =
        vec2(height_over(lights.gates.at[gate].across_x, point), height_over(lights.gates.at[gate].across_y, point));
    across = abs(across) / (parallel ? 1.0 : earliness + 1.0);
    return 1.0 - (lights.gates.at[gate].ellipse != 0u ? length(across) : max(across.x, across.y));
}

// A wall that is flush with an opening is not behind it.
const float receiver_lift = 1.5e-3; // metres
vec3 lifted_point() {
    return receiver.position + receiver.face_normal * receiver_lift;
}

// Whether the light on its way to the receiver enters the beam's openings, in order.
bool passes_gates(uint beam, bool parallel) {
    vec3 point = lifted_point();
    float before = huge;
    uint first = lights.beams.at[beam].first_gate;
    uint end = first + lights.beams.at[beam].hops;
    FOR(uint gate = first; gate < end; ++gate) {
        float earliness = height_over(lights.gates.at[gate].earliness, point);
        if (earliness <= 0.0 || earliness > before || margin_in(gate, point, earliness, parallel) < 0.0) return false;
        before = earliness;
    }
    return true;
}

// Whether another opening takes the light away during one of the beam's stretches.
bool is_blocked(uint beam, uint blocker, bool parallel) {
    vec3 point = lifted_point();
    uint stretch = lights.gates.at[blocker].stretch;
    uint gate = lights.beams.at[beam].first_gate + stretch;
    float earliness = height_over(lights.gates.at[blocker].earliness, point);
    float least = stretch == lights.beams.at[beam].hops ? 0.0 : height_over(lights.gates.at[gate].earliness, point);
    float most = stretch == 0u ? huge : height_over(lights.gates.at[max(gate, 1u) - 1u].earliness, point);
    return earliness > least && earliness <= most && margin_in(blocker, point, earliness, parallel) >= 0.0;
}

bool outside(vec4 plane, vec4 ball) {
    return height_over(plane, ball.xyz) < -ball.w * length(plane.xyz);
}

// Whether any light that reaches a ball may have come through an opening.
bool may_pass(uint gate, vec4 ball, bool parallel) {
    vec4 earliness = lights.gates.at[gate].earliness;
    vec4 x = lights.gates.at[gate].across_x;
    vec4 y = lights.gates.at[gate].across_y;
    vec4 unit = (parallel ? vec4(0) : earliness) + vec4(0, 0, 0, 1);
    return !(outside(earliness, ball) || outside(unit - x, ball) || outside(unit + x, ball) ||
             outside(unit - y, ball) || outside(unit + y, ball));
}

// The lanes share out the blockers as they do the beams.
bool misses_blockers(uint beam, bool wanted, bool culling, vec4 ball, bool parallel) {
    uint run = lights.beams.at[beam].first_gate + lights.beams.at[beam].hops;
    uint end = run + lights.beams.at[beam].blocker_count;
    WHILE(run < end) {
        uint coplanar = lights.gates.at[run].coplanar;
        uint run_end = coplanar == 0u ? end : run + coplanar;
        bool behind_plane = wanted && height_over(lights.gates.at[run].earliness, lifted_point()) > 0.0;
        bool matters = coplanar == 0u || subgroupAny(behind_plane);
        FOR(uint batch = matters ? run : run_end; batch < run_end; batch += batch_size()) {
            uint own = own_candidate(batch);
            bool misses = culling && own < run_end && !may_pass(own, ball, parallel);
            FOR(uint blockers = sift_against(ball, batch, run_end, misses); blockers != 0u; blockers &= blockers - 1u)
                wanted = wanted && !is_blocked(beam, batch + uint(findLSB(blockers)), parallel);
        }
        run = run_end;
    }
    return wanted;
}

void try_beam(uint beam, bool wanted, bool culling, vec4 ball) {
    bool parallel = has(lights.beams.at[beam].flags, beam_parallel);
    vec3 toward = lights.beams.at[beam].z_axis;
    float strength = 1.0;
    if (!parallel) {
        vec3 offset = lights.beams.at[beam].position - receiver.position;
        float squared = max(dot(offset, offset), 1e-8);
        vec3 axis = toward;
        toward = offset * inversesqrt(squared);
        float cone = saturate(dot(toward, axis) * lights.beams.at[beam].cone_scale + lights.beams.at[beam].cone_offset);
        float window = saturate(1.0 - square(squared / square(lights.beams.at[beam].range)));
        strength = window * cone * cone / squared;
    }
    bool faces = dot(toward, receiver.normal) > 0.0 || has(receiver.flags, surface_layered);
    wanted = wanted && strength > 0.0 && faces && passes_gates(beam, parallel);
    if (lights.beams.at[beam].blocker_count > 0u && subgroupAny(wanted))
        wanted = misses_blockers(beam, wanted, culling, ball, parallel);
    if (wanted) visit_beam(beam, toward, strength);
}

bool may_reach(uint beam, vec4 ball) {
    bool parallel = has(lights.beams.at[beam].flags, beam_parallel);
    if (!parallel) {
        vec3 offset = lights.beams.at[beam].position - ball.xyz;
        float gap = length(offset);
        if (gap > lights.beams.at[beam].range + ball.w) return false;
        float cone_scale = lights.beams.at[beam].cone_scale;
        if (cone_scale > 0.0) {
            float cosine = -lights.beams.at[beam].cone_offset / cone_scale;
            float along = dot(offset, lights.beams.at[beam].z_axis);
            float aside = sqrt(max(gap * gap - along * along, 0.0));
            const float angle_margin = 1e-3; // radians
            float beyond_cone = aside * cosine - along * sqrt(saturate(1.0 - cosine * cosine));
            if (beyond_cone > ball.w + angle_margin * gap) return false;
        }
    }
    uint hops = lights.beams.at[beam].hops;
    return hops == 0u || may_pass(lights.beams.at[beam].first_gate + max(hops, 1u) - 1u, ball, parallel);
}

// Up to this many beams and blockers, culling them costs more than trying each.
const uint few_tests = 8u;

// A ball round the receivers of the lanes that are here and are `included`.
vec4 ball_round_receivers(bool included) {
    const float lift_margin = receiver_lift + 0.5e-3;
    const float ample_rounding = 1e-5;
    vec3 low = subgroupMin(mix(vec3(huge), receiver.position, bvec3(included)));
    vec3 high = subgroupMax(mix(vec3(-huge), receiver.position, bvec3(included)));
    return vec4((low + high) / 2.0, distance(low, high) / 2.0 + lift_margin + ample_rounding * max3(abs(high)));
}

void visit_group(uint group, bool wanted, bool culling, vec4 ball) {
    uint first = lights.beam_groups.at[group].first_beam;
    uint end = first + lights.beam_groups.at[group].count;
    FOR(uint batch = first; batch < end; batch += batch_size()) {
        uint own = own_candidate(batch);
        bool misses = culling && own < end && !may_reach(own, ball);
        FOR(uint beams = sift_against(ball, batch, end, misses); beams != 0u; beams &= beams - 1u)
            try_beam(batch + uint(findLSB(beams)), wanted, culling, ball);
    }
}

bool are_apart(vec4 ball, vec4 other) {
    return distance(ball.xyz, other.xyz) > ball.w + other.w;
}

void visit_zone(uint zone, bool wanted) {
    bool culling = option(option_light_culling) && lights.zones.at[zone].tests > few_tests;
    vec4 ball = vec4(0);
    if (culling) ball = ball_round_receivers(wanted);
    uint first = lights.zones.at[zone].first_group;
    uint end = first + lights.zones.at[zone].group_count;
    FOR(uint batch = first; batch < end; batch += batch_size()) {
        uint own = own_candidate(batch);
        bool misses = culling && own < end && are_apart(lights.beam_groups.at[own].ball, ball);
        FOR(uint groups = sift_against(ball, batch, end, misses); groups != 0u; groups &= groups - 1u)
            visit_group(batch + uint(findLSB(groups)), wanted, culling, ball);
    }
}

// For each zone among a subgroup's samples, the lanes share out the testing of that zone's beams against the samples'
// bounds. That is each patch's light list, with no memory behind it and so no cap. Lanes with no lit sample call this
// too, to take their share.
void visit_beams() {
    uint pending = receiver.lit ? receiver.zone : none;
    FOR(uint zone = subgroupMin(pending); zone != none; zone = subgroupMin(pending)) {
        visit_zone(zone, pending == zone);
        if (pending == zone) pending = none;
    }
}
