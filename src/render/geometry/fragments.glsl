// What becomes of a fragment, whichever rasteriser made it. Depth is reversed, so the greatest wins. The camera's
// target holds it above the triangle's id, in one word that a single atomic updates.

// A triangle is flush with an opening when it is within a millimetre of it, and all but parallel.
const float flush_gap = 1.001e-3;
const float flush_cosine = 0.9999;

#ifdef SHADOW
bool hidden(uint page, uvec2 pixel, float depth) {
    return pass.atlas.at[atlas_index(page, pixel)] >= floatBitsToUint(depth);
}

void keep_fragment(uint page, uvec2 pixel, float depth, uint id) {
    atomicMax(pass.atlas.at[atlas_index(page, pixel)], floatBitsToUint(depth));
}
#else
#include "geometry/ranks.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Words {
    uint64_t at[];
};

bool hidden(uint page, uvec2 pixel, float depth) {
    return depth_at(pixel) > depth;
}

// Whoever meets a fragment at its own depth sees to it that the higher in rank of the two is not lost, though the
// greater id has just won. `held` is what the pixel is thought to hold.
void settle_tie(uint index, uvec2 best, uvec2 held) {
    WHILE(true) {
        uvec2 wanted = outranks(best.x, held.x) ? best : held;
        uvec2 found = unpack32(atomicCompSwap(Words(pass.visible).at[index], pack64(held), pack64(wanted)));
        if (found == held || found.y != best.y) return;
        held = found;
    }
}

void keep_fragment(uint page, uvec2 pixel, float depth, uint id) {
    uvec2 own = uvec2(id, floatBitsToUint(depth));
    // An atomic is quicker when nothing waits for its result.
    if (!option(option_repeatable)) {
        atomicMax(Words(pass.visible).at[pixel_index(pixel)], pack64(own));
        return;
    }
    uvec2 met = unpack32(atomicMax(Words(pass.visible).at[pixel_index(pixel)], pack64(own)));
    if (met.y != own.y || met.x == id) return;
    settle_tie(pixel_index(pixel), outranks(id, met.x) ? own : met, uvec2(max(id, met.x), own.y));
}

// What the target holds: the near plane's distance over the fragment's. It is from 0 to 1 unless that is clipped.
float stored_depth(float nearness) {
    return is_orthographic() ? viewport.near / -nearness : viewport.near * nearness;
}

// Both sides reach a sliver of a pixel past an opening's plane, so that a floor that runs through has no pinholes. A
// fragment there overhangs: its depth is scaled by `overhang_setback`, so it shows only where the other side has none.
const uint fragment_cut_away = 0u;
const uint fragment_overhangs = 1u;
const uint fragment_counts = 2u;
const float overhang_setback = 1.0 - 3e-5;
const float overhang_pixels = 1.0 / 64.0;
const float max_overhang = 0.01; // of the depth

// For a fragment that belongs on one side of an opening, 1 for before and -1 for beyond, and not flush with it.
// `plane` is the triangle's as a RayAperture's nearness, and `nearness` the fragment's.
uint fate_at(vec3 opening, float side, vec3 plane, vec3 ray, float nearness, float skin) {
    float lead = nearness - dot(opening, ray);
    vec2 slope = abs(plane.xy - opening.xy);
    float sliver = (slope.x + slope.y) * overhang_pixels / viewport.focal + 2.0 * rounding * abs(nearness);
    if (lead * side < -min(sliver, max_overhang * abs(nearness))) return fragment_cut_away;
    vec3 opening_normal = point_plane(opening).xyz;
    vec3 normal = point_plane(plane).xyz;
    float size = length(opening_normal);
    float flush_lead = is_orthographic() ? skin + rounding * abs(nearness) : skin * nearness + rounding;
    bool touches = abs(lead) <= flush_lead * size;
    if (touches && abs(dot(opening_normal, normal)) > flush_cosine * size * length(normal)) return fragment_cut_away;
    return (lead >= 0.0) == (side > 0.0) ? fragment_counts : fragment_overhangs;
}

uint test_route(uint view, uvec2 pixel, vec3 plane, vec3 ray, float nearness) {
    if (viewport.view_count == 1u) return fragment_counts;
    uint last = pass.routes.at[pixel_index(pixel)];
    if (last < view || last >= viewport.sights.at[view].end) return fragment_cut_away;
    if (last == 0u) return fragment_counts;
    float skin = flush_gap / viewport.sights.at[view].scale;
    uint fate =
        view == 0u ? fragment_counts : fate_at(viewport.sights.at[view].nearness, -1.0, plane, ray, nearness, skin);
    if (fate == fragment_cut_away || last == view) return fate;
    FOR(uint parent = viewport.sights.at[last].parent; parent != view; parent = viewport.sights.at[last].parent)
        last = parent;
    return min(fate, fate_at(viewport.sights.at[last].nearness, 1.0, plane, ray, nearness, skin));
}

// A fragment counts if its view lies on its pixel's route, and it is between that view's exit and the next opening.
// If it overhangs, its depth is set back.
uint fate_on_route(uint view, uvec2 pixel, vec3 plane, vec3 ray, float nearness, inout float depth) {
    uint fate = test_route(view, pixel, plane, ray, nearness);
    if (fate == fragment_overhangs) depth *= overhang_setback;
    if (option(option_counting)) {
        atomicAdd(pass.overdraw.at[pixel_index(pixel)], 1u);
        if (fate != fragment_cut_away)
            atomicAdd(pass.view_counts.at[view].fragments_kept, 1u);
        else
            atomicAdd(pass.view_counts.at[view].fragments_rejected, 1u);
    }
    return fate;
}
#endif
