#include "network/interpolation.hpp"
#include "network/lobby.hpp"

#include <cstdlib>

using namespace fold;
using namespace fold::network;

namespace {

Moment moment_of(const Sighting& sighting) {
    const dvec4 rotation = glm::normalize(dvec4(sighting.rotation));
    return {{sighting.position, dquat(rotation.w, dvec3(rotation)), sighting.scale},
            SpaceId{sighting.base % 2},
            sighting.centre,
            sighting.crossings};
}

void interpolate_between(const Sighting& from, const Sighting& to) {
    static const Topology topology({{.portal = {0}, .partner = 1}, {.portal = {1}, .space = {1}, .partner = 0}});
    const Moment between = interpolate(topology, moment_of(from), moment_of(to), 0.5);
    if (!std::isfinite(glm::length(between.transform.position))) std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::optional<Message> message = decode({reinterpret_cast<const char*>(data), size});
    if (!message) return 0;
    if (decode(encode(*message)) != message) std::abort();
    if (const auto* inputs = std::get_if<Inputs>(&*message)) {
        InputQueue queue;
        for (std::uint32_t round = 0; round < 4; ++round) queue.add({inputs->first + 20 * round, inputs->inputs});
        for (int tick = 0; tick < 130; ++tick) queue.take();
    }
    if (const auto* seen = std::get_if<Sightings>(&*message); seen != nullptr && !seen->sightings.empty())
        interpolate_between(seen->sightings.front(), seen->sightings.back());
    return 0;
}
