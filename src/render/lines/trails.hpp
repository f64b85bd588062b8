#pragma once

#include "render/lines/course.hpp"
#include "render/splats/looks.hpp"

namespace fold::render {

/// Where an object has lately been.
class Wake {
public:
    /// Notes where it is now, and forgets what is older than `seconds`.
    void follow(const Topology& topology, const Pose& pose, const Tick& tick, double seconds);
    /// From the object back.
    Course course(double now, double seconds) const;

private:
    /// The oldest first. A point's `share` is its time, and its `along` how far the object had come.
    Course points_;
};

} // namespace fold::render
