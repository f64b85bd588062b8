#pragma once

#include <foldspace/core/math.hpp>

#include <map>
#include <unordered_map>
#include <vector>

namespace fold {

/// Finds the boxes that touch a box. Each is filed by its low corner, in a grid whose cells are at least its size. So
/// adding and removing cost the same however many there are, and a search costs about as much as it finds.
class BoxGrid {
public:
    void add(std::uint32_t item, const Bounds& bounds);
    /// With the bounds that it was added with.
    void remove(std::uint32_t item, const Bounds& bounds);
    /// In no order.
    std::vector<std::uint32_t> touching(const Bounds& bounds) const;
    bool empty() const { return grids_.empty(); }

private:
    struct Filed {
        std::uint32_t item = 0;
        Bounds bounds;
    };
    struct CellHash {
        std::size_t operator()(const dvec3& cell) const;
    };
    using Cells = std::unordered_map<dvec3, std::vector<Filed>, CellHash>;

    std::map<double, Cells> grids_; ///< By the side of a cell, which is a power of two.
};

} // namespace fold
