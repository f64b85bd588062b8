// Adds what each lit sample reflects of the bounced light round it, in place of its probes, sky or ambient light.
#include "bounce/gloss.glsl"
#include "surroundings/dome.glsl"
#include "surroundings/sky.glsl"

#include "lighting/look.glsl"
layout(local_size_x = 64) in;
PUSH(ApplyPush);

// The diffuse light for a normal that leans away from those of the texels.
vec3 leaning(Reading diffuse, vec3 normal) {
    // For light from 45 degrees, this is how the cosine changes.
    const float strength = 1.4;
    float level = max(dot(diffuse.radiance, vec3(1.0 / 3.0)), 1e-12);
    return diffuse.radiance * clamp(1.0 + strength * dot(diffuse.tilt, normal) / level, 0.0, 2.0);
}

vec3 light_in_the_open() {
    RaySky sky = rays.skies.at[lights.zones.at[receiver.zone].space];
    if (sky.outlook.panorama == none) return lights.zones.at[receiver.zone].ambient;
    vec2 facing = dome_point(in_sky_axes(sky.outlook, receiver.normal));
    return sky.outlook.intensity * read_dome(sky.dome, facing, int(dome_levels) - 1);
}

vec3 bounced_light(Sample at) {
    uint flags = SURFACE(at.index).view_and_flags;
    load_receiver(at, flags);
    load_look(at.index, load_finish(at.index, flags));
    Site site = site_of_sample(at, 1.0);
    // A blended sample takes the diffuse light of what stands behind it. With nothing there, it is in the open.
    Reading diffuse = read_signal(push.diffuse, at.pixel, site);
    if (diffuse.weight == 0.0) diffuse.radiance = light_in_the_open();
    vec3 toward_eye = -normalize(direction_of(site.point));
    vec3 rough = leaning(diffuse, normalize(site.normal + reflect(-toward_eye, site.normal)));
    Ambience around = Ambience(leaning(diffuse, site.normal), rough, rough);

    Gloss gloss = gloss_of(at.index);
    if (gloss.roughness < roughest_reflection) {
        take_gloss(gloss, site);
        Reading reflection = read_signal(push.reflection, at.pixel, site);
        const float least_weight = 1e-4;
        const float fading_from = 0.45;
        float trust = saturate(reflection.weight / least_weight);
        around.coat = mix(rough, reflection.radiance, trust * ramp(roughest_reflection, fading_from, gloss.roughness));
        around.specular = mix(rough, around.coat, ramp(roughest_reflection, fading_from, look.roughness));
    }
    return reflect_ambience(around, 1.0);
}

void main() {
    uint end = end_block(push.blended != 0u);
    FOR(uint block = first_block(push.blended != 0u); block < end; block += gl_NumWorkGroups.x) {
        Sample at = locate_sample(block);
        if (at.exists && !has(SURFACE(at.index).view_and_flags, surface_empty | surface_unlit)) {
            vec3 added = bounced_light(at);
            if (any(isnan(added))) added = vec3(0);
            if (at.blended) {
                store_light(at.index, load_light(at.index) + added, 0.0);
            } else {
                vec3 direct = texelFetch(textures[push.radiance_image], ivec2(at.pixel), 0).rgb;
                imageStore(targets[push.target], ivec2(at.pixel), vec4(min(direct + added, max_half), 0));
            }
        }
    }
}
