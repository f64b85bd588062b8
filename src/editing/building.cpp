#include "scene/erased.hpp"
#include "scene/names.hpp"

#include "assets/lower_case.hpp"
#include "editing/brush_parts.hpp"
#include "editing/placing.hpp"

#include <foldspace/editing/building.hpp>

#include <fmt/core.h>
#include <foldspace/level/fields.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

/// A kit's floor tile reaches a little below its origin on purpose.
constexpr double allowed_sinking = 0.15;

Result<ObjectId> create_at(Scene& scene, std::string_view id, const Place& place,
                           const dquat& rotation = {1, 0, 0, 0}) {
    return scene.create({.id = fresh_id(scene, id),
                         .parent = scene.frame_owner(place.space.slot),
                         .transform = {place.position, rotation}});
}

/// Lifts an object that is at a spot out of its surface.
Result<> rest(Scene& scene, ObjectId object, const Spot& spot, double lift) {
    const double sunk = depth_sunk(bounds_in_space(scene, object), spot);
    Transform transform = scene.transform(object);
    transform.position += spot.normal * (lift + (sunk > allowed_sinking ? sunk : 0));
    return scene.set_transform(object, transform);
}

/// On a wall, +Z faces out: the front of a model, and the way that a decal is projected from.
dquat facing_at(const Spot& spot) {
    return is_wall(spot.normal) ? look_rotation(-spot.normal * dvec3(1, 0, 1)) : dquat(1, 0, 0, 0);
}

dquat rotation_at(const Addition& addition, const Spot& spot) {
    const bool looks = addition.component == "camera" || addition.component == "laser" ||
                       addition.json.find("\"spot\"") != std::string::npos;
    if (looks && is_wall(spot.normal)) return look_rotation(spot.normal);
    const bool is_turned = addition.rotation_degrees != dvec3(0);
    return is_turned ? rotation_from_degrees(addition.rotation_degrees) : facing_at(spot);
}

Result<> set_file_component(Level& level, ObjectId object, const std::filesystem::path& file) {
    const std::string name = in_lower_case(file.filename());
    const auto is_for = [&](std::string_view key) {
        for (const ComponentInfo& kind : component_kinds())
            for (const FieldInfo& field : kind.fields)
                if (kind.key == key && field.type == FieldType::file)
                    return std::any_of(field.choices.begin(), field.choices.end(),
                                       [&](const std::string& ending) { return name.ends_with(ending); });
        return false;
    };
    Scene& scene = level.scene();
    if (is_for("model")) {
        const auto model = level.assets()->model(file);
        return model ? scene.set(object, ModelInstance{level.path_to(file), *model}) : fail(model.error());
    }
    if (is_for("level")) {
        const auto inner = Level::open(file, {.assets = level.assets()});
        return inner ? scene.set(object, LevelInstance{level.path_to(file)}) : fail(inner.error());
    }
    if (is_for("sound")) return scene.set(object, Sound{level.path_to(file)});
    return fail("unknown-file-kind", fmt::format("{} is not a model, a level or a sound.", file.string()));
}

/// Sets the first material that each of an object's components names. Returns whether any names one.
bool paint(Scene& scene, ObjectId object, const std::string& material) {
    bool any = false;
    for (const Record* record : records_with(FieldType::material)) {
        const void* old = find_component(scene, object, *record->type);
        if (old == nullptr) continue;
        const std::shared_ptr<void> painted = draft_of(*record, old);
        bool done = false;
        map_names(*record, painted.get(), FieldType::material,
                  [&](const std::string& name) { return std::exchange(done, true) ? name : material; });
        put_component(scene, object, *record->type, painted.get());
        any = any || done;
    }
    return any;
}

} // namespace

Spot snapped(Spot spot, double step) {
    if (step <= 0) return spot;
    const dvec3 shift = glm::round(spot.place.position / step) * step - spot.place.position;
    spot.place.position += shift - spot.normal * glm::dot(shift, spot.normal);
    spot.place.position = to_micrometres(spot.place.position);
    return spot;
}

Result<ObjectId> add_object(Level& level, const Addition& addition, const Spot& spot) {
    Scene& scene = level.scene();
    Transaction transaction(scene, "Add " + addition.id);
    auto object = create_at(scene, addition.id, spot.place, rotation_at(addition, spot));
    if (!object) return object;
    if (!addition.component.empty())
        if (auto set = set_component_json(scene, *object, addition.component, addition.json); !set)
            return fail(set.error());
    if (auto rested = rest(scene, *object, spot, addition.lift); !rested) return fail(rested.error());
    transaction.commit();
    return object;
}

Result<ObjectId> add_file(Level& level, const std::filesystem::path& file, const Spot& spot) {
    Scene& scene = level.scene();
    const std::string name = file.filename().string();
    Transaction transaction(scene, "Add " + name);
    auto object = create_at(scene, name.substr(0, name.find('.')), spot.place, facing_at(spot));
    if (!object) return object;
    if (auto set = set_file_component(level, *object, file); !set) return fail(set.error());
    if (auto rested = rest(scene, *object, spot, 0); !rested) return fail(rested.error());
    transaction.commit();
    level.reconcile();
    return object;
}

Result<> assign_material(Scene& scene, std::span<const ObjectId> objects, const std::string& material) {
    Transaction transaction(scene, "Assign Material");
    bool any = false;
    for (const ObjectId top : topmost(scene, objects)) {
        std::vector<ObjectId> subtree = descendants(scene, top);
        subtree.push_back(top);
        for (const ObjectId object : subtree)
            if (!scene.instance_of(object)) any |= paint(scene, object, material);
    }
    if (!any) return fail("nothing-selected", "Nothing here takes a material. Select a brush, a mesh or a decal.");
    transaction.commit();
    return {};
}

Result<std::string> add_material(Scene& scene, const std::string& wanted, const Material& material) {
    std::string name = wanted;
    for (int number = 2; scene.material(name); ++number) name = fmt::format("{}-{}", wanted, number);
    Transaction transaction(scene, "Add Material");
    if (const Result<> set = scene.set_material(name, material); !set) return fail(set.error());
    transaction.commit();
    return name;
}

Result<ObjectId> add_room(Scene& scene, const Place& floor_centre, const dvec3& size) {
    return add_lit_room(scene, floor_centre, size, {});
}

} // namespace fold::editing
