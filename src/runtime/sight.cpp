// An object is looked for in each view of its space, with rays over the rectangle that its box covers there. The
// rectangle is quartered until a ray meets it, or one convex thing is found to cover all of a quarter.
#include "assets/mesh_rays.hpp"
#include "scene/posing.hpp"
#include "topology/view_tree.hpp"

#include <foldspace/runtime/sight.hpp>
#include <foldspace/scene/edits.hpp>

#include <algorithm>
#include <unordered_map>

namespace fold {
namespace {

constexpr double sight_rows = 720;
constexpr int sight_depth = 16;
constexpr std::size_t most_sight_views = 1024;
/// A rectangle is cut into at most this many cells each way, and none under this many pixels.
constexpr int finest_cells = 32;
constexpr double smallest_cell_pixels = 2;
constexpr int most_panes_passed = 64;
constexpr double past_a_pane = 1e-5;
constexpr double nearest_seen = 1e-4;
/// How many of a model's triangles are aimed at, since a thin one could slip between the rays of a grid.
constexpr std::size_t most_aimed_triangles = 48;

bool is_see_through(const Material& material) {
    return material.alpha_mode != AlphaMode::opaque || material.transmission > 0;
}

struct PixelBox {
    dvec2 low{infinity};
    dvec2 high{-infinity};

    bool empty() const { return !(low.x <= high.x && low.y <= high.y); }
    void add(const dvec2& pixel) {
        low = glm::min(low, pixel);
        high = glm::max(high, pixel);
    }
    PixelBox within(const PixelBox& other) const { return {glm::max(low, other.low), glm::min(high, other.high)}; }
};

/// One thing to look for.
struct Sought {
    enum class Kind { surface, outline, point };

    Kind kind = Kind::point;
    ObjectId object;
    Pose pose;
    Bounds bounds{dvec3(0), dvec3(0)}; ///< In the pose's axes.
    OpeningShape shape = OpeningShape::rectangle;
    const Model* model = nullptr;
};

/// What one ray found.
struct Glance {
    bool meets = false;
    ObjectId cover; ///< The convex thing that stops it in front of all of the sought box, if there is one.
    std::vector<OpeningIndex> route_to_cover;
};

/// A convex polygon without what lies behind a plane.
std::vector<dvec3> in_front_of(const std::vector<dvec3>& polygon, const dvec4& plane) {
    std::vector<dvec3> kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const dvec3& from = polygon[index];
        const dvec3& to = polygon[(index + 1) % polygon.size()];
        const double height_from = glm::dot(plane, dvec4(from, 1));
        const double height_to = glm::dot(plane, dvec4(to, 1));
        if (height_from >= 0) kept.push_back(from);
        if ((height_from >= 0) != (height_to >= 0))
            kept.push_back(glm::mix(from, to, height_from / (height_from - height_to)));
    }
    return kept;
}

std::vector<dvec3> box_face(const dmat4& eye_from_box, const Bounds& box, int axis, bool high) {
    std::vector<dvec3> corners;
    for (const dvec2 share : {dvec2(0, 0), dvec2(1, 0), dvec2(1, 1), dvec2(0, 1)}) {
        dvec3 shares;
        shares[axis] = high ? 1 : 0;
        shares[(axis + 1) % 3] = share.x;
        shares[(axis + 2) % 3] = share.y;
        corners.push_back(transform_point(eye_from_box, glm::mix(box.low, box.high, shares)));
    }
    return corners;
}

} // namespace

struct Sight::State {
    const Scene& scene;
    const CollisionWorld& collision;
    Pose eye;
    ObjectId avatar;
    Lens lens;
    ViewTree tree;
    std::unordered_multimap<SpaceId, std::uint32_t> views_of_space;

    class Search;

    dvec2 pixel_of(const dvec3& point) const { return dvec2(point.x, -point.y) / -point.z * lens.focal + lens.centre; }

    dvec3 direction_of(const dvec2& pixel) const {
        const dvec2 across = (pixel - lens.centre) / lens.focal;
        return {across.x, -across.y, -1};
    }

    std::vector<Sought> parts_of(ObjectId object) const;
    bool is_glass(const Hit& hit, const Ray& arriving) const;
    bool shows(const Sought& sought) const;
};

