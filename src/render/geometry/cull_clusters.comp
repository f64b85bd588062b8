// The clusters that the occurrences offer. One that survives becomes an item.
#include "geometry/culling.glsl"

bool cluster_survives(uint occurrence, uint cluster) {
    uint view_index = frame.occurrences.at[occurrence].view;
    Affine eye_from_mesh = frame.occurrences.at[occurrence].eye_from_mesh;
    vec3 stretch = vec3(length(eye_from_mesh.x.xyz), length(eye_from_mesh.y.xyz), length(eye_from_mesh.z.xyz));
    vec3 centre = map_point(eye_from_mesh, frame.clusters.at[cluster].centre);
    vec3 half_size = frame.clusters.at[cluster].radius * stretch;
    bool early = has(frame.occurrences.at[occurrence].flags, occurrence_drawn_early);
    bool kept = survives(view_index, all_views.at[view_index], centre, half_size, early);
    return kept && !(early && phase == late_phase);
}

void main() {
    uint end = list_length(own_list(phase_candidates));
    for (uint first = gl_WorkGroupID.x * group_size; first < end; first += gl_NumWorkGroups.x * group_size) {
        uint entry = first + gl_LocalInvocationIndex;
        uvec2 candidate = entry < end ? frame.candidates.at[entry] : uvec2(none, 0u);
        uint cluster = candidate.y & ~tested_bit;
        bool kept = candidate.x != none && (has(candidate.y, tested_bit) || cluster_survives(candidate.x, cluster));
        if (!shadow) tally(tally_triangles, kept ? frame.clusters.at[cluster].triangle_count : 0u);

        uint item = append(list_items, kept, 0u, 0u);
        if (item != none) frame.items.at[item] = uvec2(candidate.x, cluster);
        uint place = append(own_list(phase_work), kept, 1u, 0u);
        if (place != none) frame.work.at[place] = item;
    }
}
