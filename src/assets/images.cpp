#include "assets/images.hpp"

#include "core/files.hpp"

#include <foldspace/core/profile.hpp>

#include <fmt/core.h>
#include <glm/gtc/color_space.hpp>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <span>

// Error "bad-image": An image cannot be decoded, or has no channel that can be shown.

namespace fold {
namespace {

constexpr int max_image_side = 16384;
constexpr std::uintmax_t max_file_bytes = 1 << 30;
/// An image gives up its pixels only for this many bytes or more.
constexpr std::size_t least_saving = 128 << 10;
constexpr std::string_view exr_signature = "\x76\x2f\x31\x01";
constexpr std::string_view ktx_signature = "\xabKTX";

template <class T>
using Decoded = std::unique_ptr<T, decltype(&stbi_image_free)>;

const stbi_uc* data_of(std::string_view bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

int size_of(std::string_view bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), max_file_bytes));
}

tl::unexpected<Error> undecodable(std::string_view name, const char* cause) {
    return fail("bad-image", fmt::format("{} cannot be decoded ({}). Save it again as a PNG or JPEG.", name,
                                         cause != nullptr ? cause : "it is damaged"));
}

Result<> check_header(std::string_view bytes, std::string_view name) {
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(data_of(bytes), size_of(bytes), &width, &height, nullptr) == 0)
        return undecodable(name, "its format is unknown, or its header is damaged or names too many pixels");
    return check_image_size(width, std::abs(std::int64_t{height}), name); // A top-down BMP has a negative height.
}

Result<Image> decode_webp(std::string_view bytes, std::string_view name) {
    WebPBitstreamFeatures features{};
    if (WebPGetFeatures(data_of(bytes), bytes.size(), &features) != VP8_STATUS_OK) return undecodable(name, nullptr);
    if (features.has_animation != 0) return undecodable(name, "it is an animation");
    if (auto fits = check_image_size(features.width, features.height, name); !fits) return fail(fits.error());
    Image image{static_cast<std::uint32_t>(features.width), static_cast<std::uint32_t>(features.height)};
    image.rgba.resize(std::size_t{4} * image.width * image.height);
    if (WebPDecodeRGBAInto(data_of(bytes), bytes.size(), image.rgba.data(), image.rgba.size(), 4 * features.width) ==
        nullptr)
        return undecodable(name, nullptr);
    return image;
}

Result<HdrImage> decode_radiance(std::string_view bytes, std::string_view name) {
    if (auto header = check_header(bytes, name); !header) return fail(header.error());
    int width = 0;
    int height = 0;
    const Decoded<float> rgb(stbi_loadf_from_memory(data_of(bytes), size_of(bytes), &width, &height, nullptr, 3),
                             stbi_image_free);
    if (!rgb) return undecodable(name, stbi_failure_reason());
    HdrImage image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image.pixels.resize(std::size_t{image.width} * image.height);
    const float* next = rgb.get();
    for (vec3& pixel : image.pixels) {
        pixel = finite_radiance({next[0], next[1], next[2]});
        next += 3;
    }
    return image;
}

HdrImage to_linear(const Image& image) {
    std::array<float, 256> decoded;
    for (std::size_t code = 0; code < decoded.size(); ++code)
        decoded[code] = glm::convertSRGBToLinear(vec3(static_cast<float>(code) / 255)).x;
    HdrImage linear{image.width, image.height};
    linear.pixels.reserve(image.rgba.size() / 4);
    for (std::size_t i = 0; i < image.rgba.size(); i += 4)
        linear.pixels.emplace_back(decoded[image.rgba[i]], decoded[image.rgba[i + 1]], decoded[image.rgba[i + 2]]);
    return linear;
}

Result<HdrImage> decode_hdr_image(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with(exr_signature)) return decode_exr_colors(bytes, name);
    if (stbi_is_hdr_from_memory(data_of(bytes), size_of(bytes)) != 0) return decode_radiance(bytes, name);
    return decode_image(bytes, name).map(to_linear);
}

template <class Picture>
Result<Picture> decoded_again(const Picture& held, Result<Picture> (*decode)(std::string_view, std::string_view)) {
    if (held.encoded.empty()) return held;
    Result<Picture> decoded = decode(held.encoded, "An image");
    if (decoded && (decoded->width != held.width || decoded->height != held.height))
        return fail("bad-image", "An image's size is not that of its encoded bytes.");
    return decoded;
}

} // namespace

Result<> check_image_size(std::int64_t width, std::int64_t height, std::string_view name) {
    if (width < 1 || height < 1) return undecodable(name, "it has no pixels");
    if (std::max(width, height) <= max_image_side) return {};
    return fail("image-too-large", fmt::format("{} is {}x{} pixels, and the limit is {} a side. Scale it down.", name,
                                               width, height, max_image_side));
}

vec3 finite_radiance(vec3 radiance) {
    for (int i = 0; i < 3; ++i) radiance[i] = radiance[i] > 0 ? std::min(radiance[i], 1e9F) : 0;
    return radiance;
}

Result<Image> decode_image(std::string_view bytes, std::string_view name) {
    const ProfileSpan span("decode an image");
    if (bytes.starts_with("RIFF") && bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP")
        return decode_webp(bytes, name);
    if (bytes.starts_with(ktx_signature)) return undecodable(name, "it is a KTX file, which is not supported");
    if (auto header = check_header(bytes, name); !header) return fail(header.error());
    int width = 0;
    int height = 0;
    const Decoded<stbi_uc> rgba(stbi_load_from_memory(data_of(bytes), size_of(bytes), &width, &height, nullptr, 4),
                                stbi_image_free);
    if (!rgba) return undecodable(name, stbi_failure_reason());
    Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image.rgba.assign(rgba.get(), rgba.get() + std::size_t{4} * image.width * image.height);
    return image;
}

Result<Image> load_image(std::string_view bytes, std::string_view name, bool keeps_pixels) {
    Result<Image> image = decode_image(bytes, name);
    if (keeps_pixels || !image || bytes.size() + least_saving > image->rgba.size()) return image;
    return Image{.width = image->width, .height = image->height, .encoded = std::string(bytes)};
}

Result<Image> with_pixels(const Image& image) {
    return decoded_again(image, decode_image);
}

Result<HdrImage> with_pixels(const HdrImage& image) {
    return decoded_again(image, decode_hdr_image);
}

Result<Image> read_image(const std::filesystem::path& path, bool keeps_pixels) {
    const Result<std::string> bytes = read_file(path, max_file_bytes);
    if (!bytes) return fail(bytes.error());
    return load_image(*bytes, path.string(), keeps_pixels);
}

Result<HdrImage> read_hdr_image(const std::filesystem::path& path, bool keeps_pixels) {
    Result<std::string> bytes = read_file(path, max_file_bytes);
    if (!bytes) return fail(bytes.error());
    Result<HdrImage> image = decode_hdr_image(*bytes, path.string());
    if (keeps_pixels || !image || bytes->size() + least_saving > std::span(image->pixels).size_bytes()) return image;
    return HdrImage{.width = image->width, .height = image->height, .encoded = std::move(*bytes)};
}

} // namespace fold
