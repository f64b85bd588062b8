// Lights every sample where it really stands. One that finds a shadow page missing asks for it and waits. The samples
// that waited are lit `again`, once those pages are drawn.
#include "lighting/beams.glsl"
#include "lighting/look.glsl"
#ifdef DOMES
#include "surroundings/sky.glsl"
#endif
#ifdef SHADOWS
#include "lighting/shadow_filter.glsl"
#endif
layout(local_size_x = 64) in;
PUSH(LightPush);

vec3 radiance;
uint beams_met;
bool waiting;

// A closed room in the sun is thousands of times darker with bounced light than with ambient light, and then shows the
// least leak of a shadow's soft edge past a thin wall. So there a small picture's shadows are no coarser than a large
// one's, and what only the filter's outermost texels let through is cut.
float shadow_texel() {
    const float rows_of_a_large_picture = 720.0;
    const float fine_enough = 0.03; // metres
    if (push.bounces == 0u) return push.shadow_texel;
    float in_a_large_picture = push.shadow_texel * float(viewport.size.y) / rows_of_a_large_picture;
    return min(push.shadow_texel, max(in_a_large_picture, fine_enough / receiver.footprint));
}

float without_fringe(float share) {
    const float outermost_share = 1.0 / 6.0;
    return push.bounces == 0u ? share : ramp(outermost_share, 1.0 - outermost_share, share);
}

void visit_beam(uint beam, vec3 toward, float strength) {
    ++beams_met;
#ifdef SHADOWS
    if (has(lights.beams.at[beam].flags, beam_shadows)) {
        Spot spot = find_spot(beam, toward, shadow_texel());
        uint page = find_page(beam, spot.key);
        waiting = waiting || (page == none && push.again == 0u);
        if (page != none && !waiting) strength *= without_fringe(unshadowed(spot, page));
    }
#endif
    if (strength > 0.0 && !waiting) {
        vec3 reflected = reflect_light(look, receiver.normal, receiver.toward_eye, toward);
        radiance += reflected * lights.beams.at[beam].intensity * strength;
    }
}

// A closed opening shows as a dim matte patch, lit as its exit is.
void load_closed_opening(Sample at) {
    const vec3 albedo = vec3(0.25);
    vec3 point = point_on(pixel_ray(at.pixel), pass.surfaces.at[at.index].depth);
    receiver.position = map_point(viewport.sights.at[receiver.view].zone_from_eye, point);
    receiver.normal = receiver.toward_eye;
    look = unlayered_look(vec4(albedo, 1), vec4(0), receiver.normal);
}

// What a ray that hits nothing shows.
vec3 backdrop() {
#ifdef DOMES
    if (lights.outlooks.at[receiver.zone].panorama != none)
        return sky_as_seen(lights.outlooks.at[receiver.zone], -receiver.toward_eye);
#endif
    return lights.zones.at[receiver.zone].background;
}

void light_block(uint block) {
    Sample at = locate_sample(block);
    uint flags = at.exists ? SURFACE(at.index).view_and_flags : 0u;
    at.exists = at.exists && (push.again == 0u || has(flags, surface_waiting));
    if (!subgroupAny(at.exists)) return;
    load_receiver(at, at.exists ? flags : surface_empty);
    // Without bounced light, a level keeps the look in which a thin surface with bent normals shadows itself.
    if (push.bounces == 0u) receiver.flags &= ~surface_two_sided;
    beams_met = 0u;
    waiting = false;
    bool closed = has(receiver.flags, surface_closed);
    float occlusion = 1.0;
    if (has(receiver.flags, surface_empty)) {
        radiance = vec3(0);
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
    if (closed || (receiver.lit && push.bounces == 0u)) radiance += reflect_ambience(surrounding_light(), occlusion);
    if (!closed && has(receiver.flags, surface_empty)) radiance = backdrop();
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
