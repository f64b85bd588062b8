#pragma once

#include "navigation/walk_mesh.hpp"

/// How openings are laid over a navigation mesh. They are never baked into its tiles, so they may move and change.
namespace fold::navigation {

Doorway make_doorway(const Opening& opening, const dmat4& mesh_from_space, const Grid& grid);

/// Finds where a walker fits through a doorway, and sets its thresholds.
void lay_thresholds(WalkMesh& mesh, Doorway& doorway);

/// Gives a polygon its gates into the doorway's thresholds, and the barriers and posts that the opening puts in it.
void join_doorway(Cell& cell, Doorway& doorway);

/// Gives the way out of an opening its gates straight into the openings that are too near for a mesh to lie between.
void join_facing(Cell& way_out);

/// The nearest point of a cell, or if that is over an opening in the floor, a point at its rim if the cell has one.
std::optional<dvec2> nearest_footing(const Cell& cell, const dvec2& point);

/// Gives the way into an opening its gates to the thresholds at the exit, in one mesh of the exit's space.
void join_exit(Cell& way_in, const Opening& entry, WalkMesh& beyond);

} // namespace fold::navigation
