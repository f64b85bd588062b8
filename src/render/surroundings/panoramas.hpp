#pragma once

#include "render/common/image_upload.hpp"

#include <foldspace/assets/texture.hpp>

namespace fold::render {

/// A sky on the GPU.
struct Panorama {
    gpu::Image image;
    gpu::Image dome;
    float scale = 1; ///< The radiance that a texel of 1 stands for.
};

/// A sky's image, ready to be sent.
struct PackedPanorama {
    struct Texels {
        uvec2 size{0};
        VkFormat format = VK_FORMAT_UNDEFINED;
        std::vector<uint> words;
    };

    Texels shown;
    Texels reduced; ///< For the dome. It is empty where the shown one is small enough.
    float scale = 1;
};

/// Numbers that are negative or not finite count as zero. With `compresses`, a large image is shown from blocks.
/// Any thread may call it.
PackedPanorama pack_panorama(const HdrImage& source, bool compresses);

/// A sky's image on its way to the GPU.
class PanoramaUpload {
public:
    explicit PanoramaUpload(PackedPanorama packed);
    PanoramaUpload(const PanoramaUpload&) = delete;
    PanoramaUpload& operator=(const PanoramaUpload&) = delete;
    ~PanoramaUpload();

    /// Sends as much as the update admits, and gives the sky once it is whole.
    std::optional<Panorama> send(const Recording& recording, Loading& loading);

private:
    PackedPanorama packed_;
    ImageUpload shown_;
    ImageUpload reduced_;
};

/// For a sun of one lux that stands `elevation` radians over −Z. It reuses the images of an earlier atmosphere.
void paint_atmosphere(const Recording& recording, Panorama& panorama, double elevation, double haze, vec3 ground_color);

} // namespace fold::render
