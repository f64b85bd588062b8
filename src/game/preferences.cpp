#include "game/preferences.hpp"

#include "core/files.hpp"
#include "core/json_field.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

// Error "bad-settings": A game's settings.json cannot be read. The defaults are used.

namespace fold::game {
namespace {

constexpr std::uintmax_t max_settings_bytes = 1 << 20;

struct Setting {
    const char* name;
    double usual;
    double least;
    double most;
};

constexpr Setting known_settings[] = {
    {"quality", 3, 1, 3},        {"full_screen", 0, 0, 1},     {"vsync", 1, 0, 1},        {"field_of_view", 0, 0, 120},
    {"volume", 1, 0, 1},         {"mouse_speed", 1, 0.05, 10}, {"invert_mouse", 0, 0, 1}, {"resolution", 1, 0.25, 2},
    {"frame_rate", 60, 0, 360},  {"upscaling", 1, 0, 1},       {"bounce", 0, 0, 4},       {"music_volume", 1, 0, 1},
    {"effects_volume", 1, 0, 1},
};

std::filesystem::path users_folder(const char* variable, const char* in_home) {
    const char* named = std::getenv(variable);
    if (named != nullptr && *named == '/') return named;
    const char* home = std::getenv("HOME");
    return std::filesystem::path(home != nullptr ? home : ".") / in_home;
}

} // namespace

Preferences::Preferences() {
    for (const Setting& setting : known_settings) values[setting.name] = setting.usual;
}

Result<> Preferences::set(const std::string& name, double value) {
    const auto* setting = std::ranges::find(known_settings, name, &Setting::name);
    if (setting == std::end(known_settings))
        return fail("unknown-key", fmt::format("There is no setting {}.", in_quotes(name)));
    values[name] = std::clamp(value, setting->least, setting->most);
    return {};
}

std::filesystem::path config_folder(const std::string& game) {
    return users_folder("XDG_CONFIG_HOME", ".config") / game;
}

std::filesystem::path data_folder(const std::string& game) {
    return users_folder("XDG_DATA_HOME", ".local/share") / game;
}

Result<Preferences> read_preferences(const std::filesystem::path& file) try {
    Preferences preferences;
    if (std::error_code absent; !std::filesystem::exists(file, absent)) return preferences;
    const JsonField all =
        JsonField::parse(value_or_throw(read_file(file, max_settings_bytes)), "bad-settings", infinity);
    for (const Setting& setting : known_settings) {
        const JsonField value = all[setting.name];
        (void)preferences.set(setting.name, value.is_boolean() ? value.flag(false) : value.number(setting.usual));
    }
    for (const auto& [action, controls] : all["bindings"].members()) {
        std::vector<std::string>& bound = preferences.bindings[action];
        for (const JsonField& control : controls.items()) bound.push_back(control.text());
    }
    return preferences;
} catch (const Failure& failure) {
    return fail("bad-settings", fmt::format("{} cannot be read: {}.", file.string(), failure.what()));
}

Result<> write_preferences(const std::filesystem::path& file, const Preferences& preferences) {
    Json all = preferences.values;
    all["bindings"] = preferences.bindings;
    return write_users_file(file, all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Result<> write_users_file(const std::filesystem::path& file, std::string_view bytes) {
    std::error_code reported_by_writing;
    std::filesystem::create_directories(file.parent_path(), reported_by_writing);
    return write_file(file, bytes);
}

} // namespace fold::game
