#include "render/world/models.hpp"

#include "assets/variants.hpp"
#include "core/jobs.hpp"

#include <cassert>
#include <utility>

namespace fold::render {
namespace {

/// A mesh is sent in pieces of this many vertices or indices.
constexpr std::size_t mesh_piece = 8192;
/// How many objects a thread poses at a time.
constexpr std::size_t posing_share = 8;

shader::Part whole_mesh(const Models::StoredMesh& mesh) {
    const Bounds bounds = mesh.source->bounds.empty() ? Bounds{dvec3(0), dvec3(0)} : mesh.source->bounds;
    return {.object_from_mesh = shader::to_affine(dmat4(1)),
            .centre = bounds.centre(),
            .first_lod = mesh.first_lod,
            .half_size = bounds.size() / 2.0,
            .lod_count = static_cast<uint>(std::max<std::size_t>(mesh.source->lods.size(), 1)),
            .first_vertex = mesh.first_vertex};
}

/// Whether nothing that an object plays moves between two times.
bool holds_still(const Playing& playing, double time, double other) {
    const auto holds = [&](const AnimationTrack& track) {
        const AnimationBlend* blend = playing.blend(track.clip);
        return playing.offset_of(track, time) == playing.offset_of(track, other) &&
               faded_in(track.playhead, time) == faded_in(track.playhead, other) &&
               (blend == nullptr || blend_value(*blend, time) == blend_value(*blend, other));
    };
    const AnimationTrack own = playing.own_track();
    if (!holds(own)) return false;
    if (playing.animator == nullptr) return true;
    const bool hides_earlier = faded_in(own.playhead, time) == 1;
    return (hides_earlier || std::ranges::all_of(playing.animator->earlier, holds)) &&
           std::ranges::all_of(playing.animator->layers, holds);
}

/// How much larger a part that deforms is in its model than in its mesh, at rest.
double scale_at_rest(const Model& model, const Model::Part& part) {
    const auto longest_axis = [](const dmat3& axes) {
        return std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    };
    if (part.skin < 0) return longest_axis(model.nodes[part.node].model_from_node);
    const Model::Skin& skin = model.skins[part.skin];
    double scale = 0;
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
        scale = std::max(
            scale, longest_axis(model.nodes[skin.joints[joint]].model_from_node * dmat4(skin.joint_from_mesh[joint])));
    return scale;
}

} // namespace

uint Models::allocate_vertices(std::size_t count) {
    const uint first = positions_.ranges.allocate(count);
    [[maybe_unused]] const uint first_attributes = attributes_.ranges.allocate(count);
    assert(first_attributes == first);
    return first;
}

void Models::free_vertices(uint first, std::size_t count) {
    attributes_.ranges.free(first, count);
    positions_.ranges.free(first, count);
}

void Models::write_vertices(uint first, std::span<const Vertex> vertices) {
    std::vector<vec3> positions;
    std::vector<shader::Attributes> attributes;
    positions.reserve(vertices.size());
    attributes.reserve(vertices.size());
    for (const Vertex& vertex : vertices) {
        positions.push_back(vertex.position);
        const vec4& color = vertex.color;
        attributes.push_back(
            {.uv0 = vertex.uv0,
             .uv1 = vertex.uv1,
             .color = {glm::packHalf2x16({color.r, color.g}), glm::packHalf2x16({color.b, color.a})},
             .normal = shader::pack_direction(vertex.normal),
             .tangent = (shader::pack_direction(vertex.tangent) & ~1U) | (vertex.tangent.w < 0 ? 1 : 0)});
    }
    positions_.write(first, positions);
    attributes_.write(first, attributes);
}

std::shared_ptr<Models::StoredMesh> Models::reserved(const std::shared_ptr<const Mesh>& mesh) {
    const auto make = [&] {
        StoredMesh made{mesh, allocate_vertices(mesh->vertices.size()), indices_.ranges.allocate(mesh->indices.size())};
        std::vector<shader::Cluster> clusters;
        for (const Cluster& cluster : mesh->clusters)
            clusters.push_back(
                {cluster.centre, cluster.radius, made.first_index + cluster.first_index, cluster.triangle_count});
        made.first_cluster = clusters_.add(clusters);
        std::vector<shader::Lod> lods;
        for (const Lod& lod : mesh->lods)
            lods.push_back({made.first_cluster + lod.first_cluster, lod.cluster_count, lod.error});
        if (lods.empty()) lods.emplace_back();
        made.first_lod = lods_.add(lods);
        return made;
    };
    return meshes_.get(mesh.get(), make, [this](const StoredMesh& dropped) {
        free_vertices(dropped.first_vertex, dropped.source->vertices.size());
        indices_.ranges.free(dropped.first_index, dropped.source->indices.size());
        clusters_.ranges.free(dropped.first_cluster, dropped.source->clusters.size());
        if (dropped.rig) deformer_.remove_rig(*dropped.rig, *dropped.source);
        lods_.ranges.free(dropped.first_lod, std::max<std::size_t>(dropped.source->lods.size(), 1));
    });
}

bool Models::send(StoredMesh& mesh, Loading& loading) {
    const auto send_pieces = [&](const auto& all, std::size_t& sent, auto write) {
        while (sent < all.size()) {
            const auto piece = std::span(all).subspan(sent, std::min(all.size() - sent, mesh_piece));
            if (!loading.admit(piece.size_bytes())) return false;
            write(static_cast<uint>(sent), piece);
            sent += piece.size();
        }
        return true;
    };
    const auto write_some_vertices = [&](uint first, auto piece) { write_vertices(mesh.first_vertex + first, piece); };
    const auto write_some_indices = [&](uint first, auto piece) { indices_.write(mesh.first_index + first, piece); };
    return send_pieces(mesh.source->vertices, mesh.vertices_sent, write_some_vertices) &&
           send_pieces(mesh.source->indices, mesh.indices_sent, write_some_indices);
}

std::shared_ptr<Models::StoredMesh> Models::stored(const std::shared_ptr<const Mesh>& mesh) {
    std::shared_ptr<StoredMesh> whole = reserved(mesh);
    Loading waiting;
    send(*whole, waiting);
    return whole;
}

Models::Meshes Models::stream(const ModelInstance& instance) {
    if (loading_.waits || at_rest_.find({instance.model.get(), find_variant(*instance.model, instance.variant)}))
        return {};
    Meshes meshes;
    bool whole = true;
    for (const Model::Part& part : instance.model->parts)
        whole &= send(*meshes.emplace_back(reserved(part.mesh)), loading_);
    if (!whole) return meshes;
    std::ranges::move(meshes, std::back_inserter(just_streamed_));
    return {};
}

const Models::StoredMesh& Models::mesh_of_primitive(uint part) const {
    const auto is_that = [part](const auto& entry) { return entry.second.first == part; };
    return *std::ranges::find_if(primitives_, is_that)->second.second;
}

uint Models::primitive_part(Shape shape) {
    auto& [part, mesh] = primitives_[shape];
    if (!mesh) {
        mesh = stored(primitive_mesh(shape));
        part = parts_.ranges.allocate(1);
        parts_.set(part, whole_mesh(*mesh));
    }
    return part;
}

Models::Posed Models::make_posed(const Recording& recording, const Playing& playing, double time) {
    const ModelInstance& instance = playing.instance;
    Posed posed{.source = instance.model, .first_part = parts_.ranges.allocate(instance.model->parts.size())};
    posed.variant = find_variant(*instance.model, instance.variant);
    for (const Model::Part& part : instance.model->parts) {
        posed.meshes.push_back(stored(part.mesh));
        posed.materials.push_back(materials_.of_model(recording, material_in_variant(part, posed.variant)));
        posed.parts.push_back(whole_mesh(*posed.meshes.back()));
        posed.deformations.emplace_back();
        if (deforms(part)) add_deformation(posed, posed.parts.size() - 1);
    }
    posed.layout = Deformer::layout_of(*instance.model);
    work_out_pose(posed, deformer_.reserve(recording, posed.layout.size), playing, time, 0);
    for (uint index = 0; index < posed.parts.size(); ++index) send_part(part_of(posed, index));
    return posed;
}

void Models::add_deformation(Posed& posed, std::size_t index) {
    StoredMesh& mesh = *posed.meshes[index];
    if (!mesh.rig) mesh.rig = deformer_.add_rig(*mesh.source);
    const auto vertex_count = static_cast<uint>(mesh.source->vertices.size());
    posed.deformations[index] = {.vertex_count = vertex_count, .from_vertex = mesh.first_vertex};
    shader::Part& record = posed.parts[index];
    record.deformed = 1;
    record.first_vertex = allocate_vertices(vertex_count);
    record.previous_first_vertex = allocate_vertices(vertex_count);

    // Its vertices will be in the model's units, so its levels' errors must be too.
    const auto scale = static_cast<float>(scale_at_rest(*posed.source, posed.source->parts[index]));
    std::vector<shader::Lod> lods;
    for (const Lod& lod : mesh.source->lods)
        lods.push_back({mesh.first_cluster + lod.first_cluster, lod.cluster_count, lod.error * scale});
    lods.resize(record.lod_count);
    record.first_lod = lods_.add(lods);
}

void Models::release(const Posed& posed) {
    parts_.ranges.free(posed.first_part, posed.parts.size());
    for (std::size_t index = 0; index < posed.parts.size(); ++index) {
        if (posed.parts[index].deformed == 0) continue;
        free_vertices(posed.parts[index].first_vertex, posed.meshes[index]->source->vertices.size());
        free_vertices(posed.parts[index].previous_first_vertex, posed.meshes[index]->source->vertices.size());
        lods_.ranges.free(posed.parts[index].first_lod, posed.parts[index].lod_count);
    }
}

std::shared_ptr<Models::Posed> Models::at_rest(const Recording& recording, const ModelInstance& instance) {
    return at_rest_.get(
        {instance.model.get(), find_variant(*instance.model, instance.variant)},
        [&] { return make_posed(recording, {instance}, 0); }, [this](const Posed& posed) { release(posed); });
}

std::shared_ptr<Models::Posed> Models::animated(const Recording& recording, const Playing& playing, double time,
                                                uint stamp) {
    const auto drop = [this](Posed* dropped) {
        release(*dropped);
        delete dropped;
    };
    std::shared_ptr<Posed> posed(new Posed(make_posed(recording, playing, time)), drop);
    posed->made_in = stamp;
    return posed;
}

void Models::work_out_pose(Posed& posed, const Deformer::Room& room, const Playing& playing, double time, uint stamp) {
    const Model& model = *posed.source;
    thread_local ModelPose pose;
    playing.pose(time, pose);
    posed.time = time;
    const std::span<const shader::Affine> joints = deformer_.write_joints(model, posed.layout, room, pose);
    for (std::size_t index = 0; index < posed.parts.size(); ++index) {
        shader::Part& record = posed.parts[index];
        record.previous_object_from_mesh = record.object_from_mesh;
        record.stamp = stamp;
        if (record.deformed == 0) {
            record.object_from_mesh = shader::to_affine(pose.model_from_node[model.parts[index].node]);
            record.previous_first_vertex = record.first_vertex;
            continue;
        }
        std::swap(record.first_vertex, record.previous_first_vertex);
        shader::Deformation& deformation = posed.deformations[index];
        deformation.to_vertex = record.first_vertex;
        const Deformer::Room& own = posed.layout.parts[index];
        const Bounds bounds = deformer_.write_part(model.parts[index], *posed.meshes[index]->rig, room + own,
                                                   joints.subspan(own.joints), pose, deformation);
        record.centre = bounds.centre();
        record.half_size = bounds.size() / 2.0;
    }
}

void Models::send_part(const PosedPart& posed) {
    parts_.set(posed.index, posed.record);
    deformer_.queue(posed.deformation);
}

void Models::pose(const Recording& recording, const Scene& scene, std::vector<Posing>& posings, uint stamp) {
    struct Start {
        Deformer::Room room;
        uint part = 0;
    };
    std::vector<Start> starts;
    Start end;
    for (std::size_t index = 0; index < posings.size(); ++index) {
        if (index % posing_share == 0) starts.push_back(end);
        end = {end.room + posings[index].size, end.part + posings[index].part_count};
    }
    const Deformer::Room reserved_room = deformer_.reserve(recording, end.room);
    posed_parts_.resize(end.part);

    parallel_for_runs(posings.size(), posing_share, [&](std::size_t first, std::size_t beyond) {
        Start at = starts[first / posing_share];
        for (Posing& posing : std::span(posings).subspan(first, beyond - first)) {
            Posed& posed = *posing.posed;
            const Playing playing = playing_of(scene, posing.object);
            const bool moves =
                posed.made_in != stamp && (posing.is_edited || !holds_still(playing, posed.time, scene.time()));
            if (moves)
                work_out_pose(posed, reserved_room + at.room, playing, scene.time(), stamp);
            else
                posing.posed = nullptr;
            for (uint index = 0; index < posing.part_count; ++index)
                posed_parts_[at.part++] = moves ? part_of(posed, index) : PosedPart{};
            at.room = at.room + posing.size;
        }
    });
    std::erase_if(posings, [](const Posing& posing) { return posing.posed == nullptr; });
    for (const PosedPart& part : posed_parts_)
        if (part.index != none) send_part(part);
}

void Models::flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent) {
    just_streamed_.clear();
    std::uint64_t geometry = 0;
    tables.positions = positions_.flush(recording, geometry);
    tables.attributes = attributes_.flush(recording, geometry);
    tables.indices = indices_.flush(recording, geometry);
    tables.clusters = clusters_.flush(recording, geometry);
    tables.lods = lods_.flush(recording, geometry);
    tables.parts = parts_.flush(recording, sent);
}

} // namespace fold::render
