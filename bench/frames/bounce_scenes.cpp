#include "builder.hpp"
#include "scenes.hpp"

#include <foldspace/level/level.hpp>
#include <foldspace/render/cameras.hpp>

namespace fold::bench {

Setting bouncing(Setting setting) {
    setting.scene.set_bounces(true);
    return setting;
}

Setting behind_a_door(const std::filesystem::path& model) {
    constexpr dvec2 door_size(2.4, 2.6);
    Builder builder(true);
    builder.scene = std::move(must(Level::open(model)).scene());
    Scene& scene = builder.scene;
    must(scene.set_root_environment({.background = vec3(30), .ambient = vec3(30)}));
    const Eye own = must(choose_eye(scene, "", door_size.x / door_size.y));
    const ObjectId at_camera = builder.folder({}, to_transform(own.pose.space_from_local));
    const Portal door{.link = "porch", .width = door_size.x, .height = door_size.y};
    builder.with(builder.folder(at_camera, {{0, -0.1, -1}, rotation_from_degrees({0, 180, 0})}), door);

    const ObjectId porch = builder.with(builder.folder({}), Space{.background = vec3(0), .ambient = vec3(0)});
    builder.with(builder.folder(porch, {.position = {0, door_size.y / 2, 0}}), door);
    builder.box(porch, {-3, -0.2, -0.2}, {3, 0, 4}, "");
    builder.box(porch, {-3, 0, -0.2}, {3, 3, 0}, "");
    const auto step = [space = scene.frame_pose(scene.own_frame(porch).value()).space](Scene&, int frame) {
        const dvec3 swaying(0.3 * std::sin(frame / 40.0), 1.4, 1);
        return Eye{.pose = {to_matrix({.position = swaying}), space}};
    };
    return {std::move(scene), step};
}

} // namespace fold::bench
