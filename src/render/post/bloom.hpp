#pragma once

#include "render/post/exposure.hpp"

namespace fold::render {

/// The light that a lens scatters: a mix of blurs of every width, at a quarter of the size. It is as bright as the
/// picture.
class Bloom {
public:
    gpu::Image scatter(const Recording& recording, const gpu::Image& radiance, const Exposure& exposure);

private:
    // They are small, and taking a scratch image stops the GPU for as long as filling one of them takes.
    std::vector<gpu::Image> halved_;
    std::vector<gpu::Image> mixed_;
};

} // namespace fold::render
