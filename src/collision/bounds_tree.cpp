#include "collision/bounds_tree.hpp"

#include "collision/bullet.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace fold::collision {
namespace {

btDbvtVolume to_volume(const Bounds& bounds) {
    return btDbvtVolume::FromMM(to_bullet(bounds.low), to_bullet(bounds.high));
}

Bounds bounds_of(const btDbvtNode& node) {
    return {from_bullet(node.volume.Mins()), from_bullet(node.volume.Maxs())};
}

/// With no branches, which could not be predicted.
inline bool boxes_meet(const btDbvtVolume& a, const btDbvtVolume& b) {
    const auto gap = [&](int axis) {
        return std::max(a.Mins()[axis] - b.Maxs()[axis], b.Mins()[axis] - a.Maxs()[axis]);
    };
    return std::max(gap(0), std::max(gap(1), gap(2))) <= 0;
}

template <class Test, class Found>
void walk(const btDbvtNode* root, const Test& touches, const Found& found) {
    constexpr std::size_t usual_depth = 64;
    std::array<const btDbvtNode*, usual_depth + 2> waiting;
    std::vector<const btDbvtNode*> overflow;
    std::size_t count = 0;
    if (root != nullptr && touches(*root)) waiting[count++] = root;
    while (count > 0 || !overflow.empty()) {
        if (count == 0) {
            waiting[count++] = overflow.back();
            overflow.pop_back();
        }
        const btDbvtNode* node = waiting[--count];
        if (node->isleaf()) {
            if (!found(static_cast<std::uint32_t>(node->dataAsInt))) return;
            continue;
        }
        // Both children are written down, and kept only if they are touched, which again needs no branch.
        for (const btDbvtNode* child : {node->childs[1], node->childs[0]}) {
            waiting[count] = child;
            count += touches(*child) ? 1 : 0;
        }
        if (count < usual_depth) continue;
        overflow.insert(overflow.end(), waiting.data(), waiting.data() + count);
        count = 0;
    }
}

/// Halves the entries along their longest spread, down to single leaves.
btDbvtNode* build(std::span<BoundsTree::Entry> entries, btDbvtNode* parent) {
    using Entry = BoundsTree::Entry;
    auto* node = new (btAlignedAlloc(sizeof(btDbvtNode), 16)) btDbvtNode();
    node->parent = parent;
    if (entries.size() == 1) {
        node->volume = to_volume(entries[0].bounds);
        node->childs[1] = nullptr;
        node->dataAsInt = static_cast<int>(entries[0].item);
        if (entries[0].leaf != nullptr) *entries[0].leaf = node;
        return node;
    }
    Bounds centres;
    for (const Entry& entry : entries) centres.add(entry.bounds.centre());
    const dvec3 spread = centres.size();
    const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : spread.y >= spread.z ? 1 : 2;
    const std::size_t half = entries.size() / 2;
    std::nth_element(entries.data(), entries.data() + half, entries.data() + entries.size(),
                     [axis](const Entry& a, const Entry& b) {
                         return a.bounds.low[axis] + a.bounds.high[axis] < b.bounds.low[axis] + b.bounds.high[axis];
                     });
    node->childs[0] = build(entries.first(half), node);
    node->childs[1] = build(entries.subspan(half), node);
    Merge(node->childs[0]->volume, node->childs[1]->volume, node->volume);
    return node;
}

} // namespace

SweptBox SweptBox::mapped(const dmat4& to_from_from) const {
    const dmat3 linear(to_from_from);
    const dmat3 spread(glm::abs(linear[0]), glm::abs(linear[1]), glm::abs(linear[2]));
    return {linear * origin + dvec3(to_from_from[3]), spread * half_size, linear * direction, end};
}

bool SweptBox::touches(const Bounds& bounds) const {
    if (end == 0) {
        const dvec3 gaps = glm::max(bounds.low - origin, origin - bounds.high) - half_size;
        return std::max(gaps.x, std::max(gaps.y, gaps.z)) <= 0;
    }
    double enter = 0;
    double leave = end;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = bounds.low[axis] - half_size[axis] - origin[axis];
        const double high = bounds.high[axis] + half_size[axis] - origin[axis];
        if (direction[axis] == 0) {
            if (low > 0 || high < 0) return false;
            continue;
        }
        const double first = low / direction[axis];
        const double second = high / direction[axis];
        enter = std::max(enter, std::min(first, second));
        leave = std::min(leave, std::max(first, second));
    }
    return enter <= leave;
}

BoundsTree::BoundsTree() : tree_(std::make_unique<btDbvt>()) {}
BoundsTree::BoundsTree(BoundsTree&&) noexcept = default;
BoundsTree& BoundsTree::operator=(BoundsTree&&) noexcept = default;
BoundsTree::~BoundsTree() = default;

void BoundsTree::add(std::span<Entry> entries) {
    if (tree_->empty() && !entries.empty()) {
        tree_->m_root = build(entries, nullptr);
        tree_->m_leaves = static_cast<int>(entries.size());
        return;
    }
    for (const std::uint32_t index : scattered(entries.size())) {
        Leaf unwanted = nullptr;
        place(entries[index].leaf != nullptr ? *entries[index].leaf : unwanted, entries[index].item,
              entries[index].bounds);
    }
}

void BoundsTree::place(Leaf& leaf, std::uint32_t item, const Bounds& bounds, double slack) {
    if (leaf != nullptr && slack > 0 && leaf->volume.Contain(to_volume(bounds))) return;
    btDbvtVolume volume = to_volume(grown(bounds, slack));
    if (leaf != nullptr) return tree_->update(leaf, volume);
    leaf = tree_->insert(volume, nullptr);
    leaf->dataAsInt = static_cast<int>(item);
}

void BoundsTree::remove(Leaf& leaf) {
    if (leaf != nullptr) tree_->remove(std::exchange(leaf, nullptr));
}

Bounds BoundsTree::bounds() const {
    return tree_->empty() ? Bounds{} : bounds_of(*tree_->m_root);
}

void BoundsTree::collect(const SweptBox& box, std::vector<std::uint32_t>& items) const {
    const auto add = [&](std::uint32_t item) {
        items.push_back(item);
        return true;
    };
    if (box.end > 0) {
        walk(
            tree_->m_root, [&](const btDbvtNode& node) { return box.touches(bounds_of(node)); }, add);
        return;
    }
    const btDbvtVolume volume = btDbvtVolume::FromCE(to_bullet(box.origin), to_bullet(box.half_size));
    walk(
        tree_->m_root, [&](const btDbvtNode& node) { return boxes_meet(node.volume, volume); }, add);
}

void BoundsTree::visit(const Bounds& bounds, const std::function<bool(std::uint32_t)>& found) const {
    const btDbvtVolume volume = to_volume(bounds);
    walk(
        tree_->m_root, [&](const btDbvtNode& node) { return boxes_meet(node.volume, volume); }, found);
}

std::vector<std::uint32_t> scattered(std::size_t count) {
    // A stride of the golden ratio spreads every prefix of the order evenly.
    auto stride = static_cast<std::size_t>(static_cast<double>(count) * 0.6180339887) + 1;
    while (count > 0 && std::gcd(stride, count) != 1) ++stride;
    std::vector<std::uint32_t> order(count);
    for (std::size_t index = 0; index < count; ++index)
        order[index] = static_cast<std::uint32_t>(index * stride % count);
    return order;
}

} // namespace fold::collision
