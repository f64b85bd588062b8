// The overlay's anchors, axes and limits of joints.

#include "viewport/overlay.hpp"

#include <foldspace/editing/joint_marks.hpp>
#include <foldspace/scene/simulation_components.hpp>

namespace fold::editor {
namespace {

constexpr double joint_mark_metres = 0.6;
constexpr std::size_t most_joints_marked = 200;
constexpr int joint_shade_alpha = 130;

Overlay::Stroke stroke_for(editing::JointMark::Kind kind) {
    switch (kind) {
    case editing::JointMark::Kind::anchor: return {.color = QColor(255, 255, 255), .width = 2};
    case editing::JointMark::Kind::axis: return {.color = QColor(90, 220, 255), .width = 2};
    case editing::JointMark::Kind::limits: return {.color = QColor(255, 120, 220), .width = 2};
    case editing::JointMark::Kind::tie: break;
    }
    return {.color = QColor(255, 255, 255), .width = 1.5, .dashed = true};
}

} // namespace

void Overlay::add_joints(Document& document, bool all) {
    const Scene& scene = document.scene();
    std::vector<ObjectId> objects(document.outlined().begin(), document.outlined().end());
    const std::size_t selected = objects.size();
    for (const ObjectId object : all ? scene.with<Joint>() : std::span<const ObjectId>())
        if (scene.in_world(object) && !document.is_selected(object)) objects.push_back(object);
    objects.resize(std::min(objects.size(), most_joints_marked));
    for (std::size_t index = 0; index < objects.size(); ++index) {
        for (const editing::JointMark& mark : editing::joint_marks(scene, objects[index], joint_mark_metres)) {
            Stroke stroke = stroke_for(mark.kind);
            if (index >= selected) stroke.width = 1;
            for (const editing::Vista& view : views_)
                if (view.space() == mark.space) trace(stroke, view, mark.points);
            if (stroke.lines.isEmpty()) continue;
            // A dark line beneath makes it show against a bright level too.
            strokes_.push_back({stroke.lines, QColor(0, 0, 0, joint_shade_alpha), stroke.width + 2});
            strokes_.push_back(std::move(stroke));
        }
    }
}

} // namespace fold::editor
