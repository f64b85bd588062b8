// How the receiver reflects the light from all round it.
#include "common/finishes.glsl"
#include "lighting/environment.glsl"
#include "lighting/receiver.glsl"
#include "lighting/reflectance.glsl"

Look look;

void load_look(uint sample_index, Finish finish) {
    look = unlayered_look(finish.diffuse_and_roughness, finish.f0_and_f90, receiver.normal);
    if (!has(receiver.flags, surface_layered)) return;
    add_layers(pass.coatings.at[COATING_INDEX(sample_index)], look);
    look.tangent = to_zone(look.tangent);
    look.coat_normal = to_zone(look.coat_normal);
}

// The direction in which the surface mirrors its surroundings.
vec3 mirrored_direction() {
    vec3 n = receiver.normal;
    vec3 v = receiver.toward_eye;
    vec3 bent = n;
    if (look.anisotropy > 0.0) {
        vec3 across = cross(n, look.tangent);
        vec3 stretched = cross(cross(across, v), across);
        float straightness = square(square(1.0 - look.anisotropy * (1.0 - look.roughness)));
        bent = normalize(mix(stretched, n, straightness));
    }
    return normalize(mix(reflect(-v, bent), n, square(square(look.roughness))));
}

// What the receiver's probes, sky or ambient light give it.
Ambience surrounding_light() {
    vec4 reflection = vec4(mirrored_direction(), look.roughness);
    float coat_roughness = look.coat > 0.0 ? look.coat_roughness : -1.0;
    vec4 coat_reflection = vec4(reflect(-receiver.toward_eye, look.coat_normal), coat_roughness);
    return ambience_at(receiver.zone, receiver.position, receiver.normal, reflection, coat_reflection);
}

vec3 reflect_ambience(Ambience around, float occlusion) {
    vec3 n = receiver.normal;
    vec3 v = receiver.toward_eye;
    float nv = saturate(abs(dot(n, v)));
    vec3 specular = specular_albedo(look.f0, look.f90, look.roughness, nv);
    vec3 result = look.diffuse * (1.0 - max3(specular)) * around.diffuse * occlusion;
    if (look.f90 == 0.0 && !look.layered) return result;

    float open = specular_openness(occlusion, look.roughness, nv);
    result += specular * open * around.specular;
    if (!look.layered) return result;

    float sheen = sheen_albedo(look.sheen_roughness, nv);
    const float ambient_shining_through = 0.25;
    vec3 layers = look.sheen * sheen + ambient_shining_through * look.subsurface;
    result = result * (1.0 - max3(look.sheen) * sheen) + layers * around.diffuse * occlusion;
    return mix(result, around.coat * open, coat_reflectance(look, v));
}
