// Finds and reads decals. The includer's `push` has their tables.
#include "common/finishes.glsl"
#include "shading/material.glsl"

const vec2 uv_from_box = vec2(1, -1);

// The first node of a space's tree, and its end.
uvec2 decal_tree(uint space) {
    if (space >= push.decals.tree_count) return uvec2(0);
    return push.decals.trees.at[space];
}

// The four lowest decals from `first` on whose bounds hold a point, in order. Missing ones are none.
uvec4 find_decals(uvec2 tree, vec3 point, uint first) {
    uvec4 found = uvec4(none);
    FOR(uint at = tree.x; at < tree.y;) {
        DecalNode node = push.decals.nodes.at[at];
        bool holds = all(greaterThanEqual(point, node.low)) && all(lessThanEqual(point, node.high));
        if (holds && node.decal >= first) found = min(found, max(uvec4(0, found.xyz), node.decal));
        at = holds ? at + 1u : node.end;
    }
    return found;
}

SurfaceInputs decal_inputs(vec2 uv, vec2 dx, vec2 dy) {
    SurfaceInputs s = plain_inputs();
    uint use = MATERIAL.first_texture;
    FOR(uint slots = MATERIAL.slots; slots != 0u; slots &= slots - 1u)
        apply_texture(findLSB(slots), sample_texture(use++, uv, dx, dy), s);
    return s;
}

// How much a decal shows on a face. `cosine` is between the face's normal and the decal's.
float decal_fade(float cosine) {
    const vec2 fading_cosines = vec2(0.1, 0.3);
    return smoothstep(fading_cosines.x, fading_cosines.y, cosine);
}

float decal_alpha(DecalRecord decal, SurfaceInputs s) {
    return decal.alpha_cutoff < 0.0 ? saturate(s.base_color.a) : step(decal.alpha_cutoff, s.base_color.a);
}

// `s` is the decal's, whose material is the current one.
Finish painted_over(Finish under, bool under_unlit, SurfaceInputs s, float alpha) {
    vec3 base = max(s.base_color.rgb, 0.0);
    bool unlit = has(MATERIAL.flags, material_unlit);
    vec3 glow = unlit ? base : max(s.emissive, 0.0) + (under_unlit ? base : vec3(0));
    float lit = unlit ? 0.0 : 1.0;
    vec3 diffuse = diffuse_of(s, false) * lit;
    return Finish(mix(under.diffuse_and_roughness, vec4(diffuse, saturate(s.roughness)), alpha),
                  mix(under.f0_and_f90, f0_and_f90_of(s) * lit, alpha), mix(under.light, glow, alpha),
                  mix(under.occlusion, saturate(s.occlusion), alpha));
}

vec3 square_to(vec3 normal, vec3 axis) {
    return unit_or(axis - normal * dot(axis, normal), vec3(0));
}

// `tilt` is in the decal's own axes.
vec3 tilted_by_decal(vec3 normal, Affine box_from_normal_axes, vec3 tilt, float alpha) {
    mat3 axes =
        mat3(square_to(normal, box_from_normal_axes.x.xyz), square_to(normal, box_from_normal_axes.y.xyz), normal);
    return unit_or(mix(normal, axes * tilt, alpha), normal);
}
