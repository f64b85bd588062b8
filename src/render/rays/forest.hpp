#pragma once

#include "render/common/tables.hpp"
#include "render/rays/box_tree.hpp"

#include <map>

namespace fold::render {

/// Trees of boxes whose leaves come, go and move, in one table. A tree is known by its root, and a leaf by the child
/// that stands for it. An edit touches only the nodes above it. A tree is built anew when half of it has been inserted.
class Forest {
public:
    uint plant();
    /// It must have no leaves.
    void fell(uint root);

    /// Adds a leaf, or moves it.
    void put(uint root, uint child, const Bounds& box);
    void take(uint child);
    /// Makes the trees hold all that has been put in them.
    void settle();
    Bounds bounds(uint root) const { return union_of(nodes_[root].boxes); }

    std::uint64_t flush(const Recording& recording, std::uint64_t& sent);

private:
    struct Node {
        std::array<uint, 4> children{none, none, none, none};
        std::array<Bounds, 4> boxes;
        uint parent = none;
        bool dirty = false;
    };
    struct Leaf {
        uint root = none;
        uint node = none; ///< None until its tree is settled.
        Bounds box;
        dvec3 inserted_at{0};
    };
    struct Tree {
        std::size_t size = 0;
        std::size_t inserted = 0; ///< Since it was built.
    };

    Leaf& leaf_of(uint child);
    uint make_node(uint parent);
    void free_node(uint node);
    void set_slot(uint node, std::size_t slot, uint child, const Bounds& box);
    std::size_t slot_of(uint node, uint child) const;
    void refit_above(uint node);
    /// Returns false if the tree has grown too deep.
    bool insert(uint root, uint child);
    /// Empties the tree into the list.
    void strip(uint root, std::vector<uint>& leaves);
    void rebuild(uint root, std::vector<uint> leaves);

    std::vector<Node> nodes_;
    std::array<std::vector<Leaf>, shader::child_triangles> leaves_; ///< By kind and index.
    std::unordered_map<uint, Tree> trees_;
    std::map<uint, std::vector<uint>> arriving_; ///< By root. Some may have left again.
    std::vector<uint> dirty_;
    Table<shader::RayNode> table_;
};

} // namespace fold::render
