#pragma once

#include <foldspace/level/checks.hpp>

#include <filesystem>
#include <map>
#include <optional>

namespace fold {

/// Finds the sound files that cannot be played, or that end too soon. It remembers each until the file changes.
class SoundCheck {
public:
    std::vector<Finding> operator()(const Scene& scene);

private:
    struct Verdict {
        std::pair<std::uintmax_t, std::filesystem::file_time_type> size_and_time;
        std::optional<Finding> finding;
    };

    std::map<std::string, Verdict> verdicts_;
};

} // namespace fold
