#include "render/post/exposure.hpp"

#include <algorithm>
#include <utility>

namespace fold::render {

Exposure Meter::measure(const Recording& recording, const gpu::Image& radiance, const Camera& camera, double seconds,
                        Continuity continuity) {
    if (stops_[0].size() == 0)
        for (gpu::Buffer& buffer : stops_) buffer = gpu::Buffer(recording.device(), sizeof(float));
    if (continuity != Continuity::redrawn) refining_ = continuity == Continuity::refined;
    if (continuity == Continuity::cut || continuity == Continuity::next) {
        std::swap(stops_[0], stops_[1]);
        adapting_ = std::exchange(measured_, camera.auto_exposure) && continuity == Continuity::next;
    }
    if (camera.auto_exposure && !refining_) {
        recording.commands.mark("exposure");
        Pass pass(recording);
        const shader::MeterPush push{.earlier = pass.input(stops_[1]),
                                     .adapted = pass.output(stops_[0]),
                                     .source = pass.input(radiance),
                                     .seconds = adapting_ ? static_cast<float>(std::max(0.0, seconds)) : -1};
        pass.run(recording.programs.compute("post/meter.comp"), push, 1);
    }
    return {stops_[0], static_cast<float>(std::clamp(camera.exposure, 0.0, 1e20)), camera.auto_exposure};
}

} // namespace fold::render
