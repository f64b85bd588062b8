#include "game/lasting_warnings.hpp"

#include <algorithm>
#include <utility>

namespace fold::game {

std::vector<std::string> LastingWarnings::among(std::span<const std::string> warnings) {
    std::map<std::string, int> before = std::exchange(frames_of_, {});
    std::vector<std::string> lasting;
    for (const std::string& warning : warnings) {
        const int frames = std::min(before[warning] + 1, frames_to_last);
        frames_of_[warning] = frames;
        if (frames == frames_to_last) lasting.push_back(warning);
    }
    return lasting;
}

} // namespace fold::game
