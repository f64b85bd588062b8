#pragma once

#include <foldspace/assets/model.hpp>

#include <optional>

namespace fold {

/// The mesh that a portal in a glTF file fills.
struct Pane {
    Transform pose; ///< In the model. Its Z axis is the mesh's front.
    dvec2 size{0};
    double rounding = 0;            ///< How far off the size may be, since the file quantised the mesh.
    std::vector<std::size_t> parts; ///< The model's parts that it is made of.
};

/// The pane of each of these nodes, where it has one. That is its own mesh, or else the flat mesh that a packer such as
/// gltfpack has moved to children without names. A quantised pane is put back onto the surface that it lay on.
/// `space_of_node` tells which surfaces share a pane's space.
std::vector<std::optional<Pane>> find_panes(const Model& model, std::span<const std::uint32_t> nodes,
                                            std::span<const std::string> space_of_node);

} // namespace fold
