#pragma once

#include "document/errands.hpp"

#include <foldspace/assets/library.hpp>
#include <foldspace/render/renderer.hpp>

#include <QImage>

namespace fold::editor {

/// Makes small pictures of materials, models and images, one at a time on another thread. It has a renderer of its own,
/// which it starts when it first needs one.
class Thumbnails {
public:
    static constexpr int side = 96;
    /// It is called on the window's thread, with a null image if there can be none.
    using Taker = std::function<void(const QImage&)>;

    void of_material(const std::shared_ptr<const Material>& material, Taker take);
    void of_file(const std::shared_ptr<AssetLibrary>& assets, const std::filesystem::path& file, bool is_image,
                 Taker take);

private:
    /// Only the worker calls it.
    QImage picture_of(Scene& scene, const Bounds& bounds);

    std::optional<Result<Renderer>> renderer_;
    Errands worker_{Errands::Order::one_at_a_time};
};

} // namespace fold::editor
