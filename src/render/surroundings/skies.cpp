#include "render/surroundings/skies.hpp"

#include "render/common/changed.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fold::render {
namespace {

constexpr double elevation_step = glm::radians(0.05);
/// The disc's radiance for each lux. The true figure is hundreds of times greater, and would flood the picture's bloom.
constexpr float disc_radiance = 24;
/// How the disc dims and reddens: its loss through the air overhead, and how many times that air lies toward the
/// horizon.
constexpr vec3 optical_depth_overhead{0.06F, 0.12F, 0.22F};
constexpr double air_at_the_horizon = 25;
/// For each lux of the sun. The stars come out between these sines of its depth below the horizon.
constexpr double star_radiance = 0.4;
constexpr double first_stars = 0.03;
constexpr double all_stars = 0.2;
constexpr float beyond_everything = 1e15F;

struct Sun {
    dvec3 toward{0.4, 0.8, 0.4472136};
    double lux = 3;
    vec3 disc{0};
};

Sun find_sun(std::span<const Emitter> emitters, bool has_dark_one) {
    for (const Emitter& emitter : emitters) {
        if (emitter.light.type != LightType::directional) continue;
        const Light& light = emitter.light;
        const dvec3 toward(emitter.source.pose.space_from_local[2]);
        const auto air = static_cast<float>(1 / (std::max(toward.y, 0.0) + 1 / air_at_the_horizon));
        const vec3 disc_above_the_air = light.color * static_cast<float>(light.intensity) * disc_radiance;
        return {.toward = toward,
                .lux = light.intensity * std::max({light.color.r, light.color.g, light.color.b}),
                .disc = disc_above_the_air * glm::exp(-air * optical_depth_overhead)};
    }
    return has_dark_one ? Sun{.lux = 0} : Sun{};
}

bool is_whole(const std::shared_ptr<const HdrImage>& image) {
    if (image && !image->encoded.empty()) return true;
    return image && !image->pixels.empty() && image->pixels.size() == std::size_t{image->width} * image->height;
}

} // namespace

void Skies::update(const Recording& recording, const Scene& scene, bool environments_changed, Loading& loading) {
    if (std::exchange(loading_, {loading.textures, loading.waits}).textures != loading.textures) {
        std::erase_if(kept_, [](const auto& entry) { return entry.second.source != nullptr; });
        arriving_.clear();
        environments_changed = true;
    }
    if (changed(lights_version_, scene.version<Light>())) {
        sunned_.clear();
        for (const ObjectId object : scene.with<Light>())
            if (scene.get<Light>(object)->type == LightType::directional && scene.in_world(object))
                sunned_.insert(scene.space(object));
    }
    if (loading.textures == Loading::Textures::undecided || (!environments_changed && arriving_.empty())) return;
    begin();
    std::set<std::shared_ptr<const HdrImage>> in_use;
    for (const SpaceId space : scene.spaces())
        if (const std::optional<Sky> sky = scene.environment(space).sky; sky && is_whole(sky->image))
            in_use.insert(sky->image);
    std::erase_if(arriving_, [&](const auto& entry) { return !in_use.contains(entry.first); });
    for (const std::shared_ptr<const HdrImage>& source : in_use) image(recording, source, loading);
    std::erase_if(kept_, [&](const auto& entry) { return entry.second.source && entry.second.used != picture_; });
}

void Skies::begin() {
    ++picture_;
    over_budget_ = false;
}

bool Skies::make_room() {
    if (kept_.size() < max_skies) return true;
    const auto oldest = std::min_element(kept_.begin(), kept_.end(),
                                         [](const auto& a, const auto& b) { return a.second.used < b.second.used; });
    over_budget_ = oldest->second.used == picture_;
    if (!over_budget_) kept_.erase(oldest);
    return !over_budget_;
}

const Panorama* Skies::image(const Recording& recording, const std::shared_ptr<const HdrImage>& source,
                             Loading& loading) {
    const Key key{source.get(), {}};
    if (!kept_.contains(key)) {
        if (!make_room()) {
            arriving_.erase(source);
            return nullptr;
        }
        const bool compresses =
            loading_.textures == Loading::Textures::compressed && recording.device().has_block_compression();
        Arriving& arriving =
            arriving_.try_emplace(source, [=] { return pack_panorama(*source, compresses); }).first->second;
        if (!arriving.upload && !loading.waits && !arriving.packing.finished()) return nullptr;
        if (!arriving.upload) arriving.upload.emplace(arriving.packing.take());
        const std::optional<Panorama> panorama = arriving.upload->send(recording, loading);
        if (!panorama) return nullptr;
        kept_[key] = {source, *panorama};
        arriving_.erase(source);
    }
    kept_[key].used = picture_;
    return &kept_[key].panorama;
}

const Panorama* Skies::atmosphere(const Recording& recording, SpaceId space, const Sky& sky, double elevation) {
    elevation = std::round(elevation / elevation_step) * elevation_step;
    const Key key{nullptr, {elevation, sky.haze, sky.ground_color.r, sky.ground_color.g, sky.ground_color.b}};
    const Key last = std::exchange(last_atmosphere_[space], key);
    if (!kept_.contains(key)) {
        // A sun that moves paints over its own sky.
        Panorama panorama;
        if (const auto old = kept_.find(last); old != kept_.end() && old->second.used != picture_)
            panorama = kept_.extract(old).mapped().panorama;
        if (!make_room()) return nullptr;
        paint_atmosphere(recording, panorama, elevation, sky.haze, sky.ground_color);
        kept_[key] = {nullptr, panorama};
    }
    kept_[key].used = picture_;
    return &kept_[key].panorama;
}

std::optional<shader::Dome> Skies::describe(const Recording& recording, Zones& zones, SpaceId space,
                                            shader::Outlook& outlook) {
    const std::optional<Sky>& sky = zones.environment(space).sky;
    if (!sky) return std::nullopt;
    const Panorama* panorama = nullptr;
    double turn = glm::radians(sky->rotation_degrees);
    double intensity = sky->intensity;
    if (is_whole(sky->image)) {
        panorama = image(recording, sky->image, loading_);
    } else if (sky->path.empty()) {
        const Sun sun = find_sun(zones.emitters_in(space), sunned_.contains(space));
        panorama = atmosphere(recording, space, *sky, std::asin(std::clamp(sun.toward.y, -1.0, 1.0)));
        turn = std::atan2(-sun.toward.x, -sun.toward.z);
        intensity *= sun.lux;
        // A probe must not see the sun, whose light arrives as a beam already.
        if (!recording.option(shader::option_capture)) {
            outlook.toward_sun = sun.toward;
            outlook.sun = sun.disc * static_cast<float>(sky->intensity);
            const double night = glm::smoothstep(first_stars, all_stars, -sun.toward.y);
            outlook.starlight = static_cast<float>(star_radiance * intensity * night);
        }
    }
    if (panorama == nullptr) return std::nullopt;
    outlook.panorama = panorama->image.sampled();
    outlook.intensity = static_cast<float>(intensity) * panorama->scale;
    outlook.turn = vec2(std::cos(turn), std::sin(turn));
    return shader::Dome{.dome_from_zone = shader::to_affine(glm::mat4_cast(glm::angleAxis(-turn, dvec3(0, 1, 0)))),
                        .half_size = vec3(beyond_everything),
                        .intensity = outlook.intensity,
                        .presence = 1,
                        .image = panorama->dome.sampled()};
}

} // namespace fold::render
