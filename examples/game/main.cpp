// Orbs: three islands, each in a space of its own, are joined in a ring by doors. Collect the orb on each.
// With --demo it plays itself.
#include <foldspace/game/game.hpp>
#include <foldspace/scene/declaration.hpp>
#include <foldspace/scene/interface_components.hpp>

#include <iostream>

namespace {

using namespace fold;

/// Saves keep a component that is declared.
struct Orb {
    static void declare(auto& it) { it.component("Orb", "It is there to be collected."); }
};

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class... Components>
ObjectId add(Scene& scene, ObjectId parent, const Transform& transform, const Components&... components) {
    const ObjectId object = must(scene.create({.parent = parent, .transform = transform}));
    (must(scene.set(object, components)), ...);
    return object;
}

void add_door(Scene& scene, ObjectId island, const Transform& pose, std::size_t link) {
    const ObjectId door = add(scene, island, pose, Portal{.link = std::to_string(link), .width = 2, .height = 3});
    for (const double x : {-1.1, 1.1}) add(scene, door, {.position = {x, 0, 0}}, Primitive{.size = {0.2, 3, 0.3}});
    add(scene, door, {.position = {0, 1.6, 0}}, Primitive{.size = {2.8, 0.2, 0.4}});
}

Result<Level> build_islands() {
    Level level;
    Scene& scene = level.scene();
    add(scene, {}, {}, GameSettings{.title = "Orbs", .gun = false, .flying = false});
    add(scene, {}, {}, Widget{.type = Widget::Type::text, .anchor = Widget::Anchor::top, .offset = {0, 20}});
    scene.set_material("orb", {.emissive = {4, 2.5F, 0.5F}});
    const std::array skies{vec3(0.2F, 0.45F, 0.9F), vec3(0.9F, 0.3F, 0.15F), vec3(0.1F, 0.5F, 0.3F)};
    for (std::size_t i = 0; i < skies.size(); ++i) {
        const ObjectId island = add(scene, {}, {}, Space{.background = skies[i], .ambient = skies[i] / 2.0F});
        add(scene, island, {.position = {0, -0.5, 0}}, Primitive{.shape = Shape::cylinder, .size = {9, 1, 9}});
        add(scene, island, {.rotation = look_rotation({1, -1, -0.5})}, Light{.type = LightType::directional});
        add(scene, island, {.position = {0, 1, -1}}, Orb{}, Collider{.solid = false, .trigger = true},
            Primitive{.shape = Shape::sphere, .size = dvec3(0.4), .material = "orb"});
        add_door(scene, island, {.position = {0, 1.5, 3}, .rotation = rotation_from_degrees({0, 180, 0})}, i);
        add_door(scene, island, {.position = {0, 1.5, -3}}, (i + 1) % skies.size());
        if (i == 0) add(scene, island, {.position = {0, 0, 2}}, Player{});
    }
    return level;
}

void apply_rules(Playthrough& game) {
    World& world = game.world();
    Scene& scene = world.scene();
    for (const PhysicsEvent& event : world.events())
        if (event.kind == PhysicsEvent::Kind::trigger_entered && scene.get<Orb>(event.other) != nullptr)
            must(scene.destroy(event.other));
    if (world.character()->centre.position.y < -20) world.respawn();

    const ObjectId counter = scene.with<Widget>().front();
    Widget shown = *scene.get<Widget>(counter);
    const std::size_t left = scene.with<Orb>().size();
    shown.text = left == 0 ? "You found them all" : "Orbs left: " + std::to_string(left);
    must(scene.set(counter, shown));
}

} // namespace

int main(int count, char** arguments) try {
    const bool demo = count > 1 && std::string_view(arguments[1]) == "--demo";
    must(register_component<Orb>());
    Playthrough playthrough = must(Playthrough::take(must(build_islands()), build_islands));
    playthrough.add_system(apply_rules);

    GameDef def{.name = "orbs", .picture = {.depth = 6}};
    if (demo) def.input = {{.move = dvec2(0, 1)}};
    Game game = must(Game::open(std::move(playthrough), def));
    while (must(game.frame())) {
        World& world = game.playthrough()->world();
        if (!demo || !world.scene().with<Orb>().empty()) continue;
        std::cout << "Won after " << world.character()->crossings << " doors.\n";
        break;
    }
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
