#include "render/splats/effects.hpp"

#include <fmt/core.h>

namespace fold::render {

void Effects::update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials,
                     bool live) {
    // A client sets its clock by its server's.
    constexpr double longest_slip = 0.5;
    const double last = time_.value_or(infinity);
    const bool restarts = scene.time() < last - (live ? longest_slip : 0);
    const double now = restarts ? scene.time() : std::max(scene.time(), last);
    const Tick tick{now, restarts ? 0 : now - last, restarts};
    time_ = now;
    particles_.update(recording, scene, changes, materials, tick);
    lines_.update(recording, scene, changes, materials, tick);
}

Splats Effects::find(const Recording& recording, const Lists& lists, std::span<const shader::Projection> views,
                     std::vector<PassBuffer> pyramids) const {
    // A probe would keep a passing thing for good.
    const bool wanted = !recording.option(shader::option_capture) && recording.viewport.debug_view == 0;
    if (!wanted || particles_.count() + lines_.knot_count() == 0) return {};
    recording.commands.mark("splats");
    Binning binning(recording, lists, room_, views, std::move(pyramids));
    particles_.add_sprites(recording, binning);
    lines_.add_segments(recording, binning);
    Splats splats = std::move(binning).finish();
    splats.any_lit = particles_.any_lit() || lines_.any_lit();
    return splats;
}

bool Effects::review(std::span<const shader::List> finished, std::vector<std::string>& warnings) {
    if (particles_.is_full())
        warnings.push_back(
            fmt::format("The scene has more than {} particles, so some are not born. Lower the emitters' "
                        "rates or lives.",
                        max_particles));
    return room_.review(finished, warnings);
}

} // namespace fold::render
