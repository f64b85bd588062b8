// Primitives that are made of points or lines.
#include "assets/gltf/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace fold::gltf {
namespace {

enum WireMode : std::size_t { wire_points, wire_lines, wire_loop, wire_strip, wire_modes };

/// Both ends of each line, from the vertices in the order of a mode.
std::vector<std::uint32_t> to_line_ends(std::vector<std::uint32_t> indices, std::size_t mode) {
    if (mode == wire_lines) {
        indices.resize(indices.size() - indices.size() % 2);
        return indices;
    }
    if (mode == wire_loop && indices.size() > 2) indices.push_back(indices.front());
    std::vector<std::uint32_t> ends;
    for (std::size_t index = 1; index < indices.size(); ++index)
        ends.insert(ends.end(), {indices[index - 1], indices[index]});
    return ends;
}

} // namespace

bool is_wires(const JsonField& primitive) {
    constexpr std::size_t all_modes = 7;
    return primitive["mode"].below(all_modes, wire_modes) < wire_modes;
}

std::shared_ptr<const Model::Wires> read_wires(Document& document, const JsonField& primitive) {
    const JsonField attributes = primitive["attributes"];
    if (!attributes["POSITION"]) return nullptr;
    if (primitive["extensions"]["KHR_draco_mesh_compression"]) {
        document.warnings.insert(fmt::format(
            "{} has points or lines in Draco's form, which are not drawn. Export them plain.", primitive.path()));
        return nullptr;
    }
    const Numbers& positions = document.numbers(attributes["POSITION"], 3, 3);
    const Numbers* colors = attributes["COLOR_0"] ? &document.numbers(attributes["COLOR_0"], 3, 4) : nullptr;
    std::vector<std::uint32_t> indices;
    if (primitive["indices"]) {
        indices = document.indices(primitive["indices"]);
    } else {
        indices.resize(positions.count());
        std::iota(indices.begin(), indices.end(), 0);
    }
    const std::size_t mode = primitive["mode"].below(wire_modes);
    if (mode != wire_points) indices = to_line_ends(std::move(indices), mode);
    if (indices.empty()) return nullptr;
    const std::size_t count = colors != nullptr ? std::min(positions.count(), colors->count()) : positions.count();
    if (const std::uint32_t last = *std::max_element(indices.begin(), indices.end()); last >= count)
        primitive.refuse(fmt::format("has the index {}, and {} vertices", last, count));

    document.spend(indices.size() * (sizeof(vec3) + sizeof(vec4)) / sizeof(float), primitive);
    Model::Wires wires{.are_points = mode == wire_points};
    for (const std::uint32_t index : indices) {
        wires.positions.push_back(positions.get(index, vec3(0)));
        wires.colors.push_back(colors != nullptr ? colors->get(index, vec4(1)) : vec4(1));
    }
    return std::make_shared<const Model::Wires>(std::move(wires));
}

} // namespace fold::gltf
