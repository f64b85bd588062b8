#include "level/brushes/brush_builder.hpp"

#include "core/geometry.hpp"
#include "core/jobs.hpp"

#include <foldspace/scene/interface_components.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold {
namespace {

constexpr std::size_t most_neighbours_in_a_section = 40;
constexpr int most_section_splits = 14;

bool is_opaque(const Scene& scene, const std::string& name) {
    const std::shared_ptr<const Material> material = scene.material(name);
    return !material || (material->alpha_mode == AlphaMode::opaque && material->transmission == 0);
}

Bounds reach_of(const Bounds& bounds) {
    return grown(bounds, 2 * csg::on_plane);
}

} // namespace

BrushBuilder::Nature BrushBuilder::nature_of(const Scene& scene, ObjectId object, const Brush& brush) {
    const Collider collider = scene.get<Collider>(object) != nullptr ? *scene.get<Collider>(object) : Collider{};
    const bool moves = scene.get<Body>(object) != nullptr || scene.get<Motion>(object) != nullptr ||
                       scene.get<Agent>(object) != nullptr;
    const bool collides_its_way = collider.trigger || collider.shape || collider.size || collider.layers != UINT32_MAX;
    const bool opaque =
        is_opaque(scene, brush.material) && std::ranges::all_of(brush.faces, [&](const BrushFace& face) {
            return face.drawn && is_opaque(scene, face.material);
        });
    return {moves || collides_its_way, collider.solid, opaque, scene.id(object)};
}

bool BrushBuilder::hides(const Built& cover, const Built& hidden) {
    if (cover.nature.apart || hidden.nature.apart || (hidden.nature.solid && !cover.nature.solid)) return false;
    // Two bodies of one liquid have no wall between them.
    const std::string& material = cover.placed.brush.material;
    const bool are_one_stuff = !hidden.nature.opaque && !material.empty() && material == hidden.placed.brush.material &&
                               std::ranges::all_of(cover.placed.brush.faces, [&](const BrushFace& face) {
                                   return face.drawn && (face.material.empty() || face.material == material);
                               });
    return cover.nature.opaque || are_one_stuff;
}

/// The smaller comes first, so that a trim that is flush with a wall shows.
bool BrushBuilder::comes_first(const Built& one, const Built& other) {
    const auto bulk = [](const Built& built) {
        const dvec3 size = built.placed.bounds.size();
        return static_cast<float>(size.x * size.y * size.z);
    };
    return bulk(one) != bulk(other) ? bulk(one) < bulk(other) : one.nature.id < other.nature.id;
}

void BrushBuilder::update(Scene& scene, const Changes& changes) {
    const bool has_brushes = !built_.empty() || !scene.with<Brush>().empty();
    for (const RowChange& change : changes.rows) {
        if ((change.kinds & RowChange::components) != 0 || boxes_.contains(change.row)) refresh_box(scene, change.row);
        if (!has_brushes) continue;
        refresh(scene, change.row);
        const auto end = attached_.lower_bound({change.row + 1, 0});
        const std::vector cutters(attached_.lower_bound({change.row, 0}), end);
        for (const auto& cutter : cutters) {
            attached_.erase(cutter);
            refresh(scene, cutter.second);
        }
    }
    if (!changes.materials.empty()) repaint(scene, changes.materials);

    std::vector<Built*> stale;
    for (const std::uint32_t row : std::exchange(waiting_, {}))
        if (const auto found = built_.find(row); found != built_.end()) stale.push_back(&found->second);
    if (!stale.empty()) parallel_for(stale.size(), [&](std::size_t at) { rebuild(scene, *stale[at]); });
    for (const Built* built : stale) show_derived(scene, built->object, built->model);
}

