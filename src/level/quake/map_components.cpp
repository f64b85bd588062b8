#include "level/quake/map_components.hpp"

#include <foldspace/level/fields.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold::quake {
namespace {

const ComponentInfo* kind_called(std::string_view key) {
    const std::span<const ComponentInfo> kinds = component_kinds();
    const auto kind = std::ranges::find(kinds, key, &ComponentInfo::key);
    return kind != kinds.end() && !kind->free_form ? &*kind : nullptr;
}

/// JSON, in which single quotes may stand for double ones, since a map's values cannot well hold those.
Json loose_json(std::string text) {
    const Json as_text = text;
    if (text.find('"') == std::string::npos) std::ranges::replace(text, '\'', '"');
    Json json;
    return parse_json(std::move(text), json) ? json : as_text;
}

Json value_for(const FieldInfo& field, const MapEntity& entity, const std::string& key) {
    const std::string& text = entity.text(key);
    switch (field.type) {
    case FieldType::boolean: return text == "0" || text == "1" ? Json(text == "1") : loose_json(text);
    case FieldType::vector2:
    case FieldType::vector3:
    case FieldType::color:
    case FieldType::color_alpha: return entity.numbers(key).empty() ? loose_json(text) : Json(entity.numbers(key));
    case FieldType::text:
    case FieldType::choice:
    case FieldType::file:
    case FieldType::material:
    case FieldType::object:
    case FieldType::link: return text;
    default: return loose_json(text);
    }
}

/// `path` is what is left of the key. Beyond the declared fields, as in a script's properties, any JSON will do.
void set_at(Json& holder, std::span<const FieldInfo> fields, std::string_view path, const MapEntity& entity,
            const std::string& key) {
    if (!holder.is_object()) holder = Json::object();
    const std::size_t dot = path.find('.');
    const std::string name(path.substr(0, dot));
    const auto field = std::ranges::find(fields, name, &FieldInfo::key);
    const bool is_known = field != fields.end();
    if (dot != std::string_view::npos)
        return set_at(holder[name], is_known ? field->fields : std::span<const FieldInfo>(), path.substr(dot + 1),
                      entity, key);
    holder[name] = is_known ? value_for(*field, entity, key) : loose_json(entity.text(key));
}

} // namespace

void add_components(const MapEntity& entity, Json& entry) {
    constexpr std::ptrdiff_t most_dots = 8;
    if (const std::string& name = entity.text("classname"); name.starts_with(own_class_prefix))
        if (const ComponentInfo* kind = kind_called(name.substr(own_class_prefix.size())))
            entry.emplace(kind->key, Json::object());
    for (const auto& [key, value] : entity.keys) {
        const std::size_t dot = key.find('.');
        if (dot == std::string::npos || value.empty() || std::ranges::count(key, '.') > most_dots) continue;
        if (const ComponentInfo* kind = kind_called(key.substr(0, dot)))
            set_at(entry[kind->key], kind->fields, std::string_view(key).substr(dot + 1), entity, key);
    }
}

} // namespace fold::quake
