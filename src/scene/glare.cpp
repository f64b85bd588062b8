#include "scene/glare.hpp"

#include "assets/mesh_rays.hpp"
#include "assets/variants.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fold {
namespace {

/// The exposed radiance that the tone map shows as all but white, and the share of the surfaces that makes it glare.
constexpr double burnt_radiance = 4;
constexpr double burnt_share = 1.0 / 3;
/// Far above white, bloom spreads a smaller share over its surroundings.
constexpr double blazing_radiance = 50;
constexpr double blazing_share = 0.05;
/// Exposed candela or lux. A weaker light burns only what is within a metre of it.
constexpr double strong_intensity = burnt_radiance * std::numbers::pi;
/// The fitted exposure gives this radiance to the dimmest of the brightest `blazing_share`.
constexpr double well_lit_radiance = 0.6;
/// It shows the default background as a dark grey.
constexpr double fitted_lift = 0.2;

constexpr int glare_columns = 24;
constexpr int glare_rows = 14;
constexpr std::size_t most_shadow_rays = 4; ///< From each point, to the lights that give it most.
constexpr double usual_texel = 0.5;

struct GlareLamp {
    ObjectId object;
    Light light;
    dmat4 space_from_light;
};

std::vector<GlareLamp> lamps_of_space(const Scene& scene, SpaceId space) {
    std::vector<GlareLamp> lamps;
    const auto is_there = [&](ObjectId object) { return scene.in_world(object) && scene.space(object) == space; };
    for (const ObjectId object : scene.with<Light>())
        if (is_there(object)) lamps.push_back({object, *scene.get<Light>(object), scene.pose(object).space_from_local});
    for (const ObjectId object : scene.with<ModelInstance>()) {
        const Model* model = scene.get<ModelInstance>(object)->model.get();
        if (model == nullptr || model->lights.empty() || !is_there(object)) continue;
        const dmat4 space_from_model = scene.pose(object).space_from_local;
        for (const Model::PlacedLight& placed : model->lights)
            lamps.push_back({object, placed.light, space_from_model * model->nodes[placed.node].model_from_node});
    }
    for (GlareLamp& lamp : lamps) lamp.space_from_light = rigid_pose(lamp.space_from_light);
    return lamps;
}

double largest_channel(const vec3& color) {
    return std::max({color.r, color.g, color.b});
}

struct SeenPoint {
    dvec3 position;
    dvec3 normal; ///< Toward the eye.
    double albedo = 0;
};

/// The meshes of one space that stop sight and light.
class OpaqueMeshes {
public:
    OpaqueMeshes(const Scene& scene, SpaceId space) {
        const auto is_there = [&](ObjectId object) { return scene.in_world(object) && scene.space(object) == space; };
        for (const ObjectId object : scene.with<Primitive>()) {
            if (!is_there(object)) continue;
            const Primitive& primitive = *scene.get<Primitive>(object);
            const auto material = scene.material(primitive.material);
            add(*primitive_mesh(primitive.shape), material ? *material : default_material_,
                scene.pose(object).space_from_local * to_matrix({.scale = primitive.size}));
        }
        for (const ObjectId object : scene.with<ModelInstance>()) {
            const ModelInstance& instance = *scene.get<ModelInstance>(object);
            if (!instance.model || !is_there(object)) continue;
            const dmat4 space_from_model = scene.pose(object).space_from_local;
            const std::size_t variant = find_variant(*instance.model, instance.variant);
            for (const Model::Part& part : instance.model->parts) {
                const auto& material = material_in_variant(part, variant);
                add(*part.mesh, material ? *material : default_material_,
                    space_from_model * instance.model->nodes[part.node].model_from_node);
            }
        }
    }

    /// `sides` are those of a mesh that is not double-sided.
    std::optional<SeenPoint> first(const dvec3& origin, const dvec3& direction, double reach, Sides sides) const {
        std::optional<SeenPoint> point;
        for (const Placed& placed : meshes_) {
            if (!passes_within(origin, direction, reach, placed.centre, placed.radius)) continue;
            const auto hit = first_triangle(*placed.mesh, transform_point(placed.mesh_from_space, origin),
                                            transform_vector(placed.mesh_from_space, direction), reach,
                                            placed.double_sided ? Sides::both : sides);
            if (!hit) continue;
            reach = hit->along;
            const dvec3 normal = glm::normalize(hit->normal * dmat3(placed.mesh_from_space));
            point = {origin + direction * reach, glm::faceforward(normal, direction, normal), placed.albedo};
        }
        return point;
    }

private:
    struct Placed {
        const Mesh* mesh;
        dmat4 mesh_from_space;
        dvec3 centre;
        double radius;
        double albedo;
        bool double_sided;
    };

    void add(const Mesh& mesh, const Material& material, const dmat4& space_from_mesh) {
        const bool is_clear = material.alpha_mode == AlphaMode::blend || material.alpha_mode == AlphaMode::add ||
                              material.transmission > 0;
        if (is_clear || glm::determinant(dmat3(space_from_mesh)) == 0) return;
        const double texel = material.texture(TextureSlot::base_color).image ? usual_texel : 1;
        const Bounds bounds = transform_bounds(space_from_mesh, mesh.bounds);
        meshes_.push_back({.mesh = &mesh,
                           .mesh_from_space = inverse_affine(space_from_mesh),
                           .centre = bounds.centre(),
                           .radius = glm::length(bounds.size()) / 2,
                           .albedo = material.unlit ? 0 : largest_channel(material.base_color) * texel,
                           .double_sided = material.double_sided});
    }

