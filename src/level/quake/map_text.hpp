#pragma once

#include <foldspace/core/math.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

/// A Quake map as its text has it, in its own units and axes.
namespace fold::quake {

inline constexpr double units_a_metre = 32;

/// A direction in our axes, where +Y is up.
inline dvec3 our_axes(const dvec3& vector) {
    return {vector.x, vector.z, 0 - vector.y};
}

inline dvec3 our_point(const dvec3& point) {
    return our_axes(point) / units_a_metre;
}

struct MapFace {
    std::array<dvec3, 3> points{};
    std::string texture;
    std::optional<std::array<dvec3, 2>> axes; ///< Only the Valve format has them.
    dvec2 offset{0};                          ///< Texels.
    double rotation_degrees = 0;
    dvec2 scale{1};
};

struct MapBrush {
    int line = 0;
    std::vector<MapFace> faces;
};

struct MapEntity {
    int line = 0;
    std::map<std::string, std::string, std::less<>> keys; ///< UTF-8.
    std::vector<MapBrush> brushes;

    /// Empty if the key is absent.
    const std::string& text(std::string_view key) const;
    /// The value's leading numbers, up to four.
    std::vector<double> numbers(std::string_view key) const;
    double number(std::string_view key, double otherwise) const;
    std::optional<dvec3> vector(std::string_view key) const;
};

struct MapFault {
    int line = 0;
    std::string cause; ///< A sentence.
};

struct MapText {
    std::vector<MapEntity> entities;
    std::vector<MapFault> broken_brushes; ///< They are left out.
    std::optional<MapFault> failure;      ///< The text is no map, or is cut short.
};

MapText parse_map(std::string_view text);

} // namespace fold::quake
