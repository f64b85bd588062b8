#pragma once

#include "render/post/exposure.hpp"

namespace fold::render {

/// The light that a lens scatters: a mix of blurs of every width, at a quarter of the size. It is as bright as the
/// picture.
gpu::Image scatter_light(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure);

} // namespace fold::render
