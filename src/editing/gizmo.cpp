#include <foldspace/editing/gizmo.hpp>

#include <foldspace/editing/workspace.hpp>
#include <foldspace/scene/edits.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

constexpr double handle_pixels = 90;
constexpr double reach_pixels = 7;
constexpr int ring_corners = 48;
constexpr double half_ring_radians = 3.6;
/// In lengths of a handle.
constexpr double ring_radius = 0.85;
constexpr double arrow_start = 0.2;
constexpr double square_near = 0.3;
constexpr double square_far = 0.5;
/// Between an axis and the way to the eye. Past these a ring is whole, an arrow is left out, and a square is shown.
constexpr double whole_ring_cosine = 0.95;
constexpr double end_on_cosine = 0.985;
constexpr double edge_on_cosine = 0.2;

double distance_to_line(const dvec2& point, const dvec2& from, const dvec2& to) {
    const dvec2 along = to - from;
    const double share = glm::dot(point - from, along) / std::max(glm::dot(along, along), 1e-12);
    return glm::distance(point, from + along * std::clamp(share, 0.0, 1.0));
}

bool is_inside(const dvec2& point, std::span<const dvec2> corners) {
    std::size_t on_the_left = 0;
    for (std::size_t index = 0; index < corners.size(); ++index) {
        const dvec2 edge = corners[(index + 1) % corners.size()] - corners[index];
        const dvec2 offset = point - corners[index];
        on_the_left += edge.x * offset.y > edge.y * offset.x ? 1 : 0;
    }
    return on_the_left == 0 || on_the_left == corners.size();
}

double distance_to(const HandleShape& shape, const dvec2& pixel) {
    if (shape.handle.kind == Handle::Kind::square) return is_inside(pixel, shape.pixels) ? reach_pixels / 2 : infinity;
    if (shape.handle.kind == Handle::Kind::grow) return glm::distance(pixel, shape.pixels.front()) - reach_pixels;
    double nearest = infinity;
    for (std::size_t index = 1; index < shape.pixels.size(); ++index)
        nearest = std::min(nearest, distance_to_line(pixel, shape.pixels[index - 1], shape.pixels[index]));
    return nearest;
}

} // namespace

std::optional<Gizmo> gizmo_for(const Scene& scene, std::span<const ObjectId> selection, bool local_axes) {
    std::vector<ObjectId> objects = topmost(scene, selection);
    // A space's own transform does not reach what is in it, so there is nothing to move.
    std::erase_if(objects, [&](ObjectId object) {
        return scene.instance_of(object) || is_locked(scene, object) || scene.get<Space>(object) != nullptr;
    });
    if (objects.empty()) return std::nullopt;
    const Pose last = scene.pose(objects.back());
    std::erase_if(objects, [&](ObjectId object) { return scene.space(object) != last.space; });

    Bounds around;
    for (const ObjectId object : objects) around.add(scene.pose(object).place().position);
    dmat4 space_from_gizmo = local_axes ? rigid_pose(last.space_from_local) : dmat4(1);
    space_from_gizmo[3] = dvec4(around.centre(), 1);
    return Gizmo{std::move(objects), {space_from_gizmo, last.space}};
}

std::vector<HandleShape> handle_shapes(const Gizmo& gizmo, Tool tool, const Lens& lens) {
    const dvec3 centre = gizmo.pose.place().position;
    if (!lens.project(centre)) return {};
    const double length = handle_pixels * lens.pixel_metres(centre);
    const dvec3 to_eye = glm::normalize(lens.pose().place().position - centre);

    std::vector<HandleShape> shapes;
    const auto add = [&](Handle handle, std::span<const dvec3> offsets) {
        HandleShape shape{handle};
        for (const dvec3& offset : offsets) {
            const auto pixel = lens.project(centre + offset * length);
            if (!pixel) return;
            shape.pixels.push_back(*pixel);
        }
        shapes.push_back(std::move(shape));
    };
    for (int axis = 0; axis < 3; ++axis) {
        const dvec3 along(gizmo.pose.space_from_local[axis]);
        const dvec3 u(gizmo.pose.space_from_local[(axis + 1) % 3]);
        const dvec3 v(gizmo.pose.space_from_local[(axis + 2) % 3]);
        const double facing = std::abs(glm::dot(along, to_eye));
        if (tool == Tool::rotate) {
            // Only the half that is toward the eye, unless the ring faces it.
            const double middle = std::atan2(glm::dot(v, to_eye), glm::dot(u, to_eye));
            const double arc = facing > whole_ring_cosine ? glm::two_pi<double>() : half_ring_radians;
            std::vector<dvec3> ring;
            for (int corner = 0; corner <= ring_corners; ++corner) {
                const double angle = middle + arc * (static_cast<double>(corner) / ring_corners - 0.5);
                ring.push_back(ring_radius * (u * std::cos(angle) + v * std::sin(angle)));
            }
            add({Handle::Kind::ring, axis}, ring);
            continue;
        }
        if (facing < end_on_cosine)
            add({tool == Tool::move ? Handle::Kind::arrow : Handle::Kind::stretch, axis},
                std::array{along * arrow_start, along});
        if (tool == Tool::move && facing > edge_on_cosine)
            add({Handle::Kind::square, axis},
                std::array{u * square_near + v * square_near, u * square_far + v * square_near,
                           u * square_far + v * square_far, u * square_near + v * square_far});
    }
    if (tool == Tool::scale) add({Handle::Kind::grow}, std::array{dvec3(0)});
    return shapes;
}

std::optional<Handle> handle_at(std::span<const HandleShape> shapes, const dvec2& pixel) {
    std::optional<Handle> found;
    double nearest = reach_pixels;
    for (const HandleShape& shape : shapes)
        if (const double distance = distance_to(shape, pixel); distance <= nearest) {
            nearest = distance;
            found = shape.handle;
        }
    return found;
}

} // namespace fold::editing
