#pragma once

#include "assets/brush/shapes.hpp"

#include <foldspace/editing/brushes.hpp>

/// What the edits of brushes share.
namespace fold::editing {

/// A copy of the brush of an object that may be edited.
Result<Brush> editable_brush(const Scene& scene, ObjectId object);

/// The facets of a brush that belong to a face, in its object's coordinates.
std::vector<csg::Facet> facets_of(const Brush& brush, const FaceId& face);

/// Where an object's brush lays out its textures now.
dmat4 texture_frame(const Scene& scene, ObjectId object, const Brush& brush);

/// Rewrites a brush's faces so that textures which were laid out in one frame look the same in another.
void keep_textures(Brush& brush, const dmat4& old_from_object, const dmat4& new_from_object);

/// The index of a vector's largest component.
int main_axis(const dvec3& vector);
bool is_along_an_axis(const dvec3& direction);

/// A `Brush` with the shape `room`, and its lamp.
Result<ObjectId> add_lit_room(Scene& scene, const Place& floor_centre, const dvec3& size, ObjectId beside);

} // namespace fold::editing