void BrushBuilder::refresh_box(Scene& scene, std::uint32_t row) {
    const ObjectId object = scene.at_row(row);
    const auto* primitive = scene.get<Primitive>(object);
    const bool has_brush = scene.get<Brush>(object) != nullptr;
    if (primitive == nullptr || !primitive->is_tiled() || has_brush) {
        boxes_.erase(row);
        // A sign's model is not built here.
        if (object && !has_brush && scene.get<WorldText>(object) == nullptr) show_derived(scene, object, nullptr);
        return;
    }
    const Brush brush{
        .size = glm::abs(primitive->size), .material = primitive->material, .texture_size = primitive->texture_size};
    TiledBox& box = boxes_[row];
    if (!box.model || box.brush != brush || box.transform != scene.transform(object))
        box = {brush, scene.transform(object), lone_model(scene, brush, scene.transform(object))};
    show_derived(scene, object, box.model);
}

void BrushBuilder::refresh(Scene& scene, std::uint32_t row) {
    const ObjectId object = scene.at_row(row);
    const auto* brush = scene.get<Brush>(object);
    if (brush == nullptr) return leave(row);
    const Siblings siblings = siblings_of(scene, object, *brush);
    const bool is_attached = siblings.parent != scene.parent(object);
    if (is_attached) attached_.emplace(scene.parent(object).row, row);
    if (!scene.visible(object) || (is_attached && !scene.visible(scene.parent(object))) ||
        has_own_model(scene, object)) {
        leave(row);
        return show_derived(scene, object, nullptr);
    }

    const dmat4 texture_from_object = csg::texture_from_object(*brush, siblings.from_authored);
    Nature nature = nature_of(scene, object, *brush);
    const auto found = built_.find(row);
    const Built* old = found != built_.end() ? &found->second : nullptr;
    const bool looks_the_same = old != nullptr && old->object == object && old->parent == siblings.parent &&
                                old->nature == nature && old->placed.brush == *brush &&
                                old->placed.texture_from_object == texture_from_object;
    if (looks_the_same && old->placed.siblings_from_object == siblings.from_object)
        return show_derived(scene, object, old->model);

    Built built{object, siblings.parent, {*brush, siblings.from_object, texture_from_object}, std::move(nature)};
    // What only rides along keeps its meshes, unless it meets a cutter.
    const bool rides = looks_the_same && built.nature.apart && !brush->subtract && !old->was_cut &&
                       !old->sections.front().stale && neighbours(built, reach_of(built.placed.bounds)).empty();
    if (rides) {
        built.sections = {{grown(built.placed.bounds, 1), 0, false, old->sections.front().meshes}};
        built.model = old->model;
    } else if (!brush->subtract) {
        built.sections = {{grown(built.placed.bounds, 1)}};
    }
    leave(row);
    if (built.placed.pieces.empty() || !is_finite(built.placed.bounds.size()))
        return show_derived(scene, object, nullptr);
    if (!rides) waiting_.insert(row);
    enter(std::move(built));
}

void BrushBuilder::repaint(Scene& scene, const std::vector<std::string>& materials) {
    const std::set<std::string> changed(materials.begin(), materials.end());
    const auto is_changed = [&](const auto& user) { return changed.contains(user.material); };
    const auto shows_changed = [&](const Section& section) { return std::ranges::any_of(section.meshes, is_changed); };
    std::vector<std::uint32_t> rows;
    for (const auto& [row, built] : built_)
        if (is_changed(built.placed.brush) || std::ranges::any_of(built.placed.brush.faces, is_changed) ||
            std::ranges::any_of(built.sections, shows_changed))
            rows.push_back(row);
    for (const std::uint32_t row : rows) {
        refresh(scene, row);
        waiting_.insert(row);
    }
    for (auto& [row, box] : boxes_) {
        if (!is_changed(box.brush)) continue;
        box.model = lone_model(scene, box.brush, box.transform);
        show_derived(scene, scene.at_row(row), box.model);
    }
}

