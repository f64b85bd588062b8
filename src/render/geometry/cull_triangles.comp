// The triangles of each item, moved into the eye's coordinates and sorted into the few lists that are drawn.
#include "geometry/culling.glsl"

const uint dropped = 0u, whole = 1u, cut = 2u;

vec3 corner(Affine m, uint first_vertex, uint index) {
    vec3 p = frame.positions.at[first_vertex + frame.indices.at[index]];
    // Precise, so that triangles that share a vertex agree on it to the bit.
    precise vec3 moved = vec3(m.x.x, m.y.x, m.z.x) * p.x + vec3(m.x.y, m.y.y, m.z.y) * p.y + vec3(m.x.z, m.y.z, m.z.z) * p.z + translation(m);
    return moved;
}

vec3 heights_over(vec4 plane, Triangle t) { return vec3(height_over(plane, t.a), height_over(plane, t.b), height_over(plane, t.c)); }

// An opening cuts what is flush with it out of the light's way. The camera's views decide that for each pixel.
bool flush_with(vec4 plane, Triangle t, vec3 normal, View view) {
    float skin = 1.001e-3 * length(view.eye_from_offset.x.xyz) + 1e-6 * max3(abs(t.a) + abs(t.b) + abs(t.c));
    return max3(abs(heights_over(plane, t))) <= skin && abs(dot(plane.xyz, normalize(normal))) > 0.9999;
}

uint classify(Triangle t, View view, uint flags, uint material_flags) {
    vec3 normal = cross(t.b - t.a, t.c - t.a) * (has(flags, occurrence_mirrored) ? -1.0 : 1.0);
    float facing = view.parallel != 0u ? normal.z : -dot(normal, t.a);
    if (!(has(material_flags, material_double_sided) ? abs(facing) > 0.0 : facing > 0.0)) return dropped;
    if (max3(heights_over(view.enter_plane, t)) < 0.0 || max3(heights_over(view.leave_plane, t)) < 0.0) return dropped;
    if (shadow && (flush_with(view.enter_plane, t, normal, view) || flush_with(view.leave_plane, t, normal, view))) return dropped;
    bool has_cut = has(flags, occurrence_has_cut);
    if (has_cut && max3(heights_over(frame.occurrences.at[t.occurrence].cut, t)) < 0.0) return dropped;

    vec3 w = view.parallel != 0u ? vec3(1) : -vec3(t.a.z, t.b.z, t.c.z);
    float nearest = view.parallel != 0u ? 0.0 : view.depth_scale;
    if (max3(w) < nearest) return dropped;
    vec2 low = view.bounds.xy, high = view.bounds.zw;
    if (-max3(-w) >= nearest && option(option_small_triangle_culling)) {
        vec2 a = t.a.xy * view.scale / w.x, b = t.b.xy * view.scale / w.y, c = t.c.xy * view.scale / w.z;
        low = min(a, min(b, c)) + view.centre;
        high = max(a, max(b, c)) + view.centre;
    }
    uvec4 pixels;
    if (!covered_pixels(view, low, high, pixels)) return dropped;
    bool inside = all(greaterThan(low, view.bounds.xy)) && all(lessThan(high, view.bounds.zw));
    if (shadow) {
        bool between = -max3(-min(heights_over(view.enter_plane, t), heights_over(view.leave_plane, t))) > 0.0;
        return inside && between && !has_cut ? whole : cut;
    }

    vec3 least = min(t.a, min(t.b, t.c)), most = max(t.a, max(t.b, t.c));
    uint routes = test_routes(t.view, pixels, 0, (least + most) / 2.0, (most - least) / 2.0);
    if (routes == route_hides) return dropped;
    if (routes == route_may_cut || has_cut || counting()) return cut;
    if (t.view == 0u) return whole;
    vec3 exit = frame.sights.at[t.view].nearness;
    float clear = 1.001 + 2e-3 * length(exit) / frame.sights.at[t.view].scale;
    return inside && min(dot(exit, t.a), min(dot(exit, t.b), dot(exit, t.c))) > clear ? whole : cut;
}

void put(uint list, Triangles triangles, bool wanted, Triangle triangle) {
    uint place = append(list, wanted, 0u, 3u);
    if (place != none) triangles.at[place] = triangle;
}

void cull_item(uint item) {
    if (item == none) return;
    uint occurrence = frame.items.at[item].x, cluster = frame.items.at[item].y;
    uint count = frame.clusters.at[cluster].triangle_count;
    if (subgroupAll(gl_LocalInvocationIndex >= count)) return;
    uint lane = min(gl_LocalInvocationIndex, count - 1u);
    uint index = frame.clusters.at[cluster].first_index + lane * 3u;
    Affine m = frame.occurrences.at[occurrence].eye_from_mesh;
    uint first_vertex = frame.occurrences.at[occurrence].first_vertex;
    Triangle t = Triangle(corner(m, first_vertex, index), item * 64u + lane, corner(m, first_vertex, index + 1u),
                          frame.occurrences.at[occurrence].view, corner(m, first_vertex, index + 2u), occurrence);
    uint material = frame.materials.at[frame.occurrences.at[occurrence].material].flags;
    uint kind = dropped;
    if (gl_LocalInvocationIndex < count) kind = classify(t, all_views.at[t.view], frame.occurrences.at[occurrence].flags, material);
    if (counting() && kind != dropped) atomicAdd(frame.view_counts.at[t.view].triangles, 1u);

    if (has(material, material_blended)) {
        put(list_blended, frame.blended_triangles, kind != dropped, t);
    } else if (has(material, material_masked)) {
        put(own_list(phase_masked), frame.masked_triangles, kind != dropped, t);
    } else {
        put(own_list(phase_whole), frame.whole_triangles, kind == whole, t);
        put(own_list(phase_cut), frame.cut_triangles, kind == cut, t);
    }
}

void main() {
    uint end = list_length(own_list(phase_work));
    for (uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x) cull_item(frame.work.at[entry]);
}
