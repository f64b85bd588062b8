#include "render/rays/instances.hpp"

#include "render/common/changed.hpp"
#include "render/rays/placements.hpp"

#include <utility>

namespace fold::render {
namespace {

/// Power only says how often a thing is aimed at, so it is kept until it is out by this factor.
constexpr float power_leeway = 2;
constexpr double max_power = 1e20;
/// Both halves of something in an opening reach this far past the plane, in metres.
constexpr double cut_overlap = 2e-3;

bool is_far_from(float kept, float power) {
    return power > kept * power_leeway || kept > power * power_leeway;
}

dmat4 frame_from_object_of(const Scene& scene, ObjectId object) {
    dmat4 above_from_object = scene.parent_from_object(object);
    for (ObjectId above = scene.effective_parent(object); above && !scene.own_frame(above);
         above = scene.effective_parent(above))
        above_from_object = scene.parent_from_object(above) * above_from_object;
    return above_from_object;
}

/// The opening that the object, or the body that it is part of, is half-way through.
OpeningIndex straddled_by(const Scene& scene, const Topology& topology, ObjectId object) {
    for (ObjectId above = object; above; above = scene.parent(above)) {
        if (above != object && scene.get<Space>(above) != nullptr) break;
        if (const RuntimePose* pose = scene.runtime_pose(above)) return topology.find(pose->straddles);
    }
    return no_opening;
}

dvec4 plane_in_front_of(const Opening& opening, const dmat4& space_from_object) {
    const dvec4 in_space(opening.normal(), cut_overlap - glm::dot(opening.normal(), opening.centre()));
    return in_space * space_from_object;
}

} // namespace

void RayInstances::list(uint row) {
    if (changed(rows_[row].listed, update_)) listed_.push_back(row);
}

void RayInstances::list_under(const Scene& scene, ObjectId object, bool into_frames) {
    list(object.row);
    if (scene.children(object).empty()) return;
    for (std::vector<ObjectId> waiting{object}; !waiting.empty();) {
        const ObjectId member = waiting.back();
        waiting.pop_back();
        list(member.row);
        if (into_frames ? scene.get<Space>(member) != nullptr : scene.own_frame(member).has_value()) continue;
        for (const ObjectId child : scene.children(member))
            if (scene.runtime_pose(child) == nullptr) waiting.push_back(child);
    }
}

void RayInstances::list_straddlers(const Scene& scene, const Changes& changes) {
    const auto straddles = [&](ObjectId object) {
        const RuntimePose* pose = scene.contains(object) ? scene.runtime_pose(object) : nullptr;
        return pose != nullptr && pose->straddles;
    };
    const auto note = [&](uint row) {
        if (straddles(scene.at_row(row))) straddlers_.insert(scene.at_row(row));
    };
    if (update_ == 1) std::ranges::for_each(listed_, note);
    for (const RowChange& change : changes.rows) note(change.row);
    for (const ObjectId object : straddlers_)
        if (scene.contains(object)) list_under(scene, object, true);
    std::erase_if(straddlers_, std::not_fn(straddles));
}

void RayInstances::list_changed_glows(const Materials& materials) {
    if (!changed(materials_version_, materials.version())) return;
    std::set<uint> outdated;
    for (auto& [material, glow] : glow_of_material_) {
        if (!is_far_from(glow, materials.glow_of(material))) continue;
        glow = materials.glow_of(material);
        outdated.insert(material);
    }
    for (uint row = 0; row < rows_.size() && !outdated.empty(); ++row)
        for (const Entry& entry : rows_[row].entries)
            if (outdated.contains(entry.material)) list(row);
}

void RayInstances::update(const Scene& scene, const Changes& changes, const GpuScene& geometry, Loading& loading) {
    rows_.resize(std::max<std::size_t>(rows_.size(), scene.row_count()));
    if (++update_ == 1)
        for (uint row = 0; row < rows_.size(); ++row) list(row);
    for (const RowChange& change : changes.rows) {
        const ObjectId object = scene.at_row(change.row);
        if (object && (change.kinds & RowChange::moved) != 0)
            list_under(scene, object, false);
        else if ((change.kinds & RowChange::restructured) != 0)
            list(change.row);
    }
    for (const uint row : geometry.redrawn_rows()) list(row);
    list_straddlers(scene, changes);
    list_changed_glows(geometry.materials());

    // Every new tree is started before any is waited for, so that they are built side by side.
    std::vector<Piece> pieces;
    for (const uint row : listed_) {
        geometry.find_pieces(row, pieces);
        take_pieces(row, pieces);
    }
    for (const uint row : waiting_)
        if (load(row, loading)) list(row);
    any_placed_ = !listed_.empty();
    for (const uint row : std::exchange(listed_, {})) {
        waiting_.erase(row);
        if (!load(row, loading)) waiting_.insert(row);
        geometry.find_pieces(row, pieces);
        if (!pieces.empty()) place_row(scene, row, pieces, geometry.materials());
    }
}

void RayInstances::take_pieces(uint row, std::span<const Piece> pieces) {
    std::vector<Entry>& entries = rows_[row].entries;
    if (entries.size() != pieces.size() && entries.size() != 2 * pieces.size()) {
        for (Entry& entry : entries) remove(entry);
        // The old trees are let go of last, so that none is built again.
        entries.resize(std::max(entries.size(), pieces.size()));
    }
    const bool has_halves = entries.size() == 2 * pieces.size();
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const Piece& piece = pieces[index];
        Entry& entry = entries[index];
        entry.material = piece.material;
        const bool is_same = entry.tree && entry.tree->mesh == piece.mesh && !entry.tree->rest && !piece.deforms;
        if (!is_same) entry.tree = piece.mesh->triangle_count > 0 ? meshes_.tree_for(piece) : nullptr;
    }
    if (!has_halves) entries.resize(pieces.size());
}

