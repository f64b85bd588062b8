#include "runtime/shared_scene.hpp"

#include <foldspace/level/fields.hpp>

#include <algorithm>
#include <unordered_set>

namespace fold {
namespace {

/// FNV-1a. It tells a mistake, and is no defence against a lie.
class Fingerprint {
public:
    void add(std::string_view bytes) {
        for (const char byte : bytes) value_ = (value_ ^ static_cast<unsigned char>(byte)) * prime;
        value_ *= prime;
    }

    /// Rounded, since two machines may compute a rotation's last digits differently.
    template <class Vector>
    void add_rounded(const Vector& vector) {
        for (int index = 0; index < Vector::length(); ++index) add_whole(std::llround(vector[index] * steps_a_unit));
    }

    void add_whole(std::uint64_t number) { add({reinterpret_cast<const char*>(&number), sizeof number}); }
    std::uint64_t value() const { return value_; }

private:
    /// A prime, so that no round number lies half-way between two steps.
    static constexpr double steps_a_unit = 8191;
    static constexpr std::uint64_t prime = 0x100000001b3;
    std::uint64_t value_ = 0xcbf29ce484222325;
};

std::uint64_t fingerprint_of(const Model& model) {
    Fingerprint print;
    std::unordered_set<const Mesh*> seen;
    for (const Model::Part& part : model.parts) {
        for (int column = 0; column < 4; ++column) print.add_rounded(model.nodes[part.node].model_from_node[column]);
        if (!seen.insert(part.mesh.get()).second) continue;
        // A sum does not depend on the order that the importer left the triangles in.
        std::uint64_t sum = 0;
        for (const std::uint32_t index : part.mesh->triangles()) {
            Fingerprint corner;
            corner.add_rounded(part.mesh->vertices[index].position);
            sum += corner.value();
        }
        print.add_whole(sum);
    }
    return print.value();
}

std::uint64_t fingerprint_of(const Scene& scene, std::span<const ObjectId> objects) {
    Fingerprint print;
    print.add(environment_json(scene));
    std::unordered_map<const Model*, std::uint64_t> models;
    for (const ObjectId object : objects) {
        print.add(scene.id(object));
        print.add(scene.parent(object) ? scene.id(scene.parent(object)) : "");
        print.add_whole(scene.visible(object) ? 1 : 0);
        const dmat4 matrix = to_matrix(scene.transform(object));
        for (int column = 0; column < 4; ++column) print.add_rounded(matrix[column]);
        for (const ComponentInfo& kind : component_kinds()) {
            const auto text = component_json(scene, object, kind.key);
            if (!text) continue;
            print.add(kind.key);
            print.add(*text);
        }
        const auto* instance = scene.get<ModelInstance>(object);
        if (instance == nullptr || !instance->model) continue;
        const auto [known, fresh] = models.try_emplace(instance->model.get());
        if (fresh) known->second = fingerprint_of(*instance->model);
        print.add_whole(known->second);
    }
    return print.value();
}

} // namespace

SharedScene::SharedScene(const Scene& scene) : scene_(scene) {
    for (std::uint32_t row = 0; row < scene.row_count(); ++row)
        if (const ObjectId object = scene.at_row(row)) objects_.push_back(object);
    std::sort(objects_.begin(), objects_.end(),
              [&](ObjectId left, ObjectId right) { return scene.id(left) < scene.id(right); });
    for (network::Name name = 0; name < objects_.size(); ++name) names_.emplace(objects_[name], name);
    fingerprint_ = fingerprint_of(scene, objects_);
}

network::Name SharedScene::name_of(ObjectId object) const {
    const auto found = names_.find(object);
    return found == names_.end() ? network::no_name : found->second;
}

ObjectId SharedScene::object_named(network::Name name) const {
    const auto added = added_.find(name);
    const ObjectId object = name < objects_.size()  ? objects_[name]
                            : added != added_.end() ? added->second
                                                    : ObjectId{};
    return scene_.contains(object) ? object : ObjectId{};
}

network::Name SharedScene::add(ObjectId object, std::optional<network::Name> name) {
    constexpr network::Name names_between_sweeps = 4096;
    if (++names_given_ % names_between_sweeps == 0)
        std::erase_if(added_, [&](const auto& entry) {
            return !scene_.contains(entry.second) && names_.erase(entry.second) > 0;
        });
    const network::Name given = name.value_or(static_cast<network::Name>(objects_.size()) + names_given_);
    if (!object) return given;
    added_[given] = object;
    return names_[object] = given;
}

std::optional<Pose> SharedScene::base_pose(network::Name base) const {
    if (base == network::no_name) return Pose{};
    const ObjectId object = object_named(base);
    if (!object) return std::nullopt;
    if (scene_.get<Space>(object) != nullptr) return Pose{dmat4(1), SpaceId{scene_.own_frame(object).value_or(0)}};
    const Pose pose = scene_.pose(object);
    return Pose{rigid_pose(pose.space_from_local), pose.space};
}

network::OwnState SharedScene::to_wire(const Character& character) const {
    return {.space = name_of(scene_.frame_owner(character.centre.space.slot)),
            .centre = character.centre.position,
            .up = character.up,
            .heading = character.heading,
            .pitch = character.pitch,
            .roll = character.roll,
            .scale = character.scale,
            .velocity = character.velocity,
            .carried = character.carried,
            .eye_lag = character.eye_lag,
            .grounded = character.grounded,
            .ground = name_of(character.ground),
            .straddles = name_of(character.straddles),
            .crossings = character.crossings,
            .crouch = character.crouch,
            .ground_part = character.ground_part};
}

std::optional<Character> SharedScene::from_wire(const network::OwnState& own) const {
    const std::optional<Pose> base = base_pose(own.space);
    if (!base) return std::nullopt;
    return Character{.centre = {own.centre, base->space},
                     .up = own.up,
                     .heading = own.heading,
                     .pitch = own.pitch,
                     .roll = own.roll,
                     .scale = own.scale,
                     .velocity = own.velocity,
                     .carried = own.carried,
                     .eye_lag = own.eye_lag,
                     .grounded = own.grounded,
                     .ground = object_named(own.ground),
                     .straddles = object_named(own.straddles),
                     .crossings = own.crossings,
                     .crouch = own.crouch,
                     .ground_part = own.ground_part};
}

network::Sighting SharedScene::sight(network::Name name, const RuntimePose& pose, const dvec3& centre,
                                     ObjectId ridden) const {
    const network::Name base = name_of(names_.contains(ridden) ? ridden : scene_.frame_owner(pose.pose.space.slot));
    const dmat4 base_from_space = inverse_affine(base_pose(base).value_or(Pose{}).space_from_local);
    const Transform transform = to_transform(base_from_space * pose.pose.space_from_local);
    const dquat& rotation = transform.rotation;
    return {.name = name,
            .base = base,
            .position = transform.position,
            .rotation = glm::round(dvec4(rotation.x, rotation.y, rotation.z, rotation.w) * double{INT16_MAX}),
            .scale = transform.scale,
            .centre = glm::conjugate(rotation) * (transform_point(base_from_space, centre) - transform.position),
            .straddles = name_of(pose.straddles),
            .crossings = pose.crossings};
}

std::optional<network::Moment> SharedScene::moment_of(const network::Sighting& sighting) const {
    const std::optional<Pose> base = base_pose(sighting.base);
    if (!base) return std::nullopt;
    const dvec4 rotation = glm::normalize(dvec4(sighting.rotation));
    const Transform transform{transform_point(base->space_from_local, sighting.position),
                              glm::quat_cast(base->space_from_local) * dquat(rotation.w, dvec3(rotation)),
                              sighting.scale};
    return network::Moment{transform, base->space, sighting.centre, sighting.crossings};
}

network::Input to_wire(const CharacterInput& input) {
    const auto finite = [](double value) { return std::isfinite(value) ? value : 0; };
    const auto part = [&](double value) {
        return static_cast<std::int8_t>(std::lround(std::clamp(finite(value), -1.0, 1.0) * INT8_MAX));
    };
    const dvec2 move = input.move / std::max(1.0, glm::length(input.move));
    return {.right = part(move.x),
            .forward = part(move.y),
            .look_degrees = {std::remainder(finite(input.look_degrees.x), 360),
                             std::clamp(finite(input.look_degrees.y), -180.0, 180.0)},
            .run = input.run,
            .jump = input.jump,
            .crouch = input.crouch};
}

CharacterInput from_wire(const network::Input& input) {
    return {.move = dvec2(input.right, input.forward) / double{INT8_MAX},
            .look_degrees = input.look_degrees,
            .run = input.run,
            .jump = input.jump,
            .crouch = input.crouch};
}

} // namespace fold
