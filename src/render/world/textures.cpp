#include "render/world/textures.hpp"

#include "assets/images.hpp"
#include "render/checks.hpp"

#include <algorithm>
#include <bit>

namespace fold::render {
namespace {

/// Smaller images are often palettes, whose colours should stay exact, and take little room anyway.
constexpr std::size_t least_compressed_pixels = std::size_t{256} * 256;

} // namespace

void StoredTexture::begin_upload() {
    gpu::ImageDef def{.width = source->width,
                      .height = source->height,
                      .format = content == Content::color ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM,
                      .use = gpu::ImageUse::texture,
                      .levels = static_cast<uint>(std::bit_width(std::max(source->width, source->height)))};
    std::span<const std::byte> bytes = std::as_bytes(std::span(source->rgba));
    if (compressing) {
        blocks = compressing->take();
        def.format = blocks.format;
        bytes = std::as_bytes(std::span(blocks.bytes));
    } else if (decoding) {
        decoded = decoding->take();
        bytes = std::as_bytes(std::span(decoded.rgba));
    }
    compressing.reset();
    decoding.reset();
    upload.emplace(def, bytes);
}

bool StoredTexture::load(const Recording& recording, Loading& loading) {
    if (image) return true;
    const bool is_unfinished = (compressing && !compressing->finished()) || (decoding && !decoding->finished());
    if (is_unfinished && !loading.waits) return false;
    if (!upload) begin_upload();
    image = upload->send(recording, loading);
    if (!image) return false;
    upload.reset();
    // Giving a large allocation back to the system takes milliseconds.
    if (!blocks.bytes.empty() || !decoded.rgba.empty())
        run_in_background([spent = std::pair(std::move(blocks), std::move(decoded))] {});
    return true;
}

std::shared_ptr<StoredTexture> Textures::get(const gpu::Device& device, const Texture& texture,
                                             std::optional<Content> content, const Loading& loading) {
    static const auto white = std::make_shared<const Image>(Image{1, 1, {255, 255, 255, 255}});
    const std::shared_ptr<const Image>& source = texture.image ? texture.image : white;
    const bool worth_it = std::size_t{source->width} * source->height >= least_compressed_pixels;
    const bool must_be_exact = !content || texture.sampler.nearest || screens_.contains(source);
    const bool compressed = loading.textures == Loading::Textures::compressed && device.has_block_compression() &&
                            worth_it && !must_be_exact;
    const Content kind = compressed || content == Content::color ? *content : Content::data;
    return stored_.get({source.get(), kind, compressed}, [&] {
        value_or_throw(check_image(*source, device.properties().limits.maxImageDimension2D));
        StoredTexture made{source, kind};
        const auto decode = [source] { return value_or_throw(with_pixels(*source)); };
        if (compressed)
            made.compressing.emplace([decode, kind] { return compress(decode(), kind); });
        else if (!source->encoded.empty())
            made.decoding.emplace(decode);
        return made;
    });
}

bool Textures::make_screen(const std::shared_ptr<const Image>& image) {
    std::erase_if(screens_, [](const auto& screen) { return screen.expired(); });
    return screens_.insert(image).second;
}

void Textures::replace(const Recording& recording, const Image& screen, const gpu::Image& picture) const {
    for (const Content content : {Content::color, Content::data})
        if (const auto texture = stored_.find({&screen, content, false}); texture && texture->image)
            recording.commands.copy(picture, texture->image);
}

} // namespace fold::render
