// The actions for building with brushes, and for what is locked, hidden or edited in place.
#include "plans/plan_pane.hpp"
#include "widgets/look.hpp"
#include "widgets/text.hpp"
#include "window/main_window.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/editing/workspace.hpp>

#include <QActionGroup>
#include <QComboBox>
#include <QMenuBar>
#include <QSplitter>
#include <QToolBar>

namespace fold::editor {
namespace {

struct ShapeChoice {
    const char* text;
    Glyph glyph;
    dvec3 usual_size;
};

/// In the order of `BrushShape`.
constexpr std::array<ShapeChoice, 6> shape_choices{{{"Block", Glyph::brush, {2, 2, 2}},
                                                    {"Ramp", Glyph::ramp, {2, 1, 4}},
                                                    {"Stairs", Glyph::stairs, {1.5, 2.5, 4}},
                                                    {"Arch", Glyph::arch, {3, 1.5, 0.5}},
                                                    {"Column", Glyph::cylinder, {1, 3, 1}},
                                                    {"Room", Glyph::room, {8, 3.25, 8}}}};

} // namespace

void MainWindow::add_crafts(QMenu* menu, QActionGroup* choices) {
    const auto add_craft = [&](const char* text, const char* keys, Glyph glyph, Craft craft, const char* hint) {
        QAction* action = add_action(menu, text, keys, Needs::editing, [this, craft, hint] {
            change_options([&](Viewport::Options& options) { options.craft = craft; });
            document_.say(hint, false);
        });
        action->setCheckable(true);
        action->setIcon(icon_of(glyph));
        tools_->addAction(choices->addAction(action));
        return action;
    };
    tools_->addSeparator();
    QAction* draw = add_craft("&Draw Brush", "B", Glyph::draw, Craft::draw,
                              "Drag on any surface, then set the height. Ctrl frees it from the grid.");
    auto* shapes = new QComboBox;
    shapes->setObjectName("shape");
    shapes->setFocusPolicy(Qt::NoFocus);
    shapes->setToolTip("What is drawn (Shift+B for the next)");
    for (const ShapeChoice& choice : shape_choices) shapes->addItem(icon_of(choice.glyph), choice.text);
    connect(shapes, &QComboBox::currentIndexChanged, this, [this, draw](int index) {
        change_options([&](Viewport::Options& options) { options.shape = static_cast<BrushShape>(index); });
        draw->trigger();
    });
    tools_->addWidget(shapes);
    add_action(menu, "Next Shape", "Shift+B", Needs::editing,
               [shapes] { shapes->setCurrentIndex((shapes->currentIndex() + 1) % shapes->count()); });
    add_craft(
        "S&hape Brush", "G", Glyph::shape, Craft::shape,
        "Drag a face, an edge or a corner of a selected brush. Shift extrudes a face, and lifts an edge or a corner.");
    add_craft("&Clip", "C", Glyph::clip, Craft::clip,
              "Drag a line across the selected brushes. Delete then removes the smaller part.");
    add_craft("&Texture", "U", Glyph::texture, Craft::texture,
              "Drag a texture along its face, or click a face and use the inspector.");
}

/// A room is closed, so the camera goes inside.
void MainWindow::add_room_here() {
    const dvec3 size = shape_choices.back().usual_size;
    const Result<ObjectId> room = editing::add_room_at(document_.scene(), editing::snapped(viewport_->spot(), 1), size);
    if (!document_.done(room)) return;
    const Place middle = document_.scene().pose(*room).place();
    const dvec3 by_the_back_wall = size * dvec3(0, 0.25, 0.45);
    viewport_->jump_to(
        {{to_matrix({middle.position + by_the_back_wall, rotation_from_degrees({-16, 0, 0})}), middle.space},
         size.z / 2});
}

void MainWindow::add_building_items(QMenu* menu) {
    const auto add_hole = [&](const char* text, const char* keys, Glyph glyph, editing::WallHole kind) {
        add_action(menu, text, keys, Needs::editing, [this, kind] {
            const editing::Spot spot = editing::snapped(viewport_->spot(), viewport_->options().steps.metres);
            document_.done(editing::add_wall_hole(document_.scene(), document_.collision(), spot, kind));
        })->setIcon(icon_of(glyph));
    };
    add_hole("Door&way", "Shift+O", Glyph::doorway, editing::WallHole::doorway);
    add_hole("W&indow", "Shift+W", Glyph::window, editing::WallHole::window);
    QMenu* brushes = menu->addMenu(icon_of(Glyph::brush), "Brus&h");
    for (std::size_t index = 0; index + 1 < shape_choices.size(); ++index) {
        add_action(brushes, shape_choices[index].text, "", Needs::editing, [this, index] {
            Viewport::Options options = viewport_->options();
            options.shape = static_cast<BrushShape>(index);
            Brush brush = options.next_brush(document_.scene());
            brush.size = shape_choices[index].usual_size;
            const editing::Spot spot = editing::snapped(viewport_->spot(), options.steps.metres);
            const dvec3 middle = spot.place.position + spot.normal * glm::dot(brush.size, glm::abs(spot.normal)) / 2.0;
            document_.done(
                editing::add_brush(document_.scene(), brush, {to_matrix({middle}), spot.place.space}, spot.object));
        })->setIcon(icon_of(shape_choices[index].glyph));
    }
}

void MainWindow::add_brush_menu() {
    QMenu* menu = menuBar()->addMenu("&Brush");
    const auto on_brushes = [&](const char* text, const char* keys,
                                const std::function<Result<>(ObjectId, Brush)>& edit) {
        add_action(menu, text, keys, Needs::brush, [this, text, edit] {
            edit_selection(qPrintable(QString(text).remove('&')), [&](ObjectId object) {
                const auto* brush = document_.scene().get<Brush>(object);
                return brush != nullptr ? edit(object, *brush) : Result<>();
            });
        });
    };
    on_brushes("&Hollow", "Shift+H", [this](ObjectId object, const Brush&) {
        return editing::hollow(document_.scene(), object, viewport_->options().steps.metres);
    });
    on_brushes("&Cutter or Solid", "X", [this](ObjectId object, Brush brush) {
        brush.subtract = !brush.subtract;
        return document_.scene().set(object, brush);
    });
    on_brushes("&Lock or Unlock Textures", "Shift+U", [this](ObjectId object, const Brush& brush) {
        return editing::lock_textures(document_.scene(), object, !brush.lock_textures);
    });
}

void MainWindow::add_workspace_items(QMenu* menu) {
    const auto on_selected = [&](const char* text, const char* keys, void (*mark)(Scene&, ObjectId, bool)) {
        add_action(menu, text, keys, Needs::selection, [this, mark] {
            for (const ObjectId object : document_.selection()) mark(document_.scene(), object, true);
            document_.select({});
            document_.changed();
        });
    };
    const auto on_all = [&](const char* text, const char* keys, void (*unmark)(Scene&)) {
        add_action(menu, text, keys, Needs::editing, [this, unmark] {
            unmark(document_.scene());
            document_.changed();
        });
    };
    on_selected("&Hide While Editing", "H", editing::set_concealed);
    on_all("Show All", "Alt+H", editing::reveal_all);
    on_selected("Loc&k", "L", editing::set_locked);
    on_all("Unlock All", "Alt+L", editing::unlock_all);
}

void MainWindow::add_plans() {
    plans_ = new QSplitter(Qt::Vertical);
    const auto wires = std::make_shared<editing::Wireframe>();
    for (const auto side : {editing::PlanSide::top, editing::PlanSide::front, editing::PlanSide::side})
        plans_->addWidget(new PlanPane(document_, *viewport_, side, wires));
    auto* views = new QSplitter;
    views->setChildrenCollapsible(false);
    views->addWidget(viewport_);
    views->addWidget(plans_);
    views->setSizes({3000, 2000});
    plans_->hide();
    setCentralWidget(views);
}

void MainWindow::frame_selection() {
    viewport_->frame_selection();
    for (int index = 0; index < plans_->count(); ++index)
        static_cast<PlanPane*>(plans_->widget(index))->frame_selection();
}

void MainWindow::edit_in_place() {
    const Scene& scene = document_.scene();
    ObjectId owner = document_.current();
    while (owner && scene.instance_of(owner)) owner = scene.instance_of(owner);
    if (editing::is_locked(scene, owner)) return document_.say("That instance is locked.", true);
    editing::FreeCamera camera = viewport_->camera();
    const Result<Files::Entered> entered = files_.enter_instance(owner);
    if (!entered) return document_.report(entered.error());
    outer_cameras_.push_back(camera);
    const bool is_there = camera.pose.space == entered->outer_space;
    camera.pose = {entered->inner_from_outer * camera.pose.space_from_local};
    if (is_there) viewport_->jump_to(camera);
    document_.say(
        QString("Editing %1 in place. Ctrl+Shift+E goes back to %2.").arg(files_.display_name(), files_.outer_name()),
        false);
}

void MainWindow::leave_instance() {
    if (!files_.leave_instance()) return;
    if (document_.scene().has_space(outer_cameras_.back().pose.space)) viewport_->jump_to(outer_cameras_.back());
    outer_cameras_.pop_back();
}

} // namespace fold::editor
