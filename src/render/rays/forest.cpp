#include "render/rays/forest.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::render {
namespace {

/// A leaf that has moved by more than its size times this is inserted afresh, since it has left its neighbours.
constexpr double sizes_to_stray = 3;
/// A tree is built this much shallower than it may be, to leave room for insertions.
constexpr uint levels_to_spare = 2;

double half_area_of(const Bounds& box) {
    const dvec3 size = glm::max(box.size(), 0.0);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

double growth_of(Bounds box, const Bounds& added) {
    const double before = half_area_of(box);
    box.add(added);
    return half_area_of(box) - before;
}

} // namespace

uint Forest::plant() {
    const uint root = make_node(none);
    trees_[root] = {};
    return root;
}

void Forest::fell(uint root) {
    assert(trees_.at(root).size == 0);
    trees_.erase(root);
    arriving_.erase(root);
    free_node(root);
}

Forest::Leaf& Forest::leaf_of(uint child) {
    std::vector<Leaf>& of_kind = leaves_.at(kind_of_child(child));
    if (index_of_child(child) >= of_kind.size()) of_kind.resize(index_of_child(child) + 1);
    return of_kind[index_of_child(child)];
}

uint Forest::make_node(uint parent) {
    const uint node = table_.ranges.allocate(1);
    nodes_.resize(table_.ranges.end());
    nodes_[node] = {.parent = parent, .dirty = nodes_[node].dirty};
    set_slot(node, 0, none, {});
    return node;
}

void Forest::free_node(uint node) {
    table_.ranges.free(node, 1);
}

void Forest::set_slot(uint node, std::size_t slot, uint child, const Bounds& box) {
    nodes_[node].children[slot] = child;
    nodes_[node].boxes[slot] = box;
    if (!std::exchange(nodes_[node].dirty, true)) dirty_.push_back(node);
}

std::size_t Forest::slot_of(uint node, uint child) const {
    return std::ranges::find(nodes_[node].children, child) - nodes_[node].children.begin();
}

void Forest::refit_above(uint node) {
    for (uint parent = nodes_[node].parent; parent != none; parent = nodes_[node].parent) {
        const std::size_t slot = slot_of(parent, node);
        const Bounds box = bounds(node);
        const Bounds& old = nodes_[parent].boxes[slot];
        if (box.low == old.low && box.high == old.high) return;
        set_slot(parent, slot, box.empty() ? none : node, box);
        if (box.empty()) free_node(node);
        node = parent;
    }
}

void Forest::put(uint root, uint child, const Bounds& box) {
    Leaf& leaf = leaf_of(child);
    if (leaf.root == root && leaf.box.low == box.low && leaf.box.high == box.high) return;
    const bool strays = glm::distance(box.centre(), leaf.inserted_at) > sizes_to_stray * glm::length(box.size());
    if (leaf.root != root || strays) {
        take(child);
        leaf = {.root = root, .inserted_at = box.centre()};
        ++trees_.at(root).size;
        arriving_[root].push_back(child);
    }
    leaf.box = box;
    if (leaf.node == none) return;
    set_slot(leaf.node, slot_of(leaf.node, child), child, box);
    refit_above(leaf.node);
}

void Forest::take(uint child) {
    const Leaf leaf = std::exchange(leaf_of(child), {});
    if (leaf.root == none) return;
    --trees_.at(leaf.root).size;
    if (leaf.node == none) return;
    set_slot(leaf.node, slot_of(leaf.node, child), none, {});
    refit_above(leaf.node);
}

bool Forest::insert(uint root, uint child) {
    const Bounds box = leaf_of(child).box;
    uint node = root;
    for (uint depth = 1; depth < shader::max_scene_tree_depth; ++depth) {
        const Node& here = nodes_[node];
        std::size_t best = 0;
        double least_growth = infinity;
        for (std::size_t slot = 0; slot < here.children.size(); ++slot) {
            if (here.children[slot] == none) continue;
            // Beside a leaf it needs a new node, whose whole area counts.
            const bool is_node = kind_of_child(here.children[slot]) == shader::child_node;
            const double growth = growth_of(here.boxes[slot], box) + (is_node ? 0 : half_area_of(here.boxes[slot]));
            if (growth >= least_growth) continue;
            least_growth = growth;
            best = slot;
        }
        const uint neighbour = here.children[best];
        std::size_t free = slot_of(node, none);
        const bool has_room = free < here.children.size();
        if (kind_of_child(neighbour) == shader::child_node && (!has_room || least_growth == 0)) {
            node = neighbour;
            continue;
        }
        if (!has_room) {
            const uint pair = make_node(node);
            set_slot(pair, 0, neighbour, leaf_of(neighbour).box);
            set_slot(node, best, pair, leaf_of(neighbour).box);
            node = leaf_of(neighbour).node = pair;
            free = 1;
        }
        set_slot(node, free, child, box);
        leaf_of(child).node = node;
        refit_above(node);
        return true;
    }
    return false;
}

void Forest::strip(uint root, std::vector<uint>& leaves) {
    for (std::vector<uint> waiting{root}; !waiting.empty();) {
        const uint node = waiting.back();
        waiting.pop_back();
        for (const uint child : nodes_[node].children)
            if (child != none) (kind_of_child(child) == shader::child_node ? waiting : leaves).push_back(child);
        if (node != root) free_node(node);
    }
}

void Forest::rebuild(uint root, std::vector<uint> leaves) {
    strip(root, leaves);
    trees_.at(root).inserted = 0;
    const dvec3 origin = leaf_of(leaves.front()).box.low;
    std::vector<FloatBox> boxes;
    boxes.reserve(leaves.size());
    for (const uint child : leaves)
        boxes.push_back({leaf_of(child).box.low - origin, leaf_of(child).box.high - origin});
    const BoxTree shape = build_box_tree(boxes, 1, shader::max_scene_tree_depth - levels_to_spare);

    std::vector<uint> made{root};
    while (made.size() < shape.nodes.size()) made.push_back(make_node(none));
    for (std::size_t index = shape.nodes.size(); index-- > 0;) {
        for (std::size_t slot = 0; slot < 4; ++slot) {
            const BoxTree::Child& child = shape.nodes[index][slot];
            if (child.first == none) {
                set_slot(made[index], slot, none, {});
            } else if (child.count == 0) {
                nodes_[made[child.first]].parent = made[index];
                set_slot(made[index], slot, made[child.first], bounds(made[child.first]));
            } else {
                Leaf& leaf = leaf_of(leaves[shape.order[child.first]]);
                leaf.node = made[index];
                leaf.inserted_at = leaf.box.centre();
                set_slot(made[index], slot, leaves[shape.order[child.first]], leaf.box);
            }
        }
    }
}

void Forest::settle() {
    for (auto& [key, children] : std::exchange(arriving_, {})) {
        const uint root = key;
        std::ranges::sort(children);
        children.erase(std::unique(children.begin(), children.end()), children.end());
        std::erase_if(children, [&](uint child) { return leaf_of(child).root != root; });
        Tree& tree = trees_.at(root);
        tree.inserted += children.size();
        const bool is_worn = 2 * tree.inserted > tree.size;
        while (!is_worn && !children.empty() && insert(root, children.back())) children.pop_back();
        if (!children.empty()) rebuild(root, std::move(children));
    }
}

std::uint64_t Forest::flush(const Recording& recording, std::uint64_t& sent) {
    assert(arriving_.empty());
    for (const uint node : std::exchange(dirty_, {})) {
        nodes_[node].dirty = false;
        table_.set(node, pack_node(nodes_[node].boxes, nodes_[node].children));
    }
    return table_.flush(recording, sent);
}

} // namespace fold::render
