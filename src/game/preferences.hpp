#pragma once

#include "game/bindings.hpp"

#include <foldspace/core/result.hpp>

#include <filesystem>

namespace fold::game {

/// What a person has chosen, as it is kept in settings.json.
struct Preferences {
    /// By name. Every setting is a number, and a switch is 0 or 1.
    std::map<std::string, double> values;
    Bindings bindings;

    Preferences();

    double operator[](const char* name) const { return values.at(name); }
    /// Keeps it within the setting's range. Fails with "unknown-key".
    Result<> set(const std::string& name, double value);
};

/// The game's own folder under $XDG_CONFIG_HOME, and under $XDG_DATA_HOME. Neither need exist.
std::filesystem::path config_folder(const std::string& game);
std::filesystem::path data_folder(const std::string& game);

/// A file that is absent gives the defaults. Fails with "bad-settings".
Result<Preferences> read_preferences(const std::filesystem::path& file);
Result<> write_preferences(const std::filesystem::path& file, const Preferences& preferences);

/// As `write_file`, in a folder that is made if need be.
Result<> write_users_file(const std::filesystem::path& file, std::string_view bytes);

} // namespace fold::game
