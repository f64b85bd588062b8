#pragma once

#include <foldspace/core/math.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace fold {

/// A convex polygon in three dimensions, without allocation.
class Polygon {
public:
    Polygon() {} // NOLINT: the corners are left unset, since thousands are made for every frame
    Polygon(const Polygon& other) { *this = other; }
    Polygon& operator=(const Polygon& other) {
        count_ = other.count_;
        std::copy_n(other.corners_.begin(), count_, corners_.begin());
        return *this;
    }
    Polygon(const dvec3& centre, const dvec3& half_x, const dvec3& half_y) : count_(4) {
        corners_[0] = centre - half_x - half_y;
        corners_[1] = centre + half_x - half_y;
        corners_[2] = centre + half_x + half_y;
        corners_[3] = centre - half_x + half_y;
    }

    std::span<const dvec3> corners() const { return {corners_.data(), count_}; }
    bool empty() const { return count_ < 3; }

    /// Keeps the part where `dot(plane, (point, 1)) >= 0`. A cut that needs a corner too many is left out, which can
    /// only keep more.
    void clip(const dvec4& plane) {
        std::array<double, capacity> heights; // NOLINT: filled as far as it is read
        std::size_t inside = 0;
        for (std::size_t index = 0; index < count_; ++index) {
            heights[index] = glm::dot(dvec3(plane), corners_[index]) + plane.w;
            inside += heights[index] >= 0 ? 1 : 0;
        }
        if (inside == 0) count_ = 0;
        if (inside == count_ || inside + 2 > capacity) return;
        const Polygon uncut = *this;
        const auto& old = uncut.corners_;
        std::size_t kept = 0;
        for (std::size_t index = 0, before = count_ - 1; index < count_ && kept < capacity; before = index++) {
            if ((heights[before] >= 0) != (heights[index] >= 0))
                corners_[kept++] =
                    glm::mix(old[before], old[index], heights[before] / (heights[before] - heights[index]));
            if (heights[index] >= 0 && kept < capacity) corners_[kept++] = old[index];
        }
        count_ = kept;
    }

private:
    static constexpr std::size_t capacity = 14;
    std::array<dvec3, capacity> corners_;
    std::size_t count_ = 0;
};

} // namespace fold
