#include "assets/gltf/meshopt.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace fold::gltf {
namespace {

enum class Packing { attributes, triangles, indices };
enum class PackingFilter { none, octahedral, quaternion, exponential, color };

bool suits(Packing mode, PackingFilter filter, std::size_t count, std::size_t stride) {
    if (mode == Packing::triangles && count % 3 != 0) return false;
    if (mode != Packing::attributes) return (stride == 2 || stride == 4) && filter == PackingFilter::none;
    if (filter == PackingFilter::quaternion) return stride == 8;
    if (filter == PackingFilter::octahedral || filter == PackingFilter::color) return stride == 4 || stride == 8;
    return stride > 0 && stride % 4 == 0;
}

bool decode_stream(Packing mode, std::string_view packed, std::size_t stride, std::span<char> elements) {
    constexpr char attributes_v1 = '\xa1';
    if (mode == Packing::attributes && packed.starts_with(attributes_v1))
        return decode_attributes_v1(packed, stride, elements);
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    constexpr std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                              meshopt_decodeIndexSequence};
    return decoders[static_cast<std::size_t>(mode)](elements.data(), elements.size() / stride, stride,
                                                    reinterpret_cast<const unsigned char*>(packed.data()),
                                                    packed.size()) == 0;
}

/// From luma, orange and green chroma, and alpha, to RGBA. Alpha's highest set bit says how many bits the others have.
template <class Channel>
void undo_color_filter(std::span<char> elements) {
    constexpr double full = std::numeric_limits<Channel>::max();
    std::array<Channel, 4> color{};
    for (std::size_t offset = 0; offset < elements.size(); offset += sizeof color) {
        std::memcpy(color.data(), &elements[offset], sizeof color);
        const int largest = std::max((1 << std::bit_width(color[3])) - 1, 1);
        const int luma = color[0];
        const auto orange = static_cast<std::make_signed_t<Channel>>(color[1]);
        const auto green = static_cast<std::make_signed_t<Channel>>(color[2]);
        const int short_alpha = color[3] & (largest >> 1);
        const std::array rgba{luma + orange - green, luma + green, luma - orange - green,
                              short_alpha * 2 + short_alpha % 2};
        for (std::size_t i = 0; i < color.size(); ++i)
            color[i] = static_cast<Channel>(std::lround(std::clamp(rgba[i], 0, largest) * full / largest));
        std::memcpy(&elements[offset], color.data(), sizeof color);
    }
}

void undo_filter(PackingFilter filter, std::size_t stride, std::span<char> elements) {
    const std::size_t count = elements.size() / stride;
    switch (filter) {
    case PackingFilter::none: break;
    case PackingFilter::octahedral: meshopt_decodeFilterOct(elements.data(), count, stride); break;
    case PackingFilter::quaternion: meshopt_decodeFilterQuat(elements.data(), count, stride); break;
    case PackingFilter::exponential: meshopt_decodeFilterExp(elements.data(), count, stride); break;
    case PackingFilter::color:
        stride == 4 ? undo_color_filter<std::uint8_t>(elements) : undo_color_filter<std::uint16_t>(elements);
        break;
    }
}

} // namespace

std::string decode_meshopt(Document& document, const JsonField& packing, std::string_view packed) {
    const std::size_t count = packing["count"].below(std::size_t{1} << 32);
    const std::size_t stride = packing["byteStride"].below(257);
    const auto mode = static_cast<Packing>(packing["mode"].choice({"ATTRIBUTES", "TRIANGLES", "INDICES"}, 0));
    const auto filter = static_cast<PackingFilter>(
        packing["filter"].choice({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}, 0));
    if (!suits(mode, filter, count, stride))
        packing.refuse("has a stride or count that does not suit its mode and filter");
    document.spend(count * stride / 4, packing);
    std::string elements(count * stride, '\0');
    if (!decode_stream(mode, packed, stride, elements)) packing.refuse("is damaged");
    undo_filter(filter, stride, elements);
    return elements;
}

} // namespace fold::gltf
