#pragma once

#include <foldspace/editing/picking.hpp>
#include <foldspace/level/level.hpp>

/// Edits of brushes. Each is one transaction, and `Level::reconcile` then rebuilds what it touched. Points, directions
/// and distances are in the brush's space. An object with no brush fails with "not-a-brush", and an edit that would
/// leave no solid with "bad-brush".
namespace fold::editing {

/// A face of a brush, by the way that it looks in its object's axes. All the treads of a stair are one face.
struct FaceId {
    ObjectId object;
    dvec3 normal{0, 1, 0};
    bool inner = false;

    bool operator==(const FaceId&) const = default;
};

/// One convex side of a brush, before anything cuts it.
struct BrushSide {
    FaceId face;
    dvec3 normal{0};
    std::vector<dvec3> corners;

    dvec3 middle() const;
};

/// None for an object that has no brush.
std::vector<BrushSide> sides_of(const Scene& scene, ObjectId object);
/// The six sides of the box that a brush's `size` gives, whatever its shape.
std::vector<BrushSide> box_sides_of(const Scene& scene, ObjectId object);
/// The face that gives a spot on a brush its look. Where the spot is in a cut, that is the cutter's.
std::optional<FaceId> face_at(const Scene& scene, const Spot& spot);

// Shapes

/// Adds a brush at a pose, as a sibling of the brush `beside` if there is one, so that the two join or cut. Where a
/// cutter among those siblings would remove it, it becomes a child of `beside` instead.
Result<ObjectId> add_brush(Scene& scene, const Brush& brush, const Pose& pose, ObjectId beside = {});
/// A room with a lamp, whose floor is the ground at the spot, or on other ground than a brush's lies just above it.
Result<ObjectId> add_room_at(Scene& scene, const Spot& spot, const dvec3& size = {8, 3.25, 8});

/// Gives a brush another `size`. Its bottom stays where it is, and the doors in its sides go with them.
Result<> resize_brush(Scene& scene, ObjectId object, const dvec3& size);
/// Moves a face along its normal. A brush that has a `size` keeps its shape, and the side nearest that face moves.
Result<> move_face(Scene& scene, const FaceId& face, double distance);
/// Moves the corners that are at these points: one for a corner, or two for an edge. The brush becomes their hull.
Result<> move_corners(Scene& scene, ObjectId object, std::span<const dvec3> corners, const dvec3& shift);
/// A new brush that reaches out from a side. With a negative distance it reaches in, and is a cutter.
Result<ObjectId> extrude(Scene& scene, const BrushSide& side, double distance);
/// Splits a brush by a plane. It keeps what is behind the plane, and the new brushes in front of it are returned.
/// Stairs, arches and rooms become plain brushes. A plane that misses it changes nothing.
Result<std::vector<ObjectId>> clip_brush(Scene& scene, ObjectId object, const dvec3& point, const dvec3& normal);
/// Leaves only walls. A box becomes a room, and any other convex brush a brush for each face.
Result<> hollow(Scene& scene, ObjectId object, double thickness);

enum class WallHole { doorway, window };
/// A cutter through the wall at a spot, as the wall's child. A wall that is a `mesh` box becomes a brush first.
Result<ObjectId> add_wall_hole(Scene& scene, const CollisionWorld& world, const Spot& spot, WallHole kind);

// Textures

/// The entry of `Brush::faces` that a face has, or a plain one.
BrushFace look_of_face(const Scene& scene, const FaceId& face);
Result<> set_face_look(Scene& scene, const FaceId& face, BrushFace look);
/// Gives a material to the face at a spot, or with `whole` or on anything but a brush, to the object there.
Result<> paint_at(Scene& scene, const Spot& spot, const std::string& material, bool whole = false);
/// The level's material that has this image as its colour. One is added if there is none.
Result<std::string> material_of_image(Level& level, const std::filesystem::path& image);

enum class TextureFit {
    level,  ///< As it is by default: level, and lined up with the siblings'.
    corner, ///< Its corner goes to the face's upper left.
    fill,   ///< One repeat fills the face.
};
Result<> align_texture(Scene& scene, const FaceId& face, TextureFit fit);
/// Moves a face's texture along it.
Result<> slide_texture(Scene& scene, const FaceId& face, const dvec3& shift);
/// Sets `Brush::lock_textures`, and leaves the textures looking as they do.
Result<> lock_textures(Scene& scene, ObjectId object, bool locked);

} // namespace fold::editing
