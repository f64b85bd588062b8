// The viewport's mouse, keys and drops.
#include "viewport/viewport.hpp"

#include "widgets/text.hpp"

#include <QMimeData>
#include <QMouseEvent>

namespace fold::editor {
namespace {

using editing::Handle;

constexpr double radians_a_pixel = 0.005;
constexpr double playing_radians_a_pixel = radians_a_pixel / 2;
constexpr double click_pixels = 5;
/// Qt counts a wheel's turn in eighths of a degree.
constexpr double wheel_notch = 120;
constexpr double speed_a_notch = 1.25;
constexpr double distance_a_notch = 0.85;

QStringList local_files(const QMimeData& data) {
    QStringList files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile()) files << url.toLocalFile();
    return files;
}

} // namespace

bool Viewport::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && claims(*static_cast<QKeyEvent*>(event))) event->accept();
    if (presents_ && (event->type() == QEvent::Show || event->type() == QEvent::Hide))
        pictures_.present_over(event->type() == QEvent::Show ? this : nullptr);
    if (event->type() == QEvent::Show) invalidate();
    return QWidget::event(event);
}

/// While flying or playing, letters steer and are not shortcuts.
bool Viewport::claims(const QKeyEvent& event) const {
    if (event.key() == Qt::Key_Escape) return playing_ || gesture_ != Gesture::none;
    return (playing_ || gesture_ == Gesture::look) && event.key() < Qt::Key_Escape &&
           !event.modifiers().testFlag(Qt::ControlModifier);
}

dvec3 Viewport::held_direction() const {
    const bool letters = playing_ || gesture_ == Gesture::look;
    const auto held = [&](int letter, int other) {
        return (letters && keys_.contains(letter)) || keys_.contains(other) ? 1.0 : 0.0;
    };
    if (gesture_ == Gesture::drag || gesture_ == Gesture::shape) return dvec3(0);
    return {held(Qt::Key_D, Qt::Key_Right) - held(Qt::Key_A, Qt::Key_Left),
            held(Qt::Key_E, Qt::Key_PageUp) - held(Qt::Key_Q, Qt::Key_PageDown),
            held(Qt::Key_S, Qt::Key_Down) - held(Qt::Key_W, Qt::Key_Up)};
}

void Viewport::keyPressEvent(QKeyEvent* event) {
    if (event->isAutoRepeat()) return;
    if (event->key() == Qt::Key_Escape) {
        cancel_drag();
        return stop_playing();
    }
    if (playing_) playing_->key(*event);
    keys_.insert(event->key());
    start_ticking();
}

void Viewport::keyReleaseEvent(QKeyEvent* event) {
    if (event->isAutoRepeat()) return;
    if (playing_) playing_->key(*event);
    keys_.remove(event->key());
}

void Viewport::focusOutEvent(QFocusEvent*) {
    keys_.clear();
    if (playing_) playing_->let_go();
    cancel_drag();
    free_mouse();
    if (gesture_ == Gesture::look) gesture_ = Gesture::none;
}

void Viewport::capture_mouse() {
    if (mouse_look_) return;
    grabMouse(Qt::BlankCursor);
    mouse_look_.emplace(*this, std::nullopt, [this](const QPointF& step) {
        playing_->turn(-pixel_of(step) * glm::degrees(playing_radians_a_pixel));
    });
}

void Viewport::free_mouse() {
    mouse_look_.reset();
    releaseMouse();
}

void Viewport::look(const QPointF& step) {
    unspent_look_ += step;
    travelled_ |= QLineF({}, unspent_look_).length() > click_pixels;
    if (!travelled_) return;
    const dvec2 turn = -pixel_of(std::exchange(unspent_look_, {})) * radians_a_pixel;
    camera_.look(turn.x, turn.y);
    invalidate(true);
}

void Viewport::mousePressEvent(QMouseEvent* event) {
    if (playing_) return mouse_look_ || playing_->is_in_widgets() ? point_in_play(*event) : capture_mouse();
    if (gesture_ == Gesture::drag && event->button() == Qt::RightButton) return cancel_drag();
    if (gesture_ == Gesture::shape) return event->button() == Qt::LeftButton ? advance_crafting() : cancel_drag();
    if (gesture_ != Gesture::none) return;
    button_ = event->button();
    cursor_ = pressed_ = event->position();
    travelled_ = false;
    const bool shift = event->modifiers().testFlag(Qt::ShiftModifier);
    if (button_ == Qt::RightButton) {
        gesture_ = Gesture::look;
        unspent_look_ = {};
        mouse_look_.emplace(*this, pressed_, [this](const QPointF& step) { look(step); });
    } else if (button_ == Qt::MiddleButton || event->modifiers().testFlag(Qt::AltModifier)) {
        gesture_ = shift ? Gesture::pan : Gesture::orbit;
    } else if (button_ == Qt::LeftButton && document_.is_editing()) {
        press(*event);
    }
}

void Viewport::press(const QMouseEvent& event) {
    const Overlay& shown = overlay();
    const dvec2 pixel = pixel_of(event.position());
    gesture_ = Gesture::press;
    lit_ = editing::handle_at(shown.handles(), pixel);
    picked_ = editing::pick(document_.scene(), document_.collision(), shown.views(), shown.markers(), pixel);
}

void Viewport::click(Qt::KeyboardModifiers modifiers) {
    const bool adding = modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
    std::vector<ObjectId> selection = adding ? document_.selection() : std::vector<ObjectId>();
    if (picked_) {
        seen_through_ = picked_->portals;
        if (std::erase(selection, picked_->object) == 0) selection.push_back(picked_->object);
    }
    overlay_stale_ = true;
    update();
    document_.select(std::move(selection));
    select_face_at_press();
}

