// Fills each sample's Surface from the triangle that it shows. The plain program visits every block, and lists for each
// graph's program the blocks that it must visit in turn.
#include "common/finishes.glsl"
#include "shading/material.glsl"
layout(local_size_x = 64) in;
PUSH(SurfacesPush);

void write_velocity(uvec2 pixel, vec3 ray, vec3 previous) {
    float previous_depth = max(-previous.z, rounding * length(previous) + 1e-30);
    vec2 moved = ray.xy * viewport.focal - previous.xy * viewport.previous_focal / spread_at(previous_depth);
    vec2 velocity = clamp(moved * vec2(1, -1) + viewport.centre_motion, -max_half, max_half);
    pass.velocities.at[pixel_index(pixel)] = packHalf2x16(velocity);
}

void write_empty(Sample at) {
    uint view = viewport.view_count == 1u ? 0u : pass.routes.at[pixel_index(at.pixel)];
    vec3 ray = pixel_ray(at.pixel);
    bool closed = has(viewport.sights.at[view].flags, sight_closed);
    float depth = closed ? depth_of(dot(viewport.sights.at[view].nearness, ray)) : infinity;
    pass.surfaces.at[at.index].depth = depth;
    pass.surfaces.at[at.index].view_and_flags = view | surface_empty | (closed ? surface_closed : 0u);
    Affine previous_eye_from_eye = viewport.sights.at[view].previous_eye_from_eye;
    // An orthographic picture's sky is one colour, so it may as well stand still.
    vec3 previous = is_orthographic() ? ray : map_vector(previous_eye_from_eye, ray);
    if (closed) previous = map_point(previous_eye_from_eye, point_on(ray, depth));
    write_velocity(at.pixel, ray, previous);
}

// Where a ray meets the plane of the triangle at `a` with edges `ab` and `ac`.
vec3 weights_at(vec3 ray, vec3 a, vec3 ab, vec3 ac, vec3 normal) {
    vec3 side = cross(direction_of(ray), a - point_on(ray, 0.0));
    float slant = dot(direction_of(ray), normal);
    return all_weights(vec2(-dot(side, ac), dot(side, ab)) / (abs(slant) > 1e-37 ? slant : 1e-37));
}

// Returns false if the list of coatings is full.
bool write_layers(uint sample_index, SurfaceInputs s, mat3 axes) {
    uint index = atomicAdd(pass.lists.at[list_coatings].count, 1u);
    if (!fits(list_coatings, index)) return false;
    COATING_INDEX(sample_index) = index;
    pass.coatings.at[index] = coating_of(s, axes);
    return true;
}

void write_look(Sample at, SurfaceInputs s, uint flags, float facing) {
    vec4 f0_and_f90 = f0_and_f90_of(s);
    store_finish(
        at.index, flags,
        Finish(vec4(diffuse_of(s, at.blended), saturate(s.roughness)), f0_and_f90, glow_of(s), saturate(s.occlusion)));
    if (!at.blended) return;
    pass.fragments.at[at.index - sample_of_fragment(0u)].transmittance_and_alpha =
        pack_halves(transmittance_and_alpha_of(s, f0_and_f90, facing));
}

