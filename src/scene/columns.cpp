// Components and materials.
#include "scene/erased.hpp"
#include "scene/posing.hpp"
#include "scene/state.hpp"
#include "scene/values.hpp"

namespace fold {

Column* Scene::State::find_column(const detail::ComponentType& type) const {
    for (const auto& each : columns)
        if (each->type == &type) return each.get();
    // A program built with hidden symbols has a `ComponentType` of its own for the same type.
    for (const auto& each : columns)
        if (each->type->type == type.type) return each.get();
    return nullptr;
}

Column& Scene::State::column(const detail::ComponentType& type) {
    if (Column* found = find_column(type)) return *found;
    columns.push_back(std::make_unique<Column>(Column{.type = &type, .values = type.make_values()}));
    return *columns.back();
}

void Scene::State::set_component(ObjectId object, Column& column, const void* value) {
    const std::uint32_t index = column.index(object.row);
    if (index == no_index && value == nullptr) return;
    note_edit(object);
    if (records(object)) {
        auto old = index == no_index ? nullptr : column.type->copy(column.values->at(index));
        journal.record([object, &column, old = std::move(old)](State& state) {
            if (state.contains(object)) state.set_component(object, column, old.get());
        });
    }

    if (value == nullptr) {
        column.values->swap_remove(index);
        column.objects[index] = column.objects.back();
        column.index_of_row[column.objects[index].row] = index;
        column.index_of_row[object.row] = no_index;
        column.objects.pop_back();
    } else if (index == no_index) {
        column.values->push(value);
        if (object.row >= column.index_of_row.size()) column.index_of_row.resize(object.row + 1, no_index);
        column.index_of_row[object.row] = static_cast<std::uint32_t>(column.objects.size());
        column.objects.push_back(object);
    } else {
        column.values->assign(index, value);
    }

    column.version = ++clock;
    mark(object.row, RowChange::components);
    if (&column == motions || &column == bones) mark_moved(object.row);
    if (!bones->objects.empty() &&
        (column.type->type == typeid(ModelInstance) || column.type->type == typeid(Animator)))
        mark_attached_moved(object.row);
    if (&column == spaces) mark_environments();
    if (column.defines_frame) update_own_frame(object);
}

void Scene::State::set_material(const std::string& name, std::shared_ptr<const Material> material) {
    const auto found = materials.find(name);
    std::shared_ptr<const Material> old = found == materials.end() ? nullptr : found->second;
    if (old == material || (old && material && *old == *material)) return;
    note_material(name, old);
    if (records()) journal.record([name, old](State& state) { state.set_material(name, old); });
    for (const auto& feed : feeds)
        if (!feed->never_read) feed->materials.insert(name);
    if (material)
        materials[name] = std::move(material);
    else
        materials.erase(found);
}

const void* find_component(const Scene& scene, ObjectId object, const detail::ComponentType& type) {
    const Column* column = scene.state().find_column(type);
    return column != nullptr && scene.contains(object) ? column->find(object.row) : nullptr;
}

void put_component(Scene& scene, ObjectId object, const detail::ComponentType& type, const void* value) {
    scene.state().set_component(object, scene.state().column(type), value);
}

std::span<const ObjectId> objects_with(const Scene& scene, const detail::ComponentType& type) {
    const Column* column = scene.state().find_column(type);
    return column != nullptr ? std::span<const ObjectId>(column->objects) : std::span<const ObjectId>();
}

std::vector<const detail::ComponentType*> component_types_in(const Scene& scene) {
    std::vector<const detail::ComponentType*> types;
    for (const auto& column : scene.state().columns)
        if (!column->objects.empty()) types.push_back(column->type);
    return types;
}

const void* Scene::get_erased(ObjectId object, const detail::ComponentType& type) const {
    return find_component(*this, object, type);
}

Result<> Scene::set_erased(ObjectId object, const detail::ComponentType& type, const void* value) {
    if (!contains(object)) return stale_id();
    if (const Record* record = value != nullptr ? find_record(type) : nullptr)
        if (Result<> checked = check_fields(*record, value); !checked) return checked;
    put_component(*this, object, type, value);
    return {};
}

std::span<const ObjectId> Scene::with_erased(const detail::ComponentType& type) const {
    return objects_with(*this, type);
}

std::uint64_t Scene::version_erased(const detail::ComponentType& type) const {
    const Column* column = state_->find_column(type);
    return column != nullptr ? column->version : 0;
}

std::shared_ptr<const Material> Scene::material(std::string_view name) const {
    const auto found = state_->materials.find(name);
    return found == state_->materials.end() ? nullptr : found->second;
}

std::vector<std::string> Scene::material_names() const {
    std::vector<std::string> found;
    found.reserve(state_->materials.size());
    for (const auto& entry : state_->materials) found.push_back(entry.first);
    return found;
}

Result<> Scene::set_material(const std::string& name, const Material& material) {
    if (auto checked = check_fields(material_record(), &material); !checked) return checked;
    state_->set_material(name, std::make_shared<const Material>(material));
    return {};
}

void Scene::remove_material(const std::string& name) {
    state_->set_material(name, nullptr);
}

} // namespace fold