void Viewport::begin_drag(Qt::KeyboardModifiers modifiers) {
    Scene& scene = document_.scene();
    gesture_ = Gesture::none;
    if (!document_.is_editing()) return;
    if (options_.craft != Craft::none) return begin_crafting(modifiers);
    gesture_ = Gesture::marquee;
    if (!lit_ && (!picked_ || !scene.contains(picked_->object))) return;
    if (!lit_) {
        // Holding any part of a selected folder drags the folder.
        ObjectId above = picked_->object;
        while (above && !document_.is_selected(above)) above = scene.parent(above);
        if (!above) return;
        seen_through_ = picked_->portals;
        if (!overlay().gizmo() || overlay().gizmo()->pose.space != scene.space(picked_->object))
            document_.select({picked_->object});
    }
    const Overlay& shown = overlay();
    if (!shown.gizmo()) return;
    const Handle body{modifiers.testFlag(Qt::ShiftModifier) ? Handle::Kind::surface : Handle::Kind::body};
    drag_.emplace(scene, document_.collision(),
                  editing::DragDef{.gizmo = *shown.gizmo(),
                                   .handle = lit_.value_or(body),
                                   .eye = shown.lens(),
                                   .route = lit_ ? shown.gizmo_route() : picked_->route,
                                   .pixel = pixel_of(pressed_),
                                   .depth = picked_ ? picked_->depth : 1});
    gesture_ = Gesture::drag;
    document_.set_activity(Document::Activity::dragging);
}

void Viewport::continue_drag(const QMouseEvent& event) {
    // Brushes that are off the grid leave gaps.
    const bool usually_snaps = options_.snap || document_.scene().get<Brush>(document_.current()) != nullptr;
    const bool snap = usually_snaps != event.modifiers().testFlag(Qt::ControlModifier);
    const Result<bool> exact = drag_->update(pixel_of(event.position()), snap ? options_.steps : editing::Snapping());
    if (exact && !*exact) document_.say("That would need shear. The nearest rotation and scale are used.", false);
    document_.done(exact);
}

void Viewport::end_drag() {
    drag_.reset();
    gesture_ = Gesture::none;
    document_.set_activity(Document::Activity::editing);
}

void Viewport::cancel_drag() {
    if (drag_) end_drag();
    if (gesture_ != Gesture::shape && gesture_ != Gesture::marquee) return;
    gesture_ = Gesture::none;
    document_.cancel_shaping();
    overlay_stale_ = true;
    update();
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
    if (mouse_look_) return mouse_look_->follow(event->position());
    if (playing_) return point_in_play(*event);
    if (gesture_ == Gesture::none) {
        const auto handle = editing::handle_at(overlay().handles(), pixel_of(event->position()));
        if (std::exchange(lit_, handle) != handle) update();
        return;
    }
    travelled_ |= QLineF(pressed_, event->position()).length() > click_pixels;
    if (!travelled_) return;
    if (gesture_ == Gesture::press) begin_drag(event->modifiers());
    if (gesture_ == Gesture::drag) return continue_drag(*event);
    if (gesture_ == Gesture::shape) return continue_crafting(*event);

    const auto topology = document_.scene().topology();
    const dvec2 step = pixel_of(event->position() - cursor_);
    cursor_ = event->position();
    if (gesture_ == Gesture::marquee) return update();
    const double metres_a_pixel = 2 * camera_.focus * std::tan(glm::radians(optics_.fov_degrees) / 2) / height();
    if (gesture_ == Gesture::orbit) camera_.orbit(*topology, -step.x * radians_a_pixel, -step.y * radians_a_pixel);
    if (gesture_ == Gesture::pan) camera_.fly(*topology, dvec3(-step.x, step.y, 0) * metres_a_pixel);
    if (gesture_ != Gesture::none) invalidate(true);
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
    if (playing_) return point_in_play(*event);
    if (event->button() != button_) return;
    const Gesture ended = std::exchange(gesture_, Gesture::none);
    if (ended == Gesture::look) mouse_look_.reset();
    if (ended == Gesture::drag) {
        drag_->commit();
        end_drag();
    }
    if (ended == Gesture::shape) advance_crafting();
    if (ended == Gesture::marquee) end_marquee(event->modifiers());
    if (ended == Gesture::press) click(event->modifiers());
    if (ended == Gesture::look && !travelled_) menu_wanted(event->globalPosition().toPoint());
}

void Viewport::wheelEvent(QWheelEvent* event) {
    const double notches = event->angleDelta().y() / wheel_notch;
    if (playing_ || gesture_ == Gesture::drag || gesture_ == Gesture::shape) return;
    if (gesture_ == Gesture::look) {
        fly_speed_ = std::clamp(fly_speed_ * std::pow(speed_a_notch, notches), 0.1, 1e4);
        travelled_ = true;
        return document_.say(QString("Flying at %1 m/s.").arg(fly_speed_, 0, 'f', 1), false);
    }
    camera_.dolly(*document_.scene().topology(), std::pow(distance_a_notch, notches));
    invalidate(true);
}

void Viewport::dragEnterEvent(QDragEnterEvent* event) {
    if (!document_.is_editing() ||
        (local_files(*event->mimeData()).isEmpty() && !event->mimeData()->hasFormat(material_mime_type)))
        return;
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void Viewport::dropEvent(QDropEvent* event) {
    // A file manager would delete the file after a move.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    pin_spot(event->position().toPoint());
    if (event->mimeData()->hasFormat(material_mime_type))
        paint_with([&] { return event->mimeData()->data(material_mime_type).toStdString(); },
                   event->modifiers().testFlag(Qt::ShiftModifier));
    else
        place_files(local_files(*event->mimeData()));
    pin_spot(std::nullopt);
    setFocus();
}

} // namespace fold::editor
