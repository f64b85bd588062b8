#pragma once

#include "render/world/materials.hpp"

#include <algorithm>

/// What particles and lines share in describing themselves to the shaders.
namespace fold::render {

inline uint look_flags(double glow, bool additive) {
    return (glow > 0 ? 0 : shader::look_lit) | (additive ? shader::look_additive : 0);
}

/// What a colour is multiplied by.
inline float brightness_of(double glow) {
    return glow > 0 ? static_cast<float>(glow) : 1;
}

/// A list's value a share of the way along it.
template <class T>
T value_along(const std::vector<T>& keys, double share, const T& if_empty) {
    if (keys.empty()) return if_empty;
    const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(keys.size() - 1);
    const auto earlier = static_cast<std::size_t>(place);
    return glm::mix(keys[earlier], keys[std::min(earlier + 1, keys.size() - 1)], place - std::floor(place));
}

/// An image on the GPU. It is the base colour of a material, so that it loads as any texture does.
class SplatImage {
public:
    /// Null lets go of it.
    void set(const Recording& recording, Materials& materials, const std::shared_ptr<const Image>& image) {
        if (image == image_) return;
        image_ = image;
        Material material;
        material.texture(TextureSlot::base_color).image = image;
        slot_ = image ? materials.of_model(recording, std::make_shared<const Material>(std::move(material))) : nullptr;
    }
    uint material() const { return slot_ ? slot_->index : none; }

private:
    std::shared_ptr<const Image> image_;
    std::shared_ptr<const Materials::Slot> slot_;
};

/// How an update of the scene stands to the one before.
struct Tick {
    double now = 0;
    double seconds = 0;    ///< Since then. Zero if time stood still, or went back.
    bool restarts = false; ///< There was none, or time went back. Nothing carries on.
};

} // namespace fold::render
