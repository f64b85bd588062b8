#pragma once

#include <foldspace/collision/collision_world.hpp>
#include <foldspace/editing/lens.hpp>

/// What lies under the cursor. Each call takes a collision world that is up to date with the scene, and `views` is what
/// `find_views` gave for that world's topology.
namespace fold::editing {

/// The box around an object and its visible descendants in the same space, in the object's own coordinates.
Bounds local_bounds(const Scene& scene, ObjectId object);
/// The same box in the object's space. An object with no extent gives its position.
Bounds bounds_in_space(const Scene& scene, ObjectId object);
/// The box around everything in a space.
Bounds space_bounds(const Scene& scene, SpaceId space);
/// A portal's rigid pose and half its size, whether or not it is paired. The object must have a `Portal`.
Opening portal_outline(const Scene& scene, ObjectId portal);

/// Where an object that is not drawn shows an icon.
struct Marker {
    enum class Kind { light, camera, portal, player, sound, agent, volume };

    ObjectId object;
    Kind kind = Kind::light;
    std::size_t view = 0;
    dvec2 pixel{0};
    double depth = 0;
    bool covered = false; ///< Something is drawn in front of it.
};

/// The nearest markers, up to `most`, the furthest first. An object has one for each view that sees it.
std::vector<Marker> find_markers(const Scene& scene, const CollisionWorld& world, std::span<const Vista> views,
                                 std::size_t most = 200);

struct Picked {
    ObjectId object; ///< For a member of a level instance, the outermost owner.
    Route route;
    std::vector<ObjectId> portals; ///< Those of the route's entries.
    double depth = 0;
};

/// The marker at a pixel, or else what is drawn there. Nothing for what is locked.
std::optional<Picked> pick(const Scene& scene, const CollisionWorld& world, std::span<const Vista> views,
                           std::span<const Marker> markers, const dvec2& pixel);

/// Somewhere to put something.
struct Spot {
    Place place;
    dvec3 normal{0, 1, 0};
    dvec3 toward_eye{0, 0, 1};
    Route route;
    ObjectId object; ///< Whose surface it is on, if any.
};

/// The surface at a pixel, through any openings but mirrors. With none it is the plane y = 0, or a point a little way
/// ahead. `ignore` and its descendants are not met, and their openings count as surfaces.
Spot spot_at(const Scene& scene, const CollisionWorld& world, const Lens& lens, const dvec2& pixel,
             ObjectId ignore = {});

/// The ends, in pairs, of the parts of a line in the direct view's space that nothing covers, to about a pixel.
/// What covers less than `step` pixels of it may be missed.
std::vector<dvec2> uncovered_parts(const CollisionWorld& world, const Vista& direct, const dvec3& from, const dvec3& to,
                                   double step = 16);

/// Whether something is drawn between the eye and a point of a view's space.
bool is_covered(const CollisionWorld& world, const Lens& eye, const Vista& view, const dvec3& point);

} // namespace fold::editing
