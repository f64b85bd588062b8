#pragma once

#include "core/json.hpp"

#include <foldspace/core/math.hpp>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <optional>

/// What Pulsar's components are in a level's JSON. Whatever is absent or of the wrong type takes Pulsar's default.
namespace fold::pulsar {

inline constexpr std::uintmax_t max_bytes = 128 << 20;

/// A member, or a JSON null.
const Json& at(const Json& object, std::string_view key);
double number(const Json& json, double otherwise);
std::string text(const Json& json);
std::optional<dvec3> triple(const Json& json);

/// An object's list of components, from whichever of its three places comes first.
const Json& components_of(const Json& level, const Json& object);

/// One of our components, and how it is turned from the object's axes.
struct Mapped {
    std::string key;
    Json component;
    dvec3 degrees{0};
    std::string missing;      ///< A mesh that a placeholder stands for.
    std::string approximated; ///< What has no counterpart, and has become the nearest thing.
    std::string respelt;      ///< A file that would be the missing mesh, but for its case or Unicode spelling.
};

Mapped light(const Json& data, const std::string& labelled_type);
Mapped camera(const Json& data);
Mapped portal(const Json& data);
/// Empty for a portal that pairs with nothing.
std::string link_of(const Json& data);
/// A shape that only an object's type names, as before version 2.1.
Mapped labelled_shape(const std::string& kind);
Mapped mesh(const std::string& asset, double half_size, const std::filesystem::path& folder);
Json material(const Json& overrides);

/// A project's file, as a path from `folder`. The project is the nearest folder, going up, in which the file exists.
std::optional<std::string> find_in_project(const std::filesystem::path& folder, const std::string& path);

} // namespace fold::pulsar
