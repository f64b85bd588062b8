#pragma once

#include <foldspace/scene/scene.hpp>

/// Components by which an editor marks objects for itself. They are never saved, and that is no loss.
namespace fold {

/// The object is hidden only in the editor. Its `visible` is false, and is saved as true.
struct ConcealedMark {};
/// The object and its descendants cannot be picked.
struct LockedMark {};
/// The object is no part of the level, and is left out of its text.
struct TransientMark {};

inline bool is_editor_mark(const std::type_info& type) {
    return type == typeid(ConcealedMark) || type == typeid(LockedMark) || type == typeid(TransientMark);
}

} // namespace fold