void BrushBuilder::enter(Built built) {
    disturb_round(built);
    grids_[built.parent].add(built.object.row, built.placed.bounds);
    built_.emplace(built.object.row, std::move(built));
}

void BrushBuilder::leave(std::uint32_t row) {
    const auto left = built_.extract(row);
    if (!left) return;
    const Built& built = left.mapped();
    BoxGrid& grid = grids_.at(built.parent);
    grid.remove(row, built.placed.bounds);
    if (grid.empty()) grids_.erase(built.parent);
    disturb_round(built);
}

void BrushBuilder::disturb_round(const Built& changed) {
    const auto grid = grids_.find(changed.parent);
    if (grid == grids_.end()) return;
    const Bounds reach = reach_of(changed.placed.bounds);
    for (const std::uint32_t row : grid->second.touching(reach)) {
        Built& other = built_.at(row);
        if (other.placed.brush.subtract || !(changed.placed.brush.subtract || hides(changed, other))) continue;
        for (Section& section : other.sections) section.stale = section.stale || overlaps(section.bounds, reach);
        waiting_.insert(row);
    }
}

std::vector<const BrushBuilder::Built*> BrushBuilder::neighbours(const Built& built, const Bounds& within) const {
    std::vector<const Built*> found;
    const auto grid = grids_.find(built.parent);
    if (grid == grids_.end()) return found;
    for (const std::uint32_t row : grid->second.touching(within)) {
        const Built& other = built_.at(row);
        if (other.object != built.object && (other.placed.brush.subtract || hides(other, built)))
            found.push_back(&other);
    }
    return found;
}

/// Halves a crowded section, unless most of its neighbours would then touch both halves.
bool BrushBuilder::split(Built& built, std::size_t index, const std::vector<const Built*>& near) const {
    Section low = built.sections[index];
    if (near.size() <= most_neighbours_in_a_section || low.splits++ >= most_section_splits) return false;
    const dvec3 size = low.bounds.size();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.z >= size.y ? 2 : 1);
    const double middle = low.bounds.centre()[axis];
    const auto straddlers = std::ranges::count_if(near, [&](const Built* other) {
        return other->placed.bounds.low[axis] <= middle && other->placed.bounds.high[axis] >= middle;
    });
    if (2 * static_cast<std::size_t>(straddlers) > near.size()) return false;
    Section high = low;
    low.bounds.high[axis] = high.bounds.low[axis] = middle;
    built.sections[index] = std::move(low);
    built.sections.push_back(std::move(high));
    return true;
}

void BrushBuilder::rebuild(const Scene& scene, Built& built) const {
    const Bounds& whole = built.placed.bounds;
    std::vector<csg::BrushMesh> meshes;
    for (std::size_t index = 0; index < built.sections.size();) {
        Section& section = built.sections[index];
        if (section.stale) {
            const Bounds shared{glm::max(section.bounds.low, whole.low), glm::min(section.bounds.high, whole.high)};
            std::vector<const Built*> near = neighbours(built, reach_of(shared));
            if (split(built, index, near)) continue;
            std::ranges::sort(near, [](const Built* one, const Built* other) { return comes_first(*one, *other); });
            csg::Surroundings around;
            if (section.splits > 0) around.within = section.bounds;
            for (const Built* other : near) {
                if (other->placed.brush.subtract)
                    around.cutters.push_back(&other->placed);
                else
                    around.covers.push_back({&other->placed, !hides(built, *other) || comes_first(*other, built)});
            }
            const bool has_seams = !near.empty() || section.splits > 0 || built.placed.pieces.size() > 1;
            section.meshes = csg::meshes_of(built.placed, csg::carve(built.placed, around), has_seams);
            section.stale = false;
            built.was_cut = !around.cutters.empty() || section.splits > 0;
        }
        meshes.insert(meshes.end(), section.meshes.begin(), section.meshes.end());
        ++index;
    }
    built.model = derived_model(scene, meshes);
}

} // namespace fold
