#pragma once

#include "support/doorway.hpp"

#include <foldspace/physics/physics.hpp>

namespace fold::test {

/// A doorway with bodies running in it.
class Simulation : public Doorway {
public:
    explicit Simulation(const Def& def) : Doorway(def) {}

    ObjectId add_body(Shape shape, const dvec3& size, const Transform& transform, const Body& body = {},
                      ObjectId parent = {}) {
        return add({.parent = parent, .transform = transform}, Primitive{shape, size}, body);
    }

    void run(double seconds) { ASSERT_TRUE(physics.advance(scene, collision, seconds)); }
    BodyState operator[](ObjectId body) const { return physics.body(body).value(); }
    /// Where a body is, and how fast it goes, in the coordinates of the uncut world.
    dvec3 position(ObjectId body) const { return in_whole((*this)[body].centre); }
    dvec3 velocity(ObjectId body) const {
        return transform_vector(whole_from((*this)[body].centre.space), (*this)[body].velocity);
    }

    CollisionWorld collision;
    Physics physics;
};

inline const dvec3 weightless(0);

} // namespace fold::test
