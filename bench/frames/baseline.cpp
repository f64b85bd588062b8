#include "contender.hpp"

#include "render/common/images.hpp"
#include "render/common/submission.hpp"
#include "render/passes.hpp"
#include "render/post/post.hpp"
#include "render/window/presenter.hpp"

#include <cstdlib>
#include <utility>

namespace fold::bench {
namespace {

using namespace render;

/// Notes at each pixel the portal that the main camera met there, as a stencil would.
constexpr const char* stencil_shader = R"(
#include "common/samples.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    Uints stencil;
};

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, viewport.size))) return;
    uint flags = pass.surfaces.at[sample_of_pixel(pixel)].view_and_flags;
    stencil.at[pixel_index(pixel)] = has(flags, surface_closed) ? viewport.sights.at[view_in(flags)].portal_row : none;
}
)";

/// Copies one camera's picture into its portal's pixels of the main one.
constexpr const char* paste_shader = R"(
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant, scalar) uniform Push {
    Uints stencil;
    Uvec2s main_visible;
    Uints main_velocities;
    uvec2 corner;
    uvec2 main_size;
    uint radiance;
    uint target;
    uint portal_row;
};

void main() {
    uvec2 own = gl_GlobalInvocationID.xy;
    uvec2 pixel = corner + own;
    if (any(greaterThanEqual(own, viewport.size)) || any(greaterThanEqual(pixel, main_size))) return;
    uint index = pixel.y * main_size.x + pixel.x;
    if (stencil.at[index] != portal_row) return;
    imageStore(targets[target], ivec2(pixel), texelFetch(textures[radiance], ivec2(own), 0));
    main_velocities.at[index] = pass.velocities.at[pixel_index(own)];
    main_visible.at[index] = pass.visible.at[pixel_index(own)];
}
)";

struct PastePush {
    std::uint64_t stencil;
    std::uint64_t main_visible;
    std::uint64_t main_velocities;
    uvec2 corner;
    uvec2 main_size;
    uint radiance;
    uint target;
    uint portal_row;
};

class CameraPerPortal final : public Contender {
public:
    CameraPerPortal(Setting setting, const RenderSettings& settings)
        : Contender(std::move(setting)), settings_(settings) {
        add_samplers(device_);
        settings_.depth = 0;
        settings_.live = true;
        for (Submission& submission : submissions_) submission.commands.stop_timing();
    }

    FrameStats finish() override {
        while (!collect_all()) submit(nullptr, Continuity::redrawn);
        return {.video_memory_bytes = device_.allocator().used_bytes()};
    }

    Image picture() override {
        finish();
        return Presenter(device_, programs_, scratch_).read_back({picture_, size_of(picture_)}, {});
    }

private:
    struct PortalCamera {
        DepthPyramids depths;
        uvec2 size{0}; ///< It only grows, so that its targets are seldom made again.
    };
    /// What the portals' cameras are pasted into.
    struct MainPicture {
        Lit lit;
        gpu::Buffer stencil;
    };

    void draw(const Scene& scene, const Eye& eye) override {
        const bool first = !passes_;
        if (first) passes_ = std::make_unique<Passes>(scene);
        passes_->loading().textures = Loading::Textures::compressed;
        const uint sample_index = first ? 0 : shot_.sample_index + 1;
        shot_ = {.topology = scene.topology(),
                 .previous_topology = first ? scene.topology() : shot_.topology,
                 .eye = eye.pose,
                 .previous_space_from_eye = first ? eye.pose.space_from_local : shot_.eye.space_from_local,
                 .jitter = Post::jitter(settings_, sample_index),
                 .sample_index = sample_index};
        submit(&scene, first ? Continuity::cut : Continuity::next);
    }

