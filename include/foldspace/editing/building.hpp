#pragma once

#include <foldspace/editing/free_camera.hpp>
#include <foldspace/editing/picking.hpp>
#include <foldspace/level/level.hpp>

/// Edits that put things where an author points. Each is one transaction, and what it makes gets a fresh id.
/// A collision world must be up to date with the scene.
namespace fold::editing {

/// The spot moved along its surface to the nearest multiple of `step` in its space. A step of 0 leaves it.
Spot snapped(Spot spot, double step);

struct Addition {
    std::string id;
    std::string component; ///< Its key. Empty makes a folder.
    std::string json = "{}";
    double lift = 0; ///< Metres off the surface. Something with a size rests on it as well.
    dvec3 rotation_degrees{0};
};

/// Adds an object with one component, resting on the spot's surface. On a wall it faces out.
Result<ObjectId> add_object(Level& level, const Addition& addition, const Spot& spot);

/// Adds a model, a level instance or a sound, by the file's ending. Any other fails with "unknown-file-kind". A model
/// or a level that cannot be used fails with the reason.
Result<ObjectId> add_file(Level& level, const std::filesystem::path& file, const Spot& spot);

/// Gives a material to each component that names one, among the objects and their descendants.
Result<> assign_material(Scene& scene, std::span<const ObjectId> objects, const std::string& material);
/// Adds a material under `wanted`, or that name with a number at its end. Returns the name.
Result<std::string> add_material(Scene& scene, const std::string& wanted, const Material& material = {});

/// A brush of the shape `room`, with a lamp in it. `size` is that of the inside.
Result<ObjectId> add_room(Scene& scene, const Place& floor_centre, const dvec3& size = {8, 3.2, 8});

/// Lays a portal flush on the surface of a spot, in that spot's space.
Result<> snap_flush(Scene& scene, const CollisionWorld& world, ObjectId portal, const Spot& spot);

struct PortalPair {
    ObjectId entry;
    ObjectId exit;
};

/// Two portals with a fresh link: one at the spot, and one beside it.
Result<PortalPair> add_portal_pair(Scene& scene, const CollisionWorld& world, const Spot& spot);
/// A portal at the spot, and its partner in the wall of a new room, which has a space of its own. Here and above, a
/// portal that is made on a wall is that wall's child.
Result<PortalPair> add_door_to_new_room(Scene& scene, const CollisionWorld& world, const Spot& spot);

/// The next portal that has the same link, paired or not. None if it is alone, a mirror or no portal.
ObjectId partner_of(const Scene& scene, ObjectId portal);
/// A camera's pose that looks at a portal's front from a few steps away, short of any wall.
Pose pose_facing(const Scene& scene, const CollisionWorld& world, ObjectId portal);
/// A camera for a first look at a space: at its first camera, else just inside its first opening, else above it all.
FreeCamera camera_for(const Scene& scene, SpaceId space);

} // namespace fold::editing
