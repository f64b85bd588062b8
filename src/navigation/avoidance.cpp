#include "navigation/avoidance.hpp"

#include "navigation/ground.hpp"

#include <algorithm>

namespace fold::navigation {
namespace {

using collision::SweepHit;

/// Kilograms. An agent walks on into anything lighter.
constexpr double least_heavy_mass = 20;
/// Of its radius: how near a path may pass a wall, and how near it goes by itself.
constexpr double on_path_share = 0.5;
constexpr double off_path_share = 0.9;
/// What slopes by less than about 55° is ground.
constexpr double ground_cosine = 0.57;
constexpr double least_passing_speed = 0.01;

Bounds bounds_round(const Figure& figure, double slack) {
    Bounds bounds;
    bounds.add(figure.feet.position);
    bounds.add(figure.feet.position + figure.up * figure.height);
    return grown(bounds, figure.radius + slack);
}

/// How far along a step one figure comes to touch another, from 0 to 1. One that it is leaving is not met.
std::optional<double> meeting(const Figure& self, const Figure& other, const dvec3& step) {
    const dvec3 offset = other.feet.position - self.feet.position;
    const double above = glm::dot(offset, self.up);
    if (above >= self.height || -above >= other.height) return std::nullopt;
    const dvec3 aside = offset - self.up * above;
    const dvec3 level = step - self.up * glm::dot(step, self.up);
    const double along = glm::dot(aside, level);
    if (along <= 0) return std::nullopt;
    const double t = std::min(along / glm::dot(level, level), 1.0);
    return glm::distance(level * t, aside) < self.radius + other.radius ? std::optional(t) : std::nullopt;
}

} // namespace

Throng::Throng(const Scene& scene, const CollisionWorld& world, std::span<const ObjectId> agents, double seconds)
    : world_(world) {
    std::map<SpaceId, std::vector<collision::BoundsTree::Entry>> entries;
    const auto add = [&](ObjectId object, double radius, double height, double speed, bool is_player) {
        const Place feet = scene.pose(object).place();
        const double scale = collision::resizing_of(scene, object);
        const Figure figure{object, feet, up_in(scene, feet.space), radius * scale, height * scale, 0, is_player};
        entries[feet.space].push_back(
            {bounds_round(figure, speed * seconds * scale), static_cast<std::uint32_t>(figures_.size())});
        indices_.emplace(object, figures_.size());
        figures_.push_back(figure);
    };
    for (const ObjectId object : agents) {
        const Agent& agent = *scene.get<Agent>(object);
        add(object, agent.radius, agent.height, agent.speed, false);
    }
    for (const ObjectId object : scene.with<Player>())
        if (scene.runtime_pose(object) != nullptr && scene.in_world(object) && !indices_.contains(object))
            add(object, scene.get<Player>(object)->radius, scene.get<Player>(object)->height, 0, true);
    for (auto& [space, list] : entries) trees_[space].add(list);
}

void Throng::move(const Figure& figure) {
    // One that has crossed is still found where it was, through the opening.
    Figure& known = figures_[indices_.at(figure.object)];
    if (known.feet.space == figure.feet.space &&
        glm::distance(known.feet.position, figure.feet.position) < known.height)
        known = figure;
}

void Throng::add_near(const Place& place, double reach, std::vector<Figure>& found) const {
    const auto tree = trees_.find(place.space);
    if (tree == trees_.end()) return;
    std::vector<std::uint32_t> items;
    tree->second.collect({place.position, dvec3(reach)}, items);
    std::ranges::sort(items);
    for (const std::uint32_t item : items) found.push_back(figures_[item]);
}

std::vector<Figure> Throng::near(const Place& place, double reach) const {
    std::vector<Figure> found;
    add_near(place, reach, found);
    const Topology& topology = world_.topology();
    for (const OpeningIndex index : collision::openings_near(world_, place.space, {place.position, dvec3(reach)})) {
        const Opening& entry = topology[index];
        const Opening& exit = topology.exit_of(index);
        if (!entry.admits(Traveller::body) || entry.height_of(place.position) < -flush_distance) continue;
        std::vector<Figure> beyond;
        add_near({transform_point(entry.exit_from_entry, place.position), exit.space}, reach * entry.scale, beyond);
        for (Figure figure : beyond) {
            if (exit.height_of(figure.feet.position) < -flush_distance) continue;
            figure.feet = {transform_point(exit.exit_from_entry, figure.feet.position), place.space};
            figure.radius *= exit.scale;
            figure.height *= exit.scale;
            found.push_back(figure);
        }
    }
    return found;
}

std::vector<SweepHit> Lookout::sweep(const dvec3& step, double radius) const {
    // It clears a step, and the ceiling, by the error of a mesh's heights.
    const double slack = self_.height / 10;
    const double low = self_.step_height + slack;
    const double half_height = std::max(self_.height - slack - low, slack) / 2;
    collision::Convex trunk =
        collision::Convex::sphere(self_.feet.position + self_.up * (low + half_height), std::min(radius, half_height));
    trunk.axes[1] = self_.up * (half_height - trunk.radius);
    collision::TimedSweep timed{.goes_on = true};
    collision::sweep_shape(world_, trunk, self_.feet.space, step, {.ignore = self_.object}, &timed);
    return std::move(timed.touched);
}

bool Lookout::is_heavy(ObjectId carrier) const {
    const Body* body = scene_.get<Body>(carrier);
    return body == nullptr || body->mass >= least_heavy_mass;
}

bool Lookout::moves_past(const SweepHit& met, ObjectId carrier) const {
    const dvec3 own = collision::velocity_of(world_, ground_).at(self_.feet.position);
    if (carrier == ground_ && carrier) return false;
    if (carrier && collision::keeps_moving(world_, carrier)) return true;
    const bool other_space = !met.hit.route.entries.empty();
    const dvec3 its = collision::velocity_of(world_, met.hit.object, met.part).at(self_.feet.position);
    // Beyond an opening, whatever has a mesh of its own may be the very ground that the path goes on over.
    return !other_space && glm::distance(its, own) > least_passing_speed;
}

ObjectId Lookout::first_in_the_way(const dvec3& step) const {
    ObjectId first;
    double earliest = infinity;
    const Place waist{self_.feet.position + self_.up * (self_.height / 2), self_.feet.space};
    for (const Figure& other : throng_.near(waist, glm::length(step) + self_.height)) {
        if (other.object == self_.object || (ignores_agents_ && !other.is_player)) continue;
        if (const std::optional<double> t = meeting(self_, other, step); t && *t < earliest) {
            earliest = *t;
            first = other.object;
        }
    }
    for (const SweepHit& met : sweep(step, self_.radius)) {
        const std::optional<collision::Traits> traits = collision::traits_of(world_, met.hit.object);
        if (!traits || met.hit.t >= earliest) continue;
        const bool figure =
            scene_.get<Agent>(traits->carrier) != nullptr || scene_.get<Player>(traits->carrier) != nullptr;
        // What has lost its body or its agent is in no mesh either.
        const bool in_the_way = traits->in_body
                                    ? is_heavy(traits->carrier)
                                    : !figure && glm::dot(met.normal, self_.up) < ground_cosine &&
                                          (moves_past(met, traits->carrier) || roams(scene_, met.hit.object));
        if (!in_the_way) continue;
        earliest = met.hit.t;
        first = traits->in_body ? traits->carrier : met.hit.object;
    }
    return first;
}

bool Lookout::meets_wall(const dvec3& step, bool off_path) const {
    return std::ranges::any_of(
        sweep(step, self_.radius * (off_path ? off_path_share : on_path_share)), [&](const SweepHit& met) {
            const std::optional<collision::Traits> traits = collision::traits_of(world_, met.hit.object);
            return traits && !traits->in_body && !roams(scene_, met.hit.object) &&
                   glm::dot(met.normal, self_.up) < ground_cosine;
        });
}

} // namespace fold::navigation
