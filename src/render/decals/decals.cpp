#include "render/decals/decals.hpp"

#include "render/common/changed.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {
namespace {

using shader::DecalNode;

/// Without what would make the renderer ready its passes for blended, masked or graph materials.
std::shared_ptr<const Material> as_paint(Material material) {
    material.alpha_mode = AlphaMode::opaque;
    material.transmission = 0;
    material.graph = nullptr;
    return std::make_shared<const Material>(std::move(material));
}

DecalNode leaf_of(const dmat4& space_from_box, uint decal) {
    const dvec3 centre(space_from_box[3]);
    dvec3 half(0);
    for (int axis = 0; axis < 3; ++axis) half += glm::abs(dvec3(space_from_box[axis])) / 2.0;
    // The tree is searched with single floats.
    constexpr double least_margin = 1e-3;
    constexpr double rounding = 4e-7;
    half += least_margin + rounding * (glm::abs(centre) + half);
    return {.low = centre - half, .high = centre + half, .decal = decal};
}

void add_tree(std::span<DecalNode> leaves, std::vector<DecalNode>& nodes) {
    const std::size_t root = nodes.size();
    nodes.push_back(leaves.front());
    if (leaves.size() > 1) {
        Bounds centres;
        for (const DecalNode& leaf : leaves) {
            nodes[root] = {.low = glm::min(nodes[root].low, leaf.low),
                           .high = glm::max(nodes[root].high, leaf.high),
                           .decal = none};
            centres.add(dvec3(leaf.low + leaf.high));
        }
        const dvec3 size = centres.high - centres.low;
        const int axis = size.x >= std::max(size.y, size.z) ? 0 : 1 + static_cast<int>(size.z > size.y);
        const std::size_t half = leaves.size() / 2;
        std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                         [axis](const DecalNode& a, const DecalNode& b) {
                             return a.low[axis] + a.high[axis] < b.low[axis] + b.high[axis];
                         });
        add_tree(leaves.first(half), nodes);
        add_tree(leaves.subspan(half), nodes);
    }
    nodes[root].end = static_cast<uint>(nodes.size());
}

} // namespace

void Decals::update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials) {
    const auto is_paint = [this](const std::string& name) { return paints_.contains(name); };
    const auto moved = [&](const Placed& placed) { return placed.pose_version != scene.pose_version(placed.object); };
    if (changed(version_, scene.version<Decal>()) ||
        std::any_of(changes.materials.begin(), changes.materials.end(), is_paint))
        list(recording, scene, changes, materials);
    else if (changes.rows.empty() || std::none_of(placed_.begin(), placed_.end(), moved))
        return;
    upload(recording, scene);
}

void Decals::list(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials) {
    // The old paints are let go last, so that no texture is loaded again.
    const std::map<std::string, Paint> old = std::exchange(paints_, {});
    placed_.clear();
    for (const ObjectId object : scene.with<Decal>()) {
        if (!scene.in_world(object)) continue;
        placed_.push_back({object});
        const std::string& name = scene.get<Decal>(object)->material;
        if (paints_.contains(name)) continue;
        if (old.contains(name) && std::count(changes.materials.begin(), changes.materials.end(), name) == 0) {
            paints_[name] = old.at(name);
            continue;
        }
        const Material material = scene.material(name) ? *scene.material(name) : Material{};
        paints_[name] = {materials.of_model(recording, as_paint(material)),
                         material.alpha_mode == AlphaMode::mask ? std::max(material.alpha_cutoff, 0.0F) : -1};
    }
    std::sort(placed_.begin(), placed_.end(),
              [](const Placed& a, const Placed& b) { return a.object.row < b.object.row; });
}

void Decals::upload(const Recording& recording, const Scene& scene) {
    std::vector<shader::DecalRecord> records;
    std::map<FrameSlot, std::vector<DecalNode>> leaves;
    for (Placed& placed : placed_) {
        placed.pose_version = scene.pose_version(placed.object);
        const Decal& decal = *scene.get<Decal>(placed.object);
        const Pose pose = scene.pose(placed.object);
        const dmat4 space_from_box = pose.space_from_local * to_matrix({.scale = decal.size});
        const DecalNode leaf = leaf_of(space_from_box, static_cast<uint>(records.size()));
        if (!std::isnormal(glm::determinant(dmat3(space_from_box))) ||
            !std::isfinite(glm::length(leaf.high - leaf.low)))
            continue;
        const dvec3 centre(space_from_box[3]);
        const Paint& paint = paints_.at(decal.material);
        leaves[pose.space.slot].push_back(leaf);
        records.push_back({shader::to_affine(dmat4(glm::inverse(dmat3(space_from_box)))), centre, paint.slot->index,
                           shader::low_part(centre), paint.alpha_cutoff});
    }
    tree_count_ = leaves.empty() ? 0 : leaves.rbegin()->first + 1;
    if (tree_count_ == 0) return;

    std::vector<DecalNode> nodes;
    std::vector<uvec2> trees(tree_count_, uvec2(0));
    for (auto& [space, own] : leaves) {
        trees[space].x = static_cast<uint>(nodes.size());
        add_tree(own, nodes);
        trees[space].y = static_cast<uint>(nodes.size());
    }
    records_.assign(recording, records);
    nodes_.assign(recording, nodes);
    trees_.assign(recording, trees);
}

shader::DecalTables Decals::tables() const {
    return {records_.buffer().address(), nodes_.buffer().address(), trees_.buffer().address(), tree_count_};
}

void Decals::paint(const Recording& recording, const Samples& samples) const {
    if (tree_count_ == 0 || recording.viewport.debug_view != 0) return;
    recording.commands.mark("decals");
    Pass pass(recording);
    pass.writes(samples.surfaces, samples.finishes, samples.coatings);
    const shader::DecalsPush push{tables()};
    pass.run_over(recording.viewport.size, recording.programs.compute("decals/decals.comp"), push);
}

} // namespace fold::render
