#include "scene/values.hpp"

#include <fmt/core.h>

// Error "bad-value": A value is out of range or not finite, or is not one of the words allowed.
// Error "stale-id": An id names an object or a space that has been deleted.

namespace fold {
namespace {

bool usable(double number) {
    return std::abs(number) <= largest_number;
}

bool usable(const dvec3& vector) {
    return usable(vector.x) && usable(vector.y) && usable(vector.z);
}

bool positive(double number) {
    return number >= smallest_size && number <= largest_number;
}

bool extent(const dvec3& size) {
    return positive(std::abs(size.x)) && positive(std::abs(size.y)) && positive(std::abs(size.z));
}

} // namespace

Result<Transform> checked_transform(Transform transform) {
    if (!usable(transform.position))
        return fail("bad-value", "A position must be finite, and within 1e12 m of its parent.");
    if (!extent(transform.scale))
        return fail("bad-value", "A scale must be finite and not zero: between 1e-12 and 1e12, of either sign.");
    const double length = glm::length(transform.rotation);
    if (!positive(length)) return fail("bad-value", "A rotation must be a finite quaternion that is not zero.");
    // Leaving a unit quaternion alone keeps its bits, so that saving and undo are exact.
    if (std::abs(length - 1) > 1e-14) transform.rotation /= length;
    return transform;
}

Result<> check_fields(const Record& record, const void* value) {
    const Field* field = first_unusable(record, value);
    if (field == nullptr) return {};
    if (field->storage == Storage::choice)
        return fail("bad-value", fmt::format("Its \"{}\" must be one of its enum's values.", field->key));
    return fail("bad-value", fmt::format("Its \"{}\" must be from {:g} to {:g}{}.", field->key, field->least_usable,
                                         field->most_usable, field->never_zero ? ", and not zero" : ""));
}

bool same_axes(const dmat4& a, const dmat4& b) {
    for (int axis = 0; axis < 3; ++axis)
        if (glm::length(a[axis] - b[axis]) > 1e-9 * glm::length(a[axis])) return false;
    return true;
}

} // namespace fold
