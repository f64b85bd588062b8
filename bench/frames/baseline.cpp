#include "contender.hpp"

#include "render/common/images.hpp"
#include "render/common/submission.hpp"
#include "render/passes.hpp"
#include "render/post/post.hpp"

#include <cstdlib>
#include <deque>
#include <utility>

namespace fold::bench {
namespace {

using namespace render;

/// Copies one camera's picture into the pixels where the main camera met its opening.
constexpr const char* paste_shader = R"(
#include "common/samples.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    Surfaces surfaces;
    uvec2 corner;
    uvec2 size;
    uint radiance;
    uint velocity;
    uint target;
    uint velocity_target;
    uint portal_row;
};

void main() {
    uvec2 own = gl_GlobalInvocationID.xy, pixel = corner + own;
    if (any(greaterThanEqual(own, size)) || any(greaterThanEqual(pixel, viewport.size))) return;
    uint index = sample_of_pixel(pixel), flags = pass.surfaces.at[index].view_and_flags;
    if (!has(flags, surface_closed) || viewport.sights.at[flags & 0xFFFFu].portal_row != portal_row) return;
    imageStore(targets[target], ivec2(pixel), texelFetch(textures[radiance], ivec2(own), 0));
    imageStore(targets[velocity_target], ivec2(pixel), texelFetch(textures[velocity], ivec2(own), 0));
    uint from = (own.y / 8u * (size.x / 8u) + own.x / 8u) * group_size + sample_of_pixel(own & 7u);
    pass.surfaces.at[index].depth = surfaces.at[from].depth;
    pass.surfaces.at[index].normal = surfaces.at[from].normal;
    pass.surfaces.at[index].view_and_flags = flags & 0xFFFFu;
}
)";

struct Paste {
    std::uint64_t surfaces;
    uvec2 corner;
    uvec2 size;
    uint radiance, velocity, target, velocity_target, portal_row;
};

class CameraPerPortal final : public Contender {
public:
    CameraPerPortal(Setting setting, const RenderSettings& settings)
        : Contender(std::move(setting)), settings_(settings) {
        add_samplers(device_);
        settings_.depth = 0;
    }

    FrameStats finish() override {
        while (!collect_all()) draw_cameras(nullptr, Continuity::redrawn);
        return {.video_memory_bytes = device_.allocator().used_bytes()};
    }

    Image picture() override {
        finish();
        const gpu::Buffer host(device_, std::size_t{settings_.width} * settings_.height * 4, gpu::Memory::host);
        gpu::Commands commands(device_);
        commands.begin();
        commands.copy(picture_, host);
        commands.submit();
        commands.wait();
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(host.mapped());
        return {settings_.width, settings_.height, {bytes, bytes + host.size()}};
    }

private:
    struct PortalCamera {
        DepthPyramids depths;
        Lit lit;
        uvec2 corner{0};
        uvec2 size{0};
    };

    void draw(const Scene& scene, const Eye& eye) override {
        const bool first = !passes_;
        if (first) passes_ = std::make_unique<Passes>(scene);
        shot_ = {.topology = scene.topology(),
                 .previous_topology = scene.topology(),
                 .eye = eye.pose,
                 .previous_space_from_eye = first ? eye.pose.space_from_local : shot_.eye.space_from_local};
        sample_index_ = first ? 0 : sample_index_ + 1;
        draw_cameras(&scene, first ? Continuity::cut : Continuity::next);
    }

