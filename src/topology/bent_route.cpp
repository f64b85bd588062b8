#include "topology/bent_route.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fold {
namespace {

constexpr double tolerance = 1e-7;
constexpr int max_sweeps = 40;
constexpr double settled_distance = 1e-4;
constexpr std::size_t rounds_an_aperture = 3;
constexpr int ellipse_halvings = 16;

/// Across, up, and the distance from the plane.
dvec3 in_axes_of(const Aperture& aperture, const dvec3& point) {
    const dvec3 offset = point - aperture.centre;
    return {glm::dot(offset, aperture.right), glm::dot(offset, aperture.up), std::abs(aperture.height_of(point))};
}

double detour(const dvec3& from, const dvec2& by, const dvec3& to) {
    return glm::distance(from, dvec3(by, 0)) + glm::distance(dvec3(by, 0), to);
}

/// Hinging the two ends about an edge into one plane makes the best way over that edge a straight line.
dvec2 best_on_rectangle(const dvec2& half, const dvec3& from, const dvec3& to) {
    dvec2 best{0};
    double shortest = infinity;
    for (int edge = 0; edge < 4; ++edge) {
        const int across = edge % 2;
        const int along = 1 - across;
        dvec2 point;
        point[across] = edge < 2 ? half[across] : -half[across];
        const double before = glm::length(dvec2(from[across] - point[across], from.z));
        const double after = glm::length(dvec2(to[across] - point[across], to.z));
        const double share = before + after > 0 ? before / (before + after) : 0;
        point[along] = std::clamp(std::lerp(from[along], to[along], share), -half[along], half[along]);
        if (const double length = detour(from, point, to); length < shortest) {
            shortest = length;
            best = point;
        }
    }
    return best;
}

dvec2 best_on_ellipse(const dvec2& half, const dvec3& from, const dvec3& to) {
    const auto at = [&](double angle) { return half * dvec2(std::cos(angle), std::sin(angle)); };
    double best = 0;
    double shortest = infinity;
    const auto consider = [&](double angle) {
        if (const double length = detour(from, at(angle), to); length < shortest) {
            shortest = length;
            best = angle;
        }
    };
    constexpr int samples = 16;
    double step = 2 * std::numbers::pi / samples;
    for (int sample = 0; sample < samples; ++sample) consider(sample * step);
    for (int halving = 0; halving < ellipse_halvings; ++halving) {
        step /= 2;
        const double middle = best;
        consider(middle - step);
        consider(middle + step);
    }
    return at(best);
}

struct Passage {
    dvec3 point{0};
    bool bends = false;
};

/// The best way between two points by one aperture.
Passage pass(const Aperture& aperture, const dvec3& from, const dvec3& to, bool wraps) {
    const dvec3 first = in_axes_of(aperture, from);
    const dvec3 last = in_axes_of(aperture, to);
    const double share = first.z + last.z > 0 ? first.z / (first.z + last.z) : 0;
    dvec2 point = glm::mix(dvec2(first), dvec2(last), share);
    const dvec2 across = glm::abs(point / aperture.half_size);
    const bool ellipse = aperture.shape == OpeningShape::ellipse;
    const bool from_behind = wraps && (aperture.height_of(from) < -tolerance || aperture.height_of(to) > tolerance);
    const bool bends = from_behind || (ellipse ? glm::length(across) : std::max(across.x, across.y)) > 1 + tolerance;
    if (bends && ellipse) point = best_on_ellipse(aperture.half_size, first, last);
    if (bends && !ellipse) point = best_on_rectangle(aperture.half_size, first, last);
    return {aperture.centre + point.x * aperture.right + point.y * aperture.up, bends};
}

/// A string that is held only at the rims where it bends. Moving every crossing in turn would converge far more slowly.
class String {
public:
    String(const dvec3& from, std::span<const Aperture> apertures, const dvec3& to, bool wraps)
        : wraps_(wraps), apertures_(apertures), points_(apertures.size() + 2, from), held_{0, apertures.size() + 1} {
        points_.back() = to;
    }

