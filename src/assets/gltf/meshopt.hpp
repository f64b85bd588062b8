#pragma once

#include "assets/gltf/document.hpp"

#include <span>

namespace fold::gltf {

/// The content of a buffer view, from its EXT_meshopt_compression or KHR_meshopt_compression and the bytes that names.
std::string decode_meshopt(Document& document, const JsonField& packing, std::string_view packed);

/// Decodes version 1 of the extension's attribute stream, which meshoptimizer reads only from 0.23 on. `stride` is a
/// multiple of 4 up to 256, and divides the size of `elements`. Returns false if the stream is damaged.
bool decode_attributes_v1(std::string_view packed, std::size_t stride, std::span<char> elements);

} // namespace fold::gltf
