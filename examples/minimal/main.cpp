// Builds a meadow with a door that opens on a desert, and saves a picture of it as door.png.
#include <foldspace/render/renderer.hpp>

#include <iostream>

using namespace fold;

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

int main() try {
    Scene scene;
    const auto add = [&](ObjectId parent, const Transform& transform, const auto& component) {
        const ObjectId object = must(scene.create({.parent = parent, .transform = transform}));
        must(scene.set(object, component));
        return object;
    };
    scene.set_material("grass", {.base_color = {0.1F, 0.3F, 0.05F, 1}});
    scene.set_material("sand", {.base_color = {0.8F, 0.45F, 0.2F, 1}});

    const ObjectId meadow; // No parent: the root space.
    add(meadow, {}, Primitive{.shape = Shape::plane, .size = {200, 1, 200}, .material = "grass"});
    add(meadow, {.position = {0, 1, 0}}, Portal{.link = "door"});

    const ObjectId desert = add({}, {}, Space{.background = vec3(1, 0.4F, 0.2F)});
    add(desert, {}, Primitive{.shape = Shape::plane, .size = {200, 1, 200}, .material = "sand"});
    add(desert, {.position = {0, 1, 0}}, Portal{.link = "door"});
    add(desert, {.position = {0.9, 0.5, 3}}, Primitive{.shape = Shape::sphere});
    add(desert, {.rotation = look_rotation({1, -1, 0.5})}, Light{.type = LightType::directional, .intensity = 3});

    const ObjectId camera = add(meadow, {.position = {0.8, 1.2, 2.8}}, Camera{});
    auto renderer = must(Renderer::create());
    must(renderer.draw(scene, {.pose = scene.pose(camera)}, {.width = 640, .height = 360}));
    must(renderer.refine(7));
    must(save_png("door.png", must(renderer.picture())));
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
