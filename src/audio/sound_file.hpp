#pragma once

#include <foldspace/core/result.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <filesystem>
#include <vector>

namespace fold {

inline constexpr int max_sound_rate = 768000;

struct MonoSamples {
    std::vector<float> samples; ///< At least one, and all finite.
    int rate = 0;
    bool cut_short = false; ///< The file ends before it says that it does.

    double seconds() const { return static_cast<double>(samples.size()) / rate; }
};

inline const std::string& file_of(const Sound& sound) {
    return sound.file.empty() ? sound.path : sound.file;
}

/// Reads any format that libsndfile does, and mixes its channels into one.
Result<MonoSamples> read_sound_file(const std::filesystem::path& path);

} // namespace fold
