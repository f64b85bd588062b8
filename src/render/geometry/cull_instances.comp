// The instances of each visible chunk. One that survives becomes an occurrence, and offers the clusters of one LOD.
#include "common/precise.glsl"
#include "geometry/culling.glsl"
#include "world/chunks.glsl"

// In pixels, or in a shadow's texels.
const float max_lod_error = shadow ? 0.5 : 0.75;

Affine compose_eye_from_mesh(Projection view, Precise space_from_frame, Precise frame_from_object, vec3 size,
                             Affine object_from_mesh) {
    Affine axes = compose(compose(view.eye_from_offset, space_from_frame.hi), frame_from_object.hi);
    vec3 origin = to_eye(view, map_point(space_from_frame, column(frame_from_object, 3)));
    Affine sized_from_mesh =
        Affine(object_from_mesh.x * size.x, object_from_mesh.y * size.y, object_from_mesh.z * size.z);
    return compose(with_translation(axes, origin), sized_from_mesh);
}

float longest_axis(Affine m) {
    return sqrt(max3(m.x.xyz * m.x.xyz + m.y.xyz * m.y.xyz + m.z.xyz * m.z.xyz));
}

Lod choose_lod(Projection view, uint part, Affine eye_from_mesh, float nearest) {
    uint first = scene.parts.at[part].first_lod;
    uint count = option(option_lods) ? scene.parts.at[part].lod_count : 1u;
    float divisor = view.parallel != 0u ? 1.0 : nearest;
    float allowed = max_lod_error * divisor / (view.scale.x * longest_axis(eye_from_mesh));
    uint level = 0u;
    WHILE(level + 1u < count && scene.lods.at[first + level + 1u].error < allowed) ++level;
    return scene.lods.at[first + level];
}

vec4 cut_plane(Projection view, uint index) {
    Cut cut = scene.cuts.at[index];
    vec3 normal = normalize(map_vector(view.eye_from_offset, cut.normal));
    return vec4(normal, -dot(normal, to_eye(view, Pair(vec4(cut.point_hi, 0), vec4(cut.point_lo, 0)))));
}

void write_occurrence(uint place, uint view_index, Projection view, uint member, Instance instance,
                      Placement placed_frame, Affine eye_from_mesh, bool early, bool held) {
    bool part_moved = scene.parts.at[instance.part].stamp == scene.stamp;
    uint flags = (determinant_of(eye_from_mesh) < 0.0 ? occurrence_mirrored : 0u) |
                 (early ? occurrence_drawn_early : 0u) |
                 (scene.parts.at[instance.part].deformed != 0u ? occurrence_deformed : 0u);
    if (held) {
        flags |= occurrence_held;
    } else if (instance.cut != none) {
        flags |= occurrence_has_cut;
        pass.occurrences.at[place].cut = cut_plane(view, instance.cut);
    }
    pass.occurrences.at[place].eye_from_mesh = eye_from_mesh;
    pass.occurrences.at[place].view = view_index;
    pass.occurrences.at[place].instance = member;
    pass.occurrences.at[place].material = instance.material;
    pass.occurrences.at[place].flags = flags;
    uint first_vertex = scene.parts.at[instance.part].first_vertex;
    pass.occurrences.at[place].first_vertex = first_vertex;
    if (shadow) return;

    Affine eye_from_previous_mesh = eye_from_mesh;
    if (part_moved || placed_frame.stamp == scene.stamp || scene.placements.at[instance.row].stamp == scene.stamp) {
        Affine object_from_mesh = scene.parts.at[instance.part].object_from_mesh;
        if (part_moved) object_from_mesh = scene.parts.at[instance.part].previous_object_from_mesh;
        eye_from_previous_mesh =
            compose_eye_from_mesh(view, previous_of(placed_frame), previous_of(scene.placements.at[instance.row]),
                                  instance.size, object_from_mesh);
    }
    pass.occurrences.at[place].previous_eye_from_mesh =
        compose(viewport.sights.at[view_index].previous_eye_from_eye, eye_from_previous_mesh);
    pass.occurrences.at[place].previous_first_vertex =
        part_moved ? scene.parts.at[instance.part].previous_first_vertex : first_vertex;
}

// An instance of a visible chunk, as one view shows it.
struct Member {
    uint index;
    Instance instance;
    Affine eye_from_mesh;
    Lod lod;
    bool early; // it has passed the early phase's tests
    bool held;
    bool tested_whole; // its clusters need no tests of their own
};

bool drawn_before(Member member) {
    return member.early && push.phase == late_phase;
}

