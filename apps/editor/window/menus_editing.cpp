// The menus that change the level: Edit and Add.

#include "panels/hierarchy.hpp"
#include "widgets/look.hpp"
#include "widgets/text.hpp"
#include "window/main_window.hpp"

#include <foldspace/editing/behaviours.hpp>
#include <foldspace/editing/building.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/script/scripts.hpp>

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenuBar>

namespace fold::editor {
namespace {

struct Addable {
    const char* text;
    Glyph glyph;
    editing::Addition addition;
};

std::vector<Addable> shapes() {
    return {{"&Box", Glyph::mesh, {"box", "mesh"}},
            {"&Sphere", Glyph::mesh, {"sphere", "mesh", R"({"shape": "sphere"})"}},
            {"&Cylinder", Glyph::mesh, {"cylinder", "mesh", R"({"shape": "cylinder"})"}},
            {"&Ground", Glyph::mesh, {"ground", "brush", R"({"size": [32, 0.25, 32]})", -0.125}}};
}

std::vector<Addable> others() {
    return {{"Point &Light", Glyph::light, {"lamp", "light", R"({"intensity": 8})", 1.5}},
            {"Sp&ot Light", Glyph::light, {"spot", "light", R"({"type": "spot", "intensity": 30})", 2.5, {-90, 0, 0}}},
            {"S&un", Glyph::light, {"sun", "light", R"({"type": "directional", "intensity": 3})", 4, {-50, 30, 0}}},
            {"Pla&yer", Glyph::player, {"player", "player"}},
            {"&Folder", Glyph::folder, {"folder"}}};
}

std::vector<Addable> effects() {
    constexpr const char* smoke = R"({"sprite": "puff", "rate": 12, "life": [4, 6], "speed": [0.3, 0.5], "drag": 0.6,
        "wind": [0.1, 0.5, 0], "turbulence": 0.15, "widths": [0.3, 1.6], "spin_degrees": 20,
        "colors": [[0.7, 0.7, 0.7, 0], [0.7, 0.7, 0.7, 0.5], [0.7, 0.7, 0.7, 0.25], [0.7, 0.7, 0.7, 0]]})";
    constexpr const char* fire = R"({"shape": "disc", "size": [0.3, 0.1, 0.3], "sprite": "puff", "rate": 70,
        "life": [0.5, 0.9], "speed": [0.2, 0.5], "gravity": -0.15, "turbulence": 0.2, "turbulence_size": 0.3,
        "widths": [0.25, 0.35, 0.1], "spin_degrees": 90, "glow": 2, "additive": true,
        "colors": [[1, 0.5, 0.12, 0], [1, 0.35, 0.05, 0.6], [1, 0.15, 0.02, 0.4], [0.5, 0.03, 0, 0]]})";
    constexpr const char* sparks = R"({"rate": 150, "life": [0.5, 1.2], "speed": [2, 5], "spread_degrees": 35,
        "gravity": 1, "widths": [0.012], "stretch": 0.03, "glow": 20, "additive": true,
        "colors": [[1, 0.7, 0.3, 1], [1, 0.3, 0.05, 1], [0.6, 0.05, 0, 0]]})";
    return {{"&Smoke", Glyph::volume, {"smoke", "emitter", smoke}},
            {"&Fire", Glyph::volume, {"fire", "emitter", fire}},
            {"S&parks", Glyph::volume, {"sparks", "emitter", sparks}},
            {"&Laser", Glyph::light, {"laser", "laser", "{}", 1}},
            {"L&ine", Glyph::volume, {"line", "line", "{}", 1}}};
}

} // namespace

void MainWindow::edit_selection(const char* label, const std::function<Result<>(ObjectId)>& edit) {
    const Scene& scene = document_.scene();
    document_.edit_each(label, document_.selection().size(), [&](std::size_t index) -> Result<> {
        const ObjectId object = document_.selection()[index];
        if (!scene.contains(object)) return {};
        if (scene.instance_of(object))
            return fail("instance-member", "The members of a level instance are read-only. Open its file.");
        return edit(object);
    });
}

