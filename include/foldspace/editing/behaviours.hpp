#pragma once

#include <foldspace/editing/picking.hpp>
#include <foldspace/level/level.hpp>
#include <foldspace/scene/rule_components.hpp>

/// Scripts and connections, as an editor adds and shows them.
namespace fold::editing {

/// Adds an object that has a stock script and the shape that suits it, as one transaction. A button or a plate is
/// aimed at `target`, if that has a script.
Result<ObjectId> add_behaviour(Level& level, StockScript stock, const Spot& spot, ObjectId target = {});

/// One object acting on another.
struct Influence {
    ObjectId from;
    ObjectId to;
    std::string label; ///< A connection's event, or the property that names the other object.
};

/// Every connection, and every property of a script, that names another object.
std::vector<Influence> influences_in(const Scene& scene);

} // namespace fold::editing
