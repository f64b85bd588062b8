#include "level/quake/map_lights.hpp"

#include <algorithm>
#include <numbers>

namespace fold::quake {
namespace {

/// The light level at which a surface shows its texture's own colour.
constexpr double full_level = 64;
constexpr double usual_level = 300;
/// The distance, in units, at which a light that falls off by an inverse law has its own level.
constexpr double inverse_law_distance = 128;

double irradiance_at(double level) {
    return std::numbers::pi * level / full_level;
}

double to_hundredths(double number) {
    return std::round(std::min(number, 1e9) * 100) / 100;
}

/// From 0 to 1 or to 255, as it looks on a screen.
vec3 color_in(const MapEntity& entity, std::string_view key, const vec3& otherwise = vec3(1)) {
    const std::optional<dvec3> color = entity.vector(key);
    if (!color) return otherwise;
    const bool is_bytes = std::max({color->r, color->g, color->b}) > 1;
    return glm::pow(glm::clamp(*color / (is_bytes ? 255.0 : 1.0), 0.0, 1.0), dvec3(2.2));
}

/// Real light falls off by the square of distance and Quake's need not, so the two agree at one distance only.
void match_falloff(Light& light, double level, int law, double rate) {
    constexpr double share_of_reach = 0.4;
    constexpr double range_in_reaches = 1.4;
    constexpr double faintest_level = 2;
    const double linear_reach = level / rate / units_a_metre;
    const double own_distance = inverse_law_distance / rate / units_a_metre;
    double distance = own_distance;
    double level_there = level;
    if (law == 0) {
        distance = linear_reach * share_of_reach;
        level_there = level * (1 - share_of_reach);
    } else if (law == 5) {
        level_there = level / 4;
    }
    light.intensity = to_hundredths(irradiance_at(level_there) * distance * distance);
    const double range =
        law == 0 ? linear_reach * range_in_reaches : distance * std::sqrt(level_there / faintest_level);
    light.range = std::max(to_hundredths(range), 0.01);
}

} // namespace

dvec3 direction_at(double yaw, double pitch) {
    const double level = std::cos(glm::radians(pitch));
    return our_axes(
        {std::cos(glm::radians(yaw)) * level, std::sin(glm::radians(yaw)) * level, std::sin(glm::radians(pitch))});
}

std::optional<AimedLight> light_of(const MapEntity& entity, const std::optional<dvec3>& target) {
    const double level = entity.number("light", entity.number("_light", usual_level));
    // One with a `_surface` is only a pattern for others.
    if (!entity.text("classname").starts_with("light") || level <= 0 || !entity.text("_surface").empty())
        return std::nullopt;
    AimedLight aimed{{.color = color_in(entity, "_color", color_in(entity, "color"))}};
    const double rate = entity.number("wait", 1);
    match_falloff(aimed.light, level, static_cast<int>(entity.number("delay", 0)), rate > 1e-3 ? rate : 1);

    const dvec3 origin = our_point(entity.vector("origin").value_or(dvec3(0)));
    const std::optional<dvec3> mangle = entity.vector("mangle");
    if (target && *target != origin)
        aimed.direction = glm::normalize(*target - origin);
    else if (mangle)
        aimed.direction = direction_at(mangle->x, mangle->y);
    else
        return aimed;
    constexpr double usual_cone_degrees = 40;
    const double cone = entity.number("angle", 0);
    aimed.light.type = LightType::spot;
    aimed.light.outer_degrees = std::clamp((cone > 0 ? cone : usual_cone_degrees) / 2, 1.0, 90.0);
    aimed.light.inner_degrees = aimed.light.outer_degrees * 0.75;
    return aimed;
}

std::optional<AimedLight> sun_of(const MapEntity& world) {
    const double level = world.number("_sunlight", 0);
    if (level <= 0) return std::nullopt;
    const dvec3 mangle =
        world.vector("_sun_mangle").value_or(world.vector("_sunlight_mangle").value_or(dvec3(0, -90, 0)));
    return AimedLight{{LightType::directional, color_in(world, "_sunlight_color"), to_hundredths(irradiance_at(level))},
                      direction_at(mangle.x, mangle.y)};
}

Space environment_of(const MapEntity& world, const std::optional<vec3>& sky, bool has_lamps) {
    // Quake's light does not bounce, and its darkest corners still show.
    constexpr double least_ambient = 0.4;
    constexpr double unlit_ambient = 0.7;
    // Ambient light also reaches indoors, where the sky's dome does not.
    constexpr double share_of_dome = 0.25;
    const double level =
        world.number("_minlight", world.number("light", 0)) + share_of_dome * world.number("_sunlight2", 0);
    Space environment{.background = sky};
    environment.ambient = vec3(
        static_cast<float>(to_hundredths(std::max(level / full_level, has_lamps ? least_ambient : unlit_ambient))));
    // The density is per 64 units.
    if (const std::vector<double> fog = world.numbers(world.text("fog").empty() ? "_fog" : "fog"); fog.size() == 4)
        environment.fog = Fog{glm::pow(glm::clamp(dvec3(fog[1], fog[2], fog[3]), 0.0, 1.0), dvec3(2.2)),
                              std::max(fog[0], 0.0) * units_a_metre / 64};
    return environment;
}

} // namespace fold::quake