/// Looks for one thing in one view.
class Sight::State::Search {
public:
    Search(const State& sight, const Sought& sought, std::uint32_t view)
        : sight_(sight), sought_(sought), view_(view),
          eye_from_sought_(inverse_affine(sight.tree.views[view].space_from_eye) * sought.pose.space_from_local) {
        for (std::uint32_t at = view; at != 0; at = sight.tree.views[at].parent)
            route_.insert(route_.begin(), sight.tree.views[at].entry);
    }

    bool run() {
        if (!find_box()) return false;
        if (glance((box_.low + box_.high) / 2.0).meets) return true;
        if (sought_.kind == Sought::Kind::point) return false;
        return search_cell({0, 0}, finest_cells) || (!is_all_covered_ && aims_at_a_triangle());
    }

private:
    /// Finds the rectangle and the nearest depth of what lies in the view of the sought box.
    bool find_box() {
        const ViewTree& all = sight_.tree;
        std::vector<dvec4> planes{{0, 0, -1, -nearest_seen}};
        if (view_ != 0) add_bounding_planes(sight_.collision.topology(), all, view_, planes);
        for (int face = 0; face < 6; ++face) {
            std::vector<dvec3> polygon = box_face(eye_from_sought_, sought_.bounds, face / 2, face % 2 == 1);
            // The first plane alone bounds the rectangle of a box that holds the eye or the view's opening.
            polygon = in_front_of(polygon, planes.front());
            for (const dvec3& corner : polygon) {
                box_.add(sight_.pixel_of(corner));
                nearest_ = std::min(nearest_, -corner.z);
            }
        }
        const Bounds seen = transform_bounds(eye_from_sought_, sought_.bounds);
        for (const dvec4& plane : planes) {
            const dvec3 furthest = glm::mix(seen.low, seen.high, glm::greaterThan(dvec3(plane), dvec3(0)));
            if (glm::dot(plane, dvec4(furthest, 1)) < -flush_distance) return false;
        }
        box_ = box_.within({dvec2(0), sight_.lens.size});
        if (view_ != 0) box_ = box_.within({all.views[view_].low, all.views[view_].high});
        return !box_.empty();
    }

    /// The ray's parameter where it meets a sought outline or point, if it does.
    std::optional<double> reaches(const dvec3& direction) const {
        if (sought_.kind == Sought::Kind::point) return -eye_from_sought_[3].z;
        const dmat4 sought_from_eye = inverse_affine(eye_from_sought_);
        const dvec3 origin(sought_from_eye[3]);
        const dvec3 along = transform_vector(sought_from_eye, direction);
        if (origin.z < 0 || along.z >= 0) return std::nullopt;
        const double t = -origin.z / along.z;
        const dvec2 across = glm::abs(dvec2(origin + t * along)) / dvec2(sought_.bounds.high);
        const bool is_round = sought_.shape == OpeningShape::ellipse;
        if ((is_round ? glm::length(across) : std::max(across.x, across.y)) > 1 + past_a_pane) return std::nullopt;
        return t;
    }

    bool is_on_this_route(const Ray& ray, double t) const {
        std::vector<OpeningIndex> entries;
        for (const Stretch& stretch : sight_.collision.topology().follow(ray, t, Traveller::sight, sight_depth))
            if (stretch.entry != no_opening) entries.push_back(stretch.entry);
        return entries == route_;
    }

    Glance glance(const dvec2& pixel) const {
        const dvec3 direction = sight_.direction_of(pixel);
        const Ray from_eye{sight_.eye.place(), transform_vector(sight_.eye.space_from_local, direction)};
        const bool is_surface = sought_.kind == Sought::Kind::surface;
        const std::optional<double> reached = is_surface ? std::nullopt : reaches(direction);
        // What is flush with an outline does not hide it.
        const double end = reached ? *reached - 2 * flush_distance : infinity;
        const bool is_avatar_shown = view_ != 0 && sought_.object == sight_.avatar;
        QueryFilter filter{Traveller::sight, Targets::drawn};

        Ray ray = from_eye;
        double travelled = 0;
        for (int panes = 0; panes < most_panes_passed; ++panes) {
            filter.ignore = is_avatar_shown ? ObjectId{} : sight_.avatar;
            const std::optional<Hit> hit = sight_.collision.cast_ray(ray, end - travelled, filter);
            if (!hit) return {.meets = reached && is_on_this_route(from_eye, std::max(end, 0.0))};
            if (is_surface && hit->object == sought_.object) return {.meets = true};
            const Ray arriving{hit->place, transform_vector(hit->route.end_from_start, ray.direction)};
            if (!sight_.is_glass(*hit, arriving)) {
                const bool is_convex = sight_.scene.get<Primitive>(hit->object) != nullptr;
                if (panes > 0 || !is_convex || hit->t >= nearest_) return {};
                return {.cover = hit->object, .route_to_cover = hit->route.entries};
            }
            ray = {arriving.at(past_a_pane), arriving.direction};
            travelled += hit->t + past_a_pane;
            filter.depth -= static_cast<int>(hit->route.entries.size());
        }
        return {.meets = true};
    }

