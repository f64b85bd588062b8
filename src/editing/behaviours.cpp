#include "level/running/members.hpp"

#include <foldspace/editing/behaviours.hpp>
#include <foldspace/editing/building.hpp>
#include <foldspace/level/fields.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/script/scripts.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

struct BehaviourShape {
    StockScript stock;
    const char* component;
    const char* json;
    double lift;
};

constexpr const char* doorway_trigger = R"({"trigger": true, "size": [2, 2.4, 1]})";
constexpr BehaviourShape behaviour_shapes[] = {
    {StockScript::button, "mesh", R"({"size": [0.25, 0.25, 0.1]})", 0.05},
    {StockScript::pressure_plate, "collider", R"({"trigger": true, "size": [1.1, 0.3, 1.1]})", 0.15},
    {StockScript::sliding_door, "mesh", R"({"size": [1.4, 2.3, 0.15]})", 0},
    {StockScript::lift, "mesh", R"({"size": [2, 0.2, 2]})", 0.1},
    {StockScript::checkpoint, "collider", doorway_trigger, 0},
    {StockScript::kill_volume, "collider", R"({"trigger": true, "size": [4, 1, 4]})", 0},
    {StockScript::level_exit, "collider", doorway_trigger, 0},
};

/// A trigger is not drawn, so a plate gets a pad to be seen by.
Result<> add_pad(Scene& scene, ObjectId plate) {
    const ObjectDef pad{
        .id = fresh_id(scene, scene.id(plate) + "-pad"), .parent = plate, .transform = {{0, -0.125, 0}}};
    return scene.create(pad).and_then([&](ObjectId made) {
        return scene.set(made, Primitive{Shape::cylinder, {1.2, 0.05, 1.2}});
    });
}

} // namespace

Result<ObjectId> add_behaviour(Level& level, StockScript stock, const Spot& spot, ObjectId target) {
    Scene& scene = level.scene();
    Addition addition{.id = name_of(stock)};
    std::ranges::replace(addition.id, '_', '-');
    if (const auto* shape = std::ranges::find(behaviour_shapes, stock, &BehaviourShape::stock);
        shape != std::end(behaviour_shapes))
        addition = {addition.id, shape->component, shape->json, shape->lift};

    Transaction transaction(scene, "Add " + addition.id);
    Result<ObjectId> object = add_object(level, addition, spot);
    if (!object) return object;
    Script script{.stock = stock};
    const bool is_a_switch = stock == StockScript::button || stock == StockScript::pressure_plate;
    if (is_a_switch && scene.get<Script>(target) != nullptr) script.properties.set("target", scene.id(target));
    Result<> made = scene.set(*object, script);
    if (made && stock == StockScript::pressure_plate) made = add_pad(scene, *object);
    if (!made) return fail(made.error());
    transaction.commit();
    return object;
}

std::vector<Influence> influences_in(const Scene& scene) {
    std::vector<Influence> wires;
    const auto add = [&](ObjectId from, ObjectId to, const std::string& label) {
        if (to && to != from) wires.push_back({from, to, label});
    };
    for (const ObjectId object : scene.with<Connections>())
        for (const Connection& connection : scene.get<Connections>(object)->connections)
            add(object, scene.find(connection.target), connection.event);
    for (const ObjectId object : scene.with<Script>()) {
        const Data& properties = scene.get<Script>(object)->properties;
        for (const std::string& key : properties.keys())
            add(object, find_from(scene, object, properties[key].text().value_or("")), key);
    }
    return wires;
}

} // namespace fold::editing
