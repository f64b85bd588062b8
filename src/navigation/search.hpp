#pragma once

#include "navigation/atlas.hpp"

namespace fold::navigation {

/// The straight part of a walk that lies in one cell.
struct Leg {
    const Cell* cell = nullptr;
    dvec2 from{0};
    dvec2 to{0};
    bool turns = false; ///< Whether the walk changes direction at `from`.
};

/// The shortest walk as seen from above, or no legs if there is none. The atlas must be in a call.
Result<std::vector<Leg>> search(Atlas& atlas, const PathQuery& query);

} // namespace fold::navigation
