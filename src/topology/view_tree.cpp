#include "topology/view_tree.hpp"

#include "topology/polygon.hpp"

#include <cassert>
#include <cmath>
#include <deque>
#include <queue>

namespace fold {
namespace {

/// An eye this near to an opening's plane is in it, and counts as this far in front.
constexpr double in_the_plane = 1e-9;
/// Parallel rays miss an opening whose cosine with them is less.
constexpr double edge_on = 1e-6;
/// In pixels. It covers the GPU's single precision, and the sliver by which it grows each opening.
constexpr double bounds_margin = 1.0 / 16;
constexpr int ellipse_planes = 32;

struct Node {
    View view;
    Polygon outline; ///< Ray directions at z = -1.
    std::uint32_t descendants = 0;
};

class Builder {
public:
    Builder(const Topology& topology, const Lens& lens) : topology_(topology), lens_(lens) {}

    ViewTree build(const Pose& eye, int depth, std::size_t budget) {
        const dvec2 middle = (lens_.size / 2.0 - lens_.centre) / lens_.focal;
        const dvec2 half = lens_.size / (2 * lens_.focal);
        nodes_.push_back({.view = {.space = eye.space, .space_from_eye = eye.space_from_local, .high = lens_.size},
                          .outline = Polygon({middle.x, -middle.y, -1}, {half.x, 0, 0}, {0, half.y, 0})});
        bool over_budget = false;
        std::priority_queue<std::pair<double, std::uint32_t>> largest;
        largest.emplace(infinity, 0);
        while (!largest.empty()) {
            const std::uint32_t index = largest.top().second;
            largest.pop();
            const std::size_t first_child = nodes_.size();
            if (!over_budget) add_children(index);
            if (nodes_.size() > budget || over_budget) {
                over_budget = true;
                nodes_.resize(index == 0 ? budget : first_child);
                if (index != 0) nodes_[index].view.closed = true;
            }
            for (std::size_t child = first_child; child < nodes_.size(); ++child) {
                View& view = nodes_[child].view;
                view.closed = view.hops > depth;
                const dvec2 size = view.high - view.low;
                if (!view.closed) largest.emplace(size.x * size.y, child);
            }
        }
        return {in_preorder(), over_budget};
    }

private:
    void add_children(std::uint32_t index) {
        const Node& parent = nodes_[index];
        const View& from = parent.view;
        const OpeningIndex exit = index == 0 ? no_opening : topology_[from.entry].partner;
        const dmat3 eye_axes = glm::transpose(dmat3(from.space_from_eye));
        const dvec3 eye(from.space_from_eye[3]);
        for (const OpeningIndex entry : topology_.openings_in(from.space)) {
            const Opening& opening = topology_[entry];
            if (!faces_the_rays(opening, eye, eye_axes) || !topology_.may_enter(entry, exit, Traveller::sight))
                continue;
            const RayAperture aperture = aperture_of(opening, eye, eye_axes);
            Polygon outline = parent.outline;
            clip_to(outline, aperture, opening.shape);
            // The first view's nearness is zero, which for parallel rays is the plane that they start in.
            if (index != 0 || lens_.parallel) outline.clip({from.aperture.nearness - aperture.nearness, 0});
            if (outline.empty()) continue;
            View view{.parent = index, .entry = entry, .space = topology_.exit_of(entry).space, .hops = from.hops + 1};
            if (!bound(view, outline)) continue;
            view.space_from_eye = opening.exit_from_entry * from.space_from_eye;
            view.aperture = aperture;
            nodes_.push_back({view, outline});
        }
    }

    bool faces_the_rays(const Opening& opening, const dvec3& eye, const dmat3& eye_axes) const {
        if (lens_.parallel) return glm::normalize(eye_axes * opening.normal()).z > edge_on;
        return opening.height_of(eye) >= -in_the_plane;
    }

