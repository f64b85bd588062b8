#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <vector>

namespace fold {

struct MonoSamples {
    std::vector<float> samples; ///< At least one, and all finite.
    int rate = 0;
};

/// Reads any format that libsndfile does, and mixes its channels into one.
Result<MonoSamples> read_sound_file(const std::filesystem::path& path);

} // namespace fold
