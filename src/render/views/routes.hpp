#pragma once

#include "render/common/pass.hpp"

namespace fold::render {

/// What the view table and the overdraw view show. Both are empty unless the viewport has `option_counting`.
struct Counts {
    PassBuffer by_view;
    PassBuffer by_pixel;
};

Counts start_counting(const Recording& recording);

/// Both are empty where the eye's own view is the only one, and nothing is counted.
struct Routes {
    PassBuffer last_views;
    PassBuffer pyramid;
};

/// Follows each pixel's ray through the viewport's openings.
Routes find_routes(const Recording& recording, const Counts& counts);

} // namespace fold::render