void MainWindow::copy() {
    QApplication::clipboard()->setText(qt(document_.level().copy(document_.selection())));
}

/// Into the space that the camera is in, which is how things are carried from one space to another.
void MainWindow::paste() {
    const ObjectId space = document_.scene().frame_owner(viewport_->camera().pose.space.slot);
    document_.done(document_.level()
                       .paste(QApplication::clipboard()->text().toStdString(), space)
                       .map([](std::vector<ObjectId> made) { return Edited{std::move(made)}; }));
}

void MainWindow::add_edit_menu() {
    QMenu* menu = edit_menu_ = menuBar()->addMenu("&Edit");
    const auto on_selection = [&](const char* text, const char* keys, auto edit) {
        return add_action(menu, text, keys, Needs::selection,
                          [this, edit] { document_.done(edit(document_.scene(), document_.selection())); });
    };
    const auto on_each = [&](const char* text, const char* keys, auto edit) {
        add_action(menu, text, keys, Needs::selection, [this, text, edit] {
            edit_selection(qPrintable(QString(text).remove('&')),
                           [&](ObjectId object) { return edit(document_.scene(), object).map([](auto&&...) {}); });
        });
    };
    const auto travel = [this](bool (History::*way)()) {
        {
            const editing::Revealed as_recorded(document_.scene());
            (History(document_.scene()).*way)();
        }
        document_.changed();
    };
    undo_ = add_action(menu, "Undo", "Ctrl+Z", Needs::editing, [travel] { travel(&History::undo); });
    redo_ = add_action(menu, "Redo", "Ctrl+Shift+Z; Ctrl+Y", Needs::editing, [travel] { travel(&History::redo); });
    menu->addSeparator();
    add_action(menu, "Cu&t", "Ctrl+X", Needs::selection, [this] {
        copy();
        document_.done(delete_objects(document_.scene(), document_.selection()));
    });
    add_action(menu, "&Copy", "Ctrl+C", Needs::selection, [this] { copy(); });
    add_action(menu, "&Paste", "Ctrl+V", Needs::editing, [this] { paste(); });
    on_selection("&Duplicate", "Ctrl+D", duplicate);
    on_selection("De&lete", "Del", delete_objects);
    add_action(menu, "Re&name", "F2", Needs::selection, [this] { hierarchy_->rename_current(); });
    add_workspace_items(menu);
    menu->addSeparator();
    on_selection("&Group", "Ctrl+G", [](Scene& scene, const auto& objects) { return group(scene, objects); });
    on_each("Ungr&oup", "Ctrl+Shift+G", ungroup);
    on_each("Make Rigid &Frame", "", make_rigid_frame);
    on_each("Make &Space", "", make_space);
    add_action(menu, "Edit &Instance in Place", "Ctrl+E", Needs::instance, [this] { edit_in_place(); });
    add_action(menu, "Back to the Outer Level", "Ctrl+Shift+E", Needs::in_place, [this] { leave_instance(); });
    add_action(menu, "Open Instance in Another Window", "", Needs::instance, [this] { open_instance_file(); });
    menu->addSeparator();
    portal_actions_ << add_action(menu, "Snap Portal Flush", "Shift+F", Needs::portal, [this] {
        const editing::Spot spot = viewport_->spot(document_.current());
        document_.done(editing::snap_flush(document_.scene(), document_.collision(), document_.current(), spot));
    });
    portal_actions_ << add_action(menu, "Go to Partner", "J", Needs::portal, [this] { go_to_partner(); });
    menu->addSeparator();
    add_action(menu, "Select &All", "Ctrl+A", Needs::editing, [this] {
        const Scene& scene = document_.scene();
        const auto all = scene.children(scene.frame_owner(viewport_->camera().pose.space.slot));
        std::vector<ObjectId> unlocked(all.begin(), all.end());
        std::erase_if(unlocked, [&](ObjectId object) { return editing::is_locked(scene, object); });
        document_.select(std::move(unlocked));
    });
    add_action(menu, "Select Parent", "P", Needs::selection, [this] {
        if (const ObjectId parent = document_.scene().parent(document_.current())) document_.select({parent});
    });
    add_action(menu, "Select None", "Esc", Needs::selection, [this] { document_.select({}); });
    add_action(menu, "Search", "Ctrl+F", Needs::editing, [this] { hierarchy_->focus_search(); });
}

