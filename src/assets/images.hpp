#pragma once

#include <foldspace/assets/texture.hpp>
#include <foldspace/core/result.hpp>

#include <filesystem>
#include <string_view>

namespace fold {

/// Decodes a PNG, JPEG, TGA or BMP. Errors call it `name`.
Result<Image> decode_image(std::string_view bytes, std::string_view name);

Result<Image> read_image(const std::filesystem::path& path);
Result<HdrImage> read_hdr_image(const std::filesystem::path& path);

} // namespace fold
