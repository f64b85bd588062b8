#include "reference.hpp"

#include <algorithm>

namespace fold::bench {
namespace {

void drop_back_faces(const RTCFilterFunctionNArguments* call) {
    const auto& ray = *reinterpret_cast<const RTCRay*>(call->ray);
    const auto& hit = *reinterpret_cast<const RTCHit*>(call->hit);
    if (ray.dir_x * hit.Ng_x + ray.dir_y * hit.Ng_y + ray.dir_z * hit.Ng_z > 0) call->valid[0] = 0;
}

} // namespace

Reference::Reference(const Model& model) {
    for (const Model::Part& part : model.parts) {
        const Material material = part.material ? *part.material : Material{};
        const bool is_opaque = material.alpha_mode == AlphaMode::opaque || material.alpha_mode == AlphaMode::mask;
        if (!is_opaque || material.transmission > 0) continue;
        const Mesh& mesh = *part.mesh;
        const dmat4& model_from_mesh = model.nodes[part.node].model_from_node;
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        auto* positions = static_cast<vec3*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), mesh.vertices.size()));
        for (const Vertex& vertex : mesh.vertices) *positions++ = transform_point(model_from_mesh, vertex.position);
        auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(std::uint32_t), mesh.triangle_count));
        if (glm::determinant(model_from_mesh) < 0)
            std::ranges::reverse_copy(mesh.triangles(), indices);
        else
            std::ranges::copy(mesh.triangles(), indices);
        if (!material.double_sided) rtcSetGeometryIntersectFilterFunction(geometry, drop_back_faces);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene_.get(), geometry);
        rtcReleaseGeometry(geometry);
        triangle_count_ += mesh.triangle_count;
    }
    rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene_.get());
}

PlainHit Reference::cast(const PlainRay& ray) const {
    RTCIntersectContext context{};
    rtcInitIntersectContext(&context);
    RTCRayHit found{.ray = {.org_x = ray.origin.x,
                            .org_y = ray.origin.y,
                            .org_z = ray.origin.z,
                            .dir_x = ray.direction.x,
                            .dir_y = ray.direction.y,
                            .dir_z = ray.direction.z,
                            .tfar = PlainHit{}.distance,
                            .mask = ~0U},
                    .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
    rtcIntersect1(scene_.get(), &context, &found);
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const vec3 normal = glm::normalize(vec3(found.hit.Ng_x, found.hit.Ng_y, found.hit.Ng_z));
    return {found.ray.tfar, glm::dot(normal, ray.direction) > 0 ? -normal : normal};
}

} // namespace fold::bench
