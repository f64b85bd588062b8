// The viewport's tools for brushes, its marquee, and materials that are dropped on it.
#include "viewport/viewport.hpp"

#include "widgets/text.hpp"

#include <foldspace/editing/workspace.hpp>
#include <foldspace/scene/history.hpp>

namespace fold::editor {
namespace {

/// Seen from nearer its own level than this, a corner cannot be steered over the ground, and goes across the picture.
constexpr double least_downward_sine = 0.15;

editing::Leeway leeway_for(const Ray& ray, bool upright) {
    const dvec3 ahead = glm::normalize(ray.direction);
    if (upright || std::abs(ahead.y) > least_downward_sine) return {{0, 1, 0}, upright};
    return {std::abs(ahead.x) > std::abs(ahead.z) ? dvec3(1, 0, 0) : dvec3(0, 0, 1)};
}

/// The convex side of a face that a point lies in, or nearest to.
editing::BrushSide side_at(const Scene& scene, const editing::FaceId& face, const dvec3& point) {
    return std::ranges::min(editing::sides_of(scene, face.object), {}, [&](const editing::BrushSide& side) {
        const bool is_off = side.face != face || std::abs(glm::dot(point - side.middle(), side.normal)) > 1e-3;
        return std::pair(is_off, glm::distance(side.middle(), point));
    });
}

} // namespace

Brush Viewport::Options::next_brush(const Scene& scene) const {
    constexpr int usual_sides = 16;
    return {.shape = shape,
            .segments = shape == BrushShape::cylinder ? usual_sides : Brush().segments,
            .material = scene.material(material) ? material : ""};
}

double Viewport::Options::building_step(Qt::KeyboardModifiers modifiers) const {
    return modifiers.testFlag(Qt::ControlModifier) ? 0 : steps.metres;
}

std::unique_ptr<editing::Shaping> Viewport::pull_at_press(const editing::Spot& spot, bool shift) {
    Scene& scene = document_.scene();
    if (const Overlay::PlacedGrip* held = overlay().grip_at(pixel_of(pressed_))) {
        const editing::Grip& grip = held->grip;
        shaping_lens_ = held->lens;
        if (grip.side) return editing::pull_side(scene, *grip.side, grip.point, shift);
        return editing::pull_corners(scene, grip.object, grip.corners, leeway_for(held->lens.ray(held->pixel), shift));
    }
    const std::optional<editing::FaceId> face = editing::face_at(scene, spot);
    if (!face || !(document_.is_selected(spot.object) || document_.is_selected(face->object))) return nullptr;
    return editing::pull_side(scene, side_at(scene, *face, spot.place.position), spot.place.position, shift);
}

std::unique_ptr<editing::Shaping> Viewport::shaping_at_press(Qt::KeyboardModifiers modifiers) {
    Scene& scene = document_.scene();
    const editing::Lens eye = overlay().lens();
    const editing::Spot spot = editing::spot_at(scene, document_.collision(), eye, pixel_of(pressed_));
    shaping_lens_ = eye.through(spot.route, spot.place.space);
    if (options_.craft == Craft::draw) return editing::draw_brush(scene, spot, options_.next_brush(scene));
    if (options_.craft == Craft::shape) return pull_at_press(spot, modifiers.testFlag(Qt::ShiftModifier));
    if (options_.craft == Craft::clip) {
        std::vector<ObjectId> brushes = document_.selected_brushes(spot.place.space);
        if (brushes.empty()) document_.say("Select the brushes to clip first.", true);
        return brushes.empty() ? nullptr : editing::draw_clip(scene, std::move(brushes), spot);
    }
    const std::optional<editing::FaceId> face = editing::face_at(scene, spot);
    if (!face || editing::is_locked(scene, face->object)) return nullptr;
    document_.select_face(*face);
    return editing::pull_texture(scene, *face, spot);
}

void Viewport::begin_crafting(Qt::KeyboardModifiers modifiers) {
    std::unique_ptr<editing::Shaping> shaping = shaping_at_press(modifiers);
    gesture_ = shaping ? Gesture::shape : Gesture::marquee;
    if (shaping) document_.begin_shaping(std::move(shaping));
}

void Viewport::continue_crafting(const QMouseEvent& event) {
    // A texture slides by finer steps than a wall.
    constexpr double texture_share = 0.125;
    const double step =
        options_.building_step(event.modifiers()) * (options_.craft == Craft::texture ? texture_share : 1);
    overlay_stale_ = true;
    document_.continue_shaping(shaping_lens_.ray(pixel_of(event.position())), step);
    update();
}

void Viewport::advance_crafting() {
    gesture_ = document_.advance_shaping() ? Gesture::shape : Gesture::none;
    overlay_stale_ = true;
    update();
}

void Viewport::end_marquee(Qt::KeyboardModifiers modifiers) {
    const Scene& scene = document_.scene();
    document_.select_with(
        editing::objects_within(scene, *scene.topology(), overlay().views(), pixel_of(pressed_), pixel_of(cursor_)),
        modifiers);
    update();
}

void Viewport::select_face_at_press() {
    const editing::Spot spot =
        editing::spot_at(document_.scene(), document_.collision(), overlay().lens(), pixel_of(pressed_));
    const std::optional<editing::FaceId> face = editing::face_at(document_.scene(), spot);
    if (face && document_.selection() == std::vector{spot.object}) document_.select_face(*face);
}

void Viewport::paint_with(const std::function<Result<std::string>()>& material, bool whole) {
    const editing::Spot where =
        editing::spot_at(document_.scene(), document_.collision(), overlay().lens(), pixel_of(spot_pixel()));
    document_.edit("Assign Material", [&] {
        return material().and_then([&](const std::string& name) {
            options_.material = name;
            return editing::paint_at(document_.scene(), where, name, whole);
        });
    });
    if (const auto face = editing::face_at(document_.scene(), where);
        face && !document_.scene().instance_of(face->object))
        document_.select_face(*face);
}

} // namespace fold::editor
