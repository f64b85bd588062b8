#pragma once

#include <foldspace/scene/scene.hpp>
#include <foldspace/scene/simulation_components.hpp>

#include <gmock/gmock.h>

namespace fold::test {

MATCHER_P2(IsNear, expected, within, "") {
    *result_listener << "is (" << arg.x << ", " << arg.y << ", " << arg.z << "), not (" << expected.x << ", "
                     << expected.y << ", " << expected.z << ")";
    return glm::distance(dvec3(arg), dvec3(expected)) <= within;
}

/// A world that is written once and built either whole, or cut at z = 0 and joined by an opening. In the cut world
/// everything beyond the plane is in a space of its own, moved, turned and perhaps resized by `far_from_whole`.
class Doorway {
public:
    struct Def {
        bool cut = true;
        Transform far{.position = {40, -7, 12}, .rotation = rotation_from_degrees({0, 70, 0})};
        Portal portal{.link = "door", .width = 2, .height = 3};
        dvec3 centre{0, 1.5, 0};
        dvec3 gravity{0, -9.81, 0};
    };

    explicit Doorway(const Def& def) : far_from_whole(def.cut ? to_matrix(def.far) : dmat4(1)) {
        scene.set_root_environment({.gravity = def.gravity});
        if (!def.cut) return;
        const ObjectId space = add({.id = "far"}, Space{.gravity = transform_vector(far_from_whole, def.gravity)});
        far_space = scene.find_space("far").value();
        far = scene.create({.id = "beyond", .parent = space, .transform = def.far}).value();
        entry = add({.id = "entry", .transform = {def.centre}}, def.portal);
        exit = add({.id = "exit", .parent = far, .transform = {def.centre, rotation_from_degrees({0, 180, 0})}},
                   def.portal);
    }

    template <class... Components>
    ObjectId add(const ObjectDef& def, const Components&... components) {
        const ObjectId object = scene.create(def).value();
        EXPECT_TRUE((scene.set(object, components) && ...));
        return object;
    }

    ObjectId box(const std::string& id, ObjectId parent, const dvec3& position, const dvec3& size) {
        return add({.id = id, .parent = parent, .transform = {position}}, Primitive{Shape::box, size});
    }

    /// A floor at y = 0 on each side. In the cut world each runs on behind its opening.
    void add_floors() {
        box("floor", {}, {0, -0.5, 0}, {60, 1, 60});
        if (far) box("far-floor", far, {0, -0.5, 0}, {60, 1, 60});
    }

    /// An uncut wall behind each opening.
    void add_walls() {
        box("wall", {}, {0, 0, -0.25}, {40, 40, 0.5});
        box("far-wall", far, {0, 0, 0.25}, {40, 40, 0.5});
    }

    dmat4 whole_from(SpaceId space) const { return space == SpaceId{} ? dmat4(1) : inverse_affine(far_from_whole); }
    dvec3 in_whole(const Place& place) const { return transform_point(whole_from(place.space), place.position); }

    Scene scene;
    dmat4 far_from_whole;
    SpaceId far_space;
    ObjectId far; ///< The parent of what is beyond the plane.
    ObjectId entry;
    ObjectId exit;
};

/// A model of one node that shows a primitive's triangles.
inline ModelInstance triangles_of(Shape shape, const Transform& transform = {}) {
    auto model = std::make_shared<Model>();
    model->nodes.push_back({.transform = transform, .model_from_node = to_matrix(transform)});
    model->parts.push_back({.mesh = primitive_mesh(shape), .material = std::make_shared<Material>()});
    return {.model = model};
}

} // namespace fold::test
