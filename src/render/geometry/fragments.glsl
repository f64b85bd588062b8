// What becomes of a fragment, whichever rasteriser made it. Depth is reversed, so the greatest wins. The camera's target
// holds it above the triangle's id, in one word that a single atomic updates.

// A triangle is flush with an opening when it is within a millimetre of it, and all but parallel.
const float flush_gap = 1.001e-3;
const float flush_cosine = 0.9999;

#ifdef SHADOW
bool hidden(uint page, uvec2 pixel, float depth) { return frame.atlas.at[atlas_index(page, pixel)] >= floatBitsToUint(depth); }

void keep_fragment(uint page, uvec2 pixel, float depth, uint id) { atomicMax(frame.atlas.at[atlas_index(page, pixel)], floatBitsToUint(depth)); }
#else
layout(buffer_reference, scalar, buffer_reference_align = 8) buffer Words { uint64_t at[]; };

bool hidden(uint page, uvec2 pixel, float depth) { return depth_at(pixel) > depth; }

void keep_fragment(uint page, uvec2 pixel, float depth, uint id) {
    atomicMax(Words(frame.visible).at[pixel_index(pixel)], pack64(uvec2(id, floatBitsToUint(depth))));
}

// Whether a fragment lies on one side of an opening, 1 for before and -1 for beyond, and is not flush with it.
// Both sides reach a sliver of a pixel past the plane, so that a floor that runs through has no pinholes.
// `plane` is the triangle's as a RayAperture's nearness, and `nearness` one over the fragment's depth.
bool clear_of(vec3 opening, float side, vec3 plane, vec3 ray, float nearness, float skin) {
    float lead = nearness - dot(opening, ray);
    vec2 slope = abs(plane.xy - opening.xy);
    if (lead * side < -min((slope.x + slope.y) / (64.0 * frame.focal) + 2e-6 * nearness, 0.01 * nearness)) return false;
    float size = length(opening);
    if (abs(lead) > (skin * nearness + 1e-6) * size) return true;
    return abs(dot(opening, plane)) <= flush_cosine * size * length(plane);
}

bool test_route(uint view, uvec2 pixel, vec3 plane, vec3 ray, float nearness) {
    if (frame.view_count == 1u) return true;
    uint last = frame.routes.at[pixel_index(pixel)];
    if (last < view || last >= frame.sights.at[view].end) return false;
    if (last == 0u) return true;
    float skin = flush_gap / frame.sights.at[view].scale;
    if (view != 0u && !clear_of(frame.sights.at[view].nearness, -1.0, plane, ray, nearness, skin)) return false;
    if (last == view) return true;
    for (uint parent = frame.sights.at[last].parent; parent != view; parent = frame.sights.at[last].parent) last = parent;
    return clear_of(frame.sights.at[last].nearness, 1.0, plane, ray, nearness, skin);
}

// A fragment counts if its view lies on its pixel's route, and it is between that view's exit and the next opening.
bool on_route(uint view, uvec2 pixel, vec3 plane, vec3 ray, float nearness) {
    bool kept = test_route(view, pixel, plane, ray, nearness);
    if (option(option_counting)) {
        atomicAdd(frame.overdraw.at[pixel_index(pixel)], 1u);
        if (kept) atomicAdd(frame.view_counts.at[view].fragments_kept, 1u);
        else atomicAdd(frame.view_counts.at[view].fragments_rejected, 1u);
    }
    return kept;
}
#endif
