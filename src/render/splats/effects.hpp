#pragma once

#include "render/lines/lines.hpp"
#include "render/particles/particles.hpp"

namespace fold::render {

/// A scene's particles and lines.
class Effects {
public:
    /// `materials` must outlive this, and catch up afterwards. A `live` scene's time may slip back a little.
    void update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials,
                bool live);
    /// Before the lists begin.
    void prepare(Lists& lists) { room_.prepare(lists, particles_.count(), lines_.knot_count()); }
    /// Moves the particles on. The recording must have the scene's tables.
    void simulate(const Recording& recording) { particles_.simulate(recording); }
    /// Finds what a viewport's views see of them. `pyramids` are those of its routes and its depth.
    Splats find(const Recording& recording, const Lists& lists, std::span<const shader::Projection> views,
                std::vector<PassBuffer> pyramids) const;
    /// As `SplatRoom::review`.
    bool review(std::span<const shader::List> finished, std::vector<std::string>& warnings);

private:
    Particles particles_;
    Lines lines_;
    SplatRoom room_;
    std::optional<double> time_;
};

} // namespace fold::render
