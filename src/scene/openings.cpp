// The pairing of portals into a topology.
#include "scene/openings.hpp"

#include "scene/state.hpp"

#include <algorithm>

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
    const bool pair_again = cache.portal_version != state_->portals->version;
    if (!pair_again && !cache.moved) return cache.topology;
    cache.portal_version = state_->portals->version;
    cache.moved = false;

    std::vector<Opening> openings = pair_again ? pair_portals(*this) : cache.openings;
    if (pair_again) {
        flag_carriers(*state_, openings);
        cache.pose_versions.assign(openings.size(), 0);
    }
    for (std::size_t index = 0; index < openings.size(); ++index) {
        const std::uint64_t now = pose_version(openings[index].portal);
        if (std::exchange(cache.pose_versions[index], now) != now) pose_opening(*this, openings[index]);
    }
    if (!std::equal(openings.begin(), openings.end(), cache.openings.begin(), cache.openings.end(), same)) {
        cache.topology = std::make_shared<Topology>(openings);
        cache.openings = std::move(openings);
    }
    return cache.topology;
}

} // namespace fold