    dvec2 pixel_at(const ivec2& corner) const {
        // The outermost rays keep just inside, since those on the edge itself would graze.
        constexpr double inset = 0.004;
        return glm::mix(box_.low, box_.high, inset + (1 - 2 * inset) * dvec2(corner) / double{finest_cells});
    }

    const Glance& glance_at(const ivec2& corner) {
        const auto [known, is_new] = glances_.try_emplace(corner.y * (finest_cells + 1) + corner.x);
        if (is_new) known->second = glance(pixel_at(corner));
        return known->second;
    }

    /// Whether rays inside a cell could go through the next opening of this view's route, past the cover.
    bool may_pass(const Glance& cover, const PixelBox& cell) const {
        if (cover.route_to_cover.size() >= route_.size()) return cover.route_to_cover != route_;
        std::uint32_t next = view_;
        while (static_cast<std::size_t>(sight_.tree.views[next].hops) > cover.route_to_cover.size() + 1)
            next = sight_.tree.views[next].parent;
        return !cell.within({sight_.tree.views[next].low, sight_.tree.views[next].high}).empty();
    }

    bool search_cell(const ivec2& corner, int width) {
        const Glance& first = glance_at(corner);
        bool is_covered = static_cast<bool>(first.cover);
        for (const ivec2 side : {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)}) {
            const Glance& other = glance_at(corner + side * width);
            if (other.meets) return true;
            is_covered = is_covered && other.cover == first.cover && other.route_to_cover == first.route_to_cover;
        }
        const PixelBox cell{pixel_at(corner), pixel_at(corner + width)};
        if (is_covered && !may_pass(first, cell)) return false;
        is_all_covered_ = false;
        const dvec2 pixels = cell.high - cell.low;
        if (width == 1 || std::max(pixels.x, pixels.y) < smallest_cell_pixels) return false;
        const int half = width / 2;
        return search_cell(corner, half) || search_cell(corner + ivec2(half, 0), half) ||
               search_cell(corner + ivec2(0, half), half) || search_cell(corner + half, half);
    }

    bool is_seen_at(const dvec3& local) const {
        const dvec3 point = transform_point(eye_from_sought_, local);
        if (-point.z < nearest_seen) return false;
        const dvec2 pixel = sight_.pixel_of(point);
        return !box_.within({pixel, pixel}).empty() && glance(pixel).meets;
    }

    bool aims_at_a_triangle() const {
        if (sought_.model == nullptr) return is_seen_at(dvec3(0));
        std::size_t triangles = 0;
        for (const Model::Part& part : sought_.model->parts) triangles += part.mesh->triangle_count;
        const std::size_t stride = triangles / most_aimed_triangles + 1;
        std::size_t next = 0;
        for (const Model::Part& part : sought_.model->parts) {
            const Mesh& mesh = *part.mesh;
            for (; next < mesh.triangle_count; next += stride) {
                dvec3 sum(0);
                for (const std::uint32_t index : mesh.triangles().subspan(3 * next, 3))
                    sum += dvec3(mesh.vertices[index].position);
                if (is_seen_at(transform_point(sought_.model->nodes[part.node].model_from_node, sum / 3.0)))
                    return true;
            }
            next -= mesh.triangle_count;
        }
        return false;
    }

    const State& sight_;
    const Sought& sought_;
    std::uint32_t view_;
    dmat4 eye_from_sought_;
    std::vector<OpeningIndex> route_;
    PixelBox box_;
    double nearest_ = infinity;
    bool is_all_covered_ = true;
    std::unordered_map<int, Glance> glances_;
};

