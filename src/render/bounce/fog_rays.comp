// Takes two points of lit fog on each texel's way from its surface to the eye, through whatever spaces that crosses,
// and starts a shadow ray from each. A point is the more likely, the more of its light would get to the eye.
#include "bounce/texels.glsl"

// A lamp's light grows without bound close by, where too few points fall to find its mean.
const float least_lamp_distance = 0.2;
// Fog under a sky thins out, and a ray that hits nothing has to stop somewhere.
const float farthest_fog = 1e4;

vec3 ray;

// The part of the ray that lies in one view.
struct Stretch {
    uint view;
    float near;
    float far;
    float density; // for each unit of depth
    bool is_lit;
};

Stretch stretch_in(uint view, float far) {
    float near = view == 0u ? 0.0 : min(depth_of(dot(viewport.sights.at[view].nearness, ray)), far);
    uint space = lights.zones.at[viewport.sights.at[view].zone].space;
    float metres = length(direction_of(ray)) * viewport.sights.at[view].scale;
    if (far > huge) {
        float rise = direction_in_view(view, direction_of(ray)).y;
        far = near + min(rays.spaces.at[space].fog_ceiling / max(rise, 1e-6), farthest_fog) / metres;
    }
    return Stretch(view, near, far, rays.spaces.at[space].fog_density * metres, rays.spaces.at[space].fog_lit != 0u);
}

float clearness_of(Stretch stretch) {
    return exp(-stretch.density * (stretch.far - stretch.near));
}

// The share of the ray that lit fog takes.
float lit_share(Stretch stretch) {
    float share = 0.0;
    WHILE(true) {
        float clearness = clearness_of(stretch);
        share = share * clearness + (stretch.is_lit ? 1.0 - clearness : 0.0);
        if (stretch.view == 0u) return share;
        stretch = stretch_in(viewport.sights.at[stretch.view].parent, stretch.near);
    }
}

// The view and the depth before which lit fog takes `fraction` of that share.
Stretch point_at(Stretch stretch, float fraction) {
    // Going toward the eye, each lit stretch replaces the choice so far by its odds. What is left of the fraction
    // stays evenly spread.
    Stretch chosen = stretch;
    float share = 0.0;
    WHILE(true) {
        float clearness = clearness_of(stretch);
        float own = stretch.is_lit ? 1.0 - clearness : 0.0;
        share = share * clearness + own;
        float odds = own / max(share, 1e-30);
        if (fraction < odds) {
            chosen = stretch;
            fraction /= odds;
        } else {
            fraction = (fraction - odds) / max(1.0 - odds, 1e-30);
        }
        if (stretch.view == 0u) break;
        stretch = stretch_in(viewport.sights.at[stretch.view].parent, stretch.near);
    }
    float along = -log(1.0 - fraction * (1.0 - clearness_of(chosen))) / max(chosen.density, 1e-30);
    chosen.near = min(chosen.near + along, chosen.far);
    return chosen;
}

// Henyey and Greenstein's function, of the cosine by which the light turns.
float phase(float forward, float cosine) {
    return (1.0 - square(forward)) / (4.0 * pi * pow(1.0 + square(forward) - 2.0 * forward * cosine, 1.5));
}

vec3 through_fragments(uvec2 pixel, float depth) {
    vec3 through = vec3(1);
    FOR(uint fragment = first_fragment(pixel); fragment != none; fragment = pass.fragments.at[fragment].next) {
        if (pass.blended_surfaces.at[fragment].depth < depth)
            through *= unpack_halves(pass.fragments.at[fragment].transmittance_and_alpha).rgb;
    }
    return through;
}

void main() {
    if (!find_texel(0u)) return;
    uvec2 pixel = pixel_of_texel(push.grid, texel);
    ray = pixel_ray(pixel);
    Site site = site_of_depth(pixel);
    Stretch last = stretch_in(site.view, pass.surfaces.at[sample_of_pixel(pixel)].depth);
    float share = lit_share(last);
    push.grid.guides.at[index] = share > 0.0 ? guide_of(site) : no_guide;
    float shift = even_point(uvec2(texel), push.turn).x;
    FOR(uint half_of_ray = 0u; half_of_ray < (share > 0.0 ? 2u : 0u); ++half_of_ray) {
        Stretch point = point_at(last, (float(half_of_ray) + shift) / 2.0);
        Place place = settled(place_in_view(point.view, point_on(ray, point.near)));
        Arrival arrival = choose_beam(place, vec3(0), least_lamp_distance);
        float cosine = dot(arrival.toward, direction_in_view(point.view, direction_of(ray)));
        vec3 scattered = arrival.light * phase(rays.spaces.at[place.space].fog_forward, cosine) * share / 2.0;
        start_shadow_ray(half_of_ray == 0u ? index : second_ray, place, arrival,
                         scattered * through_fragments(pixel, point.near), 0.0);
    }
}
