#include "render/world/stand_ins.hpp"

#include "render/common/changed.hpp"
#include "scene/hierarchy.hpp"

#include <algorithm>
#include <unordered_set>

namespace fold::render {
namespace {

/// Both halves reach this far past the plane, so that the route test makes the cut and leaves no crack.
constexpr double overlap = 2e-3;

shader::Cut cut_at(const Opening& opening) {
    const dvec3 point = opening.centre() - overlap * opening.normal();
    return {point, shader::low_part(point), opening.normal(), opening.portal.row};
}

} // namespace

std::set<ObjectId> StandIns::reshaped(const Scene& scene, std::span<const RowChange> changes) const {
    std::set<ObjectId> found;
    if (straddlers_.empty()) return found;
    std::unordered_set<uint> rows;
    for (const RowChange& change : changes) {
        if ((change.kinds & (RowChange::restructured | RowChange::components)) == 0) continue;
        rows.insert(change.row);
        for (ObjectId above = scene.at_row(change.row); above; above = scene.parent(above))
            if (straddlers_.contains(above)) found.insert(above);
    }
    const auto has_changed = [&](uint row) { return rows.contains(row); };
    for (const auto& [object, straddler] : straddlers_)
        if (std::any_of(straddler.rows.begin(), straddler.rows.end(), has_changed)) found.insert(object);
    return found;
}

void StandIns::before_changes(const Scene& scene, std::span<const RowChange> changes) {
    const std::set<ObjectId> to_rebuild = reshaped(scene, changes);
    for (const RowChange& change : changes) {
        if (!has_runtime_poses(scene)) continue;
        const ObjectId object = scene.at_row(change.row);
        const RuntimePose* pose = object ? scene.runtime_pose(object) : nullptr;
        if (pose != nullptr && pose->straddles) straddlers_.try_emplace(object);
    }
    for (auto entry = straddlers_.begin(); entry != straddlers_.end();) {
        const RuntimePose* pose = scene.contains(entry->first) ? scene.runtime_pose(entry->first) : nullptr;
        const ObjectId portal = pose != nullptr ? pose->straddles : ObjectId{};
        if (to_rebuild.contains(entry->first) || portal != entry->second.portal) dismantle(entry->second);
        entry->second.portal = portal;
        entry = portal ? std::next(entry) : straddlers_.erase(entry);
    }
}

void StandIns::dismantle(Straddler& straddler) {
    if (straddler.cuts == none) return;
    for (const uint original : straddler.originals) instances_.set_cut(original, none);
    for (const uint copy : straddler.copies) instances_.free(copy, 1);
    for (const Carrier& carrier : straddler.carriers) placements_.ranges.free(carrier.placement, 1);
    cuts_.ranges.free(straddler.cuts, 2);
    straddler = {.portal = straddler.portal};
}

void StandIns::build(const Scene& scene, ObjectId object, Straddler& straddler, const InstancesOf& instances_of) {
    straddler.cuts = cuts_.ranges.allocate(2);
    for (std::vector<ObjectId> waiting{object}; !waiting.empty();) {
        const ObjectId member = waiting.back();
        waiting.pop_back();
        straddler.rows.push_back(member.row);
        if (scene.get<Space>(member) == nullptr)
            for (const ObjectId child : scene.children(member))
                if (scene.runtime_pose(child) == nullptr) waiting.push_back(child);
        const uvec2 range = instances_of(member.row);
        if (range.y == 0) continue;

        const FrameSlot rigid_frame = scene.frame(member);
        auto carrier = std::find_if(straddler.carriers.begin(), straddler.carriers.end(),
                                    [&](const Carrier& other) { return other.rigid_frame == rigid_frame; });
        if (carrier == straddler.carriers.end())
            carrier = straddler.carriers.insert(carrier, {rigid_frame, placements_.ranges.allocate(1)});
        for (uint original = range.x; original < range.x + range.y; ++original) {
            shader::Instance copy = instances_.at(original);
            copy.cut = straddler.cuts + 1;
            instances_.set_cut(original, straddler.cuts);
            straddler.originals.push_back(original);
            straddler.copies.push_back(instances_.allocate(1));
            instances_.add(straddler.copies.back(), copy, carrier->placement | shader::stand_in_bit,
                           straddler.exit_space, dvec3(0));
        }
    }
}

void StandIns::follow(const Scene& scene, ObjectId object, Straddler& straddler, const Opening& entry,
                      const Opening& exit, uint stamp) {
    bool displaced = changed(straddler.pose_version, scene.pose_version(object)) || !scene.children(object).empty() ||
                     scene.get<ModelInstance>(object) != nullptr;
    for (Carrier& carrier : straddler.carriers) {
        const dmat4 exit_from_frame = entry.exit_from_entry * scene.frame_pose(carrier.rigid_frame).space_from_local;
        if (carrier.exit_from_frame == exit_from_frame) continue;
        placements_.set(
            carrier.placement,
            shader::to_placement(exit_from_frame, carrier.exit_from_frame.value_or(exit_from_frame), stamp));
        carrier.exit_from_frame = exit_from_frame;
        displaced = moved_ = true;
    }
    for (std::size_t index = 0; index < straddler.copies.size(); ++index)
        instances_.set_owner(straddler.copies[index], instances_.at(straddler.originals[index]).owner);
    if (!displaced) return;
    cuts_.set(straddler.cuts, cut_at(entry));
    cuts_.set(straddler.cuts + 1, cut_at(exit));
    for (const uint copy : straddler.copies) instances_.touch(copy);
    for (const uint original : straddler.originals) instances_.touch(original);
}

void StandIns::update(const Scene& scene, const Topology& topology, const InstancesOf& instances_of, uint stamp) {
    moved_ = false;
    for (auto& [object, straddler] : straddlers_) {
        const OpeningIndex entry = topology.find(straddler.portal);
        if (entry == no_opening || topology.exit_of(entry).space != straddler.exit_space) dismantle(straddler);
        if (entry == no_opening || straddler.cuts != none) continue;
        straddler.exit_space = topology.exit_of(entry).space;
        build(scene, object, straddler, instances_of);
    }
    if (straddlers_.empty()) return;
    instances_.gather();
    for (auto& [object, straddler] : straddlers_) {
        const OpeningIndex entry = topology.find(straddler.portal);
        if (entry != no_opening) follow(scene, object, straddler, topology[entry], topology.exit_of(entry), stamp);
    }
}

void StandIns::flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent) {
    tables.cuts = cuts_.flush(recording, sent);
    tables.stand_ins = placements_.flush(recording, sent);
}

} // namespace fold::render
