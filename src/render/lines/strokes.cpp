#include "render/lines/strokes.hpp"

namespace fold::render {
namespace {

/// A lit line is lit at its knots, so it has one about this often.
constexpr double metres_between_lit_knots = 0.25;
constexpr double most_lit_knots_in_a_stretch = 64;
/// Metres. Knots that are nearer count as one.
constexpr double least_knot_gap = 1e-5;

/// How far from one point to the next there are knots, the last of which is at 1.
std::vector<double> knots_between(const Waypoint& from, const Waypoint& to, const Ribbon& ribbon) {
    std::vector<double> shares;
    const double length = glm::distance(from.place.position, to.place.position);
    const double even = ribbon.glow > 0 ? 1 : std::min(length / metres_between_lit_knots, most_lit_knots_in_a_stretch);
    const int count = std::max(static_cast<int>(even), 1);
    for (int knot = 1; knot <= count; ++knot) shares.push_back(static_cast<double>(knot) / count);
    for (const std::size_t keys : {ribbon.widths.size(), ribbon.colors.size()}) {
        const double steps = static_cast<double>(keys) - 1;
        if (keys <= 2 || !(to.share > from.share)) continue;
        for (auto key = static_cast<std::size_t>(from.share * steps) + 1; key + 1 < keys; ++key) {
            const double share = (static_cast<double>(key) / steps - from.share) / (to.share - from.share);
            if (share >= 1) break;
            shares.push_back(share);
        }
    }
    std::ranges::sort(shares);
    return shares;
}

Waypoint waypoint_between(const Waypoint& from, const Waypoint& to, double share) {
    if (share == 1) return to;
    return {.place = {glm::mix(from.place.position, to.place.position, share), to.place.space},
            .along = std::lerp(from.along, to.along, share),
            .share = std::lerp(from.share, to.share, share),
            .scale = std::lerp(from.scale, to.scale, share)};
}

/// The knots of points that are joined.
Course refined(std::span<const Waypoint> stretch, const Ribbon& ribbon) {
    Course points{stretch.front()};
    for (std::size_t index = 1; index < stretch.size(); ++index) {
        for (const double share : knots_between(stretch[index - 1], stretch[index], ribbon)) {
            const Waypoint point = waypoint_between(stretch[index - 1], stretch[index], share);
            if (glm::distance(point.place.position, points.back().place.position) > least_knot_gap)
                points.push_back(point);
            else
                points.back().at_opening |= point.at_opening;
        }
    }
    return points;
}

} // namespace

shader::StrokeRecord stroke_at(const Pose& pose) {
    const dvec3 anchor = pose.place().position;
    return {.offset_from_local = shader::to_affine(dmat4(dmat3(pose.space_from_local))),
            .anchor_hi = anchor,
            .space = pose.space.slot,
            .anchor_lo = shader::low_part(anchor),
            .cut = shader::no_plane,
            .tint = vec4(1),
            .material = none};
}

void Strokes::add(const Course& course, const Ribbon& ribbon, uint flags, uint material) {
    const bool is_dot = course.size() == 1;
    for (std::size_t first = 0, end = 0; first < course.size(); first = end) {
        for (end = first + 1; end < course.size() && course[end - 1].joins_next;) ++end;
        const Course points = refined(std::span(course).subspan(first, end - first), ribbon);
        if (points.size() < 2 && !is_dot) continue;

        const Place& origin = points.front().place;
        shader::StrokeRecord record = stroke_at({to_matrix({origin.position}), origin.space});
        record.knots = knots.size();
        record.count = static_cast<uint>(points.size());
        record.tint = vec4(vec3(brightness_of(ribbon.glow)), 1);
        record.flags = flags | look_flags(ribbon.glow, ribbon.additive);
        record.material = material;
        record.feather = static_cast<float>(ribbon.feather);
        record.order = static_cast<uint>(knots.size());
        records.push_back(record);
        const double first_repeat = std::floor(points.front().along / ribbon.texture_length);
        for (const Waypoint& point : points)
            knots.push_back(
                {.position = point.place.position - origin.position,
                 .radius = static_cast<float>(value_along(ribbon.widths, point.share, 0.0) * point.scale / 2),
                 .color = pack_knot_color(value_along(ribbon.colors, point.share, vec4(1))),
                 .along = static_cast<float>(point.along / ribbon.texture_length - first_repeat),
                 .flags = (&point != &points.back() ? shader::knot_joins_next : 0) |
                          (point.at_opening ? shader::knot_at_opening : 0) | (is_dot ? shader::knot_is_dot : 0)});
    }
}

} // namespace fold::render
