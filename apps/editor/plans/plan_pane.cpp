// A plan's mouse and keys.
#include "plans/plan_pane.hpp"

#include <foldspace/editing/workspace.hpp>

#include <QMouseEvent>

namespace fold::editor {
namespace {

constexpr double plan_click_pixels = 4;
constexpr double plan_reach_pixels = 7;
constexpr double scale_a_notch = 0.8;
constexpr double eighths_a_notch = 120;

} // namespace

PlanPane::PlanPane(Document& document, const Viewport& viewport, editing::PlanSide side,
                   std::shared_ptr<editing::Wireframe> wires)
    : document_(document), viewport_(viewport), wires_(std::move(wires)), plan_{side} {
    setObjectName(std::array{"Top", "Front", "Side"}.at(static_cast<std::size_t>(side)));
    setFocusPolicy(Qt::ClickFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(120, 60);
    document.listen([this](const Document::Update& update) {
        is_framed_ = is_framed_ && !update.replaced && !update.space;
        if (!is_framed_) plan_.centre.space = document_.space();
        QWidget::update();
    });
}

const editing::Wireframe& PlanPane::wires() {
    wires_->update(document_.scene());
    return *wires_;
}

Bounds PlanPane::outlined_bounds() {
    const Scene& scene = document_.scene();
    Bounds bounds;
    for (const ObjectId object : document_.outlined()) {
        if (scene.space(object) != plan_.centre.space) continue;
        const auto wire = wires().wires().find(object.row);
        bounds.add(wire != wires_->wires().end() ? wire->second.bounds : editing::bounds_in_space(scene, object));
    }
    return bounds;
}

void PlanPane::frame_selection() {
    constexpr double usual_reach = 5;
    Bounds bounds = outlined_bounds();
    const editing::FreeCamera& camera = viewport_.camera();
    const dvec3 focus = transform_point(camera.pose.space_from_local, {0, 0, -camera.focus});
    if (bounds.empty()) bounds = {focus - usual_reach, focus + usual_reach};
    plan_.frame(bounds);
    is_framed_ = isVisible();
    update();
}

void PlanPane::resizeEvent(QResizeEvent*) {
    plan_.size = dvec2(width(), height());
}

std::unique_ptr<editing::Shaping> PlanPane::pull_at_press(bool extrudes) {
    Scene& scene = document_.scene();
    const dvec3 toward_eye = plan_.axes()[2];
    const dvec2 pixel = pixel_of(pressed_);
    const auto is_held = [&](const dvec3& point) {
        return glm::distance(plan_.pixel_of(point), pixel) <= plan_reach_pixels;
    };
    for (const ObjectId object : document_.selected_brushes(plan_.centre.space)) {
        const std::vector<editing::Grip> grips = editing::grips_of(scene, object);
        // Corners that lie behind one another are pulled together.
        std::vector<dvec3> corners;
        for (const editing::Grip& grip : grips)
            if (grip.corners.size() == 1 && is_held(grip.point)) corners.push_back(grip.point);
        if (!corners.empty() && viewport_.options().craft == Craft::shape)
            return editing::pull_corners(scene, object, std::move(corners), {toward_eye});

        for (const editing::Grip& grip : grips) {
            if (!grip.side || std::abs(glm::dot(grip.side->normal, toward_eye)) > 1e-6) continue;
            const dvec3 held = plan_.point_at(pixel);
            const dvec3 along = glm::cross(grip.side->normal, toward_eye);
            const auto [first, last] =
                std::ranges::minmax(grip.side->corners, {}, [&](const dvec3& each) { return glm::dot(each, along); });
            const double height = glm::dot(held - grip.point, grip.side->normal);
            if (std::abs(height) <= plan_reach_pixels * plan_.pixel_metres && glm::dot(held - first, along) >= 0 &&
                glm::dot(held - last, along) <= 0)
                return editing::pull_side(scene, *grip.side, held, extrudes);
        }
    }
    return nullptr;
}

std::unique_ptr<editing::Shaping> PlanPane::shaping_at_press(Qt::KeyboardModifiers modifiers) {
    Scene& scene = document_.scene();
    const Viewport::Options& options = viewport_.options();
    const dvec3 toward_eye = plan_.axes()[2];
    const Bounds selected = outlined_bounds();
    editing::Spot spot{{plan_.point_at(pixel_of(pressed_)), plan_.centre.space}, toward_eye};
    if (options.craft == Craft::draw) {
        // A plan cannot say how deep, so the brush is as deep as what is selected, and beside it.
        const double depth = selected.empty() ? 0 : glm::dot(selected.size(), toward_eye);
        const double back = depth > 0 ? glm::dot(selected.low, toward_eye) : 0;
        spot.place.position += toward_eye * (back - glm::dot(spot.place.position, toward_eye));
        spot.object = document_.current();
        return editing::draw_brush(scene, spot, options.next_brush(scene), depth > 0 ? depth : 1);
    }
    if (selected.empty()) return nullptr;
    if (options.craft == Craft::clip)
        return editing::draw_clip(scene, document_.selected_brushes(plan_.centre.space), spot);
    if (auto pull = pull_at_press(modifiers.testFlag(Qt::ShiftModifier))) return pull;

    const QRectF covered(point_of(plan_.pixel_of(selected.low)), point_of(plan_.pixel_of(selected.high)));
    const QMarginsF reach(plan_reach_pixels, plan_reach_pixels, plan_reach_pixels, plan_reach_pixels);
    const std::optional<editing::Gizmo> movable = editing::gizmo_for(scene, document_.selection(), false);
    if (!movable || movable->pose.space != plan_.centre.space ||
        !covered.normalized().marginsAdded(reach).contains(pressed_))
        return nullptr;
    return editing::pull_objects(scene, movable->objects, spot.place.position, {toward_eye});
}

void PlanPane::give_up() {
    if (std::exchange(gesture_, Gesture::none) == Gesture::shape) document_.cancel_shaping();
    update();
}

bool PlanPane::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && gesture_ != Gesture::none) event->accept();
    return QWidget::event(event);
}