void write_surface(Sample at) {
    load_corners();
    Affine eye_from_mesh = pass.occurrences.at[occurrence].eye_from_mesh;
    uint flags = pass.occurrences.at[occurrence].flags;
    vec3 a = map_point(eye_from_mesh, positions[0]);
    vec3 ab = map_vector(eye_from_mesh, positions[1] - positions[0]);
    vec3 ac = map_vector(eye_from_mesh, positions[2] - positions[0]);
    vec3 ray = pixel_ray(at.pixel);
    vec3 plane = cross(ab, ac);
    vec3 here = weights_at(ray, a, ab, ac, plane);
    // The pixel's centre can lie just outside a triangle that is seen edge on.
    const float least_weight = -0.01;
    if (any(lessThan(here, vec3(least_weight)))) here = max(here, 0.0) / dot(max(here, 0.0), vec3(1));
    vec3 depths = max(-(a.z + vec3(0, ab.z, ac.z)), viewport.near);
    float offset = dot(plane, a - point_on(ray, 0.0));
    float depth = clamp(offset / dot(plane, direction_of(ray)), min3(depths), max3(depths));
    float step = 1.0 / viewport.focal;
    vec3 right = weights_at(ray + vec3(step, 0, 0), a, ab, ac, plane);
    vec3 down = weights_at(ray - vec3(0, step, 0), a, ab, ac, plane);
    SurfaceInputs s = evaluate_material(here, right, down, none);

    vec3 outward = unit_or(has(flags, occurrence_mirrored) ? -plane : plane, vec3(0, 0, 1));
    float side = dot(outward, direction_of(a)) > 0.0 ? -1.0 : 1.0;
    vec3 normal = unit_or(map_normal(eye_from_mesh, normals * here), outward);
    bool layered = has_layers(s);
    if (layered || s.normal.xy != vec2(0) || viewport.debug_view == debug_tangents) {
        mat3 axes = tangent_frame(eye_from_mesh, has(flags, occurrence_mirrored), here, normal);
        normal = viewport.debug_view == debug_tangents ? axes[0] : unit_or(axes * s.normal, normal);
        if (layered) layered = write_layers(at.index, s, axes * side);
    }
    normal *= side;

    bool unlit = has(MATERIAL.flags, material_unlit);
    uint view_and_flags =
        pass.occurrences.at[occurrence].view | (unlit ? surface_unlit : 0u) | (layered ? surface_layered : 0u);
    if (has(MATERIAL.flags, material_double_sided)) view_and_flags |= surface_two_sided;
    SURFACE(at.index).depth = depth;
    SURFACE(at.index).normal = pack_direction(normal);
    SURFACE(at.index).face_normal = pack_direction(outward * side);
    write_look(at, s, view_and_flags, -dot(normal, normalize(direction_of(ray))));
    if (at.blended) return;

    // Taking the difference at one point of the mesh keeps a still surface's velocity at exactly zero.
    vec3 position = positions * here;
    vec3 now = map_point(eye_from_mesh, position);
    if (has(flags, occurrence_deformed))
        position = corner_positions(corners + pass.occurrences.at[occurrence].previous_first_vertex) * here;
    vec3 before = map_point(pass.occurrences.at[occurrence].previous_eye_from_mesh, position);
    write_velocity(at.pixel, ray, point_on(ray, depth) + (before - now));
}

// Where a graph's part of `program_blocks` starts.
uint first_flag_of(uint graph_program) {
    return (graph_program - 1u) * 2u * viewport.block_capacity;
}

void visit(uint block) {
    Sample at = locate_sample(block);
    if (!at.exists) return;
    uint id = at.blended ? pass.fragments.at[at.index - sample_of_fragment(0u)].id : triangle_at(at.pixel);
    if (id == none) {
#ifndef GRAPH
        write_empty(at);
#endif
        return;
    }
    WITH_ALIKE(triangle, id) {
        find_triangle(triangle);
        uint wanted = MATERIAL.program;
        if (wanted == push.program) write_surface(at);
#ifndef GRAPH
        if (wanted != push.program)
            list_block(pass.program_blocks, first_flag_of(wanted), list_programs + wanted, block);
#endif
    }
}

void main() {
#ifdef GRAPH
    uint first = first_flag_of(push.program) + viewport.block_capacity;
    uint end = pass.lists.at[list_programs + push.program].count;
    FOR(uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x)
        visit(pass.program_blocks.at[first + entry]);
#else
    uint end = end_block(push.blended != 0u);
    FOR(uint block = first_block(push.blended != 0u); block < end; block += gl_NumWorkGroups.x) visit(block);
#endif
}