std::vector<Sought> Sight::State::parts_of(ObjectId object) const {
    std::vector<ObjectId> objects = descendants(scene, object);
    objects.insert(objects.begin(), object);
    std::vector<Sought> parts;
    for (const ObjectId each : objects) {
        if (!scene.in_world(each)) continue;
        const Pose pose = scene.pose(each);
        if (const auto* primitive = scene.get<Primitive>(each)) {
            const dvec3 half = glm::abs(primitive->size) / 2.0 * dvec3(1, primitive->shape == Shape::plane ? 0 : 1, 1);
            parts.push_back({Sought::Kind::surface, each, pose, {-half, half}});
        }
        if (const auto* shown = scene.get<ModelInstance>(each);
            shown && shown->model && !shown->model->bounds.empty()) {
            // An animation may take a model out of its bounds at rest.
            const Bounds& rest = shown->model->bounds;
            const dvec3 margin(is_animated(scene, each) ? glm::length(rest.size()) / 2 : 0);
            parts.push_back({.kind = Sought::Kind::surface,
                             .object = each,
                             .pose = pose,
                             .bounds = {rest.low - margin, rest.high + margin},
                             .model = shown->model.get()});
        }
        if (const auto* portal = scene.get<Portal>(each)) {
            const dmat4& matrix = pose.space_from_local;
            const dvec3 half(portal->width * glm::length(matrix[0]) / 2, portal->height * glm::length(matrix[1]) / 2,
                             0);
            parts.push_back(
                {Sought::Kind::outline, each, {rigid_pose(matrix), pose.space}, {-half, half}, portal->shape});
        }
    }
    if (parts.empty()) parts.push_back({.object = object, .pose = scene.pose(object)});
    return parts;
}

bool Sight::State::is_glass(const Hit& hit, const Ray& arriving) const {
    if (const auto* primitive = scene.get<Primitive>(hit.object)) {
        const std::shared_ptr<const Material> material = scene.material(primitive->material);
        return material && is_see_through(*material);
    }
    const auto* shown = scene.get<ModelInstance>(hit.object);
    if (shown == nullptr || !shown->model) return false;
    const Model& model = *shown->model;
    return std::ranges::any_of(model.parts, [&](const Model::Part& part) {
        if (!is_see_through(*part.material)) return false;
        const dmat4 mesh_from_space =
            inverse_affine(scene.pose(hit.object).space_from_local * model.nodes[part.node].model_from_node);
        return first_triangle(*part.mesh, transform_point(mesh_from_space, arriving.at(-flush_distance).position),
                              transform_vector(mesh_from_space, arriving.direction), 2 * flush_distance, Sides::both)
            .has_value();
    });
}

bool Sight::State::shows(const Sought& sought) const {
    const auto [first, last] = views_of_space.equal_range(sought.pose.space);
    return std::any_of(first, last, [&](const auto& view) { return Search(*this, sought, view.second).run(); });
}

Sight::Sight(const Scene& scene, const CollisionWorld& collision, const Eye& eye, double aspect)
    : state_(std::make_unique<State>(State{scene, collision, eye.pose, eye.avatar})) {
    const dvec2 size(sight_rows * aspect, sight_rows);
    const double focal = sight_rows / 2 / std::tan(glm::radians(eye.camera.fov_degrees) / 2);
    state_->lens = {.size = size, .centre = size / 2.0, .focal = focal};
    state_->tree = build_view_tree(collision.topology(), eye.pose, state_->lens, sight_depth, most_sight_views);
    for (std::uint32_t view = 0; view < state_->tree.views.size(); ++view)
        if (!state_->tree.views[view].closed) state_->views_of_space.emplace(state_->tree.views[view].space, view);
}

Sight::Sight(Sight&&) noexcept = default;
Sight& Sight::operator=(Sight&&) noexcept = default;
Sight::~Sight() = default;

bool Sight::sees(ObjectId object) const {
    const Scene& scene = state_->scene;
    if (!scene.contains(object) || !scene.in_world(object)) return false;
    const Topology& topology = state_->collision.topology();
    for (Sought& part : state_->parts_of(object)) {
        if (state_->shows(part)) return true;
        // What reaches through an opening shows at its exit too.
        ObjectId carrier = part.object;
        while (carrier && scene.runtime_pose(carrier) == nullptr) carrier = scene.parent(carrier);
        const OpeningIndex entry = carrier ? topology.find(scene.runtime_pose(carrier)->straddles) : no_opening;
        if (entry == no_opening || part.kind != Sought::Kind::surface) continue;
        part.pose = {topology[entry].exit_from_entry * part.pose.space_from_local, topology.exit_of(entry).space};
        if (state_->shows(part)) return true;
    }
    return false;
}

} // namespace fold
