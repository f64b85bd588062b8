#include "scene/erased.hpp"
#include "scene/names.hpp"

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

constexpr double wall_thickness = 0.2;
constexpr double lamp_share_of_height = 0.75;
constexpr double candela_a_square_metre = 0.25;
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

std::string lower_case_name(const std::filesystem::path& file) {
    std::string name = file.filename().string();
    for (char& letter : name)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return name;
}

Result<> set_file_component(Level& level, ObjectId object, const std::filesystem::path& file) {
    const std::string name = lower_case_name(file);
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
    const auto object = create_at(scene, addition.id, spot.place, rotation_from_degrees(addition.rotation_degrees));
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
    const auto object = create_at(scene, name.substr(0, name.find('.')), spot.place);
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
    if (!any) return fail("nothing-selected", "Nothing here takes a material. Select a mesh or a decal.");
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
    Transaction transaction(scene, "Add Room");
    const auto room = create_at(scene, "room", floor_centre);
    if (!room) return room;

    // Neighbouring rooms differ in colour, so that a door between them shows.
    constexpr std::array<std::array<float, 3>, 4> tints{
        {{0.62F, 0.57F, 0.48F}, {0.22F, 0.38F, 0.52F}, {0.55F, 0.24F, 0.16F}, {0.27F, 0.45F, 0.26F}}};
    std::size_t rooms = 0;
    for (const std::string& name : scene.material_names()) rooms += name.starts_with("walls") ? 1 : 0;
    const auto& tint = tints[rooms % tints.size()];
    const std::string walls = add_material(scene, "walls", {.base_color = {tint[0], tint[1], tint[2], 1}}).value();
    if (!scene.material("floor")) (void)scene.set_material("floor", {.base_color = {0.24F, 0.2F, 0.17F, 1}});

    Result<> made;
    const auto add = [&](std::string_view id, const Transform& transform, const auto& component) {
        if (!made) return;
        made = scene.create({.id = fresh_id(scene, id), .parent = *room, .transform = transform})
                   .and_then([&](ObjectId object) { return scene.set(object, component); });
    };
    const dvec3 outer = size + 2 * wall_thickness;
    const dvec3 reach = (size + wall_thickness) / 2.0;
    add("floor", {{0, -wall_thickness / 2, 0}}, Primitive{Shape::box, {outer.x, wall_thickness, outer.z}, "floor"});
    for (const double side : {-1.0, 1.0}) {
        add("wall", {{0, size.y / 2, side * reach.z}}, Primitive{Shape::box, {outer.x, size.y, wall_thickness}, walls});
        add("wall", {{side * reach.x, size.y / 2, 0}}, Primitive{Shape::box, {wall_thickness, size.y, size.z}, walls});
    }
    add("ceiling", {{0, size.y, 0}, rotation_from_degrees({0, 0, 180})},
        Primitive{Shape::plane, {size.x, 1, size.z}, walls});
    const double lamp_millimetres = std::round(size.y * (1000 * lamp_share_of_height));
    add("lamp", {{0, lamp_millimetres / 1000, 0}},
        Light{.color = {1, 0.92F, 0.8F}, .intensity = size.x * size.z * candela_a_square_metre});
    if (!made) return fail(made.error());
    transaction.commit();
    return room;
}

} // namespace fold::editing
