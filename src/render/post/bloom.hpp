#pragma once

#include "render/post/exposure.hpp"

namespace fold::render {

/// The light that a lens scatters.
class Bloom {
public:
    /// Returns a mix of blurs of every width, at a quarter of the size. It is as bright as the picture.
    const gpu::Image& scatter(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure);

private:
    std::vector<gpu::Image> halved_;
    std::vector<gpu::Image> mixed_;
};

} // namespace fold::render
