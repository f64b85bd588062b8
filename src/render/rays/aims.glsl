// Rays toward light: back along a beam, or at something that glows. Each is chosen by importance.
#include "rays/random.glsl"
#include "rays/rays.glsl"

// A beam's light at a place, before shadows.
struct Arrival {
    uint beam; // or none
    vec3 toward;
    float distance;
    vec3 light; // lux
};

// `least_distance` softens a lamp that is very near.
Arrival arrival_of(uint index, Place place, float least_distance) {
    RayBeam beam = rays.beams.at[index];
    Arrival arrival = Arrival(index, beam.axis, endless, beam.intensity);
    if (!has(beam.flags, beam_parallel)) {
        vec3 offset = offset_from(place.hi, place.lo, beam.position_hi, beam.position_lo);
        float squared = max(dot(offset, offset), 1e-8);
        arrival.distance = sqrt(squared);
        arrival.toward = offset / arrival.distance;
        float cone = saturate(dot(arrival.toward, beam.axis) * beam.cone_scale + beam.cone_offset);
        float window = saturate(1.0 - square(squared / square(beam.range)));
        arrival.light *= window * cone * cone / max(squared, square(least_distance));
    }
    if (beam.route.x != none && max3(arrival.light) > 0.0 &&
        distance_into(beam.route.x, place.hi, place.lo, arrival.toward) >= arrival.distance)
        arrival.light = vec3(0);
    return arrival;
}

// One of the beams that reach a place, with its light divided by the odds of choosing it. With a `normal` of zero,
// light counts from every side.
Arrival choose_beam(Place place, vec3 normal, float least_distance) {
    // The strongest may be behind a wall, as the sun is for a candle indoors. So some choices are made evenly.
    const float even_share = 1.0 / 3.0;
    bool chooses_evenly = random() < even_share;
    Arrival chosen = Arrival(none, vec3(0, 1, 0), 0.0, vec3(0));
    float chosen_weight = 0.0;
    float total = 0.0;
    float count = 0.0;
    vec3 rounded = place.hi + place.lo;
    uvec2 groups = rays.space_beams.at[place.space];
    FOR(uint at = groups.x; at < groups.x + groups.y; ++at) {
        BeamGroup group = rays.beam_groups.at[at];
        uint members = distance(rounded, group.ball.xyz) <= group.ball.w ? group.count : 0u;
        FOR(uint beam = group.first_beam; beam < group.first_beam + members; ++beam) {
            Arrival arrival = arrival_of(beam, place, least_distance);
            float weight =
                brightness(arrival.light) * (normal == vec3(0) ? 1.0 : saturate(dot(normal, arrival.toward)));
            total += weight;
            count += float(weight > 0.0);
            if (weight > 0.0 && random() < (chooses_evenly ? 1.0 / count : weight / total)) {
                chosen = arrival;
                chosen_weight = weight;
            }
        }
    }
    if (count > 0.0) chosen.light /= mix(chosen_weight / total, 1.0 / count, even_share);
    return chosen;
}

// `light` is what the ray brings if nothing is in the way.
void start_shadow_ray(uint index, Place from, Arrival arrival, vec3 light, float width) {
    if (arrival.beam == none || !(max3(light) > 0.0)) {
        skip_ray(index);
        return;
    }
    bool casts = has(rays.beams.at[arrival.beam].flags, beam_shadows);
    TracedRay ray = new_ray(from, arrival.toward, ray_shadow | (casts ? 0u : ray_unshadowed), width, 0.0);
    ray.end = arrival.distance;
    ray.aim = arrival.beam;
    ray.gathered = light;
    start_ray(index, ray);
}

uint choose_among(uvec2 range) {
    float share = random();
    WHILE(range.y > 1u) {
        uint before = range.y / 2u;
        bool is_later = share >= rays.choices.at[range.x + before - 1u].share_so_far;
        range = is_later ? uvec2(range.x + before, range.y - before) : uvec2(range.x, before);
    }
    return rays.choices.at[range.x].index;
}

uint choose_triangle(uint instance) {
    uvec2 range = uvec2(rays.instances.at[instance].first_triangle, rays.instances.at[instance].triangle_count);
    float share = random();
    WHILE(range.y > 1u) {
        uint before = range.y / 2u;
        bool is_later = share >= rays.triangles.at[range.x + before - 1u].share_so_far;
        range = is_later ? uvec2(range.x + before, range.y - before) : uvec2(range.x, before);
    }
    return range.x;
}

// The way to a point of something that glows.
struct Aim {
    bool exists;
    vec3 toward;
    float distance;
    uint hops;
};

Aim choose_glow(Place place) {
    uvec2 ways = rays.glows.at[place.space].ways;
    if (ways.y == 0u) return Aim(false, vec3(0, 1, 0), 0.0, 0u);
    uint opening = choose_among(ways);
    // The place, as the opening would carry it.
    Place seen_from = place;
    if (opening != none) {
        uint exit = rays.openings.at[opening].exit;
        vec3 offset = offset_from_opening(opening, place.hi, place.lo) * rays.openings.at[opening].scale;
        offset = map_vector(rays.openings.at[opening].exit_from_entry, offset);
        seen_from = Place(rays.openings.at[exit].centre_hi, rays.openings.at[exit].centre_lo + offset,
                          rays.openings.at[exit].space);
    }

    uint instance = choose_among(rays.glows.at[seen_from.space].instances);
    RayTriangle triangle = rays.triangles.at[choose_triangle(instance)];
    vec2 weights = random2();
    if (weights.x + weights.y > 1.0) weights = 1.0 - weights;
    Stance stance = stance_of_instance(instance);
    vec3 offset = offset_from(seen_from.hi, seen_from.lo, stance.origin_hi, stance.origin_lo) +
                  stance.space_from_local * (triangle.a + weights.x * triangle.ab + weights.y * triangle.ac);
    vec3 face = cross(stance.space_from_local * triangle.ab, stance.space_from_local * triangle.ac);
    bool faces = dot(face, offset) * sign(determinant(stance.space_from_local)) < 0.0 ||
                 has(scene.materials.at[rays.instances.at[instance].material].flags, material_double_sided);
    if (opening != none)
        offset = offset * linear_part(rays.openings.at[opening].exit_from_entry) / rays.openings.at[opening].scale;

    Aim aim = Aim(faces, unit_or(offset, vec3(0, 1, 0)), length(offset), uint(opening != none));
    if (opening != none && distance_into(opening, place.hi, place.lo, aim.toward) >= aim.distance) aim.exists = false;
    return aim;
}

// What a ray's `odds` must be if it is bounced with these odds from a place that also aims one.
float odds_beside_aim(uint space, float bounce_odds) {
    float power = rays.glows.at[space].power;
    return power > 0.0 ? min(bounce_odds * power, sure / 2.0) : sure;
}

// It gathers what a bounced ray of those odds would have, times its own share. So the two are weighted alike.
void start_aimed_ray(uint index, Place from, Aim aim, float bounce_odds, float width) {
    if (!aim.exists || !(bounce_odds > 0.0)) {
        skip_ray(index);
        return;
    }
    TracedRay ray = new_ray(from, aim.toward, ray_aimed, width, 0.0);
    ray.end = aim.distance * (1.0 + aim_leeway);
    ray.aim = aim.hops;
    ray.odds = odds_beside_aim(from.space, bounce_odds);
    start_ray(index, ray);
}
