#pragma once

#include "level/format/record.hpp"

namespace fold {

inline constexpr int format_version = 1;

/// An object's own keys, but for "rotation" and "data", which have forms of their own.
struct ObjectKeys {
    std::string id;
    std::string name;
    std::string parent;
    dvec3 position{0};
    dvec3 scale{1};
    bool visible = true;

    static void declare(auto& it) {
        it.field("id", it->id, "Unique in the file.").always_written();
        it.field("name", it->name, "A label for people.");
        it.field("parent", it->parent, "The parent's id.").names_object();
        it.field("position", it->position, "Metres, relative to the parent.");
        it.field("scale", it->scale, "Along the object's axes. A negative number mirrors.").never_zero();
        it.field("visible", it->visible,
                 "False removes the subtree from the world, with its lights, portals and colliders.");
    }
};

inline const Record& object_record() {
    static const Record record = detail::record_of<ObjectKeys>();
    return record;
}

/// A component that holds an object's unknown keys.
struct KeptKeys {
    UnknownKeys keys;
};

} // namespace fold
