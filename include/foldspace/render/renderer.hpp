#pragma once

#include <foldspace/assets/overlay.hpp>
#include <foldspace/render/frame_stats.hpp>
#include <foldspace/render/picture.hpp>
#include <foldspace/render/settings.hpp>
#include <foldspace/render/window.hpp>
#include <foldspace/scene/scene.hpp>

namespace fold {

/// Where a picture is taken from.
struct Eye {
    Pose pose; ///< It looks along −Z. A uniform scale changes the unit of depth.
    Camera camera;
    /// The map from the space of the last frame's eye, when it has crossed openings since: `Route::end_from_start`.
    /// Motion, anti-aliasing and exposure then carry on unbroken.
    std::optional<dmat4> crossed;
    /// It jumped: nothing carries on from the last frame.
    bool cut = false;
    /// The eye's own body, with all under it. The eye does not see it directly, but sees it through openings and in
    /// mirrors, and sees its shadow.
    ObjectId avatar;
    /// What the eye carries, with all under it. Seen directly it is in front of everything else, and no opening cuts
    /// it. It is lit where it is. Put it in the eye's space.
    ObjectId held;
};

/// One eye's part of a frame. It has a history and an exposure of its own, which go with its place in the list.
struct ViewportDef {
    Eye eye;
    uvec2 corner{0}; ///< The upper left of its rectangle of the picture, in pixels.
    uvec2 size{0};
    /// If set, it has no rectangle. It is drawn first, at this image's size, and materials that have the image as a
    /// texture show the result in its place from then on. The image itself does not change.
    std::shared_ptr<const Image> screen;
};

struct RendererDef {
    /// Part of a device's name. Empty takes $FOLDSPACE_DEVICE, or else the best one.
    std::string device;
    /// Turns on Vulkan's validation, as $FOLDSPACE_VALIDATE does. Any message from it then fails the frame.
    /// New video memory is also filled with rubbish, where the host can reach it.
    bool validate = false;
    /// Loads what `Renderer::attach` needs to present from the GPU.
    bool presents = false;
};

/// Draws scenes on the GPU. It keeps a copy of the last scene that it drew, and sends only what changed.
/// A bad argument, or asking for a frame before any is drawn ("no-frame"), fails that call alone. After any other
/// error, such as "device-lost" or "out-of-video-memory", every call fails: make a new renderer.
class Renderer {
public:
    /// With no usable device, the error lists those found and what each lacks. If a GPU is refused and another device
    /// is taken in its place, every frame's `FrameStats::warnings` says which and why.
    static Result<Renderer> create(const RendererDef& def = {});
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    const std::string& device_name() const;
    /// Whether the device is a driver that runs on the CPU.
    bool is_software() const;

    /// Does a little of what a scene needs before it can be drawn with no hitch: pipelines, textures and meshes. It
    /// returns the share that is done, so call it once for each frame of a loading screen until that is 1.
    Result<double> prepare(const Scene& scene, const RenderSettings& settings);

    /// Takes the scene and the eye as the previous frame's without drawing, so that the next frame has velocity.
    Result<> prime(const Scene& scene, const Eye& eye);

    /// Starts a frame and returns without waiting for it, unless two are in flight already.
    Result<> draw(const Scene& scene, const Eye& eye, const RenderSettings& settings);

    /// The same two for up to 16 viewports in one frame, which share the scene's upload, lights and shadows.
    /// `settings` gives the whole picture's size. Later rectangles cover earlier ones, and the rest is black.
    Result<> prime_viewports(const Scene& scene, std::span<const ViewportDef> viewports);
    Result<> draw_viewports(const Scene& scene, std::span<const ViewportDef> viewports, const RenderSettings& settings);

    /// Draws the last frame's instant `count` more times, so that anti-aliasing converges.
    Result<> refine(int count);

    /// Gives `present` a window, in place of any earlier one. The window must last until the renderer is destroyed or
    /// is given another, and an empty `WindowDef` is none. Returns whether pictures reach it without being read back.
    Result<bool> attach(WindowDef window);
    /// Until the next `draw`, `present` and `screenshot` have a black picture of this size. It needs no scene.
    Result<> clear(uvec2 size);
    /// Shows the last frame in the window with an overlay on it, and does not wait for the frame. Draw at the window's
    /// size: any other is stretched. With no window that can show it, that call alone fails, with "no-window".
    Result<> present(const Overlay& overlay = {}, bool vsync = true);

    /// The rest wait for the last frame. One that ran out of room is first drawn again with more.

    /// Exposed, tone-mapped and sRGB.
    Result<Image> picture();
    /// What `present` shows. It needs no window.
    Result<Image> screenshot(const Overlay& overlay);
    /// A frame that had another `RenderSettings::resolution` is first drawn again at its full size.
    Result<Layers> layers();
    Result<FrameStats> stats();

    /// The stats of the frames that have finished since the last call, of which the latest 1,024 are kept.
    /// It does not wait.
    std::vector<FrameStats> finished_frames();

private:
    struct State;
    explicit Renderer(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

} // namespace fold
