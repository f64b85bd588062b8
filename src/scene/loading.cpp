#include "scene/loading.hpp"

#include "scene/state.hpp"

namespace fold {

Unrecorded::Unrecorded(Scene& scene) : scene_(&scene.state()) {
    ++scene_->journal.pauses;
}

Unrecorded::~Unrecorded() {
    --scene_->journal.pauses;
}

void reserve_objects(Scene& scene, std::size_t count) {
    scene.state().reserve(count);
}

void arrange_objects(Scene& scene, std::span<const ObjectId> parent_of_row) {
    scene.state().arrange(parent_of_row);
}

Result<ObjectId> create_member(Scene& scene, const ObjectDef& def, ObjectId owner) {
    return scene.state().create(def, owner);
}

void destroy_members(Scene& scene, ObjectId owner) {
    const std::vector<ObjectId>& children = scene.state().children[owner.row];
    while (!children.empty() && scene.instance_of(children.back()) == owner) scene.state().destroy(children.back());
}

void set_shown_environment(Scene& scene, ObjectId owner, const Space* settings) {
    scene.state().set_shown_environment(owner, settings);
}

bool shows_a_level(const Scene& scene, ObjectId owner) {
    return scene.state().shown_environments.contains(owner.row);
}

void share_material(Scene& scene, const std::string& name, std::shared_ptr<const Material> material) {
    scene.state().set_material(name, std::move(material));
}

bool has_material_starting(const Scene& scene, const std::string& prefix) {
    const auto& materials = scene.state().materials;
    const auto next = materials.lower_bound(prefix);
    return next != materials.end() && next->first.starts_with(prefix);
}

} // namespace fold
