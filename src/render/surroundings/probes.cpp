#include "render/surroundings/probes.hpp"

#include "render/common/changed.hpp"
#include "render/surroundings/domes.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace fold::render {
namespace {

constexpr int bounce_count = 2;
/// Only the last bounce is seen in reflections.
constexpr std::array<uint, bounce_count> face_sides{32, 128};
constexpr uint face_count = 6;
/// In each running frame, while a probe in view has never been captured.
constexpr int faces_when_missing = 3;
constexpr int first_fade_frames = 12;
constexpr int later_fade_frames = 30;
/// A probe is left out from this many times its own size away.
constexpr double probe_reach = 500;
/// The cosine of the two degrees by which a sun may turn before the probes follow.
constexpr double sun_tolerance = 0.9994;

dmat4 probe_from_face(uint index) {
    dvec3 forward(0);
    forward[static_cast<int>(index / 2)] = index % 2 == 0 ? 1 : -1;
    return glm::mat4_cast(look_rotation(forward, index / 2 == 1 ? dvec3(0, 0, 1) : dvec3(0, 1, 0)));
}

bool any_edit(const Changes& changes) {
    return std::any_of(changes.rows.begin(), changes.rows.end(),
                       [](const RowChange& change) { return change.kinds != RowChange::renamed; });
}

} // namespace

void Probes::place(const Scene& scene, Kept& kept) {
    const Pose pose = scene.pose(kept.object);
    kept.pose = {rigid_pose(pose.space_from_local), pose.space};
    for (int axis = 0; axis < 3; ++axis)
        kept.half_size[axis] = std::abs(kept.probe.size[axis]) / 2 * glm::length(dvec3(pose.space_from_local[axis]));
    kept.pose_version = scene.pose_version(kept.object);
}

void Probes::list(const Scene& scene) {
    const auto gone = [&](const Kept* kept) {
        return scene.get<Probe>(kept->object) == nullptr || !scene.in_world(kept->object);
    };
    std::erase_if(wanted_, gone);
    if (capturing_ != nullptr && gone(capturing_)) capturing_ = nullptr;
    chosen_.clear();
    in_space_.clear();
    std::erase_if(kept_, [&](const auto& entry) { return gone(&entry.second); });
    for (const ObjectId object : scene.with<Probe>()) {
        if (!scene.in_world(object)) continue;
        Kept& kept = kept_[object];
        kept.object = object;
        kept.probe = *scene.get<Probe>(object);
        place(scene, kept);
        in_space_[kept.pose.space].push_back(&kept);
    }
}

void Probes::watch_lights(const Scene& scene, bool rows_changed) {
    const bool lights_changed = changed(lights_version_, scene.version<Light>());
    if (lights_changed) {
        invalidate();
        suns_.clear();
        for (const ObjectId object : scene.with<Light>())
            if (scene.get<Light>(object)->type == LightType::directional && scene.in_world(object))
                suns_.push_back({object});
    }
    if (!lights_changed && !rows_changed) return;
    for (Sun& sun : suns_) {
        const dvec3 axis = glm::normalize(dvec3(scene.pose(sun.object).space_from_local[2]));
        if (glm::dot(axis, sun.axis) > sun_tolerance) continue;
        sun.axis = axis;
        invalidate();
    }
}

void Probes::update(const Scene& scene, const Changes& changes, bool environments_changed) {
    clock_runs_ = changed(time_, scene.time());
    if (changed(probes_version_, scene.version<Probe>())) {
        list(scene);
        invalidate();
    } else if (!changes.rows.empty()) {
        for (auto& [object, kept] : kept_)
            if (kept.pose_version != scene.pose_version(object)) place(scene, kept);
    }
    if (kept_.empty()) return;
    watch_lights(scene, !changes.rows.empty());
    const std::size_t openings = scene.topology()->openings().size();
    // What moves while the clock runs is the world's own motion. What moves while it stands is an edit.
    if (changed(opening_count_, openings) || environments_changed || !changes.materials.empty() ||
        (!clock_runs_ && any_edit(changes)))
        invalidate();
}

std::vector<Probes::Kept*> Probes::nearest(const std::map<uint, SeenZone>& zones) {
    std::map<ObjectId, double> gaps;
    for (const auto& [index, zone] : zones) {
        const auto probes = in_space_.find(zone.space);
        if (!zone.open || probes == in_space_.end()) continue;
        for (const Kept* kept : probes->second) {
            const double gap =
                glm::distance(zone.eye, dvec3(kept->pose.space_from_local[3])) / glm::length(kept->half_size);
            if (!(gap < 2 * probe_reach)) continue;
            double& least = gaps.try_emplace(kept->object, gap).first->second;
            least = std::min(least, gap);
        }
    }
    std::vector<std::pair<double, ObjectId>> order;
    order.reserve(gaps.size());
    for (const auto& [object, gap] : gaps) order.emplace_back(gap, object);
    std::sort(order.begin(), order.end());
    over_budget_ = order.size() > max_probes;
    std::vector<Kept*> probes(std::min(order.size(), max_probes));
    for (std::size_t index = 0; index < probes.size(); ++index) probes[index] = &kept_[order[index].second];
    return probes;
}

