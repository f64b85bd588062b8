#include "assets/gltf/glb.hpp"

#include "assets/gltf/document.hpp"

#include <cstring>

namespace fold::gltf {
namespace {

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
/// A chunk should be padded to a multiple of four bytes. Writers leave the padding out of the file, or of a length.
constexpr std::size_t most_padding = 3;

std::size_t glb_word(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

/// The content of the chunk that starts `rest`, or nothing if no chunk of that type does.
std::string_view take_chunk(std::string_view& rest, std::string_view type) {
    for (std::size_t start = 0; start <= most_padding && start + chunk_header_bytes <= rest.size(); ++start) {
        if (rest.substr(start + 4, 4) != type) continue;
        const std::size_t length = glb_word(rest, start);
        rest.remove_prefix(start + chunk_header_bytes);
        if (length > rest.size() + most_padding) throw Failure(bad_model, "it is cut short");
        return rest.substr(0, length);
    }
    return {};
}

} // namespace

Chunks split_glb(std::string_view file) {
    // Both chunks may lack their padding.
    if (file.size() < glb_header_bytes + chunk_header_bytes || glb_word(file, 8) > file.size() + 2 * most_padding)
        throw Failure(bad_model, "it is cut short");
    if (glb_word(file, 4) != 2) throw Failure(bad_model, "it is not of version 2");
    std::string_view rest = file.substr(glb_header_bytes);
    std::string_view json = take_chunk(rest, "JSON");
    if (json.empty()) throw Failure(bad_model, "its first chunk is not JSON");

    // A length that counts padding which is not there reaches into the next chunk's header.
    constexpr std::string_view binary_type{"BIN\0", 4};
    for (std::size_t absent = 1; absent <= most_padding && absent < json.size(); ++absent) {
        const std::size_t end = json.size() - absent;
        if (end + chunk_header_bytes <= rest.size() && rest.substr(end + 4, 4) == binary_type) {
            json = json.substr(0, end);
            break;
        }
    }
    rest.remove_prefix(json.size());
    return {json, take_chunk(rest, binary_type)};
}

} // namespace fold::gltf
