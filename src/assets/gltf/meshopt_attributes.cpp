// The stream is a header byte, blocks of elements, padding and a tail. A block holds each element's difference from the
// one before, as a plane for each byte of the element. The tail holds the element before the first, then how each
// channel of four bytes takes its differences.
#include "assets/gltf/meshopt.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace fold::gltf {
namespace {

constexpr std::size_t channel_bytes = 4;
constexpr std::size_t deltas_a_group = 16;
constexpr std::size_t most_block_elements = 256;
constexpr std::size_t most_block_bytes = 8192;
constexpr std::size_t least_tail_bytes = 24;

using DeltaPlane = std::array<std::uint8_t, most_block_elements>;

/// Gives zeros past its end, and remembers that it did.
class PackedBytes {
public:
    explicit PackedBytes(std::string_view bytes) : bytes_(bytes) {}

    std::uint8_t at(std::size_t offset) const {
        return offset < bytes_.size() ? static_cast<std::uint8_t>(bytes_[offset]) : 0;
    }
    std::uint8_t next() { return at(read_++); }
    /// Returns the offset of what it passed.
    std::size_t skip(std::size_t count) { return std::exchange(read_, read_ + count); }
    /// One of a run of two-bit fields, lowest first.
    unsigned two_bits(std::size_t offset, std::size_t index) const {
        return at(offset + index / 4) >> (index % 4 * 2) & 3U;
    }

    bool overran() const { return read_ > bytes_.size(); }
    bool ended_exactly() const { return read_ == bytes_.size(); }

private:
    std::string_view bytes_;
    std::size_t read_ = 0;
};

/// A field of fewer than eight bits that are all set stands for a whole byte, which follows the group.
void read_delta_group(PackedBytes& stream, unsigned bits, std::span<std::uint8_t> group) {
    if (bits == 0) return;
    const std::size_t fields = stream.skip(deltas_a_group * bits / 8);
    const unsigned all_set = (1U << bits) - 1;
    for (std::size_t i = 0; i < group.size(); ++i) {
        const std::size_t place = i * bits % 8;
        const std::size_t shift = bits == 1 ? place : 8 - bits - place;
        const unsigned field = stream.at(fields + i * bits / 8) >> shift & all_set;
        group[i] = bits < 8 && field == all_set ? stream.next() : static_cast<std::uint8_t>(field);
    }
}

DeltaPlane read_delta_plane(PackedBytes& stream, unsigned control, std::size_t count) {
    constexpr unsigned all_zero = 2;
    constexpr unsigned literal = 3;
    DeltaPlane plane{};
    if (control == all_zero) return plane;
    if (control == literal) {
        for (std::size_t i = 0; i < count; ++i) plane[i] = stream.next();
        return plane;
    }
    // Control 0 chooses among the first four widths, and control 1 among the last four.
    constexpr std::array<unsigned, 5> widths{0, 1, 2, 4, 8};
    const std::size_t groups = (count + deltas_a_group - 1) / deltas_a_group;
    const std::size_t choices = stream.skip((groups + 3) / 4);
    for (std::size_t group = 0; group < groups; ++group)
        read_delta_group(stream, widths[control + stream.two_bits(choices, group)],
                         std::span(plane).subspan(group * deltas_a_group, deltas_a_group));
    return plane;
}

/// Adds zigzag-coded differences to a word, in lanes of `bits` that do not carry into each other.
std::uint32_t add_in_lanes(std::uint32_t before, std::uint32_t deltas, unsigned bits) {
    const std::uint32_t mask = (1U << bits) - 1;
    std::uint32_t after = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const std::uint32_t coded = deltas >> shift & mask;
        const std::uint32_t difference = coded % 2 == 0 ? coded / 2 : ~(coded / 2);
        after |= (((before >> shift) + difference) & mask) << shift;
    }
    return after;
}

/// A channel's mode is in the low half of a byte. The high half is the rotation of a rotated exclusive or.
enum ChannelMode : std::uint8_t { byte_differences, short_differences, rotated_xor };

bool is_channel_mode(char mode) {
    return mode == byte_differences || mode == short_differences || (mode & 15) == rotated_xor;
}

std::uint32_t next_channel_value(std::uint32_t before, std::uint32_t deltas, std::uint8_t mode) {
    if (mode == byte_differences) return add_in_lanes(before, deltas, 8);
    if (mode == short_differences) return add_in_lanes(before, deltas, 16);
    return before ^ std::rotr(deltas, mode >> 4);
}

/// `before` is the element that precedes the block.
void read_block(PackedBytes& stream, std::string_view modes, const char* before, std::span<char> block) {
    const std::size_t stride = modes.size() * channel_bytes;
    const std::size_t count = block.size() / stride;
    const std::size_t controls = stream.skip(modes.size());
    for (std::size_t channel = 0; channel < modes.size(); ++channel) {
        const std::size_t first_byte = channel * channel_bytes;
        std::array<DeltaPlane, channel_bytes> planes{};
        for (std::size_t byte = 0; byte < channel_bytes; ++byte)
            planes[byte] = read_delta_plane(stream, stream.two_bits(controls, first_byte + byte), count);
        std::uint32_t value = 0;
        std::memcpy(&value, before + first_byte, channel_bytes);
        for (std::size_t i = 0; i < count; ++i) {
            const auto deltas =
                std::bit_cast<std::uint32_t>(std::array{planes[0][i], planes[1][i], planes[2][i], planes[3][i]});
            value = next_channel_value(value, deltas, static_cast<std::uint8_t>(modes[channel]));
            std::memcpy(&block[i * stride + first_byte], &value, channel_bytes);
        }
    }
}

} // namespace

bool decode_attributes_v1(std::string_view packed, std::size_t stride, std::span<char> elements) {
    const std::size_t tail_bytes = stride + stride / channel_bytes;
    const std::size_t padded_tail_bytes = std::max(tail_bytes, least_tail_bytes);
    if (packed.size() <= padded_tail_bytes) return false;
    const std::string_view tail = packed.substr(packed.size() - tail_bytes);
    const std::string_view modes = tail.substr(stride);
    if (!std::ranges::all_of(modes, is_channel_mode)) return false;

    PackedBytes stream(packed.substr(1, packed.size() - 1 - padded_tail_bytes));
    const std::size_t whole_groups = most_block_bytes / stride / deltas_a_group;
    const std::size_t block_bytes = std::min(whole_groups * deltas_a_group, most_block_elements) * stride;
    for (std::size_t start = 0; start < elements.size() && !stream.overran(); start += block_bytes)
        read_block(stream, modes, start == 0 ? tail.data() : &elements[start - stride],
                   elements.subspan(start, std::min(block_bytes, elements.size() - start)));
    return stream.ended_exactly();
}

} // namespace fold::gltf
