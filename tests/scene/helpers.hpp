#pragma once

#include "support/must.hpp"

#include <foldspace/scene/scene.hpp>

namespace fold::test {

inline ObjectId add(Scene& scene, const std::string& id, ObjectId parent = {}, const Transform& transform = {}) {
    return scene.create({.id = id, .parent = parent, .transform = transform}).value();
}

template <class T>
ObjectId add_with(Scene& scene, const std::string& id, const T& component, ObjectId parent = {},
                  const Transform& transform = {}) {
    const ObjectId object = add(scene, id, parent, transform);
    must(scene.set(object, component));
    return object;
}

/// The largest difference between two matrices' numbers.
inline double difference(const dmat4& a, const dmat4& b) {
    double largest = 0;
    for (int column = 0; column < 4; ++column)
        for (int row = 0; row < 4; ++row) largest = std::max(largest, std::abs(a[column][row] - b[column][row]));
    return largest;
}

/// A failure's code, or "ok".
template <class T>
std::string code_of(const Result<T>& result) {
    return result ? "ok" : result.error().code;
}

} // namespace fold::test