    void draw_cameras(const Scene* scene, Continuity continuity) {
        const dvec2 size(settings_.width, settings_.height);
        const double focal = size.y / 2 / std::tan(glm::radians(shot_.camera.fov_degrees) / 2);
        const vec2 jitter = Post::jitter(settings_, sample_index_);
        const ViewTree tree = build_view_tree(*shot_.topology, shot_.eye, {size, size / 2.0, focal}, 0, 4096);
        // Two frames are in flight, as in the library.
        while (submissions_.size() < 2 * tree.views.size()) submissions_.emplace_back(device_);

        for (auto& [portal, camera] : cameras_) camera.lit = {};
        for (const View& view : std::span(tree.views).subspan(1)) {
            const Opening& entry = (*shot_.topology)[view.entry];
            PortalCamera& camera = cameras_[entry.portal];
            const uvec2 corner(glm::max(view.low - 1.0, 0.0));
            camera.size = glm::max(camera.size, (uvec2(view.high + 2.0) - corner + 7U) / 8U * 8U);
            Shot shot = shot_;
            shot.eye = {view.space_from_eye, view.space};
            shot.previous_space_from_eye = entry.exit_from_entry * shot_.previous_space_from_eye;
            shot.camera.fov_degrees = shot.previous_camera.fov_degrees =
                glm::degrees(2 * std::atan(camera.size.y / 2.0 / focal));
            RenderSettings settings = settings_;
            settings.width = camera.size.x;
            settings.height = camera.size.y;
            // The offset of a sample within its pixel also shifts the lens onto the rectangle.
            shot.jitter = jitter + vec2(corner) + (vec2(camera.size) - vec2(size)) / 2.0F;
            shot.sample_index = sample_index_;
            camera.corner = corner;
            submit(std::exchange(scene, nullptr), [&](Recording& recording, FrameStats& stats) {
                camera.lit = passes_->draw(recording, shot, settings, camera.depths, stats);
            });
        }
        submit(scene, [&](Recording& recording, FrameStats& stats) {
            shot_.jitter = jitter;
            shot_.sample_index = sample_index_;
            const Lit lit = passes_->draw(recording, shot_, settings_, depths_, stats);
            for (const auto& [portal, camera] : cameras_) {
                if (!camera.lit.radiance) continue;
                Pass pass = Pass(recording).writes(lit.surfaces);
                const Paste paste{pass.input(camera.lit.surfaces.buffer),
                                  camera.corner,
                                  camera.size,
                                  pass.input(camera.lit.radiance),
                                  pass.input(camera.lit.velocity),
                                  pass.output(lit.radiance),
                                  pass.output(lit.velocity),
                                  portal.row};
                pass.run_over(camera.size, programs_.compute("graph", "", &paste_), paste);
            }
            post_.run(
                recording, lit, {}, settings_, continuity, passes_->edited(),
                {fit(recording, picture_, recording.viewport.size, picture_format), uvec2(0), recording.viewport.size});
        });
    }

    void submit(const Scene* scene, const std::function<void(Recording&, FrameStats&)>& record) {
        Submission& submission = submissions_[next_++ % submissions_.size()];
        collect(submission);
        Recording recording{submission.commands, programs_, scratch_};
        FrameStats stats;
        submission.commands.begin();
        passes_->begin(recording, scene, stats);
        record(recording, stats);
        passes_->end(recording, submission.receipts.front());
        submission.start();
    }

    void collect(Submission& submission) {
        if (!submission.finish()) return;
        FrameStats stats;
        whole_ &= passes_->review(submission.receipts, stats);
    }

    bool collect_all() {
        for (std::size_t age = 0; age < submissions_.size(); ++age)
            collect(submissions_[(next_ + age) % submissions_.size()]);
        return std::exchange(whole_, true);
    }

    RenderSettings settings_;
    gpu::Device device_{std::getenv("FOLDSPACE_DEVICE") != nullptr ? std::getenv("FOLDSPACE_DEVICE") : "", false};
    Programs programs_{device_};
    GraphProgram paste_{paste_shader};
    std::deque<Submission> submissions_;
    std::size_t next_ = 0;
    gpu::Scratch scratch_;
    uint sample_index_ = 0;
    std::unique_ptr<Passes> passes_;
    std::map<ObjectId, PortalCamera> cameras_;
    DepthPyramids depths_;
    Post post_;
    gpu::Image picture_;
    Shot shot_;
    bool whole_ = true;
};

} // namespace

std::unique_ptr<Contender> camera_per_portal(Setting setting, const RenderSettings& settings) {
    return std::make_unique<CameraPerPortal>(std::move(setting), settings);
}

} // namespace fold::bench