void MainWindow::add_add_menu() {
    QMenu* menu = add_menu_ = menuBar()->addMenu("&Add");
    const auto add = [&](const QString& text, const char* keys, Glyph glyph, std::function<void()> act) {
        add_action(menu, text, keys, Needs::editing, std::move(act))->setIcon(icon_of(glyph));
    };
    const auto add_all = [&](const std::vector<Addable>& kinds) {
        for (const Addable& kind : kinds)
            add(kind.text, "", kind.glyph, [this, addition = kind.addition] {
                document_.done(editing::add_object(document_.level(), addition, viewport_->spot()));
            });
    };
    const auto add_pair = [&](const char* text, const char* keys, auto make) {
        add(text, keys, Glyph::portal, [this, make] {
            const editing::Spot spot = viewport_->spot();
            document_.done(
                make(document_.scene(), document_.collision(), spot).map([](const editing::PortalPair& pair) {
                    return pair.entry;
                }));
        });
    };
    const auto add_file = [&](const char* text, Glyph glyph, const QString& filter) {
        add(text, "", glyph, [this, filter] {
            const QStringList files = QFileDialog::getOpenFileNames(this, "Add", qt_path(document_.folder()), filter);
            if (!files.isEmpty()) viewport_->place_files(files);
        });
    };
    add("&Room", "", Glyph::room, [this] { add_room_here(); });
    add_building_items(menu);
    add_pair("&Door to New Room", "Shift+D", editing::add_door_to_new_room);
    add_pair("Portal &Pair", "Shift+P", editing::add_portal_pair);
    menu->addSeparator();
    add_all(shapes());
    add_file("&Model…", Glyph::model, file_filter("Models", {".glb", ".gltf"}));
    add_file("L&evel…", Glyph::level, file_filter("Levels", {".level.json", ".map", ".level"}));
    menu->addSeparator();
    add_all(others());
    QMenu* effect_menu = menu->addMenu("Effect");
    for (const Addable& kind : effects())
        add_action(effect_menu, kind.text, "", Needs::editing, [this, addition = kind.addition] {
            document_.done(editing::add_object(document_.level(), addition, viewport_->spot()));
        });
    QMenu* behaviours = menu->addMenu("Be&haviour");
    for (int number = 1; number <= static_cast<int>(StockScript::level_exit); ++number) {
        const auto stock = static_cast<StockScript>(number);
        add_action(behaviours, title_of(name_of(stock)), "", Needs::editing, [this, stock] {
            document_.done(editing::add_behaviour(document_.level(), stock, viewport_->spot(), document_.current()));
        });
    }
    add("C&amera from View", "", Glyph::camera, [this] {
        const Pose& pose = viewport_->camera().pose;
        const dvec3 degrees = degrees_from_rotation(to_transform(pose.space_from_local).rotation);
        document_.done(editing::add_object(document_.level(), {"camera", "camera", "{}", 0, degrees}, {pose.place()}));
    });

    viewport_->menu_wanted = [this](const QPoint& on_screen) {
        QMenu here;
        here.addActions(add_menu_->actions());
        here.addSeparator();
        if (portal_actions_.front()->isEnabled()) here.addActions(portal_actions_);
        viewport_->pin_spot(viewport_->mapFromGlobal(on_screen));
        here.exec(on_screen);
        viewport_->pin_spot(std::nullopt);
    };
    auto* at_cursor = new QAction(viewport_);
    at_cursor->setShortcut(QKeySequence("Shift+A"));
    viewport_->addAction(at_cursor);
    actions_.emplace_back(at_cursor, Needs::editing);
    connect(at_cursor, &QAction::triggered, this, [this] {
        viewport_->menu_wanted(viewport_->underMouse() ? QCursor::pos()
                                                       : viewport_->mapToGlobal(viewport_->rect().center()));
    });
}

} // namespace fold::editor
