// The viewport's camera and pictures.
#include "viewport/viewport.hpp"

#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/render/cameras.hpp>
#include <foldspace/scene/history.hpp>

#include <QGuiApplication>
#include <QPainter>

namespace fold::editor {
namespace {

constexpr int assets_poll_ms = 30;
constexpr int tick_ms = 16;
constexpr int still_ms = 250;
constexpr double longest_tick = 0.1;
/// While moving, the picture shrinks until a frame takes less than this.
constexpr qint64 slowest_frame_ms = 70;
/// Below this it grows again.
constexpr qint64 quick_frame_ms = 14;
constexpr int largest_divisor = 4;
constexpr int traced_paths = 1024;
/// Of a frame, what a pass must take to be listed.
constexpr double least_listed_share = 0.05;
constexpr double hurry_factor = 3;
/// In metres, what a new object's position is rounded to without snapping.
constexpr double finest_step = 0.01;

QString statistics_text(const FrameStats& stats, const QSize& size, const QString& device) {
    QString text = QString("%1\n%2 × %3\nGPU %4 ms, CPU %5 ms\n%L6 views\n%L7 occurrences\n%L8 triangles\n%L9 lights")
                       .arg(device)
                       .arg(size.width())
                       .arg(size.height())
                       .arg(stats.gpu_ms, 0, 'f', 1)
                       .arg(stats.cpu_ms, 0, 'f', 1)
                       .arg(stats.views)
                       .arg(stats.occurrences)
                       .arg(stats.triangles)
                       .arg(stats.lights);
    text += QString("\n%L1 MiB of video memory").arg(stats.video_memory_bytes >> 20);
    for (const PassTime& pass : stats.passes)
        if (pass.gpu_ms > stats.gpu_ms * least_listed_share)
            text += QString("\n%1 %2 ms").arg(qt(pass.name)).arg(pass.gpu_ms, 0, 'f', 1);
    return text;
}

} // namespace

Viewport::Viewport(Document& document, bool presents) : document_(document), presents_(presents) {
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAcceptDrops(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(160, 120);

    moving_.setSingleShot(true);
    moving_.callOnTimeout([this] { pump(); });
    awaiting_assets_.setSingleShot(true);
    awaiting_assets_.callOnTimeout([this] {
        // The exposure must not linger on what the level looked like without them.
        cut_ = cut_ || (!playing_ && !moving_.isActive());
        invalidate();
    });
    ticks_.setInterval(tick_ms);
    ticks_.callOnTimeout([this] { tick(); });
    pictures_.started = [this] {
        trouble_.clear();
        cut_ = true;
        divisor_ = pictures_.is_software() ? 3 : 1;
        invalidate();
    };
    pictures_.arrived = [this](Pictures::Drawn frame) { take(std::move(frame)); };
    pictures_.failed = [this](const Error& error) {
        trouble_ = qt(error.message);
        frame_ = {};
        awaited_ = false;
        cancel_drag();
        stop_playing();
        invalidate();
        renderer_failed(error);
    };
    document.listen([this](const Document::Update& update) { catch_up(update); });
    catch_up({.replaced = true});
    pictures_.start();
}

Viewport::~Viewport() = default;

void Viewport::set_options(const Options& options) {
    const Options old = std::exchange(options_, options);
    if (options.animate) start_ticking();
    if (old.animate && !options.animate && !playing_) {
        document_.scene().set_time(0);
        document_.changed();
    }
    if (old.debug_view != options.debug_view || old.trace != options.trace) {
        cut_ = true;
        invalidate();
    }
    overlay_stale_ = true;
    update();
}

void Viewport::catch_up(const Document::Update& update) {
    const Scene& scene = document_.scene();
    if (update.replaced) {
        optics_ = {};
        frame_ = {};
        const ObjectId camera = first_camera(scene);
        if (!camera) {
            const Camera fitted = framing_eye(scene, 1).camera;
            optics_ = {.exposure = fitted.exposure, .lift = fitted.lift};
        }
        if (camera)
            look_through(camera);
        else
            jump_to(editing::camera_for(scene, {}));
    }
    if (!scene.has_space(camera_.pose.space)) jump_to(editing::camera_for(scene, {}));
    if (update.content) invalidate(document_.activity() == Document::Activity::dragging);
    if (!update.content && !update.selection && !update.problems) return;
    overlay_stale_ = true;
    QWidget::update();
}

void Viewport::jump_to(const editing::FreeCamera& camera) {
    camera_ = camera;
    cut_ = true;
    invalidate();
}

void Viewport::look_through(ObjectId camera) {
    const Scene& scene = document_.scene();
    const Pose own = scene.pose(camera);
    const Eye eye = eye_of(scene, camera).value_or(Eye{{rigid_pose(own.space_from_local), own.space}});
    optics_ = eye.camera;
    // Blur would hide what is being edited.
    optics_.aperture = optics_.motion_blur = optics_.orthographic_height = 0;
    optics_.shift = vec2(0);
    jump_to({.pose = eye.pose, .focus = 5});
}

void Viewport::frame_selection() {
    const Scene& scene = document_.scene();
    const ObjectId current = document_.current();
    if (document_.selection().size() == 1 && scene.get<Portal>(current) != nullptr) {
        const Pose pose = editing::pose_facing(scene, document_.collision(), current);
        return jump_to({pose, glm::distance(pose.place().position, scene.pose(current).place().position)});
    }
    const bool is_space = scene.get<Space>(current) != nullptr;
    const SpaceId space = is_space  ? SpaceId{*scene.own_frame(current)}
                          : current ? scene.space(current)
                                    : camera_.pose.space;
    Bounds bounds = is_space || !current ? editing::space_bounds(scene, space) : Bounds();
    for (const ObjectId object : document_.selection())
        if (scene.space(object) == space) bounds.add(editing::bounds_in_space(scene, object));
    editing::FreeCamera framing = camera_;
    framing.frame(bounds, space, optics_.fov_degrees);
    jump_to(bounds.empty() ? editing::camera_for(scene, space) : framing);
}

const Overlay& Viewport::overlay() {
    if (!std::exchange(overlay_stale_, false)) return overlay_;
    // It goes with the picture that is shown, which may be behind the camera.
    const bool shown = !frame_.size.isEmpty() && document_.scene().has_space(shown_eye_.pose.space);
    const Eye eye = shown ? shown_eye_ : Eye{camera_.pose, optics_};
    overlay_.compute(document_, {eye.pose, eye.camera.fov_degrees, dvec2(width(), height())}, camera_.focus, options_,
                     seen_through_);
    return overlay_;
}

QPoint Viewport::spot_pixel() const {
    const QPoint cursor = mapFromGlobal(QCursor::pos());
    return pinned_.value_or(underMouse() && rect().contains(cursor) ? cursor : rect().center());
}

editing::Spot Viewport::spot(ObjectId ignore) {
    const QPoint pixel = spot_pixel();
    const editing::Lens& lens = overlay().lens();
    return editing::snapped(editing::spot_at(document_.scene(), document_.collision(), lens, pixel_of(pixel), ignore),
                            options_.snap ? options_.steps.metres : finest_step);
}

void Viewport::place_files(const QStringList& files) {
    if (!document_.is_editing()) return;
    if (files.size() == 1 && is_image_file(files.front()))
        return paint_with([&] { return editing::material_of_image(document_.level(), file_path(files.front())); },
                          QGuiApplication::queryKeyboardModifiers().testFlag(Qt::ShiftModifier));
    QGuiApplication::setOverrideCursor(Qt::WaitCursor);
    const editing::Spot where = spot();
    Edited placed;
    std::optional<Error> refused;
    Transaction transaction(document_.scene(), files.size() == 1 ? "Add File" : "Add Files");
    for (const QString& file : files) {
        const Result<ObjectId> object = editing::add_file(document_.level(), file_path(file), where);
        if (object) placed.made.push_back(*object);
        if (!object) refused = object.error();
    }
    transaction.commit();
    document_.done(Result<Edited>(placed));
    if (refused) document_.report(*refused);
    QGuiApplication::restoreOverrideCursor();
}

void Viewport::invalidate(bool moving) {
    stale_ = true;
    if (moving) moving_.start(still_ms);
    if (frame_.size.isEmpty()) {
        overlay_stale_ = true;
        update();
    }
    QMetaObject::invokeMethod(
        this, [this] { pump(); }, Qt::QueuedConnection);
}

int Viewport::refinements_wanted() const {
    if (options_.trace && !playing_) return traced_paths - 1;
    if (shown_scene().bounces()) return pictures_.is_software() ? 8 : 48;
    return pictures_.is_software() ? 3 : 16;
}

void Viewport::pump() {
    if (stale_) {
        document_.set_space(camera_.pose.space);
        camera_moved();
    }
    if (!pictures_.is_ready() || !isVisible() || document_.activity() == Document::Activity::loading) return;
    const bool moving = moving_.isActive();
    if (stale_ || (coarse_ && !moving)) {
        const int divisor = moving ? divisor_ : 1;
        // A canvas takes a picture of its own size, which the renderer enlarges.
        const int shrinking = pictures_.is_presenting() ? 1 : divisor;
        const QSize pixels = (size() * devicePixelRatioF() / shrinking).expandedTo({1, 1});
        const double seconds = since_draw_.isValid() ? static_cast<double>(since_draw_.elapsed()) / 1000 : 0;
        drawn_eye_ = playing_ ? playing_->game().take_eye()
                              : Eye{camera_.pose, optics_, std::exchange(camera_.crossed, std::nullopt)};
        drawn_eye_.cut |= std::exchange(cut_, false);
        stale_ = false;
        awaited_ = true;
        // Rays are too slow for a CPU to move by.
        const BounceQuality on_a_cpu = moving || playing_ ? BounceQuality::off : BounceQuality::low;
        const bool lacks_rays = options_.trace || (pictures_.is_software() && shown_scene().bounces());
        coarse_ = divisor > 1 || (moving && lacks_rays);
        refinements_ = refinements_wanted();
        since_draw_.start();
        return pictures_.draw(shown_scene(), drawn_eye_,
                              {.width = static_cast<std::uint32_t>(pixels.width()),
                               .height = static_cast<std::uint32_t>(pixels.height()),
                               .debug_view = options_.debug_view,
                               .frame_seconds = std::clamp(seconds, 0.001, longest_tick),
                               .resolution = static_cast<double>(shrinking) / divisor,
                               .live = true,
                               .bounce = pictures_.is_software() ? on_a_cpu : BounceQuality::medium,
                               .trace = options_.trace && !moving && !playing_});
    }
    if (frame_.stats.assets_pending > 0) {
        if (!awaiting_assets_.isActive()) awaiting_assets_.start(assets_poll_ms);
        return;
    }
    if (moving) return;
    if (refinements_ <= 0) return settled();
    // A few at a time, so that the next edit does not wait long.
    const int count = pictures_.is_software() || options_.trace ? 1 : 4;
    refinements_ -= count;
    pictures_.refine(count);
}

void Viewport::take(Pictures::Drawn frame) {
    if (std::exchange(awaited_, false)) {
        overlay_stale_ |=
            frame_.size.isEmpty() || shown_eye_.pose != drawn_eye_.pose || shown_eye_.camera != drawn_eye_.camera;
        shown_eye_ = drawn_eye_;
        if (moving_.isActive() && (coarse_ || divisor_ == 1) && frame.stats.pipelines_compiled == 0) {
            if (since_draw_.elapsed() > slowest_frame_ms) divisor_ = std::min(divisor_ + 1, largest_divisor);
            if (since_draw_.elapsed() < quick_frame_ms) divisor_ = std::max(divisor_ - 1, 1);
        }
    }
    frame_ = std::move(frame);
    picture_arrived();
    // The next frame is about to take this one's place on the GPU.
    pictures_.is_presenting() ? present() : update();
    pump();
}

void Viewport::start_ticking() {
    if (ticks_.isActive()) return;
    ticks_.start();
    since_tick_.start();
}

void Viewport::tick() {
    const double seconds = std::min(static_cast<double>(since_tick_.restart()) / 1000, longest_tick);
    if (playing_) return play(seconds);
    const dvec3 held = held_direction();
    const bool hurried = keys_.contains(Qt::Key_Shift);
    Scene& scene = document_.scene();
    if (held != dvec3(0)) {
        camera_.fly(*scene.topology(), glm::normalize(held) * fly_speed_ * (hurried ? hurry_factor : 1) * seconds);
        travelled_ = true;
        invalidate(true);
    }
    // Time stands still under a drag, which is worked out from how things were when it began.
    if (options_.animate && document_.is_editing() && gesture_ != Gesture::press) {
        scene.set_time(scene.time() + seconds);
        overlay_stale_ = true;
        invalidate(true);
    }
    if (keys_.isEmpty() && !options_.animate) ticks_.stop();
}

void Viewport::resizeEvent(QResizeEvent*) {
    overlay_stale_ = true;
    invalidate(!frame_.size.isEmpty());
}

void Viewport::present() {
    pictures_.present(frame_.size.isEmpty(), [this](QPainter& painter) { paint_over_picture(painter); });
}

void Viewport::paintEvent(QPaintEvent*) {
    if (pictures_.is_presenting()) return present();
    QPainter painter(this);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    if (frame_.image.isNull())
        painter.fillRect(rect(), palette().base());
    else
        painter.drawImage(rect(), frame_.image);
    paint_over_picture(painter);
}

void Viewport::paint_over_picture(QPainter& painter) {
    painter.setRenderHint(QPainter::Antialiasing);
    if (playing_) {
        painter.save();
        painter.scale(1 / devicePixelRatioF(), 1 / devicePixelRatioF());
        playing_->paint(painter);
        painter.restore();
    } else {
        overlay().paint(painter, lit_);
    }
    if (gesture_ == Gesture::marquee) paint_marquee(painter, pressed_, cursor_);
    paint_captions(painter);
}

void Viewport::paint_captions(QPainter& painter) const {
    const QRectF inside = QRectF(rect()).adjusted(11, 8, -11, -8);
    const QColor plain = palette().color(QPalette::Text);
    const QString space = label_of(shown_scene(), (frame_.size.isEmpty() ? camera_.pose : shown_eye_.pose).space);
    paint_plate(painter, inside, Qt::AlignTop | Qt::AlignLeft, playing_ ? "Playing in " + space : space, plain);
    if (!trouble_.isEmpty())
        return paint_plate(painter, inside, Qt::AlignCenter, trouble_ + "\nView ▸ Restart Renderer tries again.",
                           error_color);
    if (frame_.size.isEmpty()) return paint_plate(painter, inside, Qt::AlignCenter, "Drawing…", plain);
    if (options_.trace && !playing_ && !coarse_)
        paint_plate(painter, inside, Qt::AlignBottom | Qt::AlignRight,
                    QString("%L1 of %L2 paths").arg(traced_paths - refinements_).arg(traced_paths), plain);
    if (options_.statistics)
        paint_plate(painter, inside, Qt::AlignTop | Qt::AlignRight,
                    statistics_text(frame_.stats, frame_.size, pictures_.device_name()), plain);
    if (!frame_.stats.warnings.empty())
        paint_plate(painter, inside, Qt::AlignBottom | Qt::AlignLeft, qt(frame_.stats.warnings.front()), warning_color);
    else if (document_.level().path().empty() && !document_.is_modified() && !playing_)
        paint_plate(painter, inside, Qt::AlignBottom | Qt::AlignHCenter,
                    "Press B and drag to build, or right-click to add a room.", plain);
}

} // namespace fold::editor
