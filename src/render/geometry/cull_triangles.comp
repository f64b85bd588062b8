// The triangles of each item, in the eye's coordinates. A small opaque one is rasterised here and now. The others are
// sorted into the few lists that are drawn afterwards.
#include "geometry/culling.glsl"
#include "geometry/raster.glsl"

const uint max_small_pixels = 64u;

vec3 corner(Affine m, uint first_vertex, uint index) {
    vec3 p = scene.positions.at[first_vertex + scene.indices.at[index]];
    // Precise, so that triangles that share a vertex agree on it to the bit.
    precise vec3 moved = vec3(m.x.x, m.y.x, m.z.x) * p.x + vec3(m.x.y, m.y.y, m.z.y) * p.y +
                         vec3(m.x.z, m.y.z, m.z.z) * p.z + translation(m);
    return moved;
}

vec3 heights_over(vec4 plane, Triangle t) {
    return vec3(height_over(plane, t.a), height_over(plane, t.b), height_over(plane, t.c));
}

// An opening cuts what is flush with it out of the light's way. The camera's views decide that for each pixel.
bool flush_with(vec4 plane, Triangle t, vec3 normal, Projection view) {
    float skin = flush_gap * length(view.eye_from_offset.x.xyz) + rounding * max3(abs(t.a) + abs(t.b) + abs(t.c));
    return max3(abs(heights_over(plane, t))) <= skin && abs(dot(plane.xyz, normalize(normal))) > flush_cosine;
}

// Of the point at which an edge crosses the near plane.
vec2 slopes_at_near(vec3 from, vec3 to, float near) {
    return mix(from.xy, to.xy, (near + from.z) / (from.z - to.z)) / near;
}

// Grows a rectangle by a corner, or where that is behind the near plane, by the points at which its edges cross it.
void enclose(inout vec4 rectangle, Projection view, vec3 p, vec3 before, vec3 after) {
    float near = view.depth_scale;
    vec4 slopes = p.xyxy / (is_parallel(view) ? 1.0 : -p.z);
    if (-p.z < near && !is_parallel(view)) {
        vec2 one = -before.z >= near ? slopes_at_near(before, p, near) : vec2(huge);
        vec2 other = -after.z >= near ? slopes_at_near(after, p, near) : one;
        if (one.x == huge) one = other;
        if (one.x == huge) return;
        // Those points are far less exact than a corner.
        vec2 slack = rounding * (abs(p.xy) + abs(before.xy) + abs(after.xy)) / near;
        slopes = vec4(min(one, other) - slack, max(one, other) + slack);
    }
    rectangle = vec4(min(rectangle.xy, slopes.xy), max(rectangle.zw, slopes.zw));
}

bool find_pixels(Triangle t, Projection view, out uvec4 pixels) {
    vec4 rectangle = vec4(huge, huge, -huge, -huge);
    enclose(rectangle, view, t.a, t.c, t.b);
    enclose(rectangle, view, t.b, t.a, t.c);
    enclose(rectangle, view, t.c, t.b, t.a);
    if (rectangle.x > rectangle.z) return false;
    rectangle = rectangle * view.scale.xyxy + view.centre.xyxy;
    float margin = option(option_small_triangle_culling) ? 0.0 : 1.0;
    return covered_pixels(view, min(rectangle.xy, rectangle.zw) - margin, max(rectangle.xy, rectangle.zw) + margin,
                          pixels);
}

// Whether a triangle lies so far beyond its view's exit that none of it can be flush with that.
bool is_clear_of_exit(Triangle t) {
    const float share_of_depth = 1e-3;
    const float metres = 2e-3;
    vec4 exit = point_plane(viewport.sights.at[t.view].nearness);
    float depth = max3(abs(vec3(t.a.z, t.b.z, t.c.z)));
    float clear =
        share_of_depth * height_of_whole_depth(depth) + metres * length(exit.xyz) / viewport.sights.at[t.view].scale;
    return min3(heights_over(exit, t)) > clear;
}

uint classify(Triangle t, Projection view, uint flags, uint material_flags, out uvec4 pixels) {
    vec3 normal = cross(t.b - t.a, t.c - t.a) * (has(flags, occurrence_mirrored) ? -1.0 : 1.0);
    float facing = is_parallel(view) ? normal.z : -dot(normal, t.a);
    bool shows = has(material_flags, material_double_sided) ? abs(facing) > 0.0 : facing > 0.0;
    if (!shows || !find_pixels(t, view, pixels)) return dropped;
    vec3 entered = heights_over(view.enter_plane, t);
    vec3 left = heights_over(view.leave_plane, t);
    if (max3(entered) < 0.0 || max3(left) < 0.0) return dropped;
    bool has_cut = has(flags, occurrence_has_cut);
    if (shadow) {
        if (flush_with(view.enter_plane, t, normal, view) || flush_with(view.leave_plane, t, normal, view))
            return dropped;
        return min3(min(entered, left)) > 0.0 && !has_cut ? whole : cut;
    }

    if (has(flags, occurrence_held)) return cut;
    uint routes = test_routes(t, pixels, 0);
    if (routes == route_hides) return dropped;
    if (has_cut || counting() || (t.view != 0u && !is_clear_of_exit(t))) return cut;
    return routes == route_may_cut ? routed : whole;
}

