// Orbs: three islands, each in a space of its own, are joined in a ring by doors. Collect the orb on each.
// W and S walk, A and D turn, and the space bar jumps. With --demo it plays itself, and ends when it has won.
#include <foldspace/runtime/world.hpp>

#include <SDL2/SDL.h>

#include <iostream>

namespace {

using namespace fold;

/// Any copyable type can be a component.
struct Orb {};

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

Scene build_islands() {
    Scene scene;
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
    return scene;
}

void apply_rules(World& world, double /*seconds*/) {
    for (const PhysicsEvent& event : world.events())
        if (event.kind == PhysicsEvent::Kind::trigger_entered && world.scene().get<Orb>(event.other) != nullptr)
            must(world.scene().destroy(event.other));
    if (world.character()->centre.position.y < -20) world.respawn();
}

CharacterInput read_keys(double seconds) {
    const Uint8* down = SDL_GetKeyboardState(nullptr);
    return {.move = {0, down[SDL_SCANCODE_W] - down[SDL_SCANCODE_S]},
            .look_degrees = {120 * seconds * (down[SDL_SCANCODE_D] - down[SDL_SCANCODE_A]), 0},
            .jump = down[SDL_SCANCODE_SPACE] != 0};
}

template <class T>
T* checked(T* made) {
    if (made == nullptr) throw std::runtime_error(SDL_GetError());
    return made;
}

void show(Image picture, SDL_Window* window) {
    const auto width = static_cast<int>(picture.width);
    SDL_Surface* pixels = checked(SDL_CreateRGBSurfaceWithFormatFrom(
        picture.rgba.data(), width, static_cast<int>(picture.height), 32, 4 * width, SDL_PIXELFORMAT_RGBA32));
    SDL_BlitScaled(pixels, nullptr, checked(SDL_GetWindowSurface(window)), nullptr);
    SDL_FreeSurface(pixels);
    SDL_UpdateWindowSurface(window);
}

} // namespace

int main(int count, char** arguments) try {
    const bool demo = count > 1 && std::string_view(arguments[1]) == "--demo";
    Scene scene = build_islands();
    World world(scene, {.player = true});
    world.add_system(apply_rules);
    auto renderer = must(Renderer::create());
    const std::uint32_t detail = renderer.is_software() ? 20 : 80;
    const std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window(
        checked(SDL_CreateWindow("Orbs", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 1280, 720, 0)),
        SDL_DestroyWindow);

    for (Uint64 last = SDL_GetTicks64(); !SDL_QuitRequested();) {
        SDL_FlushEvents(SDL_KEYDOWN, SDL_LASTEVENT); // The keyboard's state is all that this game reads.
        const Uint64 now = SDL_GetTicks64();
        const double seconds = std::min(static_cast<double>(now - last) / 1000, 0.2);
        last = now;
        must(world.advance(seconds, demo ? CharacterInput{.move = {0, 1}} : read_keys(seconds)));

        must(renderer.draw(scene, world.take_eye(), {.width = 16 * detail, .height = 9 * detail, .depth = 6}));
        show(must(renderer.picture()), window.get());
        const std::size_t left = scene.with<Orb>().size();
        SDL_SetWindowTitle(window.get(),
                           left == 0 ? "You found them all" : ("Orbs left: " + std::to_string(left)).c_str());
        if (demo && left == 0) {
            std::cout << "Won after " << world.character()->crossings << " doors.\n";
            break;
        }
    }
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
