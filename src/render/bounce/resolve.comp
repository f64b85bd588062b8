// Turns what each texel's rays have found into a raw sample of its signal.
#include "bounce/texels.glsl"

#include "bounce/cache.glsl"

Estimate raw_sample(vec3 radiance, bool is_valid, vec3 direction, float echo) {
    if (any(isnan(radiance))) radiance = vec3(0);
    return Estimate(pack_halves(vec4(radiance, float(is_valid))),
                    pack_halves(vec4(direction * brightness(radiance), echo)));
}

void main() {
    if (!find_texel(0u)) return;
    Site site = site_at(push.grid, texel);
    if (!site.exists) return;
    if (push.grid.signal == signal_fog) {
        vec3 scattered = light_of_shadow_ray(index) + light_of_shadow_ray(second_ray);
        push.samples.at[index] = raw_sample(scattered, true, vec3(0), 0.0);
        return;
    }

    Landing landing = push.landings.at[index];
    vec3 gathered = unpack_light(landing.gathered);
    vec3 albedo = unpack_light(landing.albedo);
    bool has_light = landing.cell != none && is_usable(landing.cell);
    bool is_valid = has_light || albedo == vec3(0);
    vec3 light = vec3(0);
    if (push.grid.signal == signal_reflection) {
        if (has_light) light = unpack_light(CELL(landing.cell).steady);
        vec3 radiance = gathered + albedo * light + light_of_shadow_ray(index);
        push.samples.at[index] = raw_sample(radiance, is_valid, vec3(0), uintBitsToFloat(landing.way));
        return;
    }
    if (has_light) light = light_of_cell(landing.cell);
    vec3 direction = unpack_direction(landing.way);
    vec3 along_surface = direction - site.normal * dot(direction, site.normal);
    push.samples.at[index] = raw_sample(gathered + albedo * light, is_valid, along_surface, 0.0);
}
