#include "navigation/atlas.hpp"

#include <cmath>
#include <queue>

namespace fold::navigation {
namespace {

/// In a space with more openings, all count as touching, which keeps the measuring linear.
constexpr std::size_t max_measured_openings = 32;

/// No walk from one opening to another of its space is shorter, as seen from above.
double gap_between(const Opening& from, const Opening& to, const dvec3& up) {
    dvec3 offset = to.centre() - from.centre();
    offset -= up * glm::dot(offset, up);
    const double distance = glm::length(offset);
    if (distance == 0) return 0;
    const auto reach = [&](const Opening& opening) {
        return glm::dot(glm::abs(dvec2(transform_vector(opening.opening_from_space, offset))), opening.half_size) /
               distance;
    };
    return std::max(0.0, distance - reach(from) - reach(to));
}

} // namespace

void Atlas::begin(const Scene& scene, const CollisionWorld& world, const Walker& walker, std::size_t max_new_tiles) {
    ++call_;
    walker_ = walker;
    site_ = {&scene, &world, site_.tiles_built, site_.tiles_built + std::min(max_new_tiles, SIZE_MAX / 2)};
    if (scene_ != scene.identity()) {
        scene_ = scene.identity();
        finder_ = {};
        territories_.clear();
    }
    if (auto topology = scene.topology(); topology != topology_) {
        topology_ = std::move(topology);
        ++topology_count_;
        measured_to_.reset();
    }
}

Result<> Atlas::end() {
    if (!site_.failure) return {};
    for (Territory& territory : territories_)
        for (Entry& entry : territory.entries)
            if (entry.call == call_) entry.mesh->unlink();
    return fail(*site_.failure);
}

std::span<WalkMesh* const> Atlas::meshes(SpaceId space, double scale) {
    listed_.clear();
    if (space.slot >= site_.scene->frame_count()) return listed_;
    if (space.slot >= territories_.size()) territories_.resize(space.slot + 1);
    Territory& territory = territories_[space.slot];
    if (territory.call != call_) {
        territory.call = call_;
        territory.grounds = finder_.grounds(*site_.scene, *site_.world, space);
        std::erase_if(territory.entries, [&](const Entry& entry) {
            return std::none_of(territory.grounds.begin(), territory.grounds.end(),
                                [&](const Ground& ground) { return ground.mover == entry.mesh->mover(); });
        });
    }
    for (const Ground& ground : territory.grounds) {
        if (!ground.upright) continue;
        auto entry = std::find_if(territory.entries.begin(), territory.entries.end(), [&](const Entry& one) {
            return one.mesh->mover() == ground.mover && one.mesh->grid().walker == walker_ &&
                   std::abs(one.mesh->scale() / scale - 1) < touching;
        });
        if (entry == territory.entries.end())
            entry = territory.entries.insert(entry, {std::make_unique<WalkMesh>(site_, ground, walker_, scale)});
        else if (entry->call != call_)
            entry->mesh->follow(ground, entry->topology != topology_count_);
        entry->call = call_;
        entry->topology = topology_count_;
        listed_.push_back(entry->mesh.get());
    }
    return listed_;
}

std::span<const double> Atlas::least_distances_to(SpaceId space) {
    if (measured_to_ == space) return least_distances_;
    measured_to_ = space;
    const Topology& all = topology();
    const auto openings = all.openings();
    // A walker that grows covers metres sooner, so then only whether there is a way is known.
    const bool resizes =
        std::any_of(openings.begin(), openings.end(), [](const Opening& one) { return one.scale != 1; });
    least_distances_.assign(openings.size(), infinity);
    std::priority_queue<std::pair<double, OpeningIndex>, std::vector<std::pair<double, OpeningIndex>>, std::greater<>>
        queue;
    const auto offer = [&](OpeningIndex exit, double distance) {
        const OpeningIndex entry = all[exit].partner;
        if (!all[entry].admits(Traveller::body) || distance >= least_distances_[entry]) return;
        least_distances_[entry] = distance;
        queue.emplace(distance, entry);
    };

    std::vector<bool> finished(site_.scene->frame_count());
    for (const OpeningIndex exit : all.openings_in(space)) offer(exit, 0);
    while (!queue.empty()) {
        const auto [distance, entry] = queue.top();
        queue.pop();
        const SpaceId here = all[entry].space;
        if (distance > least_distances_[entry] || here == space || finished[here.slot]) continue;
        const auto exits = all.openings_in(here);
        const bool unmeasured = resizes || exits.size() > max_measured_openings;
        finished[here.slot] = unmeasured;
        const dvec3 up = up_in(*site_.scene, here);
        for (const OpeningIndex exit : exits)
            offer(exit, distance + (unmeasured ? 0 : gap_between(all[exit], all[entry], up)));
    }
    return least_distances_;
}

} // namespace fold::navigation
