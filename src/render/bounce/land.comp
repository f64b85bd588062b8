// Notes the cell that each texel's ray has ended in. What a reflection shows must have sharp shadows, so its ray then
// goes on toward a light, and takes only bounced light from the cell.
#include "bounce/texels.glsl"

#include "bounce/cache.glsl"

void main() {
    if (!find_texel(1u)) return;
    Site site = site_at(push.grid, texel);
    if (!site.exists) return;
    bool is_diffuse = push.grid.signal == signal_diffuse;
    float travelled = RAY(index).travelled;
    vec3 gathered = RAY(index).gathered;
    Landing landing = Landing(0u, 0u, none, floatBitsToUint(travelled / viewport.sights.at[site.view].scale));
    if (is_diffuse) {
        vec3 aimed = RAY(second_ray).gathered;
        gathered += aimed;
        landing.way = max3(aimed) > 0.0 ? RAY(second_ray).normal : push.landings.at[index].way;
    }
    landing.gathered = pack_light(gathered);

    bool has_landed = RAY(index).state == ray_landed;
    vec3 albedo = vec3(0);
    if (has_landed) {
        float size = is_diffuse ? RAY(index).width : cell_size_at(site) + travelled * texel_ray_cone / 2.0;
        landing.cell = cell_of_ray(index, size, push.cache.now + cell_life, true);
        albedo = albedo_of_ray(index);
        landing.albedo = pack_light(albedo);
    }
    push.landings.at[index] = landing;
    if (is_diffuse) return;
    if (!has_landed) {
        skip_ray(index);
        return;
    }
    Place place = place_of_ray(index);
    vec3 normal = unpack_direction(RAY(index).normal);
    Arrival arrival = choose_beam(place, normal, RAY(index).width);
    vec3 direct = albedo * arrival.light * saturate(dot(normal, arrival.toward)) / pi;
    start_shadow_ray(index, place, arrival, direct, RAY(index).width);
}