    /// Places the free crossings, and holds the one that costs the longest detour. False if none costs any.
    bool hold_worst() {
        double worst = tolerance;
        std::size_t worst_point = 0;
        for (std::size_t run = 0; run + 1 < held_.size(); ++run) {
            const dvec3& from = points_[held_[run]];
            const dvec3& to = points_[held_[run + 1]];
            for (std::size_t index = held_[run] + 1; index < held_[run + 1]; ++index) {
                const dvec3 point = pass(apertures_[index - 1], from, to, wraps_).point;
                points_[index] = point;
                const double extra = glm::distance(from, point) + glm::distance(point, to) - glm::distance(from, to);
                if (extra <= worst) continue;
                worst = extra;
                worst_point = index;
            }
        }
        if (worst_point != 0) held_.insert(std::lower_bound(held_.begin(), held_.end(), worst_point), worst_point);
        return worst_point != 0;
    }

    /// Slides the held points along their rims, and frees those that no longer bend the string.
    void slide() {
        double moved = infinity;
        for (int sweep = 0; sweep < max_sweeps && moved > settled_distance; ++sweep) {
            moved = 0;
            for (std::size_t at = held_.size() - 2; at > 0; --at) {
                const std::size_t index = held_[at];
                const Passage passage =
                    pass(apertures_[index - 1], points_[held_[at - 1]], points_[held_[at + 1]], wraps_);
                moved = std::max(moved, glm::distance(points_[index], passage.point));
                points_[index] = passage.point;
                if (!passage.bends) held_.erase(held_.begin() + static_cast<std::ptrdiff_t>(at));
            }
        }
    }

    std::vector<dvec3> tighten() {
        for (std::size_t round = 0; hold_worst() && round < rounds_an_aperture * apertures_.size(); ++round) slide();
        return std::move(points_);
    }

private:
    bool wraps_;
    std::span<const Aperture> apertures_;
    std::vector<dvec3> points_;
    std::vector<std::size_t> held_;
};

} // namespace

double Aperture::reach_along(const dvec3& direction) const {
    const dvec2 reach = half_size * glm::abs(dvec2(glm::dot(right, direction), glm::dot(up, direction)));
    return shape == OpeningShape::ellipse ? glm::length(reach) : reach.x + reach.y;
}

dvec3 Aperture::nearest(const dvec3& point) const {
    const dvec2 inside = glm::clamp(dvec2(in_axes_of(*this, point)), -half_size, half_size);
    return centre + inside.x * right + inside.y * up;
}

Aperture unfold(const Opening& opening, const dmat4& start_from_space) {
    const dmat4 start_from_opening = start_from_space * opening.space_from_opening;
    const double scale = glm::length(dvec3(start_from_opening[0]));
    return {.centre = dvec3(start_from_opening[3]),
            .right = dvec3(start_from_opening[0]) / scale,
            .up = dvec3(start_from_opening[1]) / scale,
            .normal = dvec3(start_from_opening[2]) / scale,
            .half_size = opening.half_size * scale,
            .shape = opening.shape};
}

std::optional<std::vector<dvec3>> pull_taut(const dvec3& from, std::span<const Aperture> apertures, const dvec3& to) {
    std::vector<dvec3> points = String(from, apertures, to, false).tighten();
    for (std::size_t index = 0; index < apertures.size(); ++index) {
        const Aperture& aperture = apertures[index];
        if (aperture.height_of(points[index]) < -tolerance || aperture.height_of(points[index + 2]) > tolerance)
            return std::nullopt;
    }
    return points;
}

std::vector<dvec3> wrap_taut(const dvec3& from, std::span<const Aperture> apertures, const dvec3& to) {
    return String(from, apertures, to, true).tighten();
}

double length_of(std::span<const dvec3> points) {
    double length = 0;
    for (std::size_t index = 1; index < points.size(); ++index)
        length += glm::distance(points[index - 1], points[index]);
    return length;
}

} // namespace fold
