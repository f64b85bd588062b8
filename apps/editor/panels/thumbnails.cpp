#include "panels/thumbnails.hpp"

#include <foldspace/editing/free_camera.hpp>

namespace fold::editor {
namespace {

QImage small_copy(const Image& image, QImage::Format format) {
    const QImage whole(image.rgba.data(), static_cast<int>(image.width), static_cast<int>(image.height), format);
    return whole.scaled(Thumbnails::side, Thumbnails::side, Qt::KeepAspectRatio, Qt::SmoothTransformation).copy();
}

} // namespace

QImage Thumbnails::picture_of(Scene& scene, const Bounds& bounds) {
    constexpr double fov_degrees = 30;
    if (!renderer_) renderer_ = Renderer::create();
    if (!*renderer_ || bounds.empty()) return {};
    (void)scene.set_root_environment({.background = vec3(0.04F), .ambient = vec3(0.5F)});
    (void)scene.set(*scene.create({.transform = {.rotation = rotation_from_degrees({-50, -15, 0})}}),
                    Light{.type = LightType::directional, .intensity = 2.2, .shadows = false});
    const dquat facing = rotation_from_degrees({-22, 30, 0});
    const double distance = glm::length(bounds.size()) / 2 / std::sin(glm::radians(fov_degrees) / 2);
    const Eye eye{.pose = {to_matrix({bounds.centre() + facing * dvec3(0, 0, distance), facing})},
                  .camera = {.fov_degrees = fov_degrees, .near = distance / 100},
                  .cut = true};
    // Drawn plainly at twice the size, which needs fewer shaders than anti-aliasing does.
    Renderer& renderer = **renderer_;
    const Result<Image> picture =
        renderer.draw(scene, eye, {.width = 2 * side, .height = 2 * side, .plain = true}).and_then([&] {
            return renderer.picture();
        });
    if (!picture) renderer_.reset();
    return picture ? small_copy(*picture, QImage::Format_RGBX8888) : QImage();
}

void Thumbnails::of_material(const std::shared_ptr<const Material>& material, Taker take) {
    const auto work = [this, material] {
        Scene scene;
        (void)scene.set_material("shown", *material);
        (void)scene.set(*scene.create({}), Primitive{.material = "shown"});
        return picture_of(scene, {dvec3(-0.46), dvec3(0.46)});
    };
    worker_.start(work, std::move(take));
}

void Thumbnails::of_file(const std::shared_ptr<AssetLibrary>& assets, const std::filesystem::path& file, bool is_image,
                         Taker take) {
    const auto work = [this, assets, file, is_image] {
        if (is_image) {
            // The level's library may keep no pixels.
            const auto image = AssetLibrary().image(file);
            return image ? small_copy(**image, QImage::Format_RGBA8888) : QImage();
        }
        const auto model = assets->model(file);
        if (!model) return QImage();
        Scene scene;
        (void)scene.set(*scene.create({}), ModelInstance{.model = *model});
        return picture_of(scene, (*model)->bounds);
    };
    worker_.start(work, std::move(take));
}

} // namespace fold::editor
