// Finds the beams that reach a sample. The includer defines `visit_beam`.
#include "common/samples.glsl"

// A sample where it really stands: in its zone's coordinates.
struct Receiver {
    uint view;
    uint flags;
    uint zone;
    vec3 position;
    vec3 normal;
    vec3 face_normal;
    vec3 toward_eye;
    float footprint; // the width of a pixel there
    bool lit;
};
Receiver receiver;

// `toward` is a unit vector to the light, and `strength` what is left of its intensity before shadows.
void visit_beam(uint beam, vec3 toward, float strength);

vec3 to_zone(vec3 direction) { return normalize(map_vector(frame.sights.at[receiver.view].zone_from_eye, direction)); }

void load_receiver(Sample at, uint flags) {
    receiver.flags = flags;
    receiver.view = view_in(flags);
    receiver.lit = !has(flags, surface_empty | surface_unlit);
    Affine zone_from_eye;
    float scale;
    WITH_ALIKE(view, receiver.view) {
        receiver.zone = frame.sights.at[view].zone;
        zone_from_eye = frame.sights.at[view].zone_from_eye;
        scale = frame.sights.at[view].scale;
    }
    vec3 ray = pixel_ray(at.pixel);
    receiver.toward_eye = -normalize(map_vector(zone_from_eye, ray));
    receiver.position = receiver.normal = receiver.face_normal = vec3(0);
    if (!receiver.lit) return;
    float depth = frame.surfaces.at[at.index].depth;
    receiver.position = map_point(zone_from_eye, ray * depth);
    receiver.normal = normalize(map_vector(zone_from_eye, unpack_direction(frame.surfaces.at[at.index].normal)));
    receiver.face_normal = normalize(map_vector(zone_from_eye, unpack_direction(frame.surfaces.at[at.index].face_normal)));
    receiver.footprint = depth * scale / frame.focal;
}

// How far inside a gate's outline the light passed, in half widths. It is negative outside.
float margin_in(uint gate, vec3 point, float earliness, bool parallel) {
    vec2 across = vec2(height_over(frame.gates.at[gate].across_x, point), height_over(frame.gates.at[gate].across_y, point));
    across = abs(across) / (parallel ? 1.0 : earliness + 1.0);
    return 1.0 - (frame.gates.at[gate].ellipse != 0u ? length(across) : max(across.x, across.y));
}

// A wall that is flush with an opening is not behind it.
vec3 lifted_point() { return receiver.position + receiver.face_normal * 1.5e-3; }

// Whether the light on its way to the receiver enters the beam's openings, in order.
bool passes_gates(uint beam, bool parallel) {
    vec3 point = lifted_point();
    float before = huge;
    for (uint gate = frame.beams.at[beam].first_gate, end = gate + frame.beams.at[beam].hops; gate < end; ++gate) {
        float earliness = height_over(frame.gates.at[gate].earliness, point);
        if (earliness <= 0.0 || earliness > before || margin_in(gate, point, earliness, parallel) < 0.0) return false;
        before = earliness;
    }
    return true;
}

// Whether another opening takes the light away during one of the beam's stretches.
bool is_blocked(uint beam, uint blocker, bool parallel) {
    vec3 point = lifted_point();
    uint gate = frame.beams.at[beam].first_gate + frame.gates.at[blocker].stretch, stretch = frame.gates.at[blocker].stretch;
    float earliness = height_over(frame.gates.at[blocker].earliness, point);
    float least = stretch == frame.beams.at[beam].hops ? 0.0 : height_over(frame.gates.at[gate].earliness, point);
    float most = stretch == 0u ? huge : height_over(frame.gates.at[max(gate, 1u) - 1u].earliness, point);
    return earliness > least && earliness <= most && margin_in(blocker, point, earliness, parallel) >= 0.0;
}

bool outside(vec4 plane, vec4 ball) { return height_over(plane, ball.xyz) < -ball.w * length(plane.xyz); }

// Whether any light that reaches a ball may have come through an opening.
bool may_pass(uint gate, vec4 ball, bool parallel) {
    vec4 earliness = frame.gates.at[gate].earliness, x = frame.gates.at[gate].across_x, y = frame.gates.at[gate].across_y;
    vec4 unit = (parallel ? vec4(0) : earliness) + vec4(0, 0, 0, 1);
    return !(outside(earliness, ball) || outside(unit - x, ball) || outside(unit + x, ball) || outside(unit - y, ball) || outside(unit + y, ball));
}

