// Lights every sample where it really stands. One that finds a shadow page missing asks for it and waits. The samples
// that waited are lit `again`, once those pages are drawn.
#include "common/finishes.glsl"
#include "lighting/beams.glsl"
#include "lighting/environment.glsl"
#include "lighting/reflectance.glsl"
#ifdef SHADOWS
#include "lighting/shadow_filter.glsl"
#endif
layout(local_size_x = 64) in;
PUSH(LightPush);

Look look;
vec3 radiance;
uint beams_met;
bool waiting;

void visit_beam(uint beam, vec3 toward, float strength) {
    ++beams_met;
#ifdef SHADOWS
    if (has(lights.beams.at[beam].flags, beam_shadows)) {
        Spot spot = find_spot(beam, toward, push.shadow_texel);
        uint page = find_page(beam, spot.key);
        waiting = waiting || (page == none && push.again == 0u);
        if (page != none && !waiting) strength *= unshadowed(spot, page);
    }
#endif
    if (strength > 0.0 && !waiting) {
        vec3 reflected = reflect_light(look, receiver.normal, receiver.toward_eye, toward);
        radiance += reflected * lights.beams.at[beam].intensity * strength;
    }
}

Look unlayered_look(vec4 diffuse_and_roughness, vec4 f0_and_f90) {
    return Look(diffuse_and_roughness.rgb, diffuse_and_roughness.a, f0_and_f90.rgb, f0_and_f90.a, false, vec3(0), 0.0,
                vec3(0), 0.0, 0.0, receiver.normal, 0.0, vec3(0));
}

void load_look(uint sample_index, Finish finish) {
    look = unlayered_look(finish.diffuse_and_roughness, finish.f0_and_f90);
    look.layered = has(receiver.flags, surface_layered);
    if (!look.layered) return;
    uint index = COATING_INDEX(sample_index);
    vec4 sheen = unpackUnorm4x8(pass.coatings.at[index].sheen_and_anisotropy);
    vec4 subsurface = unpackUnorm4x8(pass.coatings.at[index].subsurface_and_sheen_roughness);
    vec4 coat = unpackUnorm4x8(pass.coatings.at[index].coat_and_tangent);
    look.sheen = sheen.rgb * sheen.rgb;
    look.anisotropy = sheen.a;
    look.subsurface = subsurface.rgb * subsurface.rgb;
    look.sheen_roughness = subsurface.a;
    look.coat = coat.x;
    look.coat_roughness = coat.y;
    look.tangent = to_zone(unfold_octahedron(coat.zw * 2.0 - 1.0));
    look.coat_normal = to_zone(unpack_direction(pass.coatings.at[index].coat_normal));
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

vec3 reflect_environment(float occlusion) {
    vec3 n = receiver.normal;
    vec3 v = receiver.toward_eye;
    vec4 reflection = vec4(mirrored_direction(), look.roughness);
    vec4 coat_reflection = vec4(reflect(-v, look.coat_normal), look.coat > 0.0 ? look.coat_roughness : -1.0);
    Ambience around = ambience_at(receiver.zone, receiver.position, n, reflection, coat_reflection);
    float nv = saturate(abs(dot(n, v)));
    vec2 weights = integrated_microfacets(look.roughness, nv);
    vec3 once = look.f0 * weights.x + look.f90 * weights.y;
    // What one bounce among the microfacets misses comes out after more.
    vec3 specular = once * (1.0 + look.f0 * (1.0 / (weights.x + weights.y) - 1.0));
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

// A closed opening shows as a dim matte patch, lit as its exit is.
void load_closed_opening(Sample at) {
    const vec3 albedo = vec3(0.25);
    vec3 point = point_on(pixel_ray(at.pixel), pass.surfaces.at[at.index].depth);
    receiver.position = map_point(viewport.sights.at[receiver.view].zone_from_eye, point);
    receiver.normal = receiver.toward_eye;
    look = unlayered_look(vec4(albedo, 1), vec4(0));
}

void light_block(uint block) {
    Sample at = locate_sample(block);
    uint flags = at.exists ? SURFACE(at.index).view_and_flags : 0u;
    at.exists = at.exists && (push.again == 0u || has(flags, surface_waiting));
    if (!subgroupAny(at.exists)) return;
    load_receiver(at, at.exists ? flags : surface_empty);
    beams_met = 0u;
    waiting = false;
    bool closed = has(receiver.flags, surface_closed);
    float occlusion = 1.0;
    if (has(receiver.flags, surface_empty)) {
        radiance = closed ? vec3(0) : lights.zones.at[receiver.zone].background;
        if (closed) load_closed_opening(at);
    } else {
        Finish finish = load_finish(at.index, flags);
        radiance = finish.light;
        if (receiver.lit) {
            load_look(at.index, finish);
            occlusion = finish.occlusion;
            if (!at.blended && push.occlusion_image != none)
                occlusion *= texelFetch(textures[push.occlusion_image], ivec2(at.pixel), 0).x;
        }
    }
    visit_beams();
    if (waiting) {
        SURFACE(at.index).view_and_flags = flags | surface_waiting;
        list_block(pass.waiting_blocks, 0u, list_waiting_blocks, block);
    }
    if (!at.exists || waiting) return;
    if (receiver.lit || closed) radiance += reflect_environment(occlusion);
    if (any(isnan(radiance))) radiance = vec3(0);
    if (viewport.debug_view == debug_light_count) radiance = vec3(beams_met);
    if (at.blended)
        store_light(at.index, radiance, 0.0);
    else
        imageStore(targets[push.radiance_target], ivec2(at.pixel), vec4(min(radiance, max_half), 0));
}

void main() {
    uint end = push.again != 0u ? pass.lists.at[list_waiting_blocks].count : end_block(push.blended != 0u);
    FOR(uint entry = first_block(push.blended != 0u); entry < end; entry += gl_NumWorkGroups.x)
        light_block(push.again != 0u ? pass.waiting_blocks.at[viewport.block_capacity + entry] : entry);
}
