#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold::editing {

/// A line that shows part of a joint or of a gravity field.
struct JointMark {
    enum class Kind { anchor, axis, limits, tie };

    Kind kind = Kind::anchor;
    SpaceId space;
    std::vector<dvec3> points; ///< Each is joined to the next.
};

/// The anchors, axis and limits of an object's `Joint`, the line to its other end, and the direction of its
/// `GravityField`. Limits are counted from where the object is now. `size` is about how many metres a mark spans.
std::vector<JointMark> joint_marks(const Scene& scene, ObjectId object, double size);

} // namespace fold::editing
