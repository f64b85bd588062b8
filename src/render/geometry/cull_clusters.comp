// The clusters that the occurrences offer. One that survives becomes an item.
#include "geometry/culling.glsl"

bool cluster_survives(uint occurrence, uint cluster) {
    uint view_index = pass.occurrences.at[occurrence].view;
    Affine eye_from_mesh = pass.occurrences.at[occurrence].eye_from_mesh;
    vec3 stretch = vec3(length(eye_from_mesh.x.xyz), length(eye_from_mesh.y.xyz), length(eye_from_mesh.z.xyz));
    vec3 centre = map_point(eye_from_mesh, scene.clusters.at[cluster].centre);
    vec3 half_size = scene.clusters.at[cluster].radius * stretch;
    bool early = has(pass.occurrences.at[occurrence].flags, occurrence_drawn_early);
    bool held = has(pass.occurrences.at[occurrence].flags, occurrence_held);
    bool kept = survives(view_index, all_views.at[view_index], centre, half_size, held, early);
    return kept && !(early && push.phase == late_phase);
}

void main() {
    uint end = list_length(own_list(phase_candidates));
    FOR(uint first = gl_WorkGroupID.x * group_size; first < end; first += gl_NumWorkGroups.x * group_size) {
        uint entry = first + gl_LocalInvocationIndex;
        uvec2 candidate = entry < end ? pass.candidates.at[entry] : uvec2(none, 0u);
        uint cluster = candidate.y & ~tested_bit;
        bool kept = candidate.x != none && (has(candidate.y, tested_bit) || cluster_survives(candidate.x, cluster));
        if (!shadow) tally(tally_triangles, kept ? scene.clusters.at[cluster].triangle_count : 0u);

        uint item = append(list_items, kept, 0u, 0u);
        if (item != none) pass.items.at[item] = uvec2(candidate.x, cluster);
        uint place = append(own_list(phase_work), kept, 1u, 0u);
        if (place != none) pass.work.at[place] = item;
    }
}
