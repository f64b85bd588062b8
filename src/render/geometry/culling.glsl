// The tests that every stage of culling makes. With SHADOW, the views are pages of the atlas.
#include "common/lists.glsl"
#include "common/pyramid.glsl"
layout(local_size_x = 64) in;
PUSH(CullPush);

#ifdef SHADOW
const bool shadow = true;
#define all_views pass.shadow_views
#else
const bool shadow = false;
#define all_views viewport.views
#endif

// Marks a visible chunk as having passed the early phase's tests so far.
const uint early_bit = 0x80000000u;
// Marks a candidate cluster as needing no test of its own.
const uint tested_bit = 0x80000000u;

uint own_list(uint list) {
    return list_phases + push.phase * phase_lists + list;
}
bool is_parallel(Projection view) {
    return shadow ? view.parallel != 0u : is_orthographic();
}
bool counting() {
    return !shadow && option(option_counting);
}

// The pixels of a view whose centres lie in a rectangle. False if there are none.
bool covered_pixels(Projection view, vec2 low, vec2 high, out uvec4 pixels) {
    const float snapping = 1.0 / 128.0;
    vec2 first = ceil(max(low - snapping, view.bounds.xy) - 0.5);
    vec2 last = floor(min(high + snapping, view.bounds.zw) - 0.5);
    pixels = uvec4(vec4(first, last));
    return all(lessThanEqual(first, last));
}

// What the routes of some pixels say of a box that one view shows there.
const uint route_hides = 0u;
const uint route_may_cut = 1u;
const uint route_ends_here = 2u;

uint test_routes(uint view, uvec4 pixels, int fineness, vec3 centre, vec3 half_size) {
    if (viewport.view_count == 1u) return route_ends_here;
    if (!option(option_route_culling)) return route_may_cut;
    uint range = read_pyramid(pass.route_pyramid, pixels, fineness, true);
    uint lowest = range & 0xFFFFu;
    uint highest = range >> 16;
    if (lowest == view && highest == view) return route_ends_here;
    uint end = viewport.sights.at[view].end;
    if (highest < view || lowest >= end) return route_hides;
    if (lowest <= view || highest >= end) return route_may_cut;
    uint next = lowest;
    WHILE(viewport.sights.at[next].parent != view) next = viewport.sights.at[next].parent;
    vec4 opening = point_plane(viewport.sights.at[next].nearness);
    // As a share of the opening's depth. What is nearer than this may overhang it.
    const float well_behind = 0.02;
    float least_height = height_over(opening, centre) - dot(abs(opening.xyz), half_size);
    bool behind = least_height > well_behind * height_of_whole_depth(abs(centre.z) + half_size.z);
    return behind && highest < viewport.sights.at[next].end ? route_hides : route_may_cut;
}

uint test_routes(Triangle t, uvec4 pixels, int fineness) {
    vec3 least = min(t.a, min(t.b, t.c));
    vec3 most = max(t.a, max(t.b, t.c));
    return test_routes(t.view, pixels, fineness, (least + most) / 2.0, (most - least) / 2.0);
}

bool behind(vec4 plane, vec3 centre, vec3 half_size) {
    return height_over(plane, centre) + dot(abs(plane.xyz), half_size) < 0.0;
}

// Whether this phase should go on with a box in the eye's coordinates.
//
// The early phase draws what the last frame's depth does not hide. The late phase draws what this frame's depth does
// not hide, but for what was drawn early: `early` stays set only while the early phase's test passes too.
// Nothing hides a box that is `held`.
bool survives(uint view_index, Projection view, vec3 centre, vec3 half_size, bool held, inout bool early) {
    if (!option(option_frustum_culling)) return push.phase != late_phase;
    half_size += rounding * max3(abs(centre));
    if (behind(view.enter_plane, centre, half_size) || behind(view.leave_plane, centre, half_size)) return false;
    if (centre.z + half_size.z < view.reach) return false;
    vec2 low = centre.xy - half_size.xy;
    vec2 high = centre.xy + half_size.xy;
    float nearest = max(-centre.z - half_size.z, view.depth_scale);
    float farthest = half_size.z - centre.z;
    if (view.parallel == 0u) {
        if (farthest < view.depth_scale) return false;
        low /= mix(vec2(farthest), vec2(nearest), lessThan(low, vec2(0)));
        high /= mix(vec2(farthest), vec2(nearest), greaterThan(high, vec2(0)));
    }
    low = low * view.scale + view.centre;
    high = high * view.scale + view.centre;
    uvec4 pixels;
    if (!covered_pixels(view, min(low, high), max(low, high), pixels)) return false;
    if (shadow || held) return true;
    if (test_routes(view_index, pixels, 2, centre, half_size) == route_hides) return false;
    if (!option(option_occlusion_culling)) return true;

    // A little nearer than the box, so that its own faces cannot hide it.
    const float depth_margin = 1.001;
    float depth = view.depth_scale / nearest * depth_margin;
    if (push.phase == late_phase && depth < uintBitsToFloat(read_pyramid(pass.depth_pyramid, pixels, 2, false)))
        return false;
    early = early && depth >= uintBitsToFloat(read_pyramid(pass.old_depth_pyramid, pixels, 2, false));
    return early || push.phase == late_phase;
}
