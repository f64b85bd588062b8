#pragma once

#include "level/quake/map_text.hpp"

#include <foldspace/assets/optics.hpp>
#include <foldspace/scene/environment.hpp>

/// What the keys that Quake's light compilers read come to as lights.
namespace fold::quake {

struct AimedLight {
    Light light;
    dvec3 direction{0, -1, 0};
};

/// Nothing for an entity that gives no light. `target` is where its target is, if it has one.
std::optional<AimedLight> light_of(const MapEntity& entity, const std::optional<dvec3>& target);
std::optional<AimedLight> sun_of(const MapEntity& world);
/// `sky` is the colour of the sky's texture.
Space environment_of(const MapEntity& world, const std::optional<vec3>& sky, bool has_lamps);

/// In our axes, from degrees left of Quake's +X and degrees up.
dvec3 direction_at(double yaw, double pitch);

} // namespace fold::quake
