#include <foldspace/editing/lens.hpp>

#include "topology/view_tree.hpp"

#include <algorithm>

namespace fold::editing {
namespace {

constexpr double nearest_depth = 1e-4;
constexpr double smallest_view_pixels = 64;
constexpr std::size_t view_budget = 4096;
constexpr int ellipse_corners = 32;

double height(const dvec4& plane, const dvec3& point) {
    return glm::dot(plane, dvec4(point, 1));
}

/// Two corners are a line, and stay one.
std::vector<dvec3> clip(std::vector<dvec3> corners, std::span<const dvec4> planes) {
    const bool line = corners.size() == 2;
    std::vector<dvec3> kept;
    for (const dvec4& plane : planes) {
        if (corners.empty()) break;
        kept.clear();
        for (std::size_t index = 0; index < corners.size(); ++index) {
            const dvec3& from = corners[index];
            const dvec3& to = corners[(index + 1) % corners.size()];
            const double here = height(plane, from);
            const double there = height(plane, to);
            if (here >= 0) kept.push_back(from);
            if ((here >= 0) != (there >= 0) && !(line && index == 1))
                kept.push_back(glm::mix(from, to, here / (here - there)));
        }
        std::swap(corners, kept);
    }
    return corners;
}

std::vector<dvec3> clipped_in_eye(const Vista& view, std::span<const dvec3> corners) {
    std::vector<dvec3> in_eye;
    in_eye.reserve(corners.size());
    for (const dvec3& corner : corners) in_eye.push_back(view.lens.to_eye(corner));
    return clip(std::move(in_eye), view.planes);
}

Vista direct_view(const Lens& lens) {
    const dvec2 slope = lens.size() / (2 * lens.focal_pixels());
    Vista view{.lens = lens, .planes = {{0, 0, -1, -nearest_depth}}};
    for (const double side : {-1.0, 1.0}) {
        view.planes.emplace_back(glm::normalize(dvec3(side, 0, -slope.x)), 0);
        view.planes.emplace_back(glm::normalize(dvec3(0, side, -slope.y)), 0);
    }
    return view;
}

Vista view_through(const Topology& topology, const Lens& eye, const Vista& outer, OpeningIndex entry) {
    const Opening& exit = topology.exit_of(entry);
    Vista view = outer;
    view.route = topology.extend(std::move(view.route), entry);
    view.lens = eye.through(view.route, exit.space);
    view.portals.push_back(topology[entry].portal);
    view.exit = exit.portal;
    return view;
}

/// The tree's views that are large enough to work in, breadth first.
std::vector<Vista> list_views(const Topology& topology, const Lens& lens, const ViewTree& tree, std::size_t most) {
    std::vector<Vista> views{direct_view(lens)};
    std::vector<std::uint32_t> in_tree{0};
    for (std::size_t outer = 0; outer < views.size(); ++outer) {
        const std::uint32_t parent = in_tree[outer];
        for (std::uint32_t child = parent + 1; child < tree.views[parent].end; child = tree.views[child].end) {
            if (views.size() >= most) return views;
            const dvec2 size = tree.views[child].high - tree.views[child].low;
            if (size.x * size.y < smallest_view_pixels) continue;
            views.push_back(view_through(topology, lens, views[outer], tree.views[child].entry));
            add_bounding_planes(topology, tree, child, views.back().planes);
            in_tree.push_back(child);
        }
    }
    return views;
}

} // namespace

Lens::Lens(const Pose& pose, double fov_degrees, const dvec2& size)
    : pose_(pose), eye_from_space_(inverse_affine(pose.space_from_local)), fov_degrees_(fov_degrees), size_(size),
      focal_(size.y / 2 / std::tan(glm::radians(fov_degrees) / 2)) {}

Lens Lens::through(const Route& route, SpaceId space) const {
    return {{route.end_from_start * pose_.space_from_local, space}, fov_degrees_, size_};
}

Ray Lens::ray(const dvec2& pixel) const {
    const dvec2 offset = (pixel - size_ / 2.0) / focal_;
    return {pose_.place(), transform_vector(pose_.space_from_local, {offset.x, -offset.y, -1})};
}

dvec2 Lens::pixel_of(const dvec3& in_eye) const {
    return size_ / 2.0 + dvec2(in_eye.x, -in_eye.y) * focal_ / -in_eye.z;
}

std::optional<dvec2> Lens::project(const dvec3& point) const {
    const dvec3 in_eye = to_eye(point);
    return -in_eye.z >= nearest_depth ? std::optional(pixel_of(in_eye)) : std::nullopt;
}

double Lens::pixel_metres(const dvec3& point) const {
    return std::abs(to_eye(point).z) / focal_ * glm::length(dvec3(pose_.space_from_local[1]));
}

std::vector<dvec2> Vista::project(std::span<const dvec3> corners) const {
    std::vector<dvec2> pixels;
    for (const dvec3& corner : clipped_in_eye(*this, corners)) pixels.push_back(lens.pixel_of(corner));
    return pixels;
}

std::vector<Vista> find_views(const Topology& topology, const Lens& lens, std::size_t most) {
    // Each tree goes one opening further, since a whole one may hold thousands of views where a few are wanted.
    for (int depth = 0;; ++depth) {
        const ViewTree tree = build_view_tree(
            topology, lens.pose(), {lens.size(), lens.size() / 2.0, lens.focal_pixels()}, depth, view_budget);
        std::vector<Vista> views = list_views(topology, lens, tree, most);
        const bool may_go_on = std::ssize(views.back().portals) > depth;
        if (views.size() >= most || !may_go_on) return views;
    }
}

bool sees(const Topology& topology, const Lens& eye, const Vista& view, const dvec3& point) {
    const dvec3 in_eye = view.lens.to_eye(point);
    const auto inside = [&](const dvec4& plane) { return height(plane, in_eye) >= -1e-9; };
    if (!std::all_of(view.planes.begin(), view.planes.end(), inside)) return false;
    // It stops just short, so that a point in an opening's plane is on this side.
    const auto stretches = topology.follow(eye.ray(eye.pixel_of(in_eye)), -in_eye.z * (1 - 1e-6), Traveller::sight);
    return stretches.size() == view.portals.size() + 1 &&
           std::equal(
               view.portals.begin(), view.portals.end(), stretches.begin(),
               [&](ObjectId portal, const Stretch& stretch) { return topology[stretch.entry].portal == portal; });
}

const Vista* view_of(const Topology& topology, std::span<const Vista> views, const Place& place,
                     std::span<const ObjectId> preferred) {
    const Vista* best = nullptr;
    std::pair best_rank{false, false};
    for (const Vista& view : views) {
        if (view.space() != place.space) continue;
        const bool wanted = std::equal(preferred.begin(), preferred.end(), view.portals.begin(), view.portals.end());
        const std::pair rank{sees(topology, views.front().lens, view, place.position), wanted};
        if (best != nullptr && rank <= best_rank) continue;
        best = &view;
        best_rank = rank;
    }
    return best;
}

std::vector<dvec3> outline_corners(const dmat4& space_from_outline, const dvec2& half_size, OpeningShape shape) {
    std::vector<dvec2> unit{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    if (shape == OpeningShape::ellipse) {
        unit.clear();
        for (int corner = 0; corner < ellipse_corners; ++corner) {
            const double angle = glm::two_pi<double>() * corner / ellipse_corners;
            unit.emplace_back(std::cos(angle), std::sin(angle));
        }
    }
    std::vector<dvec3> corners;
    corners.reserve(unit.size());
    for (const dvec2& corner : unit) corners.push_back(transform_point(space_from_outline, {corner * half_size, 0}));
    return corners;
}

} // namespace fold::editing
