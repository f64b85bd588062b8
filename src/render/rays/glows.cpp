#include "render/rays/glows.hpp"

#include "render/common/changed.hpp"

#include <utility>

namespace fold::render {
namespace {

/// Weights in place of the shares.
using Weighted = std::vector<shader::Choice>;

double total_of(const Weighted& weighted) {
    double total = 0;
    for (const shader::Choice& choice : weighted) total += choice.share_so_far;
    return total;
}

uvec2 add_choices(const Weighted& weighted, std::vector<shader::Choice>& choices) {
    const uvec2 range(choices.size(), weighted.size());
    const double total = total_of(weighted);
    double so_far = 0;
    for (const shader::Choice& choice : weighted) {
        so_far += choice.share_so_far;
        choices.push_back({static_cast<float>(so_far / total), choice.index});
    }
    return range;
}

} // namespace

void Glows::set(uint instance, SpaceId space, float power) {
    if (power > 0)
        is_outdated_ |= changed(by_instance_[instance], std::pair(space, power));
    else
        is_outdated_ |= by_instance_.erase(instance) > 0;
}

void Glows::flush(const Recording& recording, const Scene& scene, const RayOpenings& openings,
                  shader::RayTables& tables, std::uint64_t& sent) {
    if (!std::exchange(is_outdated_, false)) return;
    std::map<SpaceId, Weighted> in_space;
    for (const auto& [instance, glow] : by_instance_) in_space[glow.first].push_back({glow.second, instance});

    const std::shared_ptr<const Topology> topology = scene.topology();
    std::map<SpaceId, Weighted> ways_from;
    for (const auto& [space, instances] : in_space) {
        const auto power = static_cast<float>(total_of(instances));
        ways_from[space].push_back({power, none});
        for (const OpeningIndex exit : topology->openings_in(space))
            if (const Opening& entry = topology->exit_of(exit); entry.admits(Traveller::light))
                ways_from[entry.space].push_back({power, openings.index_of(entry)});
    }

    std::vector<shader::SpaceGlows> spaces(scene.frame_count(), shader::SpaceGlows{});
    std::vector<shader::Choice> choices;
    for (const auto& [space, instances] : in_space) spaces[space.slot].instances = add_choices(instances, choices);
    for (const auto& [space, ways] : ways_from) {
        spaces[space.slot].ways = add_choices(ways, choices);
        spaces[space.slot].power = static_cast<float>(total_of(ways));
    }
    tables.choices = choices_.assign(recording, choices);
    tables.glows = spaces_.assign(recording, spaces);
    sent += std::span(choices).size_bytes() + std::span(spaces).size_bytes();
}

} // namespace fold::render
