#include "audio/checks.hpp"

#include "audio/sound_file.hpp"
#include "audio/sound_stream.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <fmt/core.h>

#include <utility>

namespace fold {
namespace {

std::optional<Finding> judge_sound_file(const std::string& file, bool is_streamed) {
    if (is_streamed) {
        const Result<SoundStream> stream = SoundStream::open(file);
        return stream ? std::nullopt : std::optional(Finding{stream.error()});
    }
    const Result<MonoSamples> sound = read_sound_file(file);
    if (!sound) return Finding{sound.error()};
    if (!sound->cut_short) return std::nullopt;
    const std::string message = fmt::format(
        "{} is cut short, so only its first {:.3g} s are played. Copy or export it again.", file, sound->seconds());
    return Finding{{"sound-cut-short", message}, Severity::warning};
}

} // namespace

std::vector<Finding> SoundCheck::operator()(const Scene& scene) {
    const std::map<std::string, Verdict> earlier = std::exchange(verdicts_, {});
    std::vector<Finding> found;
    for (const ObjectId object : scene.with<Sound>()) {
        const std::string& file = file_of(*scene.get<Sound>(object));
        if (verdicts_.contains(file)) continue;
        std::error_code missing;
        const auto size = std::filesystem::file_size(file, missing);
        if (missing) continue; // The level says so itself.

        Verdict& verdict = verdicts_[file];
        verdict.size_and_time = {size, std::filesystem::last_write_time(file, missing)};
        const auto known = earlier.find(file);
        const bool unchanged = known != earlier.end() && known->second.size_and_time == verdict.size_and_time;
        verdict.finding = unchanged ? known->second.finding : judge_sound_file(file, !scene.get<Sound>(object)->placed);
        if (verdict.finding) found.push_back({verdict.finding->error, verdict.finding->severity, object});
    }
    return found;
}

} // namespace fold
