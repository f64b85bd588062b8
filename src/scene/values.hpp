#pragma once

#include <foldspace/scene/scene.hpp>

namespace fold {

/// No number in a scene is larger, and no scale or size nearer zero than its reciprocal. Products of a few such numbers
/// still fit the GPU's single precision.
inline constexpr double largest_number = 1e12;

/// The transform with a unit rotation, or "bad-value".
Result<Transform> checked_transform(Transform transform);

/// Whether the numbers of a built-in component or a material can be computed with. Other types always pass.
Result<> check_component(const std::type_info& type, const void* value);

/// Whether two matrices turn, stretch and shear alike, to within rounding.
bool same_axes(const dmat4& a, const dmat4& b);

} // namespace fold
