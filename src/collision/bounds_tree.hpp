#pragma once

#include "core/geometry.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

struct btDbvt;
struct btDbvtNode;

namespace fold::collision {

/// A box centred on `origin + t * direction` for `0 <= t <= end`. Rays and still boxes are special cases.
struct SweptBox {
    dvec3 origin{0};
    dvec3 half_size{0};
    dvec3 direction{0};
    double end = 0;

    static SweptBox still(const Bounds& bounds) { return {bounds.centre(), bounds.size() / 2.0}; }
    SweptBox mapped(const dmat4& to_from_from) const;
    bool touches(const Bounds& bounds) const;
};

/// Numbered boxes in one of Bullet's dynamic trees.
class BoundsTree {
public:
    using Leaf = btDbvtNode*;

    struct Entry {
        Bounds bounds;
        std::uint32_t item = 0;
        Leaf* leaf = nullptr; ///< Receives its leaf, unless null.
    };

    BoundsTree();
    BoundsTree(BoundsTree&&) noexcept;
    BoundsTree& operator=(BoundsTree&&) noexcept;
    ~BoundsTree();

    /// Inserts many items, which it reorders. An empty tree is filled far faster than one item at a time.
    void add(std::span<Entry> entries);
    /// Inserts the item where `leaf` is null, and otherwise moves it. A move inside the `slack` given last is free.
    void place(Leaf& leaf, std::uint32_t item, const Bounds& bounds, double slack = 0);
    /// Does nothing for a null leaf, and leaves it null.
    void remove(Leaf& leaf);
    Bounds bounds() const;
    /// Appends the items whose boxes, with their slack, are touched.
    void collect(const SweptBox& box, std::vector<std::uint32_t>& items) const;
    /// Calls `found` with each such item, until it returns false.
    void visit(const Bounds& bounds, const std::function<bool(std::uint32_t)>& found) const;

private:
    std::unique_ptr<btDbvt> tree_;
};

/// The numbers below `count` in a fixed, scattered order. A tree filled in spatial order would be a long chain.
std::vector<std::uint32_t> scattered(std::size_t count);

} // namespace fold::collision
