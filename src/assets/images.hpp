#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/core/result.hpp>

#include <filesystem>
#include <string_view>

namespace fold {

/// Decodes a PNG, JPEG, WebP, TGA or BMP. Errors call it `name`.
Result<Image> decode_image(std::string_view bytes, std::string_view name);
/// The same, but without `keeps_pixels` a large image is only checked, and holds `bytes` in place of its pixels.
Result<Image> load_image(std::string_view bytes, std::string_view name, bool keeps_pixels);
/// A copy that has its pixels, whichever way the image is held.
Result<Image> with_pixels(const Image& image);
Result<HdrImage> with_pixels(const HdrImage& image);

Result<Image> read_image(const std::filesystem::path& path, bool keeps_pixels = true);
Result<HdrImage> read_hdr_image(const std::filesystem::path& path, bool keeps_pixels = true);

/// The finished picture of an OpenEXR file, in whichever part and layer it is. Luminance alone gives grey.
Result<HdrImage> decode_exr_colors(std::string_view bytes, std::string_view name);

Result<> check_image_size(std::int64_t width, std::int64_t height, std::string_view name);
/// One bad texel would spread through every filtered copy of a sky.
vec3 finite_radiance(vec3 radiance);

} // namespace fold
