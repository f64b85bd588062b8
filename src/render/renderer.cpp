#include <foldspace/render/renderer.hpp>

#include "render/checks.hpp"
#include "render/frame_queue.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

namespace fold {
namespace {

constexpr std::uint32_t max_side = 16384;
constexpr std::uint64_t max_pixels = 8192 * 4608;
constexpr int max_depth = 64;
constexpr int max_light_depth = 4;
constexpr std::uint32_t max_view_budget = 65535;
constexpr double min_resolution = 0.05;
constexpr double max_resolution = 2;
static_assert(max_light_depth < shader::max_stretches);
static_assert(max_view_budget < shader::surface_empty, "a view's index shares a word with a surface's flags");

Result<> check(const RenderSettings& settings) {
    if (settings.width == 0 || settings.height == 0 || std::max(settings.width, settings.height) > max_side ||
        std::uint64_t{settings.width} * settings.height > max_pixels)
        return fail("bad-value", fmt::format("A picture of {}x{} is out of range. Each side may have from 1 to {} "
                                             "pixels, and the whole at most {}.",
                                             settings.width, settings.height, max_side, max_pixels));
    if (settings.depth < 0 || settings.depth > max_depth)
        return fail("bad-value", fmt::format("The depth is {}. Use one from 0 to {}.", settings.depth, max_depth));
    if (settings.light_depth < 0 || settings.light_depth > max_light_depth)
        return fail("bad-value",
                    fmt::format("The light depth is {}. Use one from 0 to {}.", settings.light_depth, max_light_depth));
    if (settings.view_budget == 0 || settings.view_budget > max_view_budget)
        return fail("bad-value",
                    fmt::format("The view budget is {}. Use one from 1 to {}.", settings.view_budget, max_view_budget));
    if (!(settings.resolution >= min_resolution && settings.resolution <= max_resolution))
        return fail("bad-value", fmt::format("The resolution is {}. Use one from {} to {}.", settings.resolution,
                                             min_resolution, max_resolution));
    if (!(settings.target_seconds >= 0 && settings.target_seconds < infinity))
        return fail("bad-value", "The target for a frame's time must be a number of seconds, or 0 for none.");
    if (settings.resolution <= 1) return {};
    const uvec2 drawn(glm::ceil(dvec2(settings.width, settings.height) * settings.resolution));
    return check(RenderSettings{.width = drawn.x, .height = drawn.y});
}

Result<> check(const Overlay& overlay, const gpu::Device& device) {
    const std::uint32_t limit = device.properties().limits.maxImageDimension2D;
    for (const OverlayQuad& quad : overlay) {
        const vec4 sum = vec4(quad.min, quad.max) + vec4(quad.uv_min, quad.uv_max) + quad.color + quad.corner_radius;
        if (!std::isfinite(sum.x + sum.y + sum.z + sum.w))
            return fail("bad-value", "A quad of the overlay has a number that is not finite.");
        if (!quad.image) continue;
        if (Result<> valid = render::check_image(*quad.image, limit); !valid) return valid;
    }
    return {};
}

bool usable(const dmat4& to_from_from) {
    return std::isnormal(glm::determinant(dmat3(to_from_from))) && std::isfinite(glm::length(to_from_from[3]));
}

Result<> check(const Scene& scene, const Eye& eye) {
    if (!(eye.camera.fov_degrees > 0 && eye.camera.fov_degrees < 180 && eye.camera.near > 0))
        return fail("bad-value", "A camera needs a field of view between 0 and 180 degrees, and a near plane above 0.");
    constexpr double min_orthographic_height = 1e-6;
    const double height = eye.camera.orthographic_height;
    if (height != 0 && !(height >= min_orthographic_height && height <= 1e12))
        return fail("bad-value", "A camera's orthographic height must be 0, or from a micrometre to 1e12 metres.");
    constexpr float max_shift = 100;
    if (!glm::all(glm::lessThanEqual(glm::abs(eye.camera.shift), vec2(max_shift))))
        return fail("bad-value", fmt::format("A camera's shift must be no more than {} picture heights.", max_shift));
    if (!usable(eye.pose.space_from_local))
        return fail("bad-value", "The eye's pose has a zero scale, or a number that is not finite.");
    if (eye.crossed && !usable(*eye.crossed))
        return fail("bad-value", "The map that the eye crossed has a zero scale, or a number that is not finite.");
    for (const ObjectId own : {eye.avatar, eye.held})
        if (own && !scene.contains(own))
            return fail("stale-id", "The eye's avatar, or what it holds, is not in the scene.");
    if (!scene.has_space(eye.pose.space))
        return fail("stale-id", "The eye is in a space that the scene does not have.");
    return {};
}

/// `settings` is null where the rectangles do not matter.
Result<> check(const Scene& scene, std::span<const ViewportDef> viewports, const RenderSettings* settings) {
    if (viewports.empty() || viewports.size() > render::max_viewports)
        return fail("bad-value", fmt::format("A frame has {} viewports. Give it from 1 to {}.", viewports.size(),
                                             render::max_viewports));
    for (const ViewportDef& viewport : viewports) {
        if (Result<> valid = check(scene, viewport.eye); !valid) return valid;
        if (settings == nullptr) continue;
        const uvec2 size = render::size_of(viewport);
        if (Result<> valid = check(RenderSettings{.width = size.x, .height = size.y}); !valid) return valid;
        const dvec2 end = dvec2(viewport.corner) + dvec2(size);
        if (!viewport.screen && (end.x > settings->width || end.y > settings->height))
            return fail(
                "bad-value",
                fmt::format("A viewport reaches to {}x{}, outside a picture of {}x{}. Move it, or make it smaller.",
                            end.x, end.y, settings->width, settings->height));
    }
    return {};
}

} // namespace

struct Renderer::State {
    explicit State(const RendererDef& def) : frames(def) {}

