#include "runtime/replicas.hpp"

#include "network/interest.hpp"

#include <fmt/core.h>

#include <numbers>

namespace fold {
namespace {

/// Enough to ride over one lost snapshot.
constexpr double delay_seconds = 2.5 * network::snapshot_seconds;
constexpr double clock_pull = 0.05;
constexpr double clock_snap_seconds = 0.5;
/// After a longer silence a thing is taken to have kept still until just before the next sighting.
constexpr double longest_gap = 8 * network::snapshot_seconds;
constexpr std::size_t max_samples = 64;
constexpr std::size_t max_players_shown = 1024;

constexpr int colour_count = 8;
constexpr const char* visor_material = "network/visor";

std::string coat_material(std::uint32_t number) {
    return fmt::format("network/coat-{}", number % colour_count);
}

Material coat(int number) {
    // Players who join one after the other are far apart on the colour wheel.
    constexpr int hues_apart = 3;
    constexpr double darkest = 0.04;
    constexpr double range = 0.7;
    const double hue = 2 * std::numbers::pi * hues_apart * number / colour_count;
    const dvec3 wave = 0.5 + 0.5 * glm::cos(hue + 2 * std::numbers::pi / 3 * dvec3(0, 1, 2));
    return {.base_color = vec4(darkest + range * wave * wave, 1), .roughness = 0.5F};
}

/// A pawn of the player's size, with a visor to show where it faces. Nothing touches it.
ObjectId make_pawn(Scene& scene, std::uint32_t number, const Player& player) {
    const ObjectId pawn = scene.create({.name = fmt::format("Player {}", number)}).value_or(ObjectId{});
    const auto add_part = [&](const Primitive& shape, const dvec3& position) {
        const ObjectId part = scene.create({.parent = pawn, .transform = {position}}).value_or(ObjectId{});
        (void)scene.set(part, shape);
        (void)scene.set(part, Collider{.solid = false});
    };
    constexpr double width_in_radii = 1.7;
    constexpr double head_in_radii = 1.2;
    constexpr dvec3 visor_size_in_heads{0.8, 0.4, 0.6};
    constexpr dvec3 visor_from_crown_in_heads{0, -0.45, -0.25};
    const double width = width_in_radii * player.radius;
    const double head = std::min(head_in_radii * player.radius, player.height / 4);
    const double shoulders = std::max(player.height - head - width / 2, player.height / 4);
    const std::string material = coat_material(number);
    add_part({Shape::cylinder, {width, shoulders, width}, material}, {0, shoulders / 2, 0});
    add_part({Shape::sphere, dvec3(width), material}, {0, shoulders, 0});
    add_part({Shape::sphere, dvec3(head), material}, {0, player.height - head / 2, 0});
    add_part({Shape::sphere, head * visor_size_in_heads, visor_material},
             dvec3(0, player.height, 0) + head * visor_from_crown_in_heads);
    return pawn;
}

} // namespace

Replicas::Replicas(Scene& scene, const SharedScene& shared, const Player& player)
    : scene_(scene), shared_(shared), player_(player) {
    for (const auto objects : {scene.with<Body>(), scene.with<Agent>()})
        for (const ObjectId object : objects)
            if (scene.visible(object)) managed_.insert(object);
    for (const ObjectId object : managed_) (void)scene.set_visible(object, false);
    for (int number = 0; number < colour_count; ++number) scene.set_material(coat_material(number), coat(number));
    scene.set_material(visor_material, {.base_color = {0.02F, 0.02F, 0.03F, 1}, .roughness = 0.15F});
}

Replicas::~Replicas() {
    for (const auto& [name, track] : tracks_) disappear(name, track.object);
    for (const ObjectId object : managed_) (void)scene_.set_visible(object, true);
    for (int number = 0; number < colour_count; ++number) scene_.remove_material(coat_material(number));
    scene_.remove_material(visor_material);
}

void Replicas::follow_edits() {
    std::erase_if(tracks_, [&](const auto& entry) {
        const ObjectId object = shared_.object_named(entry.first);
        const bool moves = scene_.get<Body>(object) != nullptr || scene_.get<Agent>(object) != nullptr;
        if (entry.first >= network::first_player || moves) return false;
        scene_.clear_runtime_pose(object);
        return true;
    });
    std::erase_if(managed_, [&](ObjectId object) {
        if (scene_.get<Body>(object) != nullptr || scene_.get<Agent>(object) != nullptr) return false;
        (void)scene_.set_visible(object, true);
        return true;
    });
    for (const auto objects : {scene_.with<Body>(), scene_.with<Agent>()}) {
        for (const ObjectId object : objects) {
            if (!scene_.visible(object)) continue;
            managed_.insert(object);
            const auto track = tracks_.find(shared_.name_of(object));
            if (track == tracks_.end() || !track->second.object) (void)scene_.set_visible(object, false);
        }
    }
}

void Replicas::note_time(double server_time) {
    newest_ = server_time;
    const double wanted = server_time - delay_seconds;
    clock_ = std::abs(wanted - clock_) > clock_snap_seconds ? wanted : std::lerp(clock_, wanted, clock_pull);
}

void Replicas::add(const network::Sightings& sightings) {
    for (const network::Sighting& sighting : sightings.sightings) {
        const bool welcome = sighting.name >= network::first_player
                                 ? tracks_.size() < managed_.size() + max_players_shown
                                 : managed_.contains(shared_.object_named(sighting.name));
        if (!welcome) continue;
        Track& track = tracks_[sighting.name];
        std::deque<Sample>& samples = track.samples;
        if (!samples.empty() && samples.back().time >= sightings.time) continue;
        if (!samples.empty() && sightings.time - samples.back().time > longest_gap)
            samples.push_back({sightings.time - network::snapshot_seconds, samples.back().sighting});
        samples.push_back({sightings.time, sighting});
        while (samples.size() > max_samples) samples.pop_front();
        track.departs = sightings.time + network::forget_seconds;
    }
}

void Replicas::remove(const network::Departures& departures) {
    for (const network::Name name : departures.names)
        if (const auto track = tracks_.find(name); track != tracks_.end())
            track->second.departs = std::min(track->second.departs, departures.time);
}

ObjectId Replicas::appear(network::Name name) {
    if (name >= network::first_player) return make_pawn(scene_, name - network::first_player, player_);
    const ObjectId object = shared_.object_named(name);
    (void)scene_.set_visible(object, true);
    return object;
}

void Replicas::disappear(network::Name name, ObjectId object) {
    if (!scene_.contains(object)) return;
    scene_.clear_runtime_pose(object);
    (void)(name >= network::first_player ? scene_.destroy(object) : scene_.set_visible(object, false));
}

void Replicas::pose(const Track& track, const Topology& topology) {
    const Sample& earlier = track.samples.front();
    const Sample& later = track.samples.size() > 1 ? track.samples[1] : earlier;
    const auto from = shared_.moment_of(earlier.sighting);
    const auto to = shared_.moment_of(later.sighting);
    if (!from || !to || !scene_.contains(track.object)) return;
    const double share = later.time > earlier.time ? (clock_ - earlier.time) / (later.time - earlier.time) : 1;
    const network::Moment now = network::interpolate(topology, *from, *to, share);

    RuntimePose shown{.pose = {to_matrix(now.transform), now.space}, .crossings = now.crossings};
    for (const network::Sighting* sighting : {&earlier.sighting, &later.sighting})
        if (sighting->crossings == now.crossings && !shown.straddles)
            shown.straddles = shared_.object_named(sighting->straddles);
    const RuntimePose* before = scene_.runtime_pose(track.object);
    if (before != nullptr && before->crossings == now.crossings) {
        shown.last_transition = before->last_transition;
    } else if (before != nullptr) {
        const network::Moment last{to_transform(before->pose.space_from_local), before->pose.space, from->own_centre,
                                   before->crossings};
        shown.last_transition =
            network::passage_between(topology, last, now)
                .value_or(shown.pose.space_from_local * inverse_affine(before->pose.space_from_local));
    }
    if (before == nullptr || *before != shown) (void)scene_.set_runtime_pose(track.object, shown);
}

void Replicas::show(double seconds) {
    clock_ = std::min(clock_ + seconds, newest_ + delay_seconds);
    std::erase_if(tracks_, [&](const auto& entry) {
        if (entry.second.departs <= clock_) disappear(entry.first, entry.second.object);
        return entry.second.departs <= clock_;
    });
    const std::shared_ptr<const Topology> topology = scene_.topology();
    for (auto& [name, track] : tracks_) {
        while (track.samples.size() > 1 && track.samples[1].time <= clock_) track.samples.pop_front();
        if (!track.object) track.object = appear(name);
        pose(track, *topology);
    }
}

std::map<std::uint32_t, ObjectId> Replicas::players() const {
    std::map<std::uint32_t, ObjectId> found;
    for (auto track = tracks_.lower_bound(network::first_player); track != tracks_.end(); ++track)
        if (track->second.object) found[track->first - network::first_player] = track->second.object;
    return found;
}

} // namespace fold
