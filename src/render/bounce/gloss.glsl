// The sharpest of a lit sample's reflections, which is the one that gets a ray.
#include "bounce/guides.glsl"
#include "common/finishes.glsl"

struct Gloss {
    float roughness; // 1 if it has none
    bool is_coat;
    uint coat_normal;
};

Gloss gloss_of(uint sample_index) {
    uint flags = SURFACE(sample_index).view_and_flags;
    Finish finish = load_finish(sample_index, flags);
    Gloss base = Gloss(finish.f0_and_f90.a > 0.0 ? finish.diffuse_and_roughness.a : 1.0, false, 0u);
    if (!has(flags, surface_layered)) return base;
    uint coating = COATING_INDEX(sample_index);
    vec2 coat_and_roughness = unpackUnorm4x8(pass.coatings.at[coating].coat_and_tangent).xy;
    if (coat_and_roughness.x == 0.0 || coat_and_roughness.y >= base.roughness) return base;
    return Gloss(coat_and_roughness.y, true, pass.coatings.at[coating].coat_normal);
}

void take_gloss(Gloss gloss, inout Site site) {
    site.roughness = gloss.roughness;
    if (gloss.is_coat) site.normal = unpack_direction(gloss.coat_normal);
}
