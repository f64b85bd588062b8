#pragma once

#include <foldspace/core/math.hpp>
#include <foldspace/core/result.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

/// What a person does, as named actions. A list of entries replays a game exactly.
namespace fold {

struct InputEntry {
    double at = 0;             ///< Seconds since the game began. It acts in the first step that starts then or later.
    std::optional<dvec2> move; ///< Right and forward, from −1 to 1. It holds until the next.
    dvec2 turn{0};             ///< Degrees to the left and up, at once.
    std::vector<std::string> press; ///< Actions that are down for one step.
    std::vector<std::string> hold;
    std::vector<std::string> release;
    std::string widget; ///< The id of a widget that is clicked, or with a `value` adjusted.
    std::optional<double> value;
    /// The picture's width over its height, and its field of view in degrees or 0 for the camera's own. They decide
    /// what is seen, and hold until the next.
    std::optional<dvec2> view;

    bool operator==(const InputEntry&) const = default;
};

/// The entries of an input file, in order of time. Fails with "bad-input".
Result<std::vector<InputEntry>> parse_input(std::string_view text);
/// The file may have up to 1 GiB.
Result<std::vector<InputEntry>> load_input(const std::filesystem::path& path);

/// One entry a line, with every digit.
std::string input_text(std::span<const InputEntry> entries);

} // namespace fold
