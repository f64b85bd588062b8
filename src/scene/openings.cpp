// The pairing of portals into a topology.
#include "scene/openings.hpp"

#include "scene/state.hpp"
#include "topology/moves.hpp"

#include <algorithm>
#include <utility>

namespace fold {
namespace {

bool is_active(const Scene& scene, ObjectId portal) {
    return scene.get<Portal>(portal)->enabled && scene.in_world(portal);
}

Opening unposed_opening(const Scene& scene, ObjectId object, std::size_t partner) {
    const Portal& portal = *scene.get<Portal>(object);
    return {.portal = object,
            .shape = portal.shape,
            .partner = static_cast<OpeningIndex>(partner),
            .enterable = portal.enterable,
            .passes_light = portal.passes_light,
            .passes_bodies = portal.passes_bodies,
            .resize = portal.resize};
}

std::vector<Opening> pair_portals(const Scene& scene) {
    std::vector<Opening> openings;
    for (const std::vector<ObjectId>& ends : portals_by_link(scene)) {
        if (ends.size() != 2) continue;
        const std::size_t first = openings.size();
        openings.push_back(unposed_opening(scene, ends[0], first + 1));
        openings.push_back(unposed_opening(scene, ends[1], first));
    }
    for (const ObjectId object : scene.with<Portal>())
        if (scene.get<Portal>(object)->mirror && is_active(scene, object))
            openings.push_back(unposed_opening(scene, object, openings.size()));
    return openings;
}

bool same(const Opening& a, const Opening& b) {
    return a.portal == b.portal && a.space == b.space && a.space_from_opening == b.space_from_opening &&
           a.half_size == b.half_size && a.shape == b.shape && a.partner == b.partner && a.enterable == b.enterable &&
           a.passes_light == b.passes_light && a.passes_bodies == b.passes_bodies && a.resize == b.resize;
}

/// Flags every row whose movement moves an opening.
void flag_carriers(const Scene::State& state, const std::vector<Opening>& openings) {
    const std::uint64_t pairing = ++state.opening_cache.pairing;
    for (const Opening& opening : openings)
        for (ObjectId at = opening.portal; at && state.nodes[at.row].carries_portal_in != pairing;
             at = state.carrier(at))
            state.nodes[at.row].carries_portal_in = pairing;
}

/// Makes a new topology, unless these openings stand as the last one's did.
void pose_all(const Scene& scene, std::vector<Opening> openings, OpeningCache& cache) {
    cache.pose_versions.clear();
    for (Opening& opening : openings) {
        cache.pose_versions.push_back(scene.pose_version(opening.portal));
        pose_opening(scene, opening);
    }
    if (std::ranges::equal(openings, cache.openings, same)) return;
    cache.topology = std::make_shared<Topology>(openings);
    cache.openings = std::move(openings);
}

/// Works out again only the openings that have moved. Returns false, with the topology unchanged, if one has left its
/// space.
bool follow_moves(const Scene& scene, OpeningCache& cache) {
    std::vector<OpeningMove> moves;
    for (OpeningIndex index = 0; index < cache.openings.size(); ++index) {
        const std::uint64_t version = scene.pose_version(cache.openings[index].portal);
        if (std::exchange(cache.pose_versions[index], version) == version) continue;
        Opening now = cache.openings[index];
        pose_opening(scene, now);
        if (now.space != cache.openings[index].space) return false;
        if (!same(now, cache.openings[index])) moves.push_back({index, now.space_from_opening, now.half_size});
    }
    for (const OpeningMove& move : moves) {
        cache.openings[move.index].space_from_opening = move.space_from_opening;
        cache.openings[move.index].half_size = move.half_size;
    }
    if (!moves.empty()) cache.topology = std::make_shared<Topology>(Moves::apply(*cache.topology, moves));
    return true;
}

} // namespace

void pose_opening(const Scene& scene, Opening& opening) {
    const Pose pose = scene.pose(opening.portal);
    const Portal& portal = *scene.get<Portal>(opening.portal);
    opening.space = pose.space;
    opening.space_from_opening = rigid_pose(pose.space_from_local);
    opening.half_size = dvec2(portal.width * glm::length(dvec3(pose.space_from_local[0])),
                              portal.height * glm::length(dvec3(pose.space_from_local[1]))) /
                        2.0;
}

std::vector<std::vector<ObjectId>> portals_by_link(const Scene& scene) {
    std::vector<std::vector<ObjectId>> groups;
    std::unordered_map<std::string_view, std::size_t> group_of_link;
    for (const ObjectId object : scene.with<Portal>()) {
        const Portal& portal = *scene.get<Portal>(object);
        if (portal.mirror || !is_active(scene, object)) continue;
        const auto [entry, added] = group_of_link.emplace(portal.link, groups.size());
        if (added) groups.emplace_back();
        groups[entry->second].push_back(object);
    }
    return groups;
}

std::shared_ptr<const Topology> Scene::topology() const {
    OpeningCache& cache = state_->opening_cache;
    const bool pair_again = std::exchange(cache.portal_version, state_->portals->version) != state_->portals->version;
    const bool moved = std::exchange(cache.moved, false);
    if (pair_again) {
        std::vector<Opening> openings = pair_portals(*this);
        flag_carriers(*state_, openings);
        pose_all(*this, std::move(openings), cache);
    } else if (moved && !follow_moves(*this, cache)) {
        pose_all(*this, cache.openings, cache);
    }
    return cache.topology;
}

} // namespace fold
