#pragma once

#include <foldspace/topology/topology.hpp>

namespace fold::render {

/// A point of a line.
struct Waypoint {
    Place place;
    double along = 0;        ///< Metres from the line's start, as they were before any resizing opening.
    double share = 0;        ///< Of the way through its lists of widths and colours.
    double scale = 1;        ///< Of its width.
    bool joins_next = true;  ///< False at the line's end, at an entry, and before a gap.
    bool at_opening = false; ///< It is where the line enters one, or comes out.

    bool operator==(const Waypoint&) const = default;
};

/// A line, cut at the openings that it goes through.
using Course = std::vector<Waypoint>;

/// Ends a course's last stretch at a point in an opening, and starts the next at the exit.
inline void cross_opening(const Topology& topology, OpeningIndex entry, Waypoint at, Course& course) {
    at.at_opening = true;
    at.joins_next = false;
    course.push_back(at);
    at.place = {transform_point(topology[entry].exit_from_entry, at.place.position), topology.exit_of(entry).space};
    at.scale *= topology[entry].scale;
    at.joins_next = true;
    course.push_back(at);
}

/// The course of straight steps from a pose's origin to each of some points, which are in the pose's axes as if
/// openings were holes. It starts at the first point.
Course walk_course(const Topology& topology, const Pose& pose, std::span<const dvec3> points, Traveller traveller);

} // namespace fold::render
