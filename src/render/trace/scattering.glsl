// Chooses the direction in which a path goes on from a surface.
#include "lighting/reflectance.glsl"
#include "rays/random.glsl"

// The lobes of a look as seen from one direction, and how often each is chosen.
struct Lobes {
    mat3 axes;
    vec2 widths;
    mat3 coat_axes;
    vec2 coat_widths;
    float diffuse;
    float beneath; // light that shines through
    float specular;
    float coat;
};

Lobes lobes_of(Look look, vec3 n, vec3 v) {
    Lobes lobes;
    float width = square(max(look.roughness, min_roughness));
    lobes.axes = axes_round(n);
    lobes.widths = vec2(width);
    if (look.anisotropy > 0.0) {
        vec3 tangent = unit_or(look.tangent - n * dot(n, look.tangent), lobes.axes[0]);
        lobes.axes = mat3(tangent, cross(n, tangent), n);
        lobes.widths.x = mix(width, 1.0, square(look.anisotropy));
    }
    lobes.coat_axes = axes_round(look.coat_normal);
    lobes.coat_widths = vec2(square(max(look.coat_roughness, min_roughness)));

    float specular = max3(specular_albedo(look.f0, look.f90, look.roughness, saturate(dot(n, v))));
    // A faint reflection is chosen more often than its share, since what it shows is sharp.
    vec4 weights = vec4(max3(look.diffuse + look.sheen + look.subsurface), max3(look.subsurface), 2.0 * specular,
                        2.0 * coat_reflectance(look, v));
    weights /= max(dot(weights, vec4(1)), 1e-20);
    lobes.diffuse = weights.x;
    lobes.beneath = weights.y;
    lobes.specular = weights.z;
    lobes.coat = weights.w;
    return lobes;
}

float odds_of_direction(Lobes lobes, vec3 v, vec3 l) {
    float facing = dot(lobes.axes[2], l);
    float odds = (facing > 0.0 ? lobes.diffuse : lobes.beneath) * abs(facing) / pi;
    if (lobes.specular > 0.0) odds += lobes.specular * microfacet_odds(lobes.axes, lobes.widths, v, l);
    if (lobes.coat > 0.0) odds += lobes.coat * microfacet_odds(lobes.coat_axes, lobes.coat_widths, v, l);
    return odds;
}

// `width` is that of the lobe that was chosen, and 1 for a diffuse one.
vec3 choose_direction(Lobes lobes, vec3 v, vec2 point, out float width) {
    float chance = random();
    width = 1.0;
    if (chance >= lobes.specular + lobes.coat)
        return cosine_direction(chance >= 1.0 - lobes.beneath ? -lobes.axes[2] : lobes.axes[2], point);
    bool is_coat = chance < lobes.coat;
    vec2 widths = is_coat ? lobes.coat_widths : lobes.widths;
    width = widths.x;
    return microfacet_direction(is_coat ? lobes.coat_axes : lobes.axes, widths, v, point);
}
