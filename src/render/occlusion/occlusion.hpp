#pragma once

#include "render/common/tables.hpp"

#include <foldspace/render/settings.hpp>

namespace fold::render {

/// Ambient occlusion, from the opaque surfaces in the picture.
class Occlusion {
public:
    /// Fills the constants' `occlusion_image`, if the settings ask for it. The surfaces must be filled.
    void find(const Frame& frame, const RenderSettings& settings);

private:
    Store guides_;
    Store results_;
    gpu::Image open_;
};

} // namespace fold::render
