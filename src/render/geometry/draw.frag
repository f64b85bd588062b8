// Writes a triangle's id, or with BLENDED adds it to its pixel's list. See draw.vert for the other variants.
#define varying in
#include "geometry/varyings.glsl"
#ifdef MASKED
#include "shading/material.glsl"
#endif

#ifdef BLENDED
layout(early_fragment_tests) in;
#elif !defined(SHADOW)
layout(location = 0) out uint visible;
#endif

#if defined(CUT) && !defined(SHADOW)
// Whether the fragment lies on one side of an opening, 1 for before and -1 for beyond, and is not flush with it.
// Both sides reach a sliver of a pixel past the plane, so that a floor that runs through has no pinholes.
bool clear_of(vec3 opening, float side, vec3 ray, float nearness, float skin) {
    float lead = nearness - dot(opening, ray);
    vec2 slope = abs(plane_nearness.xy - opening.xy);
    if (lead * side < -min((slope.x + slope.y) / (32.0 * frame.focal) + 2e-6 * nearness, 0.01 * nearness)) return false;
    float size = length(opening);
    if (abs(lead) > (skin * nearness + 1e-6) * size) return true;
    return abs(dot(opening, plane_nearness)) <= 0.9999 * size * length(plane_nearness);
}

bool on_route(uvec2 pixel) {
    if (frame.view_count == 1u) return true;
    uint view = view_range.x, last = frame.routes.at[pixel_index(pixel)];
    if (last < view || last >= view_range.y) return false;
    if (last == 0u) return true;
    vec3 ray = pixel_ray(pixel);
    float nearness = clamp(dot(plane_nearness, ray), nearness_range.x, nearness_range.y);
    float skin = 1.001e-3 / frame.sights.at[view].scale;
    if (view != 0u && !clear_of(frame.sights.at[view].nearness, -1.0, ray, nearness, skin)) return false;
    if (last == view) return true;
    for (uint parent = frame.sights.at[last].parent; parent != view; parent = frame.sights.at[last].parent) last = parent;
    return clear_of(frame.sights.at[last].nearness, 1.0, ray, nearness, skin);
}
#endif

void main() {
    uvec2 pixel = uvec2(gl_FragCoord.xy);
#ifdef MASKED
    vec2 weights_x = weights + dFdx(weights), weights_y = weights + dFdy(weights);
#endif

#if defined(CUT) && !defined(SHADOW)
    bool kept = on_route(pixel);
#ifdef COUNTING
    atomicAdd(frame.overdraw.at[pixel_index(pixel)], 1u);
    if (kept) atomicAdd(frame.view_counts.at[view_range.x].fragments_kept, 1u);
    else atomicAdd(frame.view_counts.at[view_range.x].fragments_rejected, 1u);
#endif
    if (!kept) discard;
#endif

#ifdef MASKED
    if (!passes_alpha_test(triangle_id, weights, weights_x, weights_y)) discard;
#endif

#ifdef BLENDED
    if (gl_HelperInvocation) return;
    uint place = atomicAdd(frame.lists.at[list_fragments].count, 1u);
    if (place >= frame.lists.at[list_fragments].capacity) return;
    if (place % group_size == 0u) atomicMax(frame.lists.at[list_fragments].groups_x, min(place / group_size + 1u, max_groups));
    uint next = atomicExchange(frame.fragment_heads.at[pixel_index(pixel)], place);
    frame.fragments.at[place] = Fragment(triangle_id, pixel.y << 16 | pixel.x, next);
#elif !defined(SHADOW)
    visible = triangle_id;
#endif
}
