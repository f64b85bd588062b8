// Keeps a fragment that the hardware made, or with BLENDED adds it to its pixel's list. There is no attachment.
#define varying in
#include "geometry/fragments.glsl"
#include "geometry/varyings.glsl"
#ifdef MASKED
#include "shading/material.glsl"
#endif

void list_fragment(uvec2 pixel) {
    uint place = atomicAdd(pass.lists.at[list_fragments].count, 1u);
    if (place >= pass.lists.at[list_fragments].capacity) return;
    if (place % group_size == 0u)
        atomicMax(pass.lists.at[list_fragments].groups_x, min(place / group_size + 1u, max_groups));
    uint next = atomicExchange(pass.fragment_heads.at[pixel_index(pixel)], place);
    pass.fragments.at[place] = Fragment(id_and_view.x, pack_pixel(pixel), next, uvec2(0));
}

void main() {
#ifdef MASKED
    vec2 right = weights + dFdx(weights);
    vec2 down = weights + dFdy(weights);
#endif
    if (gl_HelperInvocation) return;
    uvec2 pixel = uvec2(gl_FragCoord.xy);
#ifdef SHADOW
    float depth = clamp(gl_FragCoord.z, 0.0, 1.0);
#else
    vec3 ray = pixel_ray(pixel);
    float nearness = clamp(dot(plane, ray), nearness_range.x, nearness_range.y);
    float depth = stored_depth(nearness);
    if (is_orthographic() && -nearness < viewport.near) return;
    uint fate = fragment_counts;
    if (id_and_view.y == none)
        depth += held_depth_lead;
    else
        fate = fate_on_route(id_and_view.y, pixel, plane, ray, nearness, depth);
    if (fate == fragment_cut_away) return;
#endif

#ifdef BLENDED
    // An overhang would be blended as well as the other side's fragment.
    if (fate == fragment_counts && !hidden(0u, pixel, depth * (1.0 - 2.0 * rounding))) list_fragment(pixel);
#else
    if (hidden(id_and_view.y, pixel, depth)) return;
#ifdef MASKED
    if (!passes_alpha_test(id_and_view.x, weights, right, down)) return;
#endif
    keep_fragment(id_and_view.y, pixel, depth, id_and_view.x);
#endif
}