void PlanPane::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) give_up();
}

void PlanPane::focusOutEvent(QFocusEvent*) {
    give_up();
}

void PlanPane::mousePressEvent(QMouseEvent* event) {
    if (gesture_ != Gesture::none) return give_up();
    cursor_ = pressed_ = event->position();
    if (event->button() != Qt::LeftButton)
        gesture_ = Gesture::pan;
    else if (document_.is_editing())
        gesture_ = Gesture::press;
}

void PlanPane::mouseMoveEvent(QMouseEvent* event) {
    const dvec2 pixel = pixel_of(event->position());
    if (gesture_ == Gesture::pan) plan_.centre.position += plan_.point_at(pixel_of(cursor_)) - plan_.point_at(pixel);
    cursor_ = event->position();
    if (gesture_ == Gesture::press && QLineF(pressed_, cursor_).length() > plan_click_pixels) {
        std::unique_ptr<editing::Shaping> shaping = shaping_at_press(event->modifiers());
        gesture_ = shaping ? Gesture::shape : Gesture::marquee;
        if (shaping) document_.begin_shaping(std::move(shaping));
    }
    if (gesture_ == Gesture::shape)
        document_.continue_shaping(plan_.ray(pixel), viewport_.options().building_step(event->modifiers()));
    update();
}

void PlanPane::mouseReleaseEvent(QMouseEvent* event) {
    const Scene& scene = document_.scene();
    const Gesture ended = std::exchange(gesture_, Gesture::none);
    if (ended == Gesture::shape) document_.advance_shaping();
    if (ended == Gesture::marquee)
        document_.select_with(wires().within(scene, plan_, pixel_of(pressed_), pixel_of(cursor_)), event->modifiers());
    if (ended == Gesture::press)
        document_.select_with({wires().pick(scene, plan_, pixel_of(pressed_))}, event->modifiers());
    update();
}

void PlanPane::wheelEvent(QWheelEvent* event) {
    plan_.zoom(pixel_of(event->position()), std::pow(scale_a_notch, event->angleDelta().y() / eighths_a_notch));
    update();
}

} // namespace fold::editor