    Material default_material_;
    std::vector<Placed> meshes_;
};

/// What one lamp gives a point, if nothing is in the way.
struct LampArrival {
    const GlareLamp* lamp = nullptr;
    dvec3 toward_lamp{0};
    double distance = infinity;
    double lux = 0;
};

LampArrival arrival_from(const GlareLamp& lamp, const SeenPoint& point) {
    const Light& light = lamp.light;
    const dvec3 backward(lamp.space_from_light[2]);
    LampArrival arrival{&lamp, backward, infinity, light.intensity * largest_channel(light.color)};
    if (light.type != LightType::directional) {
        const dvec3 offset = dvec3(lamp.space_from_light[3]) - point.position;
        arrival.distance = std::max(glm::length(offset), 1e-9);
        arrival.toward_lamp = offset / arrival.distance;
        const double within_range = std::max(1 - std::pow(arrival.distance / light.range, 4), 0.0);
        arrival.lux *= within_range / (arrival.distance * arrival.distance);
    }
    if (light.type == LightType::spot) {
        const double outer = std::cos(glm::radians(light.outer_degrees));
        const double fade = std::max(std::cos(glm::radians(light.inner_degrees)) - outer, 1e-3);
        arrival.lux *= std::pow(std::clamp((glm::dot(arrival.toward_lamp, backward) - outer) / fade, 0.0, 1.0), 2);
    }
    arrival.lux *= std::max(glm::dot(point.normal, arrival.toward_lamp), 0.0);
    return arrival;
}

struct LitPoint {
    double radiance = 0;
    ObjectId strongest;
};

LitPoint light_point(const SeenPoint& point, std::span<const GlareLamp> lamps, const OpaqueMeshes& meshes) {
    std::vector<LampArrival> arrivals;
    for (const GlareLamp& lamp : lamps)
        if (const LampArrival arrival = arrival_from(lamp, point); arrival.lux > 0) arrivals.push_back(arrival);
    const auto strongest = std::span(arrivals).first(std::min(arrivals.size(), most_shadow_rays));
    std::ranges::partial_sort(arrivals, arrivals.begin() + std::ssize(strongest), std::greater(), &LampArrival::lux);

    constexpr double clearance = 1e-3;
    const dvec3 start = point.position + point.normal * clearance;
    LitPoint lit;
    for (const LampArrival& arrival : strongest) {
        if (arrival.lamp->light.shadows && meshes.first(start, arrival.toward_lamp, arrival.distance, Sides::back))
            continue;
        if (!lit.strongest) lit.strongest = arrival.lamp->object;
        lit.radiance += point.albedo * arrival.lux / std::numbers::pi;
    }
    return lit;
}

} // namespace

bool has_strong_light(const Scene& scene, SpaceId space, double exposure) {
    return std::ranges::any_of(lamps_of_space(scene, space), [&](const GlareLamp& lamp) {
        return lamp.light.intensity * largest_channel(lamp.light.color) * exposure > strong_intensity;
    });
}

std::optional<Glare> find_glare(const Scene& scene, const Pose& eye, const Camera& camera) {
    if (camera.auto_exposure || !has_strong_light(scene, eye.space, camera.exposure)) return std::nullopt;
    const std::vector<GlareLamp> lamps = lamps_of_space(scene, eye.space);
    const OpaqueMeshes meshes(scene, eye.space);
    const dmat4 space_from_eye = rigid_pose(eye.space_from_local);
    const std::shared_ptr<const Topology> topology = scene.topology();
    const bool parallel = camera.orthographic_height > 0;
    const double height = parallel ? camera.orthographic_height : 2 * std::tan(glm::radians(camera.fov_degrees) / 2);
    std::vector<LitPoint> points;
    for (int row = 0; row < glare_rows; ++row) {
        for (int column = 0; column < glare_columns; ++column) {
            const dvec2 from_middle = dvec2(column, row) + 0.5 - dvec2(glare_columns, glare_rows) / 2.0;
            const dvec2 across = (from_middle / double{glare_rows} + dvec2(camera.shift)) * height;
            const dvec3 origin = transform_point(space_from_eye, dvec3(parallel ? across : dvec2(0), 0));
            const dvec3 ray = transform_vector(space_from_eye, dvec3(parallel ? dvec2(0) : across, -1));
            const auto point = meshes.first(origin + ray * camera.near, ray, infinity, Sides::front);
            if (!point) continue;
            // What shows in an opening is not the wall behind it, and counts as unlit.
            const double depth = glm::distance(origin, point->position) / glm::length(ray);
            const bool in_opening =
                topology
                    ->first_crossing({{origin, eye.space}, ray}, camera.near, depth + flush_distance, Traveller::sight)
                    .has_value();
            points.push_back(in_opening ? LitPoint{} : light_point(*point, lamps, meshes));
        }
    }
    if (points.empty()) return std::nullopt;

    std::ranges::sort(points, {}, &LitPoint::radiance);
    const auto brighter_than = [&](double share) -> const LitPoint& {
        return points[static_cast<std::size_t>(share * static_cast<double>(points.size()))];
    };
    const LitPoint& bright = brighter_than(1 - blazing_share);
    const bool burnt = brighter_than(1 - burnt_share).radiance * camera.exposure >= burnt_radiance;
    const bool blazing = bright.radiance * camera.exposure >= blazing_radiance;
    if (!burnt && !blazing) return std::nullopt;
    return Glare{bright.strongest, well_lit_radiance / bright.radiance};
}

Camera without_glare(const Scene& scene, const Pose& eye, Camera camera) {
    if (const std::optional<Glare> glare = find_glare(scene, eye, camera)) {
        camera.exposure = glare->exposure;
        camera.lift = fitted_lift;
    }
    return camera;
}

} // namespace fold
