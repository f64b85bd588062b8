#pragma once

#include "scene/field_values.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold {

tl::unexpected<Error> stale_id();

/// The transform with a unit rotation, or "bad-value".
Result<Transform> checked_transform(Transform transform);

/// Fails with "bad-value" unless the systems can compute with every field of a declared struct.
Result<> check_fields(const Record& record, const void* value);

/// Whether two matrices turn, stretch and shear alike, to within rounding.
bool same_axes(const dmat4& a, const dmat4& b);

} // namespace fold
