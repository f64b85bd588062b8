#pragma once

#include <foldspace/scene/scene.hpp>

#include <random>
#include <stdexcept>

namespace fold::bench {

template <class T>
T must(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Builds either twin from one description, in the unfolded twin's coordinates.
class Builder {
public:
    /// With `lively`, the doors slide, and the lamps and an ornament of each table circle, within 30 m of the origin.
    explicit Builder(bool folded, bool lively = false);

    /// A folder for one room's things. The first room is in the root space.
    ObjectId room();
    /// Fills a hole of this size with a door frame. The transform's +Z points into `front`.
    void doorway(ObjectId front, ObjectId back, const Transform& transform, dvec2 size);

    ObjectId folder(ObjectId parent, const Transform& transform = {});
    ObjectId shape(ObjectId parent, Shape shape, dvec3 centre, dvec3 size, const std::string& material);
    void box(ObjectId parent, dvec3 low, dvec3 high, const std::string& material);
    /// A wall across `axis`, with a hole. The hole's extent along that axis is ignored.
    void pierced(ObjectId parent, int axis, const Bounds& wall, const Bounds& hole);
    /// A table, two stools and some ornaments, about 2 m across at a scale of 1, with a lamp above that casts shadows.
    void furnish(ObjectId parent, dvec3 floor, double scale);

    template <class T>
    ObjectId with(ObjectId object, const T& component) {
        must(scene.set(object, component));
        return object;
    }
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

    /// One side of a door frame, which slides along its X.
    struct Slider {
        ObjectId object;
        double reach = 0;
    };

    Scene scene;
    std::vector<Slider> sliders;

private:
    bool moves_at(const dvec3& position) const;

    bool folded_;
    bool lively_;
    int rooms_ = 0;
    int doorways_ = 0;
    std::mt19937 random_{1};
    std::mt19937 poses_{2}; ///< Apart, so that both twins draw the same numbers from `random_`.
};

} // namespace fold::bench
