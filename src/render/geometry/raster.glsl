// Rasterises in compute, by testing each pixel's ray against the planes through the eye and the triangle's edges.
// That needs no clipping and no grid to snap to. culling.glsl must come before it.
#include "geometry/fragments.glsl"

// What becomes of a triangle. The fragments of a `cut` one need more than a test of depth. A `routed` one is cut only
// at pixels whose routes do not end in its view.
const uint dropped = 0u;
const uint whole = 1u;
const uint routed = 2u;
const uint cut = 3u;
// A listed triangle's view has that in its top bits.
const uint kind_shift = 30u;
// A triangle that may cover more pixels than one thread should visit is shared out in squares of this side.
const uint region_size = 64u;

struct Raster {
    vec3 edges[3];
    vec3 plane; // of a ray: one over the depth, or in a parallel view the Z
    vec2 range; // of that
    uint id;
    uint view;
    bool may_be_cut;
    bool held;
    vec4 cut;
};

// Two triangles that share an edge get the same plane to the bit, but for its sign, so no ray slips between them.
// It starts from the nearer end, and multiplies by the short difference, which keeps it precise far from the eye.
vec3 edge_plane(vec3 p, vec3 q) {
    precise float p_size = abs(p.x) + abs(p.y) + abs(p.z);
    precise float q_size = abs(q.x) + abs(q.y) + abs(q.z);
    bool swapped = q_size < p_size || (q_size == p_size && (q.x < p.x || (q.x == p.x && q.y < p.y)));
    vec3 from = swapped ? q : p;
    precise vec3 along = (swapped ? p : q) - from;
    precise vec3 plane = from.yzx * along.zxy - from.zxy * along.yzx;
    return swapped ? -plane : plane;
}

Raster set_up(Triangle t, Projection view, bool may_be_cut) {
    Raster r;
    vec3 normal = cross(t.b - t.a, t.c - t.a);
    vec3 z = vec3(t.a.z, t.b.z, t.c.z);
    float turn = dot(normal, t.a);
    r.plane = ray_plane(normal, t.a, is_parallel(view));
    if (is_parallel(view)) {
        r.range = vec2(min3(z), max3(z));
        turn = -normal.z;
        t.a.z = t.b.z = t.c.z = -1.0;
    } else {
        r.range = 1.0 / max(vec2(max3(-z), -max3(z)), 1e-30);
    }
    float inward = turn < 0.0 ? -1.0 : 1.0;
    r.edges = vec3[](edge_plane(t.a, t.b) * inward, edge_plane(t.b, t.c) * inward, edge_plane(t.c, t.a) * inward);
    r.id = t.id;
    r.view = t.view;
    r.may_be_cut = may_be_cut;
    r.cut = vec4(0, 0, 0, 1);
    uint flags = may_be_cut ? pass.occurrences.at[t.occurrence].flags : 0u;
    r.held = !shadow && has(flags, occurrence_held);
    if (has(flags, occurrence_has_cut)) r.cut = pass.occurrences.at[t.occurrence].cut;
    return r;
}

vec2 ray_slopes(Projection view, vec2 pixel) {
    precise vec2 slopes = (pixel + 0.5 - view.centre) * (1.0 / view.scale);
    return slopes;
}

float edge_value(vec3 edge, vec2 slopes) {
    precise float value = edge.x * slopes.x + edge.y * slopes.y - edge.z;
    return value;
}

// Whether the triangle may cover any pixel from `first` to `last`.
bool may_cover(Raster r, Projection view, uvec2 first, uvec2 last) {
    vec2 one = ray_slopes(view, vec2(first));
    vec2 other = ray_slopes(view, vec2(last));
    bool may = true;
    for (int index = 0; index < 3; ++index) {
        vec2 innermost = mix(min(one, other), max(one, other), greaterThan(r.edges[index].xy, vec2(0)));
        may = may && edge_value(r.edges[index], innermost) >= 0.0;
    }
    return may;
}

// A GPU need not wait for an atomic whose result nobody reads, but it must wait for a load.
bool tests_depth_first() {
#ifdef SOFTWARE
    return true;
#else
    return !shadow && option(option_repeatable);
#endif
}

void rasterise(Raster r, Projection view, uvec2 pixel) {
    vec2 slopes = ray_slopes(view, vec2(pixel));
    vec3 inside = vec3(edge_value(r.edges[0], slopes), edge_value(r.edges[1], slopes), edge_value(r.edges[2], slopes));
    if (!(min3(inside) >= 0.0)) return;
    vec3 ray = vec3(slopes, -1);
    float value = clamp(dot(r.plane, ray), r.range.x, r.range.y);
#ifdef SHADOW
    // A caster that is nearer to the light than its map reaches still casts.
    float depth = min(value * view.depth_scale, 1.0);
#else
    float depth = stored_depth(value);
#endif
    if (!(depth > 0.0 && depth <= 1.0)) return;
    if (r.held) {
        depth += held_depth_lead;
    } else if (r.may_be_cut) {
        vec3 point = is_parallel(view) ? vec3(slopes, value) : ray / value;
        if (height_over(r.cut, point) < 0.0) return;
#ifdef SHADOW
        if (min(height_over(view.enter_plane, point), height_over(view.leave_plane, point)) < 0.0) return;
#else
        if (fate_on_route(r.view, pixel, r.plane, ray, value, depth) == fragment_cut_away) return;
#endif
    }
    if (!(tests_depth_first() && hidden(view.page, pixel, depth))) keep_fragment(view.page, pixel, depth, r.id);
}