// The whole subgroup calls this, and its lanes share out the blockers as they do the beams.
bool misses_blockers(uint beam, bool wanted, bool culling, vec4 ball, bool parallel) {
    uint width = min(gl_SubgroupSize, 32u), lane = gl_SubgroupInvocationID;
    uint run = frame.beams.at[beam].first_gate + frame.beams.at[beam].hops;
    for (uint end = run + frame.beams.at[beam].blocker_count; run < end;) {
        uint coplanar = frame.gates.at[run].coplanar, last = coplanar == 0u ? end : run + coplanar;
        bool behind = coplanar == 0u || subgroupAny(wanted && height_over(frame.gates.at[run].earliness, lifted_point()) > 0.0);
        for (uint first = behind ? run : last; first < last; first += width) {
            bool near = lane < width && first + lane < last && (!culling || may_pass(first + lane, ball, parallel));
            for (uint blockers = subgroupBallot(near).x; blockers != 0u; blockers &= blockers - 1u)
                wanted = wanted && !is_blocked(beam, first + uint(findLSB(blockers)), parallel);
        }
        run = last;
    }
    return wanted;
}

void try_beam(uint beam, bool wanted, bool culling, vec4 ball) {
    bool parallel = has(frame.beams.at[beam].flags, beam_parallel);
    vec3 toward = frame.beams.at[beam].z_axis;
    float strength = 1.0;
    if (!parallel) {
        vec3 offset = frame.beams.at[beam].position - receiver.position;
        float squared = max(dot(offset, offset), 1e-8);
        vec3 axis = toward;
        toward = offset * inversesqrt(squared);
        float cone = saturate(dot(toward, axis) * frame.beams.at[beam].cone_scale + frame.beams.at[beam].cone_offset);
        strength = saturate(1.0 - square(squared / square(frame.beams.at[beam].range))) * cone * cone / squared;
    }
    bool faces = dot(toward, receiver.normal) > 0.0 || has(receiver.flags, surface_layered);
    wanted = wanted && strength > 0.0 && faces && passes_gates(beam, parallel);
    if (frame.beams.at[beam].blocker_count > 0u && subgroupAny(wanted)) wanted = misses_blockers(beam, wanted, culling, ball, parallel);
    if (wanted) visit_beam(beam, toward, strength);
}

bool may_reach(uint beam, vec4 ball) {
    bool parallel = has(frame.beams.at[beam].flags, beam_parallel);
    if (!parallel) {
        vec3 offset = frame.beams.at[beam].position - ball.xyz;
        float gap = length(offset);
        if (gap > frame.beams.at[beam].range + ball.w) return false;
        float cone_scale = frame.beams.at[beam].cone_scale;
        if (cone_scale > 0.0) {
            float cosine = -frame.beams.at[beam].cone_offset / cone_scale, along = dot(offset, frame.beams.at[beam].z_axis);
            float aside = sqrt(max(gap * gap - along * along, 0.0));
            if (aside * cosine - along * sqrt(saturate(1.0 - cosine * cosine)) > ball.w + 1e-3 * gap) return false;
        }
    }
    uint hops = frame.beams.at[beam].hops;
    return hops == 0u || may_pass(frame.beams.at[beam].first_gate + max(hops, 1u) - 1u, ball, parallel);
}

// Up to this many beams and blockers, culling them costs more than trying each.
const uint few_tests = 8u;

// The whole subgroup calls this. For each zone among its samples, the lanes share out the testing of that zone's beams
// against the samples' bounds. That is each patch's light list, with no memory behind it and so no cap.
void visit_beams() {
    uint width = min(gl_SubgroupSize, 32u), lane = gl_SubgroupInvocationID;
    bool pending = receiver.lit;
    while (subgroupAny(pending)) {
        uint zone = subgroupMin(pending ? receiver.zone : none);
        bool mine = pending && receiver.zone == zone;
        pending = pending && !mine;
        bool culling = option(option_light_culling) && frame.zones.at[zone].tests > few_tests;
        vec4 ball = vec4(0);
        if (culling) {
            vec3 low = subgroupMin(mine ? receiver.position : vec3(huge)), high = subgroupMax(mine ? receiver.position : vec3(-huge));
            ball = vec4((low + high) / 2.0, distance(low, high) / 2.0 + 2e-3 + 1e-5 * max3(abs(high)));
        }

        uint first_group = frame.zones.at[zone].first_group;
        uint end = first_group + frame.zones.at[zone].group_count;
        for (; first_group < end; first_group += width) {
            bool near = lane < width && first_group + lane < end;
            if (near && culling) {
                vec4 bounds = frame.beam_groups.at[first_group + lane].ball;
                near = distance(bounds.xyz, ball.xyz) <= bounds.w + ball.w;
            }
            for (uint groups = subgroupBallot(near).x; groups != 0u; groups &= groups - 1u) {
                uint group = first_group + uint(findLSB(groups));
                uint first = frame.beam_groups.at[group].first_beam, last = first + frame.beam_groups.at[group].count;
                for (; first < last; first += width) {
                    bool reaches = lane < width && first + lane < last && (!culling || may_reach(first + lane, ball));
                    for (uint beams = subgroupBallot(reaches).x; beams != 0u; beams &= beams - 1u)
                        try_beam(first + uint(findLSB(beams)), mine, culling, ball);
                }
            }
        }
    }
}