uint put(uint list, Triangles triangles, bool wanted, Triangle triangle) {
    uint place = append(list, wanted, 0u, 3u);
    if (place != none) triangles.at[place] = triangle;
    return place;
}

void share_out(bool wanted, Triangle t, uint kind, uvec4 pixels) {
    t.view |= kind << kind_shift;
    uint place = put(own_list(phase_large), pass.large_triangles, wanted, t);
    uvec2 regions = (pixels.zw - pixels.xy) / region_size + 1u;
    uint count = wanted ? regions.x * regions.y : 0u;
    uint first = reserve(own_list(phase_regions), count, 1u, 0u);
    uint room = pass.lists.at[own_list(phase_regions)].capacity;
    uvec2 low = pixels.xy;
    FOR(uint index = 0u; index < count && first + index < room; ++index) {
        uvec2 high = min(low + region_size - 1u, pixels.zw);
        pass.regions.at[first + index] = Region(place, pack_pixel(low), pack_pixel(high));
        low = high.x < pixels.z ? uvec2(high.x + 1u, low.y) : uvec2(pixels.x, high.y + 1u);
    }
}

// Fills in the corners and the id of this lane's triangle.
void load_triangle(uint item, uint occurrence, uint cluster, inout Triangle t) {
    uint index = scene.clusters.at[cluster].first_index + gl_LocalInvocationIndex * 3u;
    Affine eye_from_mesh = pass.occurrences.at[occurrence].eye_from_mesh;
    uint first_vertex = pass.occurrences.at[occurrence].first_vertex;
    t.a = corner(eye_from_mesh, first_vertex, index);
    t.b = corner(eye_from_mesh, first_vertex, index + 1u);
    t.c = corner(eye_from_mesh, first_vertex, index + 2u);
    t.id = item * triangles_in_an_item + gl_LocalInvocationIndex;
}

void rasterise_small(Triangle t, Projection view, bool may_be_cut, uvec4 pixels) {
    Raster r = set_up(t, view, may_be_cut);
    // One loop for both ways, so that lanes whose rectangles differ in shape do not wait for each other's rows.
    uvec2 pixel = pixels.xy;
    WHILE(pixel.y <= pixels.w) {
        rasterise(r, view, pixel);
        pixel = pixel.x < pixels.z ? pixel + uvec2(1, 0) : uvec2(pixels.x, pixel.y + 1u);
    }
}

void cull_item(uint item) {
    if (item == none) return;
    uint occurrence = pass.items.at[item].x;
    uint cluster = pass.items.at[item].y;
    uint material = scene.materials.at[pass.occurrences.at[occurrence].material].flags;
    uint view_index = pass.occurrences.at[occurrence].view;
    Projection view = all_views.at[view_index];
    Triangle t = Triangle(vec3(0), 0u, vec3(0), view_index, vec3(0), occurrence);
    uint kind = dropped;
    uvec4 pixels = uvec4(0);
    if (gl_LocalInvocationIndex < scene.clusters.at[cluster].triangle_count) {
        load_triangle(item, occurrence, cluster, t);
        kind = classify(t, view, pass.occurrences.at[occurrence].flags, material, pixels);
    }
    bool kept = kind != dropped;
    if (counting() && kept) atomicAdd(pass.view_counts.at[view_index].triangles, 1u);
    if (!shadow) tally(tally_rasterised, uint(kept));

    // An item has one material, so the whole group takes the same branch.
    if (!shadow && has(material, material_blended)) {
        put(list_blended, pass.blended_triangles, kept, t);
    } else if (has(material, material_masked | material_blended)) {
        put(own_list(phase_masked), pass.masked_triangles, kept, t);
    } else if (!option(option_compute_raster)) {
        put(own_list(phase_large), pass.large_triangles, kept, t);
    } else {
        uvec2 size = pixels.zw - pixels.xy + 1u;
        bool small = size.x * size.y <= max_small_pixels;
        share_out(kept && !small, t, kind, pixels);
        if (kept && small) rasterise_small(t, view, kind != whole, pixels);
    }
}

void main() {
    uint end = list_length(own_list(phase_work));
    FOR(uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x) cull_item(pass.work.at[entry]);
}
