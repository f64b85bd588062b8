// Adds what a path's three rays have found to its pixel, and starts the next three from where it has landed: the path's
// own, one aimed at something that glows, and one back along a beam.
layout(local_size_x = 64) in;
PUSH(PathsPush);
#include "rays/aims.glsl"
#include "trace/scattering.glsl"

// A sharp highlight that is found by a diffuse bounce is one bright speck. So after a wide lobe, later surfaces count
// as at least this rough.
const float roughness_after_a_wide_lobe = 0.35;
const float wide_lobe = 0.1;
const uint bounces_before_roulette = 2u;
const float most_survival = 0.95;

uint own_ray;
uint aimed_ray;
uint shadow_ray;

struct Vertex {
    Place place;
    float lift;
    bool is_two_sided;
    vec3 normal;
    vec3 face_normal;
    vec3 toward_eye;
    Look look;
};

Vertex load_vertex(float least_roughness) {
    Vertex at;
    at.place = place_of_ray(own_ray);
    at.lift = RAY(own_ray).begin;
    at.is_two_sided = has(RAY(own_ray).flags, ray_two_sided);
    at.face_normal = unpack_direction(RAY(own_ray).face_normal);
    at.toward_eye = -RAY(own_ray).direction;
    at.normal = unpack_direction(RAY(own_ray).normal);
    // A smooth or a mapped normal can face away from the ray that met its triangle.
    const float least_facing = 0.01;
    at.normal = normalize(at.normal + at.toward_eye * max(least_facing - dot(at.normal, at.toward_eye), 0.0));
    uvec2 finish = RAY(own_ray).finish;
    at.look = unlayered_look(unpack_color(finish.x), unpack_color(finish.y), at.normal);
    if (has(RAY(own_ray).flags, ray_layered)) add_layers(push.coatings.at[own_ray], at.look);
    at.look.roughness = max(at.look.roughness, least_roughness);
    at.look.coat_roughness = max(at.look.coat_roughness, least_roughness);
    return at;
}

bool lets_light_through(Vertex at) {
    return max3(at.look.subsurface) > 0.0;
}

// Where a ray starts, which for light that shines through is the other side.
Place start_toward(Vertex at, vec3 direction) {
    Place place = at.place;
    if (dot(direction, at.face_normal) < 0.0) place.lo -= 3.0 * at.lift * at.face_normal;
    return place;
}

// A blade of grass whose normals point up is meant to be lit from either side.
vec3 reflected_from(Vertex at, Look look, vec3 direction) {
    if (dot(direction, at.face_normal) <= 0.0 && !at.is_two_sided && !lets_light_through(at)) return vec3(0);
    return reflect_light(look, at.normal, at.toward_eye, direction);
}

void add_to_pixel(vec3 radiance) {
    if (max3(radiance) > 0.0 && !any(isnan(radiance)) && !any(isinf(radiance)))
        push.sums.at[push.first_pixel + own_ray].rgb += radiance;
}

// Returns false if the path ends here.
bool scatter(inout Path path, Vertex at, Look look, Lobes lobes, uvec2 pixel) {
    vec2 point = path.bounces == 0u ? even_point(pixel, scramble(push.turn / 64u) + push.turn % 64u) : random2();
    float lobe_width;
    vec3 direction = choose_direction(lobes, at.toward_eye, point, lobe_width);
    float odds = odds_of_direction(lobes, at.toward_eye, direction);
    path.throughput *= reflected_from(at, look, direction) / max(odds, 1e-20);
    float survival = path.bounces < bounces_before_roulette ? 1.0 : min(max3(path.throughput), most_survival);
    if (!(max3(path.throughput) > 0.0) || random() >= survival) return false;
    path.throughput /= survival;
    ++path.bounces;
    if (lobe_width > wide_lobe) path.least_roughness = roughness_after_a_wide_lobe;

    // No ray is aimed at a sky, so wide lobes see it a little blurred, which spreads the sun of an image.
    uint flags = path.least_roughness > 0.0 ? with_sky_blur(ray_bounced, 1u) : ray_reflected;
    TracedRay ray =
        new_ray(start_toward(at, direction), direction, flags | ray_of_path, RAY(own_ray).width, RAY(own_ray).cone);
    ray.odds = odds_beside_aim(at.place.space, odds);
    RAY(own_ray) = ray;
    return true;
}

void main() {
    own_ray = own_entry(push.path_queue);
    if (own_ray == none) return;
    aimed_ray = push.count + own_ray;
    shadow_ray = 2u * push.count + own_ray;
    uint state = RAY(own_ray).state;
    if (state == ray_queued || RAY(aimed_ray).state == ray_queued || RAY(shadow_ray).state == ray_queued) {
        enqueue(push.path_queue, 1u, own_ray);
        return;
    }
    Path path = push.paths.at[own_ray];
    add_to_pixel(path.throughput * RAY(own_ray).gathered + path.aimed_weight * RAY(aimed_ray).gathered +
                 light_of_shadow_ray(shadow_ray));
    if (state != ray_landed) return;

    uint index = push.first_pixel + own_ray;
    seed_random(index, push.turn * 256u + path.bounces);
    path.throughput *= through_of(own_ray);
    Vertex at = load_vertex(path.least_roughness);
    float width = RAY(own_ray).width;
    Arrival arrival = choose_beam(at.place, lets_light_through(at) ? vec3(0) : at.normal, 0.0);
    // As in the rasteriser, a beam is judged by the smooth normal alone. Its shadow ray finds any solid in the way.
    vec3 lit = path.throughput * reflect_light(at.look, at.normal, at.toward_eye, arrival.toward) * arrival.light;
    start_shadow_ray(shadow_ray, start_toward(at, arrival.toward), arrival, lit, width);

    // As in the rasteriser, light from all round makes up for what the microfacets' first bounce loses.
    Look look = at.look;
    float facing = saturate(dot(at.normal, at.toward_eye));
    look.f0 *= gain_of_more_bounces(look.f0, integrated_microfacets(look.roughness, facing));
    Lobes lobes = lobes_of(at.look, at.normal, at.toward_eye);
    Aim aim = choose_glow(at.place);
    float aim_odds = odds_of_direction(lobes, at.toward_eye, aim.toward);
    path.aimed_weight = path.throughput * reflected_from(at, look, aim.toward) / max(aim_odds, 1e-20);
    aim.exists = aim.exists && max3(path.aimed_weight) > 0.0;
    start_aimed_ray(aimed_ray, start_toward(at, aim.toward), aim, aim_odds, width);

    if (scatter(path, at, look, lobes, uvec2(index % viewport.size.x, index / viewport.size.x)))
        enqueue(push.ports.queue, 0u, own_ray);
    else
        skip_ray(own_ray);
    push.paths.at[own_ray] = path;
    enqueue(push.path_queue, 1u, own_ray);
}