    /// A failure can leave a frame half recorded, so it stands for every later call too.
    template <class Call>
    auto guard(Call call) -> Result<decltype(call())> {
        if (broken) return fail(*broken);
        try {
            if constexpr (std::is_void_v<decltype(call())>) {
                call();
                return {};
            } else {
                return call();
            }
        } catch (const Failure& failure) {
            Error error = failure.error();
            if (error.code != "no-frame" && error.code != "no-window") broken = error;
            return fail(std::move(error));
        }
    }

    render::FrameQueue frames;
    std::optional<Error> broken;
};

Result<Renderer> Renderer::create(const RendererDef& def) {
    RendererDef chosen = def;
    if (const char* name = std::getenv("FOLDSPACE_DEVICE"); name != nullptr && def.device.empty()) chosen.device = name;
    chosen.validate = def.validate || std::getenv("FOLDSPACE_VALIDATE") != nullptr;
    try {
        return Renderer(std::make_unique<State>(chosen));
    } catch (const Failure& failure) {
        return fail(failure.error());
    }
}

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const std::string& Renderer::device_name() const {
    return state_->frames.device().name();
}

bool Renderer::is_software() const {
    return state_->frames.device().is_software();
}

Result<double> Renderer::prepare(const Scene& scene, const RenderSettings& settings) {
    return state_->guard([&] { return state_->frames.prepare(scene, settings); });
}

Result<> Renderer::prime(const Scene& scene, const Eye& eye) {
    return prime_viewports(scene, std::array{ViewportDef{eye}});
}

Result<> Renderer::draw(const Scene& scene, const Eye& eye, const RenderSettings& settings) {
    return draw_viewports(scene, std::array{ViewportDef{.eye = eye, .size = {settings.width, settings.height}}},
                          settings);
}

Result<> Renderer::prime_viewports(const Scene& scene, std::span<const ViewportDef> viewports) {
    if (Result<> valid = check(scene, viewports, nullptr); !valid) return valid;
    return state_->guard([&] { state_->frames.prime(scene, viewports); });
}

Result<> Renderer::draw_viewports(const Scene& scene, std::span<const ViewportDef> viewports,
                                  const RenderSettings& settings) {
    if (Result<> valid = check(settings); !valid) return valid;
    if (Result<> valid = check(scene, viewports, &settings); !valid) return valid;
    return state_->guard([&] { state_->frames.draw(scene, viewports, settings); });
}

Result<> Renderer::refine(int count) {
    return state_->guard([&] {
        for (int sample = 0; sample < count; ++sample) state_->frames.refine();
    });
}

Result<bool> Renderer::attach(WindowDef window) {
    // Even a broken renderer must let go of a window that is about to close.
    if (state_->broken) state_->frames.attach({});
    return state_->guard([&] { return state_->frames.attach(std::move(window)); });
}

Result<> Renderer::clear(uvec2 size) {
    if (Result<> valid = check(RenderSettings{.width = size.x, .height = size.y}); !valid) return valid;
    return state_->guard([&] { state_->frames.clear(size); });
}

Result<> Renderer::present(const Overlay& overlay, bool vsync) {
    if (Result<> valid = check(overlay, state_->frames.device()); !valid) return valid;
    return state_->guard([&] { state_->frames.present(overlay, vsync); });
}

Result<Image> Renderer::screenshot(const Overlay& overlay) {
    if (const Result<> valid = check(overlay, state_->frames.device()); !valid) return fail(valid.error());
    return state_->guard([&] { return state_->frames.screenshot(overlay); });
}

Result<Image> Renderer::picture() {
    return state_->guard([&] { return state_->frames.picture(); });
}

Result<Layers> Renderer::layers() {
    return state_->guard([&] { return state_->frames.layers(); });
}

Result<FrameStats> Renderer::stats() {
    return state_->guard([&] { return state_->frames.stats(); });
}

std::vector<FrameStats> Renderer::finished_frames() {
    // The next call that can fail reports the error.
    return state_->guard([&] { return state_->frames.finished_frames(); }).value_or(std::vector<FrameStats>{});
}

} // namespace fold