bool RayInstances::load(uint row, Loading& loading) {
    bool all_ready = true;
    for (const Entry& entry : rows_[row].entries) all_ready &= !entry.tree || meshes_.load(*entry.tree, loading);
    return all_ready;
}

void RayInstances::place_row(const Scene& scene, uint row, std::span<const Piece> pieces, const Materials& materials) {
    const ObjectId object = scene.at_row(row);
    Site here{scene.space(object), scene.frame(object), frame_from_object_of(scene, object)};
    std::optional<Site> beyond;
    if (!straddlers_.empty()) {
        const std::shared_ptr<const Topology> topology = scene.topology();
        if (const OpeningIndex entry = straddled_by(scene, *topology, object); entry != no_opening) {
            const Opening& exit = topology->exit_of(entry);
            const dmat4 space_from_object = scene.pose(object).space_from_local;
            const dmat4 exit_from_object = (*topology)[entry].exit_from_entry * space_from_object;
            here.cut = plane_in_front_of((*topology)[entry], space_from_object);
            beyond = {exit.space, exit.space.slot, exit_from_object, plane_in_front_of(exit, exit_from_object)};
        }
    }

    std::vector<Entry>& entries = rows_[row].entries;
    const std::size_t count = beyond ? 2 * pieces.size() : pieces.size();
    for (std::size_t index = count; index < entries.size(); ++index) remove(entries[index]);
    entries.resize(count);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const Piece& piece = pieces[index];
        const float glow = materials.glow_of(piece.material);
        glow_of_material_.try_emplace(piece.material, glow);
        place(entries[index], piece, here, glow);
        if (!beyond) continue;
        entries[pieces.size() + index].tree = entries[index].tree;
        place(entries[pieces.size() + index], piece, *beyond, glow);
    }
}

void RayInstances::place(Entry& entry, const Piece& piece, const Site& site, float glow) {
    dmat4 above_from_mesh = site.frame_from_object * piece.object_from_mesh;
    if (!entry.tree || !entry.tree->is_ready || !place_tree(above_from_mesh, 0)) return remove(entry);
    if (piece.deforms) meshes_.pose(*entry.tree, piece);
    const uint old_group = std::exchange(entry.group, none);
    if (site.frame != site.space.slot) {
        entry.group = groups_.join(site.frame, transform_point(above_from_mesh, piece.bounds.centre()));
        above_from_mesh[3] -= dvec4(groups_.pivot_of(entry.group), 0);
    }
    if (entry.index == none) entry.index = table_.ranges.allocate(1);
    const uint root = entry.group == none ? groups_.root_of(site.space) : groups_.root_of(entry.group);
    forest_.put(root, child_of(shader::child_instance, entry.index), transform_bounds(above_from_mesh, piece.bounds));
    if (old_group != none) groups_.leave(old_group);

    const dvec3 stretch(glm::length(above_from_mesh[0]), glm::length(above_from_mesh[1]),
                        glm::length(above_from_mesh[2]));
    const double area = entry.tree->area() * glm::dot(stretch, dvec3(stretch.y, stretch.z, stretch.x)) / 3;
    if (const auto power = static_cast<float>(std::min(glow * area, max_power)); is_far_from(entry.power, power))
        entry.power = power;
    glows_.set(entry.index, site.space, entry.power);
    table_.set(entry.index,
               {.placement = place_tree(above_from_mesh, entry.tree->first_node).value_or(shader::RayPlacement{}),
                .material = piece.material,
                .is_cut = site.cut ? 1U : 0U,
                .drawn = piece.instance,
                .first_index = piece.first_index,
                .cut = site.cut.value_or(dvec4(0)) * piece.object_from_mesh,
                .group = entry.group,
                .power = entry.power,
                .first_triangle = entry.tree->first_triangle,
                .triangle_count = piece.mesh->triangle_count});
}

void RayInstances::remove(Entry& entry) {
    if (entry.index == none) return;
    forest_.take(child_of(shader::child_instance, entry.index));
    glows_.set(entry.index, {}, 0);
    table_.ranges.free(std::exchange(entry.index, none), 1);
    if (entry.group != none) groups_.leave(std::exchange(entry.group, none));
}

} // namespace fold::render
