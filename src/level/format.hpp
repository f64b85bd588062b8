#pragma once

#include "level/record.hpp"

#include <deque>

namespace fold {

inline constexpr int format_version = 1;

struct ComponentKind {
    std::string key;
    std::string description;
    Record record;
};

/// The one description of the level format. The reader, the writer, the schema and the inspector all follow it.
struct Format {
    Record fog;
    Record sky;
    Record texture;
    Record material;
    /// An object's own keys, but for "rotation" and "data", which have forms of their own.
    Record object;
    std::deque<ComponentKind> components;

    const ComponentKind* component(std::string_view key) const;
    const Record& environment() const { return component("space")->record; }
};

const Format& level_format();

/// What `Format::object` describes.
struct ObjectKeys {
    std::string id;
    std::string name;
    std::string parent;
    dvec3 position{0};
    dvec3 scale{1};
    bool visible = true;
};

/// A component that holds an object's unknown keys.
struct KeptKeys {
    UnknownKeys keys;
};

} // namespace fold
