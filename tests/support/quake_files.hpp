#pragma once

#include <foldspace/core/math.hpp>

#include <fmt/core.h>

#include <string>
#include <vector>

namespace fold::test {

/// A box in a map's own units and axes, on eight lines. `texturing` follows each face's points.
inline std::string map_box(const dvec3& low, const dvec3& high, const std::string& texturing = "brick 0 0 0 1 1") {
    std::string text = "{\n";
    for (int side = 0; side < 6; ++side) {
        const int axis = side % 3;
        const dvec3 corner = side < 3 ? low : high;
        dvec3 first = corner;
        dvec3 last = corner;
        first[(axis + (side < 3 ? 2 : 1)) % 3] += 1;
        last[(axis + (side < 3 ? 1 : 2)) % 3] += 1;
        for (const dvec3& point : {first, corner, last})
            text += fmt::format("( {} {} {} ) ", point.x, point.y, point.z);
        text += texturing + "\n";
    }
    return text + "}\n";
}

/// `keys` are names and values in turn.
inline std::string map_entity(const std::vector<std::string>& keys, const std::string& brushes = "") {
    std::string text = "{\n";
    for (std::size_t at = 1; at < keys.size(); at += 2) text += fmt::format("\"{}\" \"{}\"\n", keys[at - 1], keys[at]);
    return text + brushes + "}\n";
}

/// Colour N is (N, 0, 255 - N).
inline std::string ramp_palette() {
    std::string palette;
    for (int index = 0; index < 256; ++index) palette += {static_cast<char>(index), 0, static_cast<char>(255 - index)};
    return palette;
}

/// An archive of one texture, 16 by 8, whose first texel is colour 255 and whose others are `colour`.
inline std::string wad_of(std::string name, char colour, bool half_life = false) {
    const auto words = [](const std::vector<std::size_t>& numbers) {
        std::string bytes;
        for (const std::size_t number : numbers)
            bytes += {static_cast<char>(number), static_cast<char>(number >> 8U), 0, 0};
        return bytes;
    };
    name.resize(16);
    std::string lump = name + words({16, 8, 40, 168, 200, 208}) + '\xFF' + std::string(169, colour);
    if (half_life) lump += std::string{0, 1} + ramp_palette();
    return (half_life ? "WAD3" : "WAD2") + words({1, 12 + lump.size()}) + lump + words({12, lump.size(), lump.size()}) +
           std::string{half_life ? 'C' : 'D', 0, 0, 0} + name;
}

} // namespace fold::test