    /// `eye_axes` takes a gradient of the opening's space into the eye's axes.
    RayAperture aperture_of(const Opening& opening, const dvec3& eye, const dmat3& eye_axes) const {
        const dvec3 normal = eye_axes * opening.normal();
        const double height = opening.height_of(eye);
        const dvec3 nearness =
            lens_.parallel ? dvec3(-normal.x, -normal.y, height) / normal.z : normal / -std::max(height, in_the_plane);
        const auto across = [&](int axis) {
            const dvec3 along = dvec3(opening.space_from_opening[axis]) / opening.half_size[axis];
            const double at_eye = glm::dot(eye - opening.centre(), along);
            const dvec3 gradient = eye_axes * along;
            if (lens_.parallel) return dvec3(gradient.x, gradient.y, -at_eye) + gradient.z * nearness;
            return at_eye * nearness + gradient;
        };
        return {nearness, across(0), across(1)};
    }

    void clip_to(Polygon& outline, const RayAperture& aperture, OpeningShape shape) const {
        const dvec3 half_width = lens_.parallel ? dvec3(0, 0, -1) : aperture.nearness;
        for (const double side : {-1.0, 1.0}) {
            outline.clip({half_width + side * aperture.across_x, 0});
            outline.clip({half_width + side * aperture.across_y, 0});
            if (shape != OpeningShape::ellipse) continue;
            for (const double other : {-1.0, 1.0})
                outline.clip({half_width * std::sqrt(2.0) + side * aperture.across_x + other * aperture.across_y, 0});
        }
    }

    /// Sets the view's bounds, and tells whether they hold a pixel's centre.
    bool bound(View& view, const Polygon& outline) const {
        view.low = dvec2(infinity);
        view.high = dvec2(-infinity);
        for (const dvec3& ray : outline.corners()) {
            const dvec2 point = dvec2(ray.x, -ray.y) * lens_.focal + lens_.centre;
            view.low = glm::min(view.low, point - bounds_margin);
            view.high = glm::max(view.high, point + bounds_margin);
        }
        return glm::all(glm::lessThanEqual(glm::ceil(view.low - 0.5), glm::floor(view.high - 0.5)));
    }

    std::vector<View> in_preorder() {
        for (std::size_t index = nodes_.size() - 1; index > 0; --index)
            nodes_[nodes_[index].view.parent].descendants += nodes_[index].descendants + 1;
        std::vector<View> views(nodes_.size());
        std::vector<std::uint32_t> number(nodes_.size(), 0);
        std::vector<std::uint32_t> next_child(nodes_.size(), 1);
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const Node& node = nodes_[index];
            if (index != 0) {
                number[index] = next_child[node.view.parent];
                next_child[node.view.parent] += node.descendants + 1;
                next_child[index] = number[index] + 1;
            }
            View& view = views[number[index]] = node.view;
            view.parent = number[node.view.parent];
            view.end = number[index] + node.descendants + 1;
        }
        return views;
    }

    const Topology& topology_;
    Lens lens_;
    /// Parents first. A deque grows without copying, from small blocks that the allocator reuses from frame to frame.
    std::deque<Node> nodes_;
};

} // namespace

ViewTree build_view_tree(const Topology& topology, const Pose& eye, const Lens& lens, int depth, std::size_t budget) {
    return Builder(topology, lens).build(eye, depth, std::max<std::size_t>(budget, 1));
}

void add_bounding_planes(const Topology& topology, const ViewTree& tree, std::uint32_t view,
                         std::vector<dvec4>& planes) {
    assert(view != 0);
    const auto add = [&](const dvec3& normal, double offset) {
        if (const double length = glm::length(normal); length > 0) planes.push_back(dvec4(normal, offset) / length);
    };
    const RayAperture& aperture = tree.views[view].aperture;
    const int sides = topology[tree.views[view].entry].shape == OpeningShape::ellipse ? ellipse_planes : 4;
    for (int side = 0; side < sides; ++side) {
        const double angle = glm::two_pi<double>() * side / sides;
        add(aperture.nearness - std::cos(angle) * aperture.across_x - std::sin(angle) * aperture.across_y, 0);
    }
    // Only the rays that meet the parent's opening first, and only beyond this one.
    if (const std::uint32_t parent = tree.views[view].parent; parent != 0)
        add(tree.views[parent].aperture.nearness - aperture.nearness, 0);
    add(aperture.nearness, -1);
}

} // namespace fold
