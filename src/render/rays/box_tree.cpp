#include "render/rays/box_tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace fold::render {
namespace {

constexpr int bin_count = 16;

float half_area_of(const FloatBox& box) {
    const vec3 size = glm::max(box.high - box.low, 0.0F);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

struct BoxRun {
    uint first = 0;
    uint count = 0;
    float area = 0;
};

class TreeBuilder {
public:
    TreeBuilder(std::span<const FloatBox> boxes, uint max_leaf) : max_leaf_(max_leaf) {
        items_.reserve(boxes.size());
        for (const FloatBox& box : boxes) items_.push_back({box, static_cast<uint>(items_.size())});
    }

    BoxTree build(uint max_depth) {
        BoxTree tree;
        std::vector<BoxRun> runs{{0, static_cast<uint>(items_.size())}};
        for (std::size_t next = 0; next < runs.size();) {
            tree.level_starts.push_back(static_cast<uint>(next));
            for (const std::size_t end = runs.size(); next < end; ++next) {
                const bool by_halves = tree.level_starts.size() + levels_for(runs[next].count) > max_depth;
                std::array<BoxTree::Child, 4>& node = tree.nodes.emplace_back();
                const std::array<BoxRun, 4> parts = split_in_four(runs[next], by_halves);
                for (std::size_t slot = 0; slot < parts.size() && parts[slot].count > 0; ++slot) {
                    const bool is_leaf = parts[slot].count <= max_leaf_;
                    node[slot] = is_leaf ? BoxTree::Child{parts[slot].first, parts[slot].count}
                                         : BoxTree::Child{static_cast<uint>(runs.size())};
                    if (!is_leaf) runs.push_back(parts[slot]);
                }
            }
        }
        tree.level_starts.push_back(static_cast<uint>(runs.size()));
        tree.order.reserve(items_.size());
        for (const Item& item : items_) tree.order.push_back(item.index);
        return tree;
    }

private:
    struct Item {
        FloatBox box;
        uint index = 0;

        /// Twice the centre.
        vec3 place() const { return box.low + box.high; }
    };
    struct Bin {
        FloatBox box;
        uint count = 0;

        void add(const Bin& other) {
            box.add(other.box);
            count += other.count;
        }
        float cost() const { return half_area_of(box) * static_cast<float>(count); }
    };

    /// Of an even tree.
    uint levels_for(uint count) const { return (std::bit_width((count - 1) / max_leaf_) + 1) / 2; }

    std::array<BoxRun, 4> split_in_four(const BoxRun& whole, bool by_halves) {
        const uint least_to_split = max_leaf_ == 1 ? 2 : 3;
        const auto urge = [&](const BoxRun& run) {
            if (run.count < least_to_split) return -1.0;
            return by_halves ? static_cast<double>(run.count) : static_cast<double>(run.area);
        };
        std::array<BoxRun, 4> parts{whole};
        for (std::size_t count = 1; count < parts.size(); ++count) {
            BoxRun& widest = *std::ranges::max_element(parts, {}, urge);
            if (widest.count < least_to_split) break;
            const std::span items = std::span(items_).subspan(widest.first, widest.count);
            const uint before = split(items, by_halves);
            parts[count] = {widest.first + before, widest.count - before, area_of(items.subspan(before))};
            widest = {widest.first, before, area_of(items.first(before))};
        }
        return parts;
    }

    static float area_of(std::span<const Item> items) {
        FloatBox all;
        for (const Item& item : items) all.add(item.box);
        return half_area_of(all);
    }

    /// Returns how many it has put on the first side.
    static uint split(std::span<Item> items, bool by_halves) {
        FloatBox places;
        for (const Item& item : items) places.add({item.place(), item.place()});
        const uint before = by_halves || items.size() == 2 ? 0 : split_by_area(items, places);
        if (before > 0 && before < items.size()) return before;
        const vec3 size = places.high - places.low;
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : 1 + static_cast<int>(size.z > size.y);
        const auto half = static_cast<uint>(items.size() / 2);
        std::ranges::nth_element(items, items.begin() + half, {},
                                 [axis](const Item& item) { return item.place()[axis]; });
        return half;
    }

    static uint split_by_area(std::span<Item> items, const FloatBox& places) {
        const vec3 size = places.high - places.low;
        if (!std::isfinite(size.x + size.y + size.z)) return 0;
        const vec3 scale = float{bin_count} / glm::max(size, 1e-30F);
        const auto bins_of = [&](const Item& item) {
            return glm::min(glm::ivec3((item.place() - places.low) * scale), bin_count - 1);
        };
        std::array<std::array<Bin, bin_count>, 3> bins;
        for (const Item& item : items) {
            const glm::ivec3 own = bins_of(item);
            for (int axis = 0; axis < 3; ++axis) bins[axis][own[axis]].add({item.box, 1});
        }

        float least_cost = std::numeric_limits<float>::infinity();
        int best_axis = 0;
        int best_bin = 0;
        for (int axis = 0; axis < 3; ++axis) {
            std::array<float, bin_count> cost_from{};
            Bin after;
            for (int bin = bin_count - 1; bin > 0; --bin) {
                after.add(bins[axis][bin]);
                cost_from[bin] = after.cost();
            }
            Bin before;
            for (int bin = 1; bin < bin_count; ++bin) {
                before.add(bins[axis][bin - 1]);
                const float cost = before.cost() + cost_from[bin];
                if (before.count == 0 || before.count == items.size() || !(cost < least_cost)) continue;
                least_cost = cost;
                best_axis = axis;
                best_bin = bin;
            }
        }
        const auto comes_first = [&](const Item& item) { return bins_of(item)[best_axis] < best_bin; };
        return static_cast<uint>(std::partition(items.begin(), items.end(), comes_first) - items.begin());
    }

    uint max_leaf_;
    std::vector<Item> items_;
};

float float_at_most(double value) {
    const auto nearest = static_cast<float>(value);
    return nearest <= value ? nearest : std::nextafter(nearest, -std::numeric_limits<float>::max());
}

} // namespace

BoxTree build_box_tree(std::span<const FloatBox> boxes, uint max_leaf, uint max_depth) {
    return TreeBuilder(boxes, max_leaf).build(max_depth);
}

shader::RayNode pack_node(const std::array<Bounds, 4>& boxes, const std::array<uint, 4>& children) {
    constexpr double steps = 255;
    // A ray's own rounding must not make it miss a box that it grazes.
    constexpr double share_more = 4e-6;
    shader::RayNode node{.children = {children[0], children[1], children[2], children[3]}};
    const Bounds all = union_of(boxes);
    if (all.empty()) return node;
    const double margin = share_more * glm::length(all.size()) + std::numeric_limits<float>::min();
    for (int axis = 0; axis < 3; ++axis) {
        node.corner[axis] = float_at_most(all.low[axis] - margin);
        node.size[axis] = -float_at_most(node.corner[axis] - all.high[axis] - margin);
        const auto in_steps = [&](double value) {
            return std::clamp((value - node.corner[axis]) / node.size[axis] * steps, 0.0, steps);
        };
        for (uint slot = 0; slot < boxes.size(); ++slot) {
            node.lows[axis] |= static_cast<uint>(in_steps(boxes[slot].low[axis] - margin)) << 8 * slot;
            node.highs[axis] |= static_cast<uint>(std::ceil(in_steps(boxes[slot].high[axis] + margin))) << 8 * slot;
        }
    }
    return node;
}

} // namespace fold::render
