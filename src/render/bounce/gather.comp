// Finds each texel's surface, and starts its rays: one bounced and one aimed for diffuse light, or one reflected.
#include "bounce/texels.glsl"

#include "bounce/cache.glsl"
#include "bounce/gloss.glsl"

bool is_lit(uint sample_index) {
    return !has(SURFACE(sample_index).view_and_flags, surface_empty | surface_unlit);
}

// A pixel has one reflection: that of its nearest glossy sample. Returns it, or none.
uint nearest_glossy_sample(uvec2 pixel) {
    uint nearest = sample_of_pixel(pixel);
    float depth = SURFACE(nearest).depth;
    if (!is_lit(nearest) || gloss_of(nearest).roughness >= roughest_reflection) nearest = none;
    FOR(uint fragment = first_fragment(pixel); fragment != none; fragment = pass.fragments.at[fragment].next) {
        uint other = sample_of_fragment(fragment);
        bool shows = unpack_halves(pass.fragments.at[fragment].transmittance_and_alpha).a > 0.0;
        if (shows && SURFACE(other).depth <= depth && is_lit(other) &&
            gloss_of(other).roughness < roughest_reflection) {
            nearest = other;
            depth = SURFACE(other).depth;
        }
    }
    return nearest;
}

// What is drawn can be a level of detail that lies under the surface that rays meet. That stops them if it has two
// sides.
Place start_of(Site site, uint sample_index) {
    float pixels_lifted = has(SURFACE(sample_index).view_and_flags, surface_two_sided) ? 2.5 : 0.3;
    const float depth_rounding = 1e-5;
    float lift = pixels_lifted * footprint_at(site) - depth_rounding * site.point.z;
    return settled(place_in_view(site.view, site.point + site.face_normal * lift));
}

// A smooth or a mapped normal sends some rays into the face. They are mirrored in it.
vec3 above_face(Site site, vec3 direction) {
    return dot(direction, site.face_normal) < 0.0 ? reflect(direction, site.face_normal) : direction;
}

void start_diffuse(Site site, Place place) {
    float width = cell_size_at(site);
    vec3 in_eye_axes = cosine_direction(site.normal, even_point(uvec2(texel), push.turn));
    vec3 normal = direction_in_view(site.view, site.normal);
    vec3 direction = direction_in_view(site.view, above_face(site, in_eye_axes));
    TracedRay ray = new_ray(place, direction, with_sky_blur(ray_bounced, diffuse_sky_blur), width, texel_ray_cone);
    const float least_cosine = 1e-3;
    ray.odds = odds_beside_aim(place.space, max(dot(direction, normal), least_cosine) / pi);
    start_ray(index, ray);
    push.landings.at[index].way = pack_direction(in_eye_axes);

    Aim aim = choose_glow(place);
    aim.exists = aim.exists && dot(aim.toward, direction_in_view(site.view, site.face_normal)) > 0.0;
    start_aimed_ray(second_ray, place, aim, dot(aim.toward, normal) / pi, width);
    Affine zone_from_eye = viewport.sights.at[site.view].zone_from_eye;
    RAY(second_ray).normal = pack_direction(aim.toward * linear_part(zone_from_eye));
}

void start_reflection(Site site, Place place) {
    vec3 toward_eye = -normalize(direction_of(site.point));
    const float least_facing = 0.02;
    vec3 normal = normalize(site.normal + toward_eye * max(least_facing - dot(site.normal, toward_eye), 0.0));
    float lobe_width = square(site.roughness);
    vec2 point = even_point(uvec2(texel), push.turn);
    vec3 direction = microfacet_direction(axes_round(normal), vec2(max(lobe_width, 1e-4)), toward_eye, point);

    // Half of the blur is left to the sky's own, which has no noise.
    const float roughness_of_a_blur = 0.25;
    uint flags = with_sky_blur(ray_reflected, uint(site.roughness / roughness_of_a_blur));
    float texel_angle = float(push.grid.stride) / viewport.focal;
    float width = footprint_at(site) * float(push.grid.stride) * viewport.sights.at[site.view].scale;
    float cone = (is_orthographic() ? 0.0 : texel_angle) + lobe_width / 2.0;
    start_ray(index, new_ray(place, direction_in_view(site.view, above_face(site, direction)), flags, width, cone));
}

void main() {
    if (!find_texel(0u)) return;
    uvec2 pixel = pixel_of_texel(push.grid, texel);
    bool is_diffuse = push.grid.signal == signal_diffuse;
    uint chosen = is_diffuse ? sample_of_pixel(pixel) : nearest_glossy_sample(pixel);
    if (chosen == none || !is_lit(chosen)) {
        push.grid.guides.at[index] = no_guide;
        return;
    }
    Site site = site_of_sample(Sample(true, is_fragment(chosen), chosen, pixel), 1.0);
    if (is_diffuse) {
        start_diffuse(site, start_of(site, chosen));
    } else {
        take_gloss(gloss_of(chosen), site);
        start_reflection(site, start_of(site, chosen));
    }
    push.grid.guides.at[index] = guide_of(site);
}
