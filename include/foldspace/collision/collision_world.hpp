#pragma once

#include <foldspace/scene/scene.hpp>

#include <array>

namespace fold {

/// Which things a query can meet.
enum class Targets {
    solid,    ///< What bodies touch: primitives, models and colliders, less those that are not solid or are triggers.
    drawn,    ///< What is drawn, solid or not, in the shape it is drawn. Rays pass the faces that are not drawn.
    triggers, ///< Colliders that are triggers.
};

struct QueryFilter {
    /// Which openings are followed. To a body, an opening that passes no bodies is solid, and is hit as its portal.
    Traveller traveller = Traveller::body;
    Targets targets = Targets::solid;
    std::uint32_t layers = UINT32_MAX; ///< Only what shares a layer is met.
    bool bodies = true;                ///< False leaves out rigid bodies and their descendants.
    ObjectId ignore;                   ///< It and its descendants are left out.
    int depth = 16;                    ///< How many openings are followed. The one past the limit is hit as its portal.
};

/// A convex shape centred on a pose, which may scale it uniformly.
struct Volume {
    enum class Kind { sphere, capsule, box };

    Kind kind = Kind::sphere;
    dvec3 size{1}; ///< Full extent. A sphere's diameter is X. A capsule's is too, and it stands along Y.
};

/// Something that a query met.
struct Hit {
    ObjectId object;
    Place place;      ///< On its surface, in the space at the route's end.
    dvec3 normal{0};  ///< Unit, in the same space, facing the query.
    double t = 0;     ///< The ray's parameter, or the fraction of a sweep's step.
    double depth = 0; ///< How far an overlap reaches in, in the same space.
    Route route;      ///< Its entries index `CollisionWorld::topology()`.
};

/// The solid colliders, other than bodies, that keep still relative to each other.
struct ColliderGroup {
    /// What they move with: a rigid frame's owner or an object with `Motion`. None for those fixed in the space.
    ObjectId carrier;
    Pose pose;                 ///< The carrier's now, or the identity in the space.
    Bounds bounds;             ///< In the group's coordinates. It may be larger than need be.
    std::uint64_t version = 0; ///< Changes when a member does, but not when the group moves as a whole.
};

struct ColliderTriangle {
    std::array<dvec3, 3> corners; ///< In the group's coordinates, counter-clockwise from the front.
    ObjectId object;
};

/// The shapes of a scene, space by space, and queries that follow its openings.
///
/// A face flush with an opening is gone where the opening covers it, and nothing behind an entry or an exit is met
/// through it. A body half-way through an opening is met on both sides. A query whose numbers are not finite meets
/// nothing. One thread at a time may use a collision world.
class CollisionWorld {
public:
    CollisionWorld();
    CollisionWorld(CollisionWorld&&) noexcept;
    CollisionWorld& operator=(CollisionWorld&&) noexcept;
    ~CollisionWorld();

    /// Catches up with the scene, at a cost that follows what changed. Another scene than last time starts afresh.
    /// Queries answer for the scene as it was at this call, and do not touch it.
    void update(const Scene& scene);

    /// The openings at the last update.
    const Topology& topology() const;

    /// The first thing that a ray reaches with `0 <= t < end`. It does not meet a convex shape that it starts inside.
    std::optional<Hit> cast_ray(const Ray& ray, double end = infinity, const QueryFilter& filter = {}) const;

    /// Whether anything lies between two points of one space. No opening is followed, but flush faces are gone under
    /// those that pass the filter's traveller, so either point may lie in an opening.
    bool blocked(const Place& from, const dvec3& to, const QueryFilter& filter = {}) const;

    /// The first thing that a volume touches as it moves by `step`. It does not meet what it is moving away from.
    std::optional<Hit> sweep(const Volume& volume, const Pose& start, const dvec3& step,
                             const QueryFilter& filter = {}) const;

    /// Each object that a volume overlaps, here or through an opening that it reaches into.
    std::vector<Hit> overlap(const Volume& volume, const Pose& pose, const QueryFilter& filter = {}) const;

    /// A space's groups that have members.
    std::vector<ColliderGroup> groups(SpaceId space) const;

    /// The triangles of the group that `carrier` names in a space, with at least those that touch `within`, which is in
    /// the group's coordinates. Flush faces are not cut.
    std::vector<ColliderTriangle> triangles(SpaceId space, ObjectId carrier, const Bounds& within,
                                            std::uint32_t layers = UINT32_MAX) const;

    /// The library's own access to the shapes.
    struct State;
    State& state() { return *state_; }
    const State& state() const { return *state_; }

private:
    std::unique_ptr<State> state_;
};

} // namespace fold
