// The way that a joint takes through openings.
#include "physics/tie.hpp"

namespace fold::physics {
namespace {

/// A stretch shorter than this has no direction of its own.
constexpr double least_stretch = 1e-9;

/// Whether the line from a point in front of an aperture to one behind it goes through. One in the plane is in front.
bool goes_through(const Aperture& aperture, const dvec3& from, const dvec3& to, double side) {
    const double before = std::max(side * aperture.height_of(from), 0.0);
    const double after = side * aperture.height_of(to);
    if (after >= 0 || side * aperture.height_of(from) < -flush_distance) return false;
    const dvec3 offset = glm::mix(from, to, before / (before - after)) - aperture.centre;
    const Opening outline{.half_size = aperture.half_size, .shape = aperture.shape};
    return outline.outline_holds({glm::dot(offset, aperture.right), glm::dot(offset, aperture.up)});
}

} // namespace

Strand strand_between(const dvec3& from, const FarEnd& far, const dvec3& to, double elapsed) {
    if (far.apertures.empty()) {
        const double length = glm::distance(from, to);
        const dvec3 direction = length > least_stretch ? (to - from) / length : dvec3(0);
        return {length, direction, direction};
    }
    std::vector<Aperture> apertures = far.apertures;
    for (std::size_t index = 0; index < apertures.size(); ++index)
        apertures[index].centre += far.aperture_velocities[index].at(apertures[index].centre) * elapsed;
    const std::size_t first = goes_through(far.apertures.front(), far.body_crosser, from, 1) ? 1 : 0;
    const std::size_t end = apertures.size() - (goes_through(far.apertures.back(), far.other_crosser, to, -1) ? 1 : 0);
    const std::vector<dvec3> points =
        wrap_taut(from, std::span(apertures).subspan(first, std::max(end, first) - first), to);

    Strand strand;
    for (std::size_t index = 1; index < points.size(); ++index) {
        const double length = glm::distance(points[index - 1], points[index]);
        if (length < least_stretch) continue;
        const dvec3 direction = (points[index] - points[index - 1]) / length;
        if (strand.length == 0) {
            strand.from_body = direction;
        } else {
            const dvec3 rim_velocity = far.aperture_velocities[first + index - 2].at(points[index - 1]);
            strand.drift += glm::dot(rim_velocity, strand.into_other - direction);
        }
        strand.length += length;
        strand.into_other = direction;
    }
    return strand;
}

} // namespace fold::physics
