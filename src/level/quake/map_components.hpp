#pragma once

#include "core/json.hpp"
#include "level/quake/map_text.hpp"

namespace fold::quake {

/// The class of an entity that has one component is this, followed by the component's key.
inline constexpr std::string_view own_class_prefix = "fold_";

/// Adds to a level's entry the component that an entity's class names, and those that its dotted keys set, such as
/// "portal.link". A value that will not do is passed on as text, so that the level's reader reports it.
void add_components(const MapEntity& entity, Json& entry);

} // namespace fold::quake
