#include "render/lines/wires.hpp"

#include "render/lines/strokes.hpp"
#include "scene/effects.hpp"
#include "scene/posing.hpp"

#include <utility>

namespace fold::render {
namespace {

/// Pixels.
constexpr float wire_radius = 0.75F;
constexpr float wire_point_radius = 1.5F;

std::vector<shader::Knot> knots_of(const Model::Wires& wires) {
    std::vector<shader::Knot> knots;
    knots.reserve(wires.positions.size());
    for (std::size_t index = 0; index < wires.positions.size(); ++index) {
        const bool starts_line = index % 2 == 0 && index + 1 < wires.positions.size();
        const uint line_flags = starts_line ? shader::knot_joins_next : 0;
        knots.push_back({.position = wires.positions[index],
                         .radius = wires.are_points ? wire_point_radius : wire_radius,
                         .color = pack_knot_color(index < wires.colors.size() ? wires.colors[index] : vec4(1)),
                         .flags = wires.are_points ? shader::knot_is_dot : line_flags});
    }
    return knots;
}

vec4 tint_of(const Material& material) {
    const bool blended = material.alpha_mode == AlphaMode::blend || material.alpha_mode == AlphaMode::add;
    return {vec3(material.base_color) + material.emissive, blended ? material.base_color.a : 1};
}

/// A stroke, or where an opening cuts it one for each side.
void add_halves(const Scene& scene, const Opening* entry, const Pose& pose, const shader::StrokeRecord& look,
                std::vector<shader::StrokeRecord>& records) {
    const auto add = [&](const Pose& placed, const dvec4& cut) {
        shader::StrokeRecord record = stroke_at(placed);
        record.knots = look.knots;
        record.count = look.count;
        record.tint = look.tint;
        record.flags = look.flags;
        record.cut = cut;
        records.push_back(record);
    };
    if (entry == nullptr) return add(pose, shader::no_plane);
    const dvec4 cut = glm::transpose(entry->opening_from_space * pose.space_from_local)[2];
    add(pose, cut);
    add({entry->exit_from_entry * pose.space_from_local, (*scene.topology())[entry->partner].space}, -cut);
}

} // namespace

void ModelWires::follow(const Scene& scene, const Changes& changes) {
    for (const RowChange& change : changes.rows) {
        if ((change.kinds & (RowChange::restructured | RowChange::components)) == 0) continue;
        const ObjectId object = scene.at_row(change.row);
        const auto* shown = scene.get<ModelInstance>(object);
        if (shown != nullptr && shown->model && !shown->model->wires.empty() && scene.in_world(object))
            rows_.insert(change.row);
        else
            rows_.erase(change.row);
    }
}

void ModelWires::add_strokes(const Recording& recording, const Scene& scene,
                             std::vector<shader::StrokeRecord>& records) {
    Stores old = std::exchange(stores_, {});
    for (const uint row : rows_) {
        const ObjectId object = scene.at_row(row);
        const Model& model = *scene.get<ModelInstance>(object)->model;
        const Pose pose = scene.pose(object);
        const ModelPose nodes = is_animated(scene, object) ? pose_of_model(scene, object, scene.time()) : ModelPose{};
        const bool rests = nodes.model_from_node.empty();
        for (const Model::PlacedWires& placed : model.wires) {
            stores_.insert(old.extract(placed.wires));
            const auto [entry, is_new] = stores_.try_emplace(placed.wires);
            if (is_new) entry->second.assign(recording, knots_of(*placed.wires));
            const Material& material = *placed.material;
            const shader::StrokeRecord look{.knots = entry->second.buffer().address(),
                                            .count = static_cast<uint>(placed.wires->positions.size()),
                                            .tint = tint_of(material),
                                            .flags = shader::look_hairline | (rests ? 0 : shader::look_moving) |
                                                     look_flags(1, material.alpha_mode == AlphaMode::add)};
            const dmat4 space_from_node = pose.space_from_local * (rests ? model.nodes[placed.node].model_from_node
                                                                         : nodes.model_from_node[placed.node]);
            add_halves(scene, opening_round(scene, object), {space_from_node, pose.space}, look, records);
        }
    }
}

} // namespace fold::render
