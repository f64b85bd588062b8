#include <foldspace/level/trenchbroom.hpp>

#include "level/quake/map_components.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <foldspace/level/fields.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace fold {
namespace {

/// What any entity of ours may have besides its own component.
constexpr std::array<std::string_view, 5> shared_components{"script", "on", "motion", "body", "collider"};

constexpr const char* quake_classes = R"fgd(
@SolidClass = worldspawn : "The fixed world." [
    _sunlight(integer) : "The sun's light level" : 0
    _sun_mangle(string) : "The sun's yaw and pitch" : "0 -90 0"
    _sunlight_color(color255) : "The sun's colour" : "255 255 255"
    _minlight(integer) : "The ambient light level" : 0
]
@SolidClass base(fold_any) = func_wall : "Brushes that move or act as one." []
@SolidClass base(fold_any) = func_illusionary : "Brushes that are drawn, and not solid." []
@SolidClass base(fold_any) color(230 140 40) = trigger_multiple : "A box that reports what enters it." []
@PointClass base(fold_any) color(60 220 60) size(-10 -10 -24, 10 10 32) = info_player_start : "Where play starts." [
    angle(float) : "The way that the player looks" : "0"
]
@PointClass base(fold_any) color(255 240 140) size(-8 -8 -8, 8 8 8) = light : "A light in Quake's units." [
    light(integer) : "Its level, and its reach in units" : 300
    _color(color255) : "Its colour" : "255 255 255"
]
@PointClass base(fold_any) color(160 160 160) size(-8 -8 -8, 8 8 8) = fold_object : "An object for scripts." []
)fgd";

/// An FGD's text has no way to hold a double quote.
std::string fgd_text(std::string text) {
    std::ranges::replace(text, '"', '\'');
    return '"' + text + '"';
}

/// As a map spells it. Empty for a field that has no value by default.
std::string map_spelling(const FieldInfo& field) {
    Json value;
    if (!parse_json(field.default_json, value) || value.empty()) return "";
    if (value.is_string()) return value.get<std::string>();
    if (value.is_boolean()) return value.get<bool>() ? "1" : "0";
    std::string text = field.default_json;
    if (value.is_array() && value.front().is_number())
        std::erase_if(text, [](char letter) { return letter == '[' || letter == ']' || letter == ','; });
    return text;
}

void write_keys(std::string& out, const std::string& prefix, std::span<const FieldInfo> fields) {
    for (const FieldInfo& field : fields) {
        const std::string key = prefix + "." + field.key;
        if (field.type == FieldType::group) {
            write_keys(out, key, field.fields);
            continue;
        }
        std::vector<std::string> choices;
        if (field.type == FieldType::boolean) choices = {R"("0" : "no")", R"("1" : "yes")"};
        if (field.type == FieldType::choice)
            for (const std::string& word : field.choices) choices.push_back(fmt::format("{0} : {0}", fgd_text(word)));
        const char* type = field.type == FieldType::object ? "target_destination" : "string";
        // With no default of its own, TrenchBroom does not offer to write the key into every entity.
        const std::string usual = map_spelling(field);
        out += fmt::format("    {}({}) : {}", key, choices.empty() ? type : "choices",
                           fgd_text(field.description + (usual.empty() ? "" : " Default: " + usual)));
        out += choices.empty() ? "\n" : fmt::format(" = [ {} ]\n", fmt::join(choices, " "));
    }
}

bool is_shared(const ComponentInfo& kind) {
    return std::ranges::find(shared_components, kind.key) != shared_components.end();
}

} // namespace

std::string trenchbroom_config() {
    const auto tag = [](const char* name, const char* match, const char* pattern) {
        return Json{{"name", name}, {"attribs", Json::array({"transparent"})}, {"match", match}, {"pattern", pattern}};
    };
    const Json config{
        {"version", 9},
        {"name", "Foldspace"},
        {"fileformats", Json::array({{{"format", "Valve"}}, {{"format", "Standard"}}})},
        {"filesystem", {{"searchpath", "."}, {"packageformat", {{"extension", ".zip"}, {"format", "zip"}}}}},
        {"materials", {{"root", "textures"}, {"extensions", {".png", ".jpg", ".jpeg", ".tga", ".bmp"}}}},
        {"entities", {{"definitions", Json::array({"Foldspace.fgd"})}, {"defaultcolor", "0.6 0.6 0.6 1.0"}}},
        {"tags",
         {{"brush", Json::array({tag("Trigger", "classname", "trigger*")})},
          {"brushface", Json::array({tag("Clip", "material", "clip"), tag("Skip", "material", "skip")})}}}};
    return config.dump(4) + "\n";
}

std::string trenchbroom_definitions() {
    std::string out = "// Made by `foldspace trenchbroom` from the components' declarations.\n"
                      "// Dotted keys are in metres, in Foldspace's axes, where +Y is up.\n\n"
                      "@BaseClass = fold_any [\n    targetname(target_source) : \"Its id\"\n";
    for (const ComponentInfo& kind : component_kinds())
        if (is_shared(kind)) write_keys(out, kind.key, kind.fields);
    out += "]\n";
    out += quake_classes;
    for (const ComponentInfo& kind : component_kinds()) {
        if (kind.free_form || kind.key == "brush") continue;
        const std::string help =
            kind.key == "space" ? "Makes its layer or group a space of its own." : kind.description;
        const char* size = kind.key == "portal" ? "-4 -16 -32, 4 16 32" : "-8 -8 -8, 8 8 8";
        out += fmt::format("\n@PointClass base(fold_any) color(80 160 255) size({}) = {}{} : {} [\n", size,
                           quake::own_class_prefix, kind.key, fgd_text(help));
        out += "    angles(string) : \"Pitch, yaw and roll\" : \"0 0 0\"\n";
        if (!is_shared(kind)) write_keys(out, kind.key, kind.fields);
        out += "]\n";
    }
    return out;
}

} // namespace fold
