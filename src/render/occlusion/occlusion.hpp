#pragma once

#include "render/common/tables.hpp"

#include <foldspace/render/settings.hpp>

namespace fold::render {

/// Ambient occlusion, from the opaque surfaces in the picture.
class Occlusion {
public:
    /// Fills `open` and makes it the constants' `occlusion_image`, if the settings ask for it. The surfaces must be
    /// filled.
    void find(const Recording& recording, const RenderSettings& settings, gpu::Image& open);

private:
    Store guides_;
    Store results_;
};

} // namespace fold::render
