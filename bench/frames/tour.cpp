#include "builder.hpp"
#include "scenes.hpp"

#include <foldspace/render/cameras.hpp>

#include <algorithm>

namespace fold::bench {
namespace {

constexpr double stride = 5.0 / 60;
constexpr double most_turn = glm::radians(180.0) / 60;

/// Heads for a place before each door, and then through it. Walls do not stop it.
class Tourist {
public:
    Tourist(const Eye& start, std::vector<std::string> spaces) : eye_(start), spaces_(std::move(spaces)) {}

    Eye operator()(Scene& scene, int frame) {
        scene.set_time(frame / 60.0);
        if (frame < 0) return eye_;
        const Opening& door = next_door(scene);
        dvec3 way = door.centre() + door.normal() * (lined_up_ ? -1.0 : 2.0) - eye_.pose.place().position;
        way.y = 0;
        lined_up_ = lined_up_ || glm::length(way) < 2 * stride;
        turn_toward(way);
        const SpaceId before = eye_.pose.space;
        eye_.crossed = scene.topology()->move(eye_.pose, glm::normalize(way) * stride).end_from_start;
        if (eye_.pose.space != before) {
            lined_up_ = false;
            std::rotate(spaces_.begin(), spaces_.begin() + 1, spaces_.end());
        }
        return eye_;
    }

private:
    const Opening& next_door(const Scene& scene) const {
        const Topology& topology = *scene.topology();
        for (const OpeningIndex entry : topology.openings_in(eye_.pose.space))
            if (scene.space_name(topology.exit_of(entry).space) == spaces_.front()) return topology[entry];
        throw std::runtime_error("The tour finds no door to the space \"" + spaces_.front() + "\".");
    }

    void turn_toward(const dvec3& way) {
        const dvec3 ahead = -dvec3(eye_.pose.space_from_local[2]);
        const double angle = std::atan2(glm::cross(ahead, way).y, glm::dot(ahead, way));
        const dquat turn = glm::angleAxis(std::clamp(angle, -most_turn, most_turn), dvec3(0, 1, 0));
        eye_.pose.space_from_local =
            to_matrix({eye_.pose.place().position, turn * glm::quat_cast(dmat3(eye_.pose.space_from_local))});
    }

    Eye eye_;
    std::vector<std::string> spaces_; ///< The next is first.
    bool lined_up_ = false;
};

} // namespace

Setting tour(Scene scene, std::vector<std::string> spaces) {
    Tourist tourist(must(eye_of(scene, first_camera(scene))), std::move(spaces));
    return {std::move(scene), std::move(tourist)};
}

} // namespace fold::bench
