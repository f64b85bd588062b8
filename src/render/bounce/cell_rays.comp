// Starts each chosen cell's rays, from the spot that won its bids.
#include "bounce/cells.glsl"
#include "rays/aims.glsl"

// Each bounce ends in larger cells, so those far from what is seen are few.
const float growth_in_a_bounce = 1.25;
const float cell_ray_cone = 0.08;

// Finds whether a wall or an opening lies between two points of a cell.
void start_probe(uint index, Cube cube, Spot from, vec3 to) {
    const float lift = 1.0 / 32.0;
    // A rounded point can lie just inside a wall.
    const float stop_short = 1.0 / 64.0;
    vec3 offset = cube.edges * (to - from.point);
    float span = length(offset) - stop_short * side_of(cube);
    if (span <= 0.0) {
        skip_ray(index);
        RAY(index).flags = ray_probe;
        return;
    }
    Place start = place_in(cube, from.point + from.normal * lift);
    TracedRay ray = new_ray(start, normalize(offset), ray_probe, side_of(cube), 0.0);
    ray.end = span;
    start_ray(index, ray);
}

void main() {
    uint update = own_update();
    if (update == none) return;
    uint cell = push.updates.at[update].cell;
    uint first = first_ray_of(update);
    seed_for_cell(cell, 1u);
    uint64_t last = CELL(cell).spot;
    uint64_t bid = CELL(cell).bid != 0u ? CELL(cell).bid : last;
    uint far_bid = CELL(cell).far_bid;
    CELL(cell).spot = bid;
    CELL(cell).bid = 0u;
    CELL(cell).far_bid = 0u;

    Spot spot = spot_of_bid(bid);
    Cube cube = cube_of(cell);
    Place place = place_in(cube, spot.point + spot.normal * (2.0 / spot_steps));
    vec3 normal = normalize(cube.edges * spot.normal);
    float width = side_of(cube) * growth_in_a_bounce;
    vec2 shift = random2();
    FOR(uint bounce = 0u; bounce < cell_bounces; ++bounce) {
        vec2 point = fract(shift + float(bounce) * vec2(1.0 / float(cell_bounces), 0.382));
        vec3 direction = cosine_direction(normal, point);
        TracedRay ray = new_ray(place, direction, with_sky_blur(ray_bounced, diffuse_sky_blur), width, cell_ray_cone);
        ray.odds = odds_beside_aim(place.space, float(cell_bounces) * dot(direction, normal) / pi);
        start_ray(first + bounce, ray);
    }
    Aim aim = choose_glow(place);
    start_aimed_ray(first + cell_aimed_ray, place, aim, float(cell_bounces) * dot(aim.toward, normal) / pi, width);
    // A lamp that almost touches the cell would make it flash.
    Arrival arrival = choose_beam(place, normal, side_of(cube) / 4.0);
    vec3 direct = arrival.light * saturate(dot(normal, arrival.toward)) / pi;
    start_shadow_ray(first + cell_shadow_ray, place, arrival, direct, 0.0);

    bool may_divide = CELL(cell).level > least_divided_level && push.counts.at[0].live < push.cache.capacity / 2u;
    FOR(uint probe = 0u; probe < 2u; ++probe) {
        vec3 other = spot.point;
        if (may_divide && probe == 0u && far_bid != 0u) other = unpackUnorm4x8(far_bid).xyz;
        if (may_divide && probe == 1u && last != 0u) other = spot_of_bid(last).point;
        start_probe(first + cell_first_probe + probe, cube, spot, other);
    }
}
