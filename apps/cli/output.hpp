#pragma once

#include <foldspace/scene/scene.hpp>

#include <concepts>
#include <span>
#include <string>
#include <vector>

namespace fold::cli {

/// One value, already written as JSON.
struct JsonValue {
    std::string text = "null";
};

using JsonMembers = std::vector<std::pair<std::string, JsonValue>>;

/// Bytes that are not UTF-8 become U+FFFD.
JsonValue json(std::string_view text);
inline JsonValue json(const char* text) {
    return json(std::string_view(text));
}
/// A number that is not finite becomes null.
JsonValue json(double number);
JsonValue json(const dvec3& vector);
JsonValue json(bool value);
template <std::integral Whole>
JsonValue json(Whole number) {
    return {std::to_string(number)};
}
JsonValue json_list(const std::vector<JsonValue>& values);
JsonValue json_object(const JsonMembers& members);
/// An object's id, or null for one that the scene does not hold.
JsonValue json_id(const Scene& scene, ObjectId object);
JsonValue json_ids(const Scene& scene, std::span<const ObjectId> objects);

/// Prints a document and a line end on stdout.
void print_json(const JsonValue& document);
/// Prints a line of `printable` text on stdout.
void print_line(std::string_view text);
/// The same on stderr, after "warning: ".
void warn(std::string_view text);

/// Text from a file, with the control characters that a terminal would obey escaped. Line ends stay.
std::string printable(std::string_view text);
/// "(x, y, z)", to the micrometre.
std::string readable(const dvec3& vector);
/// " in cellar", or nothing for the root space.
std::string in_space(const Scene& scene, SpaceId space);
/// ", through door, gate", or nothing for no portals.
std::string through(const Scene& scene, std::span<const ObjectId> portals);
/// "1 error", "2 errors".
std::string counted(std::size_t count, std::string_view noun);

} // namespace fold::cli
