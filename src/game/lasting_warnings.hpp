#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace fold::game {

/// The renderer cures some troubles within a few frames, as by making a list larger. A player need not hear of those.
class LastingWarnings {
public:
    static constexpr int frames_to_last = 8;

    /// Takes in one frame's warnings, and returns those that enough frames in a row have had.
    std::vector<std::string> among(std::span<const std::string> warnings);

private:
    std::map<std::string, int> frames_of_;
};

} // namespace fold::game
