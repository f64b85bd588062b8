#pragma once

#include "render/common/recording.hpp"

#include <array>

namespace fold::render {

struct FloatBox {
    vec3 low{std::numeric_limits<float>::infinity()};
    vec3 high{-std::numeric_limits<float>::infinity()};

    void add(const FloatBox& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
};

/// Which boxes share a node, in a tree whose nodes have up to four children.
struct BoxTree {
    /// A node, or with a count a run of `order`, or with neither nothing.
    struct Child {
        uint first = none;
        uint count = 0;
    };

    std::vector<std::array<Child, 4>> nodes; ///< Level after level, from the root.
    std::vector<uint> level_starts;          ///< With the end of the last.
    std::vector<uint> order;                 ///< The boxes' indices.
};

/// Splits by the surface area heuristic, and by halves where that could make the tree deeper than `max_depth`.
BoxTree build_box_tree(std::span<const FloatBox> boxes, uint max_leaf, uint max_depth);

inline uint child_of(uint kind, uint index) {
    return kind << shader::child_index_bits | index;
}
inline uint kind_of_child(uint child) {
    return child >> shader::child_index_bits;
}
inline uint index_of_child(uint child) {
    return child & ((1U << shader::child_index_bits) - 1);
}

/// Every box is rounded outward. The box of a child that is `none` must be empty.
shader::RayNode pack_node(const std::array<Bounds, 4>& boxes, const std::array<uint, 4>& children);

inline Bounds union_of(const std::array<Bounds, 4>& boxes) {
    Bounds all;
    for (const Bounds& box : boxes) all.add(box);
    return all;
}

} // namespace fold::render
