// The instances of each visible chunk. One that survives becomes an occurrence, and offers the clusters of one LOD.
#include "common/precise.glsl"
#include "geometry/culling.glsl"

// In pixels, or in a shadow's texels.
const float max_lod_error = shadow ? 0.5 : 0.75;

Affine compose_eye_from_mesh(View view, Precise space_from_frame, Precise frame_from_object, vec3 size, Affine object_from_mesh) {
    Affine axes = compose(compose(view.eye_from_offset, space_from_frame.hi), frame_from_object.hi);
    Affine eye_from_object = with_translation(axes, to_eye(view, map_point(space_from_frame, column(frame_from_object, 3))));
    return compose(eye_from_object, Affine(object_from_mesh.x * size.x, object_from_mesh.y * size.y, object_from_mesh.z * size.z));
}

Lod choose_lod(View view, uint part, Affine eye_from_mesh, float nearest) {
    uint first = frame.parts.at[part].first_lod, count = option(option_lods) ? frame.parts.at[part].lod_count : 1u;
    float stretch = sqrt(max3(eye_from_mesh.x.xyz * eye_from_mesh.x.xyz + eye_from_mesh.y.xyz * eye_from_mesh.y.xyz + eye_from_mesh.z.xyz * eye_from_mesh.z.xyz));
    float allowed = max_lod_error * (view.parallel != 0u ? 1.0 : nearest) / (view.scale.x * stretch);
    uint level = 0u;
    while (level + 1u < count && frame.lods.at[first + level + 1u].error < allowed) ++level;
    return frame.lods.at[first + level];
}

vec4 cut_plane(View view, uint index) {
    Cut cut = frame.cuts.at[index];
    vec3 normal = normalize(map_vector(view.eye_from_offset, cut.normal));
    return vec4(normal, -dot(normal, to_eye(view, Pair(vec4(cut.point_hi, 0), vec4(cut.point_lo, 0)))));
}

void write_occurrence(uint place, uint view_index, View view, uint member, Instance instance, Placement placed_frame, Affine eye_from_mesh, bool early) {
    bool part_moved = frame.parts.at[instance.part].stamp == frame.stamp;
    uint flags = (determinant_of(eye_from_mesh) < 0.0 ? occurrence_mirrored : 0u) | (early ? occurrence_drawn_early : 0u) |
                 (frame.parts.at[instance.part].deformed != 0u ? occurrence_deformed : 0u);
    if (instance.cut != none) {
        flags |= occurrence_has_cut;
        frame.occurrences.at[place].cut = cut_plane(view, instance.cut);
    }
    frame.occurrences.at[place].eye_from_mesh = eye_from_mesh;
    frame.occurrences.at[place].view = view_index;
    frame.occurrences.at[place].instance = member;
    frame.occurrences.at[place].material = instance.material;
    frame.occurrences.at[place].flags = flags;
    uint first_vertex = frame.parts.at[instance.part].first_vertex;
    frame.occurrences.at[place].first_vertex = first_vertex;
    if (shadow) return;

    Affine eye_from_previous_mesh = eye_from_mesh;
    if (part_moved || placed_frame.stamp == frame.stamp || frame.placements.at[instance.row].stamp == frame.stamp) {
        Affine object_from_mesh = frame.parts.at[instance.part].object_from_mesh;
        if (part_moved) object_from_mesh = frame.parts.at[instance.part].previous_object_from_mesh;
        eye_from_previous_mesh = compose_eye_from_mesh(view, previous_of(placed_frame), previous_of(frame.placements.at[instance.row]), instance.size, object_from_mesh);
    }
    frame.occurrences.at[place].previous_eye_from_mesh = compose(frame.sights.at[view_index].previous_eye_from_eye, eye_from_previous_mesh);
    frame.occurrences.at[place].previous_first_vertex = part_moved ? frame.parts.at[instance.part].previous_first_vertex : first_vertex;
}

void main() {
    uint end = list_length(own_list(phase_chunks));
    for (uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x) {
        uvec2 visible = frame.visible_chunks.at[entry];
        Chunk chunk = frame.chunks.at[visible.y];
        if (subgroupAll(gl_LocalInvocationIndex >= chunk.count)) continue;
        uint view_index = visible.x & ~early_bit;
        View view = all_views.at[view_index];
        Placement placed_frame = rigid_frame_at(chunk.rigid_frame);
        bool early = has(visible.x, early_bit), drawn_before = early && phase == late_phase;

        uint member = frame.chunk_members.at[visible.y * group_size + min(gl_LocalInvocationIndex, chunk.count - 1u)];
        Instance instance = frame.instances.at[member];
        Affine eye_from_mesh = compose_eye_from_mesh(view, placed_frame.now, frame.placements.at[instance.row].now, instance.size, frame.parts.at[instance.part].object_from_mesh);
        vec3 centre = map_point(eye_from_mesh, frame.parts.at[instance.part].centre);
        vec3 half_size = map_half_size(eye_from_mesh, frame.parts.at[instance.part].half_size);
        bool kept = gl_LocalInvocationIndex < chunk.count;
        if (counting() && kept && !drawn_before) atomicAdd(frame.view_counts.at[view_index].candidates, 1u);
        kept = kept && survives(view_index, view, centre, half_size, early);
        if (shadow) kept = kept && !has(frame.materials.at[instance.material].flags, material_shadowless);

        Lod lod = Lod(0u, 0u, 0.0);
        if (kept) lod = choose_lod(view, instance.part, eye_from_mesh, -centre.z - half_size.z);
        drawn_before = early && phase == late_phase;
        // A lone cluster is not tested again, so it shares its instance's fate.
        bool tested_whole = lod.cluster_count == 1u || frame.parts.at[instance.part].deformed != 0u;
        kept = kept && !(drawn_before && tested_whole);
        if (!shadow) tally(tally_occurrences, uint(kept && !drawn_before));
        if (counting() && kept && !drawn_before) atomicAdd(frame.view_counts.at[view_index].occurrences, 1u);

        uint place = append(list_occurrences, kept, 0u, 0u);
        uint first = reserve(own_list(phase_candidates), kept ? lod.cluster_count : 0u, group_size, 0u);
        if (place != none) write_occurrence(place, view_index, view, member, instance, placed_frame, eye_from_mesh, early);
        if (!kept) continue;
        uint room = frame.lists.at[own_list(phase_candidates)].capacity;
        for (uint index = 0u; index < lod.cluster_count && first + index < room; ++index)
            frame.candidates.at[first + index] = uvec2(place, (lod.first_cluster + index) | (tested_whole ? tested_bit : 0u));
    }
}
