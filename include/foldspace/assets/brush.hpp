#pragma once

#include <foldspace/core/math.hpp>

#include <optional>
#include <string>
#include <vector>

namespace fold {

/// How one face of a brush looks. A point's UV is its distance along `u` and `v`, turned, over `scale`, plus `offset`.
struct BrushFace {
    dvec3 normal{0, 1, 0}; ///< It is for the faces whose outward normals are nearest to this, if within 44°.
    bool inner = false;    ///< It is for the inside of a room or an arch.
    std::string material;
    bool drawn = true;
    dvec2 offset{0};
    dvec2 scale{1};
    double rotation_degrees = 0;
    std::optional<dvec3> u;
    std::optional<dvec3> v;

    bool operator==(const BrushFace&) const = default;

    static void declare(auto& it) {
        it.field("normal", it->normal, "Which face: the way that it looks, in the object's axes.").always_written();
        it.field("inner", it->inner, "The face is on the inside of a room or an arch.").rare();
        it.field("material", it->material, "Unset takes the brush's.").names_material();
        it.field("drawn", it->drawn, "False leaves it solid and unseen.").rare();
        it.field("offset", it->offset, "Moves the texture, in repeats.");
        it.field("scale", it->scale, "Multiplies the size of one repeat.").never_zero();
        it.field("rotation_degrees", it->rotation_degrees, "Turns the texture counter-clockwise.");
        it.field("u", it->u, "The texture's own right, in repeats a metre. Unset is level along the face.").rare();
        it.field("v", it->v, "The texture's own down, in repeats a metre. Unset is down the face.").rare();
    }
};

/// Stairs and ramps rise toward −Z. An arch spans X. A cylinder stands along Y. A room's `size` is that of its inside.
enum class BrushShape { box, ramp, stairs, arch, cylinder, room };

/// The most `points` that a brush may have.
inline constexpr std::size_t max_brush_points = 256;

/// A solid that a level is built from. Whenever a `Level` reconciles, it gives the object a `ModelInstance` with what
/// is left of the solid once the brushes of the same parent have cut and covered it. That model is never saved.
struct Brush {
    BrushShape shape = BrushShape::box;
    dvec3 size{1};
    std::vector<dvec3> points;
    int segments = 12;
    double thickness = 0.25;
    std::string material;
    double texture_size = 1;
    bool lock_textures = false;
    std::vector<BrushFace> faces;
    bool subtract = false;
    bool cuts_parent = false;

    bool operator==(const Brush&) const = default;

    static void declare(auto& it) {
        it.component("brush", "A solid to build with, or to cut out of its siblings.");
        it.field("shape", it->shape, "Stairs and ramps rise toward -Z, and an arch spans X.")
            .one_of({"box", "ramp", "stairs", "arch", "cylinder", "room"})
            .when("points", {"[]"});
        it.field("size", it->size, "Its full extent. A room's is that of its inside.").length().when("points", {"[]"});
        it.field("points", it->points, "With any, the solid is their convex hull instead.").rare();
        it.field("segments", it->segments, "The steps of stairs, the stones of an arch, or the sides of a cylinder.")
            .range(1, 128)
            .usable(1, 128)
            .when("shape", {"stairs", "arch", "cylinder"});
        it.field("thickness", it->thickness, "Of a room's walls or an arch's ring.")
            .length()
            .when("shape", {"arch", "room"});
        it.field("material", it->material, "One of the level's materials.").names_material();
        it.field("texture_size", it->texture_size, "The metres that one repeat of a texture covers.").length();
        it.field("lock_textures", it->lock_textures, "Textures move with it, instead of lining up with its siblings'.");
        it.field("faces", it->faces, "The faces that have a look of their own.");
        it.field("subtract", it->subtract, "It is not there itself, and is cut out of its siblings.");
        it.field("cuts_parent", it->cuts_parent,
                 "It cuts its parent and that one's siblings instead, as a doorway does.")
            .when("subtract", {"true"});
    }
};

} // namespace fold