// Where an eye's own instance shows. One that is half-way through an opening has a piece on each side. The piece on the
// eye's side is the direct one, and the other is its continuation, as seen through that opening.
const uint shows_elsewhere = 0u;
const uint shows_directly = 1u;
const uint shows_as_continuation = 2u;

uint how_it_shows(Belonging belonging, Instance instance, uint view_index) {
    if (shadow || instance.owner == none || instance.owner != belonging.row) return shows_elsewhere;
    if (instance.cut == none) return view_index == 0u ? shows_directly : shows_elsewhere;
    if (scene.cuts.at[instance.cut].portal_row == belonging.portal_row)
        return view_index == 0u ? shows_directly : shows_elsewhere;
    bool through_that_opening =
        viewport.sights.at[view_index].hops == 1u && viewport.sights.at[view_index].portal_row == belonging.portal_row;
    return through_that_opening ? shows_as_continuation : shows_elsewhere;
}

// Fills in the rest of a member from its `index` and `early`. Returns whether this phase has anything of it to draw.
bool test_member(uint view_index, Projection view, Placement placed_frame, inout Member member) {
    Instance instance = scene.instances.at[member.index];
    member.instance = instance;
    member.eye_from_mesh = compose_eye_from_mesh(view, placed_frame.now, scene.placements.at[instance.row].now,
                                                 instance.size, scene.parts.at[instance.part].object_from_mesh);
    vec3 centre = map_point(member.eye_from_mesh, scene.parts.at[instance.part].centre);
    vec3 half_size = map_half_size(member.eye_from_mesh, scene.parts.at[instance.part].half_size);
    if (counting() && !drawn_before(member)) atomicAdd(pass.view_counts.at[view_index].candidates, 1u);
    // A held thing is drawn whole where it shows directly, so it needs no continuation.
    uint as_held = how_it_shows(viewport.held, instance, view_index);
    if (as_held == shows_as_continuation || how_it_shows(viewport.avatar, instance, view_index) != shows_elsewhere)
        return false;
    member.held = as_held == shows_directly;
    if (!survives(view_index, view, centre, half_size, member.held, member.early)) return false;
    if (shadow && has(scene.materials.at[instance.material].flags, material_shadowless)) return false;

    member.lod = choose_lod(view, instance.part, member.eye_from_mesh, -centre.z - half_size.z);
    // A lone cluster is not tested again, so it shares its instance's fate.
    member.tested_whole = member.lod.cluster_count == 1u || scene.parts.at[instance.part].deformed != 0u;
    return !(drawn_before(member) && member.tested_whole);
}

void offer_clusters(Member member, uint occurrence, uint first_place) {
    uint room = pass.lists.at[own_list(phase_candidates)].capacity;
    uint mark = member.tested_whole ? tested_bit : 0u;
    FOR(uint index = 0u; index < member.lod.cluster_count && first_place + index < room; ++index)
        pass.candidates.at[first_place + index] = uvec2(occurrence, (member.lod.first_cluster + index) | mark);
}

void cull_chunk(uint chunk_index, uint view_index, bool early) {
    Chunk chunk = scene.chunks.at[chunk_index];
    Projection view = all_views.at[view_index];
    Placement placed_frame = rigid_frame_at(chunk.rigid_frame);
    Member member;
    member.early = early;
    bool kept = false;
    if (gl_LocalInvocationIndex < chunk.count) {
        member.index = scene.chunk_members.at[chunk_index * group_size + gl_LocalInvocationIndex];
        bool belongs = !shadow || view.casters == casters_all ||
                       is_restless(member.index, chunk_index) == (view.casters == casters_restless);
        if (belongs) kept = test_member(view_index, view, placed_frame, member);
    }
    bool is_new = kept && !drawn_before(member);
    if (!shadow) tally(tally_occurrences, uint(is_new));
    if (counting() && is_new) atomicAdd(pass.view_counts.at[view_index].occurrences, 1u);

    uint place = append(list_occurrences, kept, 0u, 0u);
    uint first_candidate = reserve(own_list(phase_candidates), kept ? member.lod.cluster_count : 0u, group_size, 0u);
    if (place != none)
        write_occurrence(place, view_index, view, member.index, member.instance, placed_frame, member.eye_from_mesh,
                         member.early, member.held);
    if (kept) offer_clusters(member, place, first_candidate);
}

void main() {
    uint end = list_length(own_list(phase_chunks));
    FOR(uint entry = gl_WorkGroupID.x; entry < end; entry += gl_NumWorkGroups.x) {
        uvec2 visible = pass.visible_chunks.at[entry];
        cull_chunk(visible.y, visible.x & ~early_bit, has(visible.x, early_bit));
    }
}
