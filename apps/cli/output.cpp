#include "output.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace fold::cli {

JsonValue json(std::string_view text) {
    return {nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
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

void print_json(const JsonValue& document) {
    fmt::print("{}\n", document.text);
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

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace fold::cli
