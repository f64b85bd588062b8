#include "render/world/gpu_scene.hpp"

#include "assets/variants.hpp"
#include "render/common/changed.hpp"

#include <cassert>
#include <utility>

namespace fold::render {
namespace {

/// The changes, as if the components of these rows had changed too.
std::vector<RowChange> with_rows_of(const std::map<uint, Models::Meshes>& rows, std::span<const RowChange> changes) {
    std::vector<RowChange> all;
    all.reserve(rows.size() + changes.size());
    for (const auto& entry : rows) all.push_back({entry.first, RowChange::components});
    std::ranges::copy_if(changes, std::back_inserter(all),
                         [&](const RowChange& one) { return !rows.contains(one.row); });
    return all;
}

} // namespace

void GpuScene::update(const Recording& recording, const Scene& scene, const Changes& changes) {
    assert(sent_stamp_ == stamp_);
    ++stamp_;
    const bool time_passed = changed(time_, scene.time());
    space_count_ = scene.frame_count();
    instances_.advance(stamp_, stamp_ == 1 || !arriving_.empty());
    std::set<uint> recast = time_passed ? materials_.animated_masks() : std::set<uint>();
    for (const std::string& name : changes.materials)
        if (const std::optional<uint> index = materials_.refresh(recording, scene, name)) recast.insert(*index);
    instances_.touch_users(recast);

    hierarchy_.update(recording, scene, changes.rows, stamp_);
    if (arriving_.empty()) {
        update_rows(recording, scene, changes.rows);
    } else {
        const std::map<uint, Models::Meshes> earlier = std::exchange(arriving_, {});
        update_rows(recording, scene, with_rows_of(earlier, changes.rows));
        late_models_ += std::ranges::count_if(earlier, [&](const auto& one) { return !arriving_.contains(one.first); });
    }
    animate(recording, scene, time_passed);
    rows_moved_ = !changes.rows.empty() || !posings_.empty();

    instances_.gather();
    mark_owned(scene);
    const auto instances_of = [this](uint row) {
        return uvec2(drawn_[row].first_instance, drawn_[row].instance_count);
    };
    stand_ins_.update(scene, *scene.topology(), instances_of, stamp_);
    instances_.gather();
}

void GpuScene::update_rows(const Recording& recording, const Scene& scene, std::span<const RowChange> changes) {
    stand_ins_.before_changes(scene, changes);
    if (drawn_.size() < scene.row_count()) drawn_.resize(scene.row_count());
    for (const RowChange& change : changes)
        if ((change.kinds & (RowChange::restructured | RowChange::components)) != 0)
            update_row(recording, scene, change.row);
}

void GpuScene::update_row(const Recording& recording, const Scene& scene, uint row) {
    const ObjectId object = scene.at_row(row);
    const bool shown = object && scene.in_world(object);
    const auto* primitive = shown ? scene.get<Primitive>(object) : nullptr;
    const auto* model = shown ? scene.get<ModelInstance>(object) : nullptr;
    // A tiled box is drawn by the model that its level derives for it.
    if (primitive != nullptr && primitive->is_tiled() && model != nullptr && model->model && model->model->derived)
        primitive = nullptr;
    if (Models::Meshes unsent = model != nullptr && model->model ? models_.stream(*model) : Models::Meshes();
        !unsent.empty()) {
        arriving_[row] = std::move(unsent);
        model = nullptr;
    }
    Drawn& old = drawn_[row];

    // What it needs now is taken before what it had is let go, so that nothing shared is loaded again.
    Drawn drawn{.rigid_frame = shown ? scene.frame(object) : 0, .space = shown ? scene.space(object) : SpaceId{}};
    if (primitive != nullptr) drawn.material = materials_.named(recording, scene, primitive->material);
    const bool was_animated = animated_.erase(row) > 0;
    if (model != nullptr && model->model && !is_animated(scene, object)) {
        drawn.model = models_.at_rest(recording, *model);
    } else if (model != nullptr && model->model) {
        const bool reusable = was_animated && old.model->source == model->model &&
                              old.model->variant == find_variant(*model->model, model->variant);
        drawn.model = reusable ? old.model : models_.animated(recording, playing_of(scene, object), time_, stamp_);
        if (reusable) to_pose_.insert(row);
        animated_[row] = {object, drawn.model.get(), drawn.model->layout.size,
                          static_cast<uint>(drawn.model->parts.size())};
    }

    const bool same_shape = primitive == nullptr || !old.material ||
                            (instances_.at(old.first_instance).size == vec3(primitive->size) &&
                             instances_.at(old.first_instance).part == models_.primitive_part(primitive->shape));
    if (same_shape && drawn.material == old.material && drawn.model == old.model &&
        drawn.rigid_frame == old.rigid_frame && drawn.space == old.space)
        return;
    instances_.free(old.first_instance, old.instance_count);
    if (drawn.material || drawn.model) add_instances(scene, object, drawn);
    if (drawn.instance_count + old.instance_count > 0)
        hierarchy_.set_instances(row, drawn.first_instance, drawn.instance_count);
    old = std::move(drawn);
}

void GpuScene::add_instances(const Scene& scene, ObjectId object, Drawn& drawn) {
    drawn.instance_count = (drawn.material ? 1 : 0) + (drawn.model ? drawn.model->parts.size() : 0);
    uint index = drawn.first_instance = instances_.allocate(drawn.instance_count);
    const dmat4 space_from_object = scene.pose(object).space_from_local;
    const auto add = [&](const vec3& size, uint part, uint material, const dvec3& centre) {
        instances_.add(
            index++, {.size = size, .row = object.row, .part = part, .material = material, .cut = none, .owner = none},
            drawn.rigid_frame, drawn.space, transform_point(space_from_object, centre));
    };
    if (drawn.material) {
        const Primitive& primitive = *scene.get<Primitive>(object);
        add(primitive.size, models_.primitive_part(primitive.shape), drawn.material->index, dvec3(0));
    }
    for (uint part = 0; drawn.model && part < drawn.model->parts.size(); ++part) {
        const Model& model = *drawn.model->source;
        const dvec3 centre = drawn.model->parts[part].centre;
        add(vec3(1), drawn.model->first_part + part, drawn.model->materials[part]->index,
            transform_point(model.nodes[model.parts[part].node].model_from_node, centre));
    }
}

void GpuScene::mark_owned(const Scene& scene) {
    for (auto& entry : owner_of_row_) entry.second = none;
    for (const ObjectId owner : owners_) {
        for (std::vector<ObjectId> waiting{owner}; !waiting.empty();) {
            const ObjectId member = waiting.back();
            waiting.pop_back();
            owner_of_row_[member.row] = owner.row;
            for (const ObjectId child : scene.children(member))
                if (!owners_.contains(child)) waiting.push_back(child);
        }
    }
    for (const auto& [row, owner] : owner_of_row_)
        for (uint index = 0; index < drawn_[row].instance_count; ++index)
            instances_.set_owner(drawn_[row].first_instance + index, owner);
    std::erase_if(owner_of_row_, [](const auto& entry) { return entry.second == none; });
}

void GpuScene::animate(const Recording& recording, const Scene& scene, bool time_passed) {
    posings_.clear();
    for (const uint row : to_pose_) posings_.emplace_back(animated_.at(row)).is_edited = true;
    if (time_passed)
        for (const auto& [row, posing] : animated_)
            if (!to_pose_.contains(row)) posings_.push_back(posing);
    to_pose_.clear();
    models_.pose(recording, scene, posings_, stamp_);
    for (const Models::Posing& posing : posings_) hierarchy_.touch(posing.object.row);
}

void GpuScene::find_pieces(uint row, std::vector<Piece>& pieces) const {
    pieces.clear();
    if (row >= drawn_.size()) return;
    const Drawn& drawn = drawn_[row];
    const auto add = [&](const Models::StoredMesh& mesh) -> Piece& {
        const uint instance = drawn.first_instance + static_cast<uint>(pieces.size());
        const shader::Instance& record = instances_.at(instance);
        return pieces.emplace_back(Piece{.instance = instance,
                                         .part = record.part,
                                         .material = record.material,
                                         .mesh = mesh.source,
                                         .first_index = mesh.first_index,
                                         .object_from_mesh = to_matrix({.scale = record.size}),
                                         .bounds = mesh.source->bounds});
    };
    if (drawn.material) add(models_.mesh_of_primitive(instances_.at(drawn.first_instance).part));
    for (std::size_t index = 0; drawn.model && index < drawn.model->parts.size(); ++index) {
        const shader::Part& part = drawn.model->parts[index];
        Piece& piece = add(*drawn.model->meshes[index]);
        piece.object_from_mesh = shader::from_affine(part.object_from_mesh);
        piece.deforms = part.deformed != 0;
        if (piece.deforms) piece.bounds = {part.centre - part.half_size, part.centre + part.half_size};
    }
}

void GpuScene::send(const Recording& recording, const Lists& lists) {
    sent_stamp_ = stamp_;
    bytes_sent_ = 0;
    instances_.touch_users(materials_.catch_up(recording));
    Recording with_tables = recording;
    with_tables.scene = tables_;
    instances_.vacate(with_tables, lists);

    tables_.stamp = stamp_;
    tables_.time = static_cast<float>(time_);
    materials_.flush(recording, tables_, bytes_sent_);
    models_.flush(recording, tables_, bytes_sent_);
    hierarchy_.flush(recording, tables_, bytes_sent_);
    instances_.flush(recording, tables_, space_count_, bytes_sent_);
    stand_ins_.flush(recording, tables_, bytes_sent_);

    with_tables.scene = tables_;
    models_.deform(with_tables);
    hierarchy_.resolve(with_tables, lists);
    instances_.refit(with_tables, lists, rows_moved_, hierarchy_.rigid_frames_moved() || stand_ins_.moved());
}

} // namespace fold::render