void Probes::choose(const Recording& recording, const std::map<uint, SeenZone>& zones, bool capture) {
    chosen_ = nearest(zones);
    if (capture && !black_) {
        black_ = recording.commands.make_image({.use = gpu::ImageUse::texture});
        recording.commands.upload(black_, std::array<std::byte, 8>{});
    }
    if (capture && std::find(chosen_.begin(), chosen_.end(), capturing_) == chosen_.end())
        chosen_.push_back(capturing_);
    if (!capture) {
        for (Kept* kept : chosen_) {
            if (std::find(wanted_.begin(), wanted_.end(), kept) != wanted_.end()) continue;
            wanted_.push_back(kept);
            if (kept->fade_frames == 0) continue;
            const float share = 1 / static_cast<float>(kept->fade_frames--);
            fade_dome(recording, kept->shown, kept->working, kept->presence == 0 ? 1 : share);
            kept->presence = kept->fade_frames == 0 ? 1 : glm::mix(kept->presence, 1.0F, share);
        }
    }
    const auto rank = [](const Kept* kept) {
        return std::tuple(kept->pose.space, kept->half_size.x * kept->half_size.y * kept->half_size.z, kept->object);
    };
    std::sort(chosen_.begin(), chosen_.end(), [&](const Kept* a, const Kept* b) { return rank(a) < rank(b); });
}

void Probes::describe(const SeenZone& zone, bool capture, std::vector<shader::Dome>& domes) const {
    auto next = std::partition_point(chosen_.begin(), chosen_.end(),
                                     [&](const Kept* kept) { return kept->pose.space < zone.space; });
    for (; next != chosen_.end() && (*next)->pose.space == zone.space; ++next) {
        const Kept& kept = **next;
        if (!capture && kept.presence == 0) continue;
        const bool fresh = capture && kept.bounces > 0 && kept.epoch >= capturing_->epoch;
        const gpu::Image& image = !capture ? kept.shown : fresh ? kept.working : black_;
        dmat4 zone_from_probe = kept.pose.space_from_local;
        zone_from_probe[3] -= dvec4(zone.anchor, 0);
        domes.push_back({.dome_from_zone = shader::to_affine(inverse_affine(zone_from_probe)),
                         .half_size = kept.half_size,
                         .blend = static_cast<float>(std::max(kept.probe.blend, 0.0)),
                         .intensity = capture ? 1 : static_cast<float>(kept.probe.intensity),
                         .presence = capture ? 1 : kept.presence,
                         .image = image.sampled()});
    }
}

bool Probes::owes(const Kept& kept, Patience patience) const {
    if (patience == Patience::for_none) return false;
    return kept.presence < 1 || (patience == Patience::for_all &&
                                 (kept.epoch != epoch_ || kept.bounces < bounce_count || kept.fade_frames > 0));
}

bool Probes::owes(Patience patience) const {
    return std::any_of(wanted_.begin(), wanted_.end(), [&](const Kept* kept) { return owes(*kept, patience); });
}

void Probes::restart(Kept& kept) {
    kept.epoch = epoch_;
    kept.bounces = kept.fade_frames = 0;
    if (capturing_ == &kept) capturing_ = nullptr;
}

void Probes::start_again() {
    invalidate();
    for (Kept* kept : wanted_) restart(*kept);
}

void Probes::hurry(Patience patience) {
    for (Kept* kept : wanted_) {
        if (!owes(*kept, patience)) continue;
        if (kept->epoch != epoch_) restart(*kept);
        kept->fade_frames = std::min(kept->fade_frames, 1);
    }
}

int Probes::faces_per_frame() const {
    return owes(Patience::for_missing) ? faces_when_missing : 1;
}

std::optional<Face> Probes::next_face(Patience patience) {
    // Probes begin again together, once all have finished, so that endless change starves none.
    const auto busy = [](const Kept* kept) { return kept->bounces < bounce_count || kept->fade_frames > 0; };
    if (patience == Patience::for_none && std::none_of(wanted_.begin(), wanted_.end(), busy))
        for (Kept* kept : wanted_)
            if (kept->epoch != epoch_) restart(*kept);

    if (capturing_ == nullptr) {
        const auto rank = [](const Kept* kept) { return std::pair(kept->presence == 1, kept->bounces); };
        for (Kept* kept : wanted_) {
            if (kept->bounces == bounce_count || (patience != Patience::for_none && !owes(*kept, patience))) continue;
            if (capturing_ == nullptr || rank(kept) < rank(capturing_)) capturing_ = kept;
        }
        if (capturing_ == nullptr) return std::nullopt;
        if (capturing_->bounces == 0) capturing_->epoch = epoch_;
        faces_taken_ = 0;
    }
    const Pose& pose = capturing_->pose;
    return Face{faces_taken_,
                face_sides.at(capturing_->bounces),
                {pose.space_from_local * probe_from_face(faces_taken_), pose.space}};
}

void Probes::make_images(const Recording& recording, Kept& kept) {
    const auto holders = std::count_if(kept_.begin(), kept_.end(),
                                       [](const auto& entry) { return static_cast<bool>(entry.second.working); });
    if (static_cast<std::size_t>(holders) >= 2 * max_probes) {
        for (auto& [object, other] : kept_) {
            if (!other.working || std::find(wanted_.begin(), wanted_.end(), &other) != wanted_.end()) continue;
            restart(other);
            other.working = other.shown = {};
            other.presence = 0;
            break;
        }
    }
    kept.working = make_dome(recording);
    kept.shown = make_dome(recording);
}

void Probes::take(const Recording& recording, const Face& face, const gpu::Image& radiance) {
    assert(capturing_ != nullptr && face.index == faces_taken_);
    if (!sharp_) sharp_ = make_dome(recording);
    unwrap_face(recording, radiance, probe_from_face(face.index), sharp_);
    if (++faces_taken_ < face_count) return;
    Kept& kept = *std::exchange(capturing_, nullptr);
    if (!kept.working) make_images(recording, kept);
    fade_dome(recording, kept.working, sharp_, 1);
    blur_dome(recording, kept.working);
    if (++kept.bounces == bounce_count) kept.fade_frames = kept.presence < 1 ? first_fade_frames : later_fade_frames;
}

} // namespace fold::render