    void submit(const Scene* scene, Continuity continuity) {
        Submission& submission = submissions_[next_];
        next_ = 1 - next_;
        collect(submission);
        const uvec2 size(settings_.width, settings_.height);
        const Lens lens{size, dvec2(size) / 2.0, size.y / 2.0 / std::tan(glm::radians(shot_.camera.fov_degrees) / 2)};
        const ViewTree tree = build_view_tree(*shot_.topology, shot_.eye, lens, 0, settings_.view_budget);
        submission.receipts.resize(tree.views.size());
        submission.commands.begin();

        Recording recording{submission.commands, programs_, scratch_};
        FrameStats unused;
        post_.begin_frame(recording, continuity);
        passes_->begin(recording, scene, unused);
        const MainPicture main{passes_->draw(recording, shot_, settings_, depths_, unused),
                               scratch_.buffer(recording.commands, recording.pixel_count() * sizeof(uint))};
        Pass marking = Pass(recording).reads(main.lit.surfaces);
        marking.run_over(size, programs_.compute("graph", "", &stencil_), marking.output(main.stencil));
        passes_->end(recording, submission.receipts.front());
        for (std::size_t index = 1; index < tree.views.size(); ++index)
            draw_camera(submission.commands, tree.views[index], lens.focal, main, submission.receipts[index]);
        const auto picture = [&]() -> const gpu::Image& { return fit(recording, picture_, size, picture_format); };
        post_.run(recording, main.lit, {}, settings_, continuity, passes_->edited(), {picture, uvec2(0), size});
        submission.start();
        scratch_.age();
    }

    /// Its lens is the part of the main camera's that covers its opening.
    void draw_camera(gpu::Commands& commands, const View& view, double focal, const MainPicture& main,
                     Receipt& receipt) {
        const Opening& entry = (*shot_.topology)[view.entry];
        PortalCamera& camera = cameras_[entry.portal];
        const uvec2 main_size(settings_.width, settings_.height);
        const uvec2 corner(glm::max(view.low - 1.0, 0.0));
        const uvec2 needed = uvec2(view.high + 2.0) - corner;
        camera.size = glm::max(camera.size, (needed + shader::tile_side - 1U) / shader::tile_side * shader::tile_side);

        Shot shot = shot_;
        shot.eye = {view.space_from_eye, view.space};
        shot.previous_space_from_eye = entry.exit_from_entry * shot_.previous_space_from_eye;
        const dvec2 off_centre = dvec2(corner) + (dvec2(camera.size) - dvec2(main_size)) / 2.0;
        shot.camera.fov_degrees = glm::degrees(2 * std::atan(camera.size.y / 2.0 / focal));
        shot.camera.shift = off_centre * dvec2(1, -1) / static_cast<double>(camera.size.y);
        shot.previous_camera = shot.camera;
        RenderSettings settings = settings_;
        settings.width = camera.size.x;
        settings.height = camera.size.y;
        // One room has too little in it to repay a second phase of culling.
        settings.optimisations.occlusion_culling = false;

        Recording recording{commands, programs_, scratch_};
        FrameStats unused;
        passes_->begin(recording, nullptr, unused);
        const Lit lit = passes_->draw(recording, shot, settings, camera.depths, unused);
        Pass pass = Pass(recording).reads(lit.visible, lit.velocity);
        const PastePush push{.stencil = pass.input(main.stencil),
                             .main_visible = pass.output(main.lit.visible.buffer),
                             .main_velocities = pass.output(main.lit.velocity.buffer),
                             .corner = corner,
                             .main_size = main_size,
                             .radiance = pass.input(lit.radiance),
                             .target = pass.output(main.lit.radiance),
                             .portal_row = entry.portal.row};
        pass.run_over(camera.size, programs_.compute("graph", "", &paste_), push);
        passes_->end(recording, receipt);
    }

    void collect(Submission& submission) {
        FrameStats unused;
        if (submission.finish()) whole_ &= passes_->review(submission.receipts, unused);
    }

    bool collect_all() {
        collect(submissions_[next_]);
        collect(submissions_[1 - next_]);
        return std::exchange(whole_, true);
    }

    RenderSettings settings_;
    gpu::Device device_{std::getenv("FOLDSPACE_DEVICE") != nullptr ? std::getenv("FOLDSPACE_DEVICE") : "", false};
    Programs programs_{device_};
    GraphProgram stencil_{stencil_shader};
    GraphProgram paste_{paste_shader};
    std::array<Submission, 2> submissions_{Submission(device_), Submission(device_)};
    std::size_t next_ = 0;
    gpu::Scratch scratch_;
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
