#include "level/checks/blocked_openings.hpp"
#include "core/geometry.hpp"

#include <foldspace/scene/simulation_components.hpp>

#include <algorithm>

namespace fold {
namespace {

/// Where rays leave an opening, as shares of its half size. None is on a diagonal, where a quad's triangles meet.
constexpr std::array<dvec2, 5> samples{{{0.03, 0.07}, {-0.61, 0.53}, {0.57, 0.64}, {-0.55, -0.62}, {0.63, -0.52}}};

/// How far ahead and behind a solid's faces are looked for.
constexpr double deepest_burial = 4;

struct NearestFace {
    double distance = deepest_burial;
    ObjectId object;
    bool is_back = false; ///< It is seen from inside its solid.
};

/// What the rays of one opening have met.
struct Rays {
    const Opening* opening = nullptr;
    double reach = 0;
    Bounds bounds;
    std::array<ObjectId, samples.size()> ahead;  ///< A face just in front.
    std::array<ObjectId, samples.size()> turned; ///< A face that it lies on, and whose front is behind it.
    std::array<bool, samples.size()> lies_on_front{};
    std::array<NearestFace, samples.size()> before;
    std::array<NearestFace, samples.size()> behind;
};

Rays rays_from(const Opening& opening) {
    const double reach = 0.3 * std::min(opening.half_size.x, opening.half_size.y) * 2;
    const Bounds local{dvec3(-opening.half_size, -deepest_burial),
                       dvec3(opening.half_size, std::max(reach, deepest_burial))};
    return {&opening, reach, transform_bounds(opening.space_from_opening, local)};
}

double turn_from(const dvec2& a, const dvec2& b) {
    return a.x * b.y - a.y * b.x;
}

void meet(Rays& rays, const Mesh& mesh, const dmat4& space_from_mesh, bool double_sided, ObjectId object) {
    const dmat4 opening_from_mesh = rays.opening->opening_from_space * space_from_mesh;
    const bool mirrored = glm::determinant(dmat3(opening_from_mesh)) < 0;
    const std::span<const std::uint32_t> indices = mesh.triangles();
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto corner = [&](int at) {
            return transform_point(opening_from_mesh, mesh.vertices[indices[first + at]].position);
        };
        const dvec3 a = corner(0);
        const dvec3 ab = corner(1) - a;
        const dvec3 ac = corner(2) - a;
        const double area = turn_from(ab, ac);
        for (std::size_t at = 0; area != 0 && at < samples.size(); ++at) {
            const dvec2 offset = samples[at] * rays.opening->half_size - dvec2(a);
            const double u = turn_from(offset, ac) / area;
            const double v = turn_from(ab, offset) / area;
            const double height = a.z + u * ab.z + v * ac.z;
            if (u < 0 || v < 0 || u + v > 1) continue;
            const bool faces_forward = (area > 0) != mirrored;
            const bool is_before = height > flush_distance;
            if (NearestFace& nearest = (is_before ? rays.before : rays.behind)[at]; std::abs(height) < nearest.distance)
                nearest = {std::abs(height), object, !double_sided && faces_forward == is_before};
            if (height < -flush_distance || height > rays.reach) continue;
            if (height > flush_distance)
                rays.ahead[at] = object;
            else if (double_sided || faces_forward)
                rays.lies_on_front[at] = true;
            else
                rays.turned[at] = object;
        }
    }
}

/// How far it would have to go forward to be out of the solid that every ray starts in, or 0.
double burial_depth(const Rays& rays) {
    double depth = 0;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        // A ray that meets nothing behind may be in a thick solid. One that meets a front is in the open.
        const NearestFace& behind = rays.behind[at];
        const bool is_backed =
            behind.object ? behind.is_back && behind.distance > flush_distance : rays.before[at].distance < rays.reach;
        if (!rays.before[at].is_back || !is_backed) return 0;
        depth = std::max(depth, rays.before[at].distance);
    }
    return depth;
}

/// The rays of one space, in order of their low X.
struct SpaceRays {
    std::vector<Rays> openings;
    double widest = 0;

    void meet_mesh(const Mesh& mesh, const Material* material, const dmat4& space_from_mesh, ObjectId object) {
        if (material != nullptr && (material->alpha_mode != AlphaMode::opaque || material->transmission > 0)) return;
        const Bounds bounds = transform_bounds(space_from_mesh, mesh.bounds);
        auto at = std::partition_point(openings.begin(), openings.end(),
                                       [&](const Rays& rays) { return rays.bounds.low.x < bounds.low.x - widest; });
        for (; at != openings.end() && at->bounds.low.x <= bounds.high.x; ++at)
            if (overlaps(at->bounds, bounds))
                meet(*at, mesh, space_from_mesh, material != nullptr && material->double_sided, object);
    }
};

} // namespace

std::vector<BlockedOpening> blocked_openings(const Scene& scene) {
    const std::shared_ptr<const Topology> topology = scene.topology();
    std::vector<SpaceRays> spaces(scene.frame_count());
    for (const Opening& opening : topology->openings()) {
        SpaceRays& space = spaces[opening.space.slot];
        space.widest = std::max(space.widest, space.openings.emplace_back(rays_from(opening)).bounds.size().x);
    }
    for (SpaceRays& space : spaces)
        std::sort(space.openings.begin(), space.openings.end(),
                  [](const Rays& a, const Rays& b) { return a.bounds.low.x < b.bounds.low.x; });

    const auto matters = [&](ObjectId object) {
        return !spaces[scene.space(object).slot].openings.empty() && scene.in_world(object) &&
               scene.get<Body>(object) == nullptr && scene.get<Motion>(object) == nullptr;
    };
    for (const ObjectId object : scene.with<Primitive>()) {
        if (!matters(object)) continue;
        const Primitive& primitive = *scene.get<Primitive>(object);
        const Pose pose = scene.pose(object);
        spaces[pose.space.slot].meet_mesh(*primitive_mesh(primitive.shape), scene.material(primitive.material).get(),
                                          pose.space_from_local * to_matrix({.scale = primitive.size}), object);
    }
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = scene.get<ModelInstance>(object)->model.get();
        if (model == nullptr || !matters(object)) continue;
        const Pose pose = scene.pose(object);
        for (const Model::Part& part : model->parts)
            spaces[pose.space.slot].meet_mesh(*part.mesh, part.material.get(),
                                              pose.space_from_local * model->nodes[part.node].model_from_node, object);
    }

    std::vector<BlockedOpening> blocked;
    for (const SpaceRays& space : spaces) {
        for (const Rays& rays : space.openings) {
            if (const double depth = burial_depth(rays); depth > 0) {
                blocked.push_back({rays.opening->portal, rays.before.front().object, depth});
                continue;
            }
            std::array<ObjectId, samples.size()> walls = rays.ahead;
            for (std::size_t at = 0; at < samples.size(); ++at)
                if (!walls[at] && !rays.lies_on_front[at]) walls[at] = rays.turned[at];
            if (std::find(walls.begin(), walls.end(), ObjectId{}) == walls.end())
                blocked.push_back({rays.opening->portal, walls.front()});
        }
    }
    return blocked;
}

} // namespace fold
