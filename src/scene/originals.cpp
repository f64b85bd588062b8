#include "scene/originals.hpp"

#include "scene/state.hpp"

namespace fold {
namespace {

OriginalObject original_of(const Scene::State& scene, ObjectId object) {
    const std::uint32_t row = object.row;
    const Node& node = scene.nodes[row];
    OriginalObject original{
        .def = {*scene.ids[row], scene.names[row], node.parent, scene.transforms[row], node.visible}};
    for (const auto& column : scene.columns)
        if (const void* value = column->find(row))
            original.components.emplace_back(column->type, column->type->copy(value));
    return original;
}

} // namespace

const void* OriginalObject::component(const detail::ComponentType& type) const {
    for (const auto& [held, value] : components)
        if (held->type == type.type) return value.get();
    return nullptr;
}

std::shared_ptr<Originals> keep_originals(Scene& scene) {
    auto& keepers = scene.state().originals;
    std::erase_if(keepers, [](const auto& each) { return each.use_count() == 1; });
    return keepers.emplace_back(std::make_shared<Originals>());
}

void Scene::State::note_edit(ObjectId object) {
    if (journal.pauses > 0) return;
    for (const auto& kept : originals) {
        if (kept->objects.contains(object)) continue;
        OriginalObject& original = kept->objects[object] = original_of(*this, object);
        original.number = ++kept->last_number;
    }
}

void Scene::State::note_made(ObjectId object) {
    if (journal.pauses > 0) return;
    // One that undo brings back is there already.
    for (const auto& kept : originals)
        kept->objects.try_emplace(object, OriginalObject{.number = ++kept->last_number, .existed = false});
}

void Scene::State::note_gone(ObjectId object) {
    for (const auto& kept : originals) {
        const auto found = kept->objects.find(object);
        if (found != kept->objects.end() && (!found->second.existed || journal.pauses > 0)) kept->objects.erase(found);
    }
}

void Scene::State::note_material(const std::string& name, const std::shared_ptr<const Material>& old) {
    if (journal.pauses > 0) return;
    for (const auto& kept : originals) kept->materials.try_emplace(name, old);
}

void Scene::State::note_environment() {
    if (journal.pauses > 0) return;
    for (const auto& kept : originals)
        if (!kept->environment) kept->environment = root_environment;
}

} // namespace fold
