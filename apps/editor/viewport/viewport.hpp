#pragma once

#include "viewport/mouse_look.hpp"
#include "viewport/overlay.hpp"
#include "viewport/pictures.hpp"
#include "viewport/trial.hpp"

#include <foldspace/editing/free_camera.hpp>

#include <QElapsedTimer>
#include <QSet>
#include <QWidget>

namespace fold::editor {

/// The rendered level with its overlay. It draws only when something has changed, and refines the picture when idle.
class Viewport final : public QWidget {
public:
    struct Options : Overlay::Options {
        DebugView debug_view = DebugView::none;
        bool trace = false; ///< Path-traces the picture whenever nothing moves.
        bool statistics = false;
        bool animate = false; ///< Runs the scene's time while editing.
        bool snap = false;
        editing::Snapping steps{0.25, 15, 0.1};
        BrushShape shape = BrushShape::box;
        std::string material = "blocks"; ///< The last that was dropped or chosen, which new brushes take.

        Brush next_brush(const Scene& scene) const;
        /// Brushes keep to the grid unless Ctrl is held.
        double building_step(Qt::KeyboardModifiers modifiers) const;
    };

    /// Without `presents` every picture is read back, and so is part of what `QWidget::grab` gives.
    Viewport(Document& document, bool presents);
    ~Viewport() override;

    std::function<void(const QPoint& on_screen)> menu_wanted;
    std::function<void(const Error&)> renderer_failed;
    std::function<void()> camera_moved = [] {};
    std::function<void()> picture_arrived = [] {};
    /// The picture is of the level as it is now, and will get no better.
    std::function<void()> settled = [] {};

    const Options& options() const { return options_; }
    void set_options(const Options& options);
    Pictures& pictures() { return pictures_; }
    /// Up to date with the level, and with the picture that is shown.
    const Overlay& overlay();
    /// Null while pictures are presented from the GPU.
    const QImage& picture() const { return frame_.image; }
    /// Whether the picture shown is of the camera and the level as they are now.
    bool is_current() const { return !stale_ && !awaited_; }

    const editing::FreeCamera& camera() const { return camera_; }
    void jump_to(const editing::FreeCamera& camera);
    void look_through(ObjectId camera);
    void frame_selection();

    /// Where new things go: at the pixel pinned, else under the cursor, else in the middle of the picture.
    editing::Spot spot(ObjectId ignore = {});
    void pin_spot(std::optional<QPoint> pixel) { pinned_ = pixel; }
    /// An image goes on the face there, as a material.
    void place_files(const QStringList& files);
    /// Gives the face there a material, or with `whole` its object. Making the material is part of the same undo step.
    void paint_with(const std::function<Result<std::string>()>& material, bool whole);

    void start_playing();
    void stop_playing();
    /// The level's, or while playing the game's.
    const Scene& shown_scene() const { return playing_ ? playing_->scene() : document_.scene(); }
    /// Ends a drag, if there is one, and puts its objects back.
    void cancel_drag();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent*) override;
    void resizeEvent(QResizeEvent*) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent*) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    enum class Gesture { none, press, drag, shape, marquee, look, orbit, pan };

    // Pictures
    void catch_up(const Document::Update& update);
    /// `moving` says that more changes are on their way, so that a quick picture is better than a good one.
    void invalidate(bool moving = false);
    void pump();
    int refinements_wanted() const;
    void take(Pictures::Drawn frame);
    void tick();
    void play(double seconds);
    void present();
    void paint_over_picture(QPainter& painter);
    void paint_captions(QPainter& painter) const;

    // Input
    bool claims(const QKeyEvent& event) const;
    dvec3 held_direction() const;
    void start_ticking();
    /// Takes the mouse for the player, until the focus goes or play stops.
    void capture_mouse();
    void free_mouse();
    void point_in_play(const QMouseEvent& event);
    void look(const QPointF& step);
    void press(const QMouseEvent& event);
    void begin_drag(Qt::KeyboardModifiers modifiers);
    void continue_drag(const QMouseEvent& event);
    void end_drag();
    void click(Qt::KeyboardModifiers modifiers);

    // Building
    QPoint spot_pixel() const;
    std::unique_ptr<editing::Shaping> shaping_at_press(Qt::KeyboardModifiers modifiers);
    std::unique_ptr<editing::Shaping> pull_at_press(const editing::Spot& spot, bool shift);
    void begin_crafting(Qt::KeyboardModifiers modifiers);
    void continue_crafting(const QMouseEvent& event);
    void advance_crafting();
    void end_marquee(Qt::KeyboardModifiers modifiers);
    void select_face_at_press();

    Document& document_;
    bool presents_;
    Options options_;
    editing::FreeCamera camera_;
    Camera optics_;
    double fly_speed_ = 5;
    bool cut_ = true;

    Pictures pictures_;
    Pictures::Drawn frame_;
    Eye drawn_eye_; ///< Of the frame on its way.
    Eye shown_eye_;
    Overlay overlay_;
    QString trouble_;
    bool stale_ = true;
    bool awaited_ = false;
    bool overlay_stale_ = true;
    bool coarse_ = false; ///< The last frame was drawn small.
    int divisor_ = 1;     ///< Of the width and the height, while moving.
    int refinements_ = 0;
    QElapsedTimer since_draw_;
    QElapsedTimer since_tick_;
    QTimer moving_;          ///< Runs until things have been still for a moment.
    QTimer awaiting_assets_; ///< Draws again while textures, skies or models are on their way to the GPU.
    QTimer ticks_;

    Gesture gesture_ = Gesture::none;
    Qt::MouseButton button_ = Qt::NoButton;
    QPointF pressed_;
    QPointF cursor_;
    std::optional<MouseLook> mouse_look_;
    QPointF unspent_look_;   ///< Motion so small that the gesture may still be a click.
    bool travelled_ = false; ///< The gesture is more than a click.
    QSet<int> keys_;
    std::optional<QPoint> pinned_;
    std::optional<editing::Handle> lit_;
    std::optional<editing::Picked> picked_;
    std::vector<ObjectId> seen_through_;
    std::optional<editing::Drag> drag_;
    editing::Lens shaping_lens_; ///< In the space of what is being shaped.
    std::optional<Trial> playing_;
};

} // namespace fold::editor
