#pragma once

#include <foldspace/assets/model.hpp>

#include <embree3/rtcore.h>

#include <memory>

namespace fold::bench {

struct PlainRay {
    vec3 origin{0};
    vec3 direction{0};
};

struct PlainHit {
    float distance = std::numeric_limits<float>::infinity();
    vec3 normal{0}; ///< On the ray's side.
};

/// A model's opaque triangles in Embree, as one flat tree of its highest quality, built on one core.
class Reference {
public:
    explicit Reference(const Model& model);

    PlainHit cast(const PlainRay& ray) const;
    std::size_t triangle_count() const { return triangle_count_; }

private:
    std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device_{rtcNewDevice("threads=1"), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
    std::size_t triangle_count_ = 0;
};

} // namespace fold::bench
