// Carries each queued ray through openings and fog, to the first triangle that it meets or to its end.
layout(local_size_x = 64) in;
PUSH(TracePush);
#include "rays/traverse.glsl"

// For all but the eye's rays, which have the picture's own limit.
const uint max_hops = 16u;

uint index;

// Whether a triangle that the ray has met lies in an opening's plane.
bool is_flush(Meeting met, Leg leg, uint opening) {
    vec3 normal = rays.openings.at[opening].normal;
    vec3 offset = offset_from_opening(opening, leg.from.hi, leg.from.lo) + met.reach * leg.direction;
    if (abs(dot(offset, normal)) > flush_gap + rounding * met.reach) return false;
    mat3 space_from_mesh = stance_of_instance(met.instance).space_from_local;
    vec3 face = cross(space_from_mesh * rays.triangles.at[met.triangle].ab,
                      space_from_mesh * rays.triangles.at[met.triangle].ac);
    return abs(dot(unit_or(face, normal), normal)) > flush_cosine;
}

void pass_fog(Leg leg, float span) {
    uint space = leg.from.space;
    if (rays.spaces.at[space].fog_density == 0.0 || kind_of(leg.flags) > ray_aimed) return;
    float clearness = clearness_of(space, span, leg.direction);
    vec3 through = through_of(index);
    if (kind_of(leg.flags) != ray_aimed)
        RAY(index).gathered += through * rays.spaces.at[space].fog_color * (1.0 - clearness);
    RAY(index).through = pack_halves(vec4(through * clearness, 0));
}

void cross_opening(inout Leg leg, uint opening, float reach) {
    uint exit = rays.openings.at[opening].exit;
    float scale = rays.openings.at[opening].scale;
    Affine exit_from_entry = rays.openings.at[opening].exit_from_entry;
    vec3 normal = rays.openings.at[opening].normal;
    vec3 offset = offset_from_opening(opening, leg.from.hi, leg.from.lo) + reach * leg.direction;
    offset = map_vector(exit_from_entry, offset - normal * dot(offset, normal)) * scale;
    leg.from = Place(rays.openings.at[exit].centre_hi, rays.openings.at[exit].centre_lo + offset,
                     rays.openings.at[exit].space);
    leg.direction = normalize(map_vector(exit_from_entry, leg.direction));
    leg.begin = max(leg.begin - reach, 0.0) * scale;
    if (leg.end < endless) leg.end = (leg.end - reach) * scale;
    leg.flags += 1u << ray_hops_shift;
    leg.left = exit;
    RAY(index).width = (RAY(index).width + RAY(index).cone * reach) * scale;
    RAY(index).travelled = (RAY(index).travelled + reach) * scale;
}

// The length of a ray that lies within a flush face's distance of an opening.
float skin_of(uint opening, vec3 direction) {
    const float least_cosine = 0.02;
    return flush_gap / max(abs(dot(direction, rays.openings.at[opening].normal)), least_cosine);
}

// The opening that a shadow ray must go back through next, or none.
uint next_gate(Leg leg) {
    uint hops = hops_of(leg.flags);
    if (kind_of(leg.flags) != ray_shadow || hops >= 4u) return none;
    return rays.beams.at[RAY(index).aim].route[hops];
}

uint stop_ray() {
    RAY(index).through = uvec2(0);
    return ray_idle;
}

// Returns the ray's state, which stays queued if it has more to go.
uint advance(inout Leg leg) {
    Leg searched = leg;
    uint gate = next_gate(leg);
    float gate_reach = endless;
    if (gate != none) {
        gate_reach = distance_into(gate, leg.from.hi, leg.from.lo, leg.direction);
        if (gate_reach >= leg.end) return stop_ray();
        searched.end = gate_reach - skin_of(gate, leg.direction);
    }
    Meeting met = traverse(searched, push.is_last != 0u);
    if (met.is_blocked) return stop_ray();

    bool stops = met.instance != none && met.reach < met.opening_reach;
    // A face that is flush with the exit, or with the next opening, is not there.
    FOR(uint end = 0u; end < 2u && stops; ++end) {
        uint opening = end == 0u ? leg.left : met.opening;
        if (opening != none && is_flush(met, leg, opening)) {
            leg.begin = met.reach;
            if (end == 0u) return ray_queued;
            stops = false;
        }
    }
    if (gate != none) met = Meeting(met.instance, met.triangle, met.reach, gate, gate_reach, false);
    pass_fog(leg, stops ? met.reach : met.opening_reach);
    if (stops) {
        RAY(index).instance = met.instance;
        RAY(index).triangle = met.triangle;
        RAY(index).reach = met.reach;
        return ray_met_triangle;
    }
    if (met.opening == none) return kind_of(leg.flags) < ray_aimed ? ray_escaped : ray_idle;
    if (hops_of(leg.flags) >= (kind_of(leg.flags) == ray_of_sight ? push.sight_depth : max_hops)) return stop_ray();
    cross_opening(leg, met.opening, met.opening_reach);
    if (gate != none) leg.begin = skin_of(leg.left, leg.direction);
    return ray_queued;
}

void main() {
    index = own_entry(push.ports.queue);
    if (index == none) return;
    Leg leg = Leg(place_of_ray(index), RAY(index).direction, RAY(index).begin, RAY(index).end, RAY(index).flags,
                  RAY(index).left);
    uint first_flags = leg.flags;
    uint state = ray_queued;
    WHILE(state == ray_queued) state = advance(leg);
    RAY(index).state = state;
    if (leg.flags == first_flags) return;
    RAY(index).hi = leg.from.hi;
    RAY(index).lo = leg.from.lo;
    RAY(index).space = leg.from.space;
    RAY(index).direction = leg.direction;
    RAY(index).end = leg.end;
    RAY(index).flags = leg.flags;
    RAY(index).left = leg.left;
}
