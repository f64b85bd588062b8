#include "navigation/atlas.hpp"

#include <cmath>

namespace fold::navigation {

void Atlas::begin(const Scene& scene, const CollisionWorld& world, const Walker& walker, std::size_t max_new_tiles) {
    ++call_;
    walker_ = walker;
    site_ = {&scene, &world, site_.tiles_built, site_.tiles_built + std::min(max_new_tiles, SIZE_MAX / 2)};
    if (scene_ != scene.identity()) {
        scene_ = scene.identity();
        territories_.clear();
    }
    if (auto topology = scene.topology(); topology != topology_) {
        topology_ = std::move(topology);
        ++topology_count_;
        measured_for_.reset();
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
        territory.grounds = grounds_in(*site_.scene, *site_.world, space);
        std::erase_if(territory.entries, [&](const Entry& entry) {
            return std::ranges::none_of(territory.grounds,
                                        [&](const Ground& ground) { return entry.mesh->suits(ground); });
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

const DoorDistances& Atlas::door_distances(SpaceId goal, double scale) {
    const std::pair wanted{goal, walker_.radius * scale};
    if (measured_for_ != wanted)
        door_distances_ = measure_door_distances(*site_.scene, topology(), goal, wanted.second);
    measured_for_ = wanted;
    return door_distances_;
}

} // namespace fold::navigation
