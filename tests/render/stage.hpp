#pragma once

#include <foldspace/render/renderer.hpp>

#include <algorithm>
#include <ostream>

/// What the renderer's tests share: a way to build scenes, one validating renderer, and ways to compare pictures.
namespace fold::test {

/// Throws on any error, such as a validation message.
template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// A scene, with short ways to add to it.
struct Stage {
    Scene scene;

    /// No background or ambient light, unless the caller sets them.
    Stage();

    ObjectId folder(ObjectId parent, const Transform& transform = {});
    ObjectId space(vec3 ambient = vec3(0), vec3 background = vec3(0));
    /// Lambertian, unless `material` has been set before.
    ObjectId box(ObjectId parent, const Transform& transform, dvec3 size, const std::string& material = "grey");
    ObjectId portal(ObjectId parent, const Transform& transform, const Portal& portal);
    ObjectId light(ObjectId parent, const Transform& transform, const Light& light);
    void lambert(const std::string& name, vec3 color);
    void glow(const std::string& name, vec4 color);

    template <class T>
    ObjectId with(ObjectId object, const T& component) {
        must(scene.set(object, component));
        return object;
    }
};

Transform at(double x, double y, double z, dvec3 degrees = dvec3(0));
Eye eye_at(const Transform& transform, SpaceId space = {});

/// The software driver's, or $FOLDSPACE_DEVICE.
std::string device_name();
/// On that device.
Renderer make_renderer();
Renderer& renderer();

inline constexpr RenderSettings plain{.width = 160, .height = 96, .plain = true};

/// The next frame, carrying on from the last.
Layers draw(const Scene& scene, const Eye& eye, const RenderSettings& settings = plain);
/// A still at a time, with the velocity of the 1/60 s before.
Layers draw_at(Scene& scene, double time, const Eye& eye, const RenderSettings& settings = plain);

/// In pixels, with the default camera.
double focal_length(std::uint32_t height);
std::size_t centre_of(const Layers& layers);
/// The pixel that shows a point in the eye's unfolded coordinates, with the default camera.
std::size_t pixel_of(const Layers& layers, const dvec3& point);
std::size_t pixels_showing(const Layers& layers, ObjectId object);

/// The shares of two pictures' pixels that differ in each layer.
struct Difference {
    double depth = 0;
    double normal = 0;
    double velocity = 0;
    double radiance = 0;

    double worst() const { return std::max({depth, normal, velocity, radiance}); }
};
Difference compare(const Layers& one, const Layers& other);
std::ostream& operator<<(std::ostream& out, const Difference& difference);

/// Two furnished rooms with a doorway between them, about the origin: the near one at +Z. When it is folded the far
/// room is in a space of its own, moved and turned, and the doorway is an opening.
struct Twin : Stage {
    explicit Twin(std::optional<Transform> far_pose = std::nullopt, vec3 ambient = vec3(0.2F));

    ObjectId near; ///< What is added under these is in the same place in both twins.
    ObjectId far;
    ObjectId entry;

    /// A pose of the whole twin, in whichever room holds it.
    Eye eye(const Transform& transform) const;
    /// Gives an object such a pose, as a body that is going through from the near room.
    void put_in_the_door(ObjectId object, const Transform& transform);
};

} // namespace fold::test
