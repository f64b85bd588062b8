#pragma once

#include "collision/straddle.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <map>

/// What is in an agent's way that its path does not know of.
namespace fold::navigation {

/// An agent or a player, as an upright cylinder.
struct Figure {
    ObjectId object;
    Place feet;
    dvec3 up{0, 1, 0};
    double radius = 0;
    double height = 0;
    double step_height = 0;
    bool is_player = false;
};

/// Where everyone is during one step.
class Throng {
public:
    /// The players are those that are running.
    Throng(const Scene& scene, const CollisionWorld& world, std::span<const ObjectId> agents, double seconds);

    /// An agent has taken its step.
    void move(const Figure& figure);
    /// At least those who are within `reach` of a place, with those just beyond an opening as they appear through it.
    std::vector<Figure> near(const Place& place, double reach) const;

private:
    void add_near(const Place& place, double reach, std::vector<Figure>& found) const;

    const CollisionWorld& world_;
    std::vector<Figure> figures_;
    std::unordered_map<ObjectId, std::size_t> indices_;
    std::map<SpaceId, collision::BoundsTree> trees_;
};

/// Looks ahead for one agent.
class Lookout {
public:
    /// `ground` is the moving object whose mesh it walks on, if any.
    Lookout(const Scene& scene, const CollisionWorld& world, const Throng& throng, const Figure& self, ObjectId ground,
            bool ignores_agents)
        : scene_(scene), world_(world), throng_(throng), self_(self), ground_(ground), ignores_agents_(ignores_agents) {
    }

    /// The agent, player, heavy body or moving thing that a step would run into, if any.
    ObjectId first_in_the_way(const dvec3& step) const;
    /// Whether a step would run into what keeps still. Unless it is `off_path`, it may pass as near as paths do.
    bool meets_wall(const dvec3& step, bool off_path = false) const;

private:
    std::vector<collision::SweepHit> sweep(const dvec3& step, double radius) const;
    bool is_heavy(ObjectId carrier) const;
    bool moves_past(const collision::SweepHit& met, ObjectId carrier) const;

    const Scene& scene_;
    const CollisionWorld& world_;
    const Throng& throng_;
    Figure self_;
    ObjectId ground_;
    bool ignores_agents_;
};

} // namespace fold::navigation
