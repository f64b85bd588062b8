#pragma once

#include <foldspace/assets/mesh.hpp>

#include <optional>

namespace fold::collision {

/// A convex polygon, an edge or a point. Polygons are counter-clockwise from outside.
class Polygon {
public:
    static constexpr std::size_t capacity = 40;

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    const dvec3& operator[](std::size_t index) const { return points_[index]; }
    const dvec3* begin() const { return points_.data(); }
    const dvec3* end() const { return points_.data() + size_; }
    void clear() { size_ = 0; }
    void add(const dvec3& point) {
        if (size_ < capacity) points_[size_++] = point;
    }
    /// Keeps the part where `dot(point - on_plane, normal) >= 0`.
    void clip(const dvec3& on_plane, const dvec3& normal);
    /// Unit, or zero for what has no area.
    dvec3 normal() const;

private:
    std::array<dvec3, capacity> points_;
    std::size_t size_ = 0;
};

/// A convex polyhedron about its centroid.
struct Hull {
    struct Face {
        dvec3 normal;
        std::vector<std::uint32_t> corners;
    };

    dvec3 centroid{0}; ///< In the coordinates of the points that it was made from.
    std::vector<dvec3> vertices;
    std::vector<Face> faces;
    double volume = 0;
    dmat3 covariance{0}; ///< The mean of `p * transpose(p)` over the volume.
    double inner_radius = 0;
};

/// The hull of the points that reach furthest in a fixed set of directions. Flat input is given some thickness.
Hull make_hull(std::span<const dvec3> points);
/// Up to `most` hulls that together fit a model, and leave its hollows open. Triangles face outward.
std::vector<Hull> make_hulls(std::vector<std::array<dvec3, 3>> triangles, std::size_t most);

/// A convex shape in a space's coordinates.
struct Convex {
    enum class Kind : std::uint8_t { box, ellipsoid, cylinder, hull, triangle, capsule };

    Kind kind = Kind::capsule;
    dvec3 centre{0};
    /// Maps the shape of half-size 1 about the centre. A triangle's corners are the columns. A capsule's core runs to
    /// either side by the Y column, which is zero for a sphere.
    dmat3 axes{0};
    double radius = 0; ///< A capsule's.
    const Hull* hull = nullptr;

    static Convex sphere(const dvec3& centre, double radius) { return {.centre = centre, .radius = radius}; }
    static Convex triangle(const dvec3& a, const dvec3& b, const dvec3& c);
    /// A primitive of full extent 1, mapped. A plane becomes a very thin box.
    static Convex primitive(Shape shape, const dmat4& space_from_shape);
    static Convex of_hull(const Hull& hull, const dmat4& space_from_model) {
        return {Kind::hull, transform_point(space_from_model, hull.centroid), dmat3(space_from_model), 0, &hull};
    }

    bool is_sphere() const { return kind == Kind::capsule && axes[1] == dvec3(0); }
    /// The map must be a rotation and the uniform `scale`, with any translation.
    Convex mapped(const dmat4& to_from_from, double scale) const;
    /// The point that reaches furthest along a direction, which need not be a unit vector.
    dvec3 support(const dvec3& direction) const;
    /// The face, edge or point that best faces a unit direction.
    void face(const dvec3& direction, Polygon& polygon) const;
    Bounds bounds() const;
    /// The radius of a sphere about the centre that fits inside.
    double inner_radius() const;
};

/// Where a ray meets a shape's surface.
struct RayHit {
    double t = 0;
    dvec3 normal{0}; ///< Unit and outward. A triangle's is that of its front.
};

/// Where the line `origin + t * direction` enters a shape, or with `leaving` where it leaves. A triangle is met from
/// either side. Hulls and capsules other than spheres are not drawn or placed in scenes, and are never met.
std::optional<RayHit> intersect(const Convex& shape, const dvec3& origin, const dvec3& direction, bool leaving = false);

} // namespace fold::collision
