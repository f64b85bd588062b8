#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/core/data.hpp>

#include <cmath>

namespace fold::cli {

JsonValue json(std::string_view text) {
    return {Data(std::string(text)).to_json()};
}

JsonValue json(double number) {
    return std::isfinite(number) ? JsonValue{fmt::format("{}", number + 0.0)} : JsonValue{};
}

JsonValue json(const dvec3& vector) {
    return json_list({json(vector.x), json(vector.y), json(vector.z)});
}

JsonValue json(bool value) {
    return {value ? "true" : "false"};
}

JsonValue json_list(const std::vector<JsonValue>& values) {
    std::string text = "[";
    for (const JsonValue& value : values) text += (text.size() > 1 ? ", " : "") + value.text;
    return {text + "]"};
}

JsonValue json_object(const JsonMembers& members) {
    std::string text = "{";
    for (const auto& [key, value] : members) text += (text.size() > 1 ? ", " : "") + json(key).text + ": " + value.text;
    return {text + "}"};
}

JsonValue json_id(const Scene& scene, ObjectId object) {
    return scene.contains(object) ? json(scene.id(object)) : JsonValue{};
}

JsonValue json_ids(const Scene& scene, std::span<const ObjectId> objects) {
    std::vector<JsonValue> ids;
    for (const ObjectId object : objects) ids.push_back(json_id(scene, object));
    return json_list(ids);
}

void print_json(const JsonValue& document) {
    fmt::print("{}\n", document.text);
}

void print_line(std::string_view text) {
    fmt::print("{}\n", printable(text));
}

void warn(std::string_view text) {
    fmt::print(stderr, "warning: {}\n", printable(text));
}

std::string printable(std::string_view text) {
    std::string escaped;
    for (const char letter : text)
        if (((letter & 0xFF) < ' ' && letter != '\n') || letter == 0x7F)
            escaped += fmt::format("\\x{:02x}", letter);
        else
            escaped += letter;
    return escaped;
}

std::string readable(const dvec3& vector) {
    const dvec3 rounded = glm::round(vector * 1e6) / 1e6 + 0.0;
    return fmt::format("({:.10g}, {:.10g}, {:.10g})", rounded.x, rounded.y, rounded.z);
}

std::string in_space(const Scene& scene, SpaceId space) {
    const std::string& name = scene.space_name(space);
    return name.empty() ? "" : " in " + name;
}

std::string through(const Scene& scene, std::span<const ObjectId> portals) {
    std::string text;
    for (const ObjectId portal : portals) text += (text.empty() ? ", through " : ", ") + scene.id(portal);
    return text;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace fold::cli
