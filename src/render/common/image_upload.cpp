#include "render/common/image_upload.hpp"

#include <algorithm>

namespace fold::render {
namespace {

/// A texel, or a block of them.
struct ImageCell {
    uint side = 1;
    std::size_t bytes = 4;
};

ImageCell cell_of(VkFormat format) {
    if (format < VK_FORMAT_BC1_RGB_UNORM_BLOCK || format > VK_FORMAT_BC7_SRGB_BLOCK) return {};
    return {4, format <= VK_FORMAT_BC1_RGBA_SRGB_BLOCK ? 8U : 16U};
}

} // namespace

gpu::Image ImageUpload::send(const Recording& recording, Loading& loading) {
    const ImageCell cell = cell_of(def_.format);
    while (!unsent_.empty()) {
        const uvec2 size = glm::max(uvec2(def_.width, def_.height) >> level_, 1U);
        const uvec2 cells_left = (size - uvec2(0, row_) + cell.side - 1U) / cell.side;
        const std::size_t line_bytes = cells_left.x * cell.bytes;
        const std::size_t affordable = loading.waits ? cells_left.y : loading.spare_bytes / line_bytes;
        const auto lines = static_cast<uint>(std::clamp<std::size_t>(affordable, 1, cells_left.y));
        const std::size_t bytes = lines * line_bytes;
        if (!loading.admit(bytes)) return {};

        if (!image_) image_ = recording.commands.make_image(def_);
        const uint rows = std::min(lines * cell.side, size.y - row_);
        recording.commands.upload_rows(image_, level_, row_, rows, unsent_.first(bytes));
        loading.image_bytes += bytes;
        unsent_ = unsent_.subspan(bytes);
        row_ = (row_ + rows) % size.y;
        if (row_ == 0) ++level_;
        if (unsent_.empty() && level_ < def_.levels) recording.commands.halve_into_lower_levels(image_);
    }
    return image_;
}

} // namespace fold::render
