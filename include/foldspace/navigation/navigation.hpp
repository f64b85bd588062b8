#pragma once

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold {

/// The size of whoever walks. Each size has navigation meshes of its own.
struct Walker {
    double radius = 0.3;
    double height = 1.7;
    double step_height = 0.35;
    double max_slope_degrees = 50;

    bool operator==(const Walker&) const = default;
};

/// The walker that an agent plans as.
Walker walker_of(const Agent& agent);

struct PathQuery {
    Place from; ///< It is moved to the nearest ground up to 4 m below it and 1.5 m to the side.
    /// It drops onto what is up to 4 m under it. The walk ends on the nearest ground that can be reached, within 2 m of
    /// there and with no other object between.
    Place to;
    Walker walker;
    double scale = 1; ///< The walker's scale at `from`. Resizing openings change it on the way.
    /// A search that must build more tiles fails with "path-unfinished". The tiles are kept, so asking again goes on.
    std::size_t max_new_tiles = 4096;
    /// So does one that must cover more tiles, built or not. Workers then go on to build those that it wanted next.
    std::size_t max_visited_tiles = SIZE_MAX;
    ObjectId goal; ///< What is at `to`, if anything. It and its descendants are never between.
};

struct PathPoint {
    Place place;     ///< On the ground.
    ObjectId enters; ///< The portal entered here, if any. The next point is then the same spot at its exit.
    ObjectId ground; ///< The moving object that the point is on, if any.
};

struct Path {
    bool found = false;
    double length = 0;             ///< In the walker's units: metres over its scale, wherever it is.
    std::vector<ObjectId> portals; ///< The openings entered, in order of travel.
    std::vector<PathPoint> points; ///< A straight line joins each to the next, unless it `enters` a portal.
};

/// A convex piece of the ground that a walker's centre can reach.
struct WalkablePolygon {
    SpaceId space;
    std::vector<dvec3> corners; ///< Counter-clockwise from above.
};

/// Navigation meshes for a scene's spaces and moving frames, and walks across them through openings.
///
/// Tiles are built when a call first needs them, and again only if their colliders have changed. Every call takes the
/// scene and a collision world that is up to date with it. A walker's size that is not usable fails with "bad-walker".
/// One thread at a time may use it.
class Navigation {
public:
    Navigation();
    Navigation(Navigation&&) noexcept;
    Navigation& operator=(Navigation&&) noexcept;
    ~Navigation();

    /// The shortest walk, with the frames where they are now. That there is none is not an error.
    Result<Path> find_path(const Scene& scene, const CollisionWorld& world, const PathQuery& query);

    /// The meshes within about `distance` of a place, in its space, with the thresholds that join them to openings.
    Result<std::vector<WalkablePolygon>> polygons(const Scene& scene, const CollisionWorld& world, const Place& around,
                                                  double distance = 40, const Walker& walker = {});

    /// How many tiles have been built so far, counting each rebuild.
    std::size_t tiles_built() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fold
