#pragma once

#include "render/common/recording.hpp"

namespace fold::render {

/// Every sample of a viewport, with its material evaluated. layouts/samples.h describes the records.
struct Samples {
    PassBuffer surfaces;
    PassBuffer finishes;
    PassBuffer coatings;
    std::vector<PassBuffer> blended; ///< The surfaces and the finishes of the fragments, if any material is blended.
    PassBuffer velocity;
};

/// A viewport before post-processing.
struct Lit {
    gpu::Image radiance; ///< What reaches the eye.
    PassBuffer velocity;
    PassBuffer visible;
    PassBuffer surfaces; ///< A picture with a history may let go of them.
    PassBuffer overdraw; ///< Empty unless it was counted.
};

} // namespace fold::render
