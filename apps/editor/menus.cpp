// The window's menus and tool bar.
#include "hierarchy.hpp"
#include "look.hpp"
#include "main_window.hpp"
#include "text.hpp"

#include <foldspace/runtime/editing/building.hpp>
#include <foldspace/scene/history.hpp>

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QToolBar>
#include <QToolButton>

namespace fold::editor {
namespace {

using Options = Viewport::Options;

/// A longer list of spaces is typed into instead.
constexpr std::size_t most_spaces_listed = 30;

struct Addable {
    const char* text;
    Glyph glyph;
    editing::Addition addition;
};

std::vector<Addable> shapes() {
    return {{"&Box", Glyph::mesh, {"box", "mesh"}},
            {"&Sphere", Glyph::mesh, {"sphere", "mesh", R"({"shape": "sphere"})"}},
            {"&Cylinder", Glyph::mesh, {"cylinder", "mesh", R"({"shape": "cylinder"})"}},
            {"&Ground", Glyph::mesh, {"ground", "mesh", R"({"size": [30, 0.2, 30]})", -0.1}}};
}

std::vector<Addable> others() {
    return {{"Point &Light", Glyph::light, {"lamp", "light", R"({"intensity": 8})", 1.5}},
            {"Sp&ot Light", Glyph::light, {"spot", "light", R"({"type": "spot", "intensity": 30})", 2.5, {-90, 0, 0}}},
            {"S&un", Glyph::light, {"sun", "light", R"({"type": "directional", "intensity": 3})", 4, {-50, 30, 0}}},
            {"Pla&yer", Glyph::player, {"player", "player"}},
            {"&Folder", Glyph::folder, {"folder"}}};
}

} // namespace

QAction* MainWindow::add_action(QMenu* menu, const QString& text, const QString& keys, Needs needs,
                                std::function<void()> act) {
    QAction* action = menu->addAction(text, this, [act = std::move(act)] {
        // What is half typed into a field counts first.
        if (QWidget* focus = QApplication::focusWidget(); focus != nullptr && focus->inherits("QLineEdit"))
            focus->clearFocus();
        act();
    });
    action->setObjectName(QString(text).remove('&').remove("…"));
    action->setShortcuts(QKeySequence::listFromString(keys));
    if (!keys.isEmpty()) action->setToolTip(action->objectName() + " (" + keys + ")");
    actions_.emplace_back(action, needs);
    return action;
}

QAction* MainWindow::add_option(QMenu* menu, const QString& text, const QString& keys, bool Options::*option) {
    QAction* action = add_action(menu, text, keys, Needs::nothing, [this, option] {
        change_options([&](Options& options) { options.*option = !(options.*option); });
    });
    action->setCheckable(true);
    action->setChecked(viewport_->options().*option);
    return action;
}

void MainWindow::change_options(const std::function<void(Options&)>& change) {
    Options options = viewport_->options();
    change(options);
    viewport_->set_options(options);
}

void MainWindow::update_actions() {
    Scene& scene = document_.scene();
    const ObjectId current = document_.current();
    const bool editing = document_.is_editing();
    for (const auto& [action, needs] : actions_) {
        bool met = needs == Needs::nothing || editing;
        if (needs == Needs::selection) met = met && current;
        if (needs == Needs::portal) met = met && scene.get<Portal>(current) != nullptr;
        if (needs == Needs::instance)
            met = met && current && (scene.get<LevelInstance>(current) != nullptr || scene.instance_of(current));
        action->setEnabled(met);
    }
    const History history(scene);
    undo_->setText("&Undo " + menu_text(qt(history.undo_label().value_or(""))));
    redo_->setText("&Redo " + menu_text(qt(history.redo_label().value_or(""))));
    undo_->setEnabled(editing && history.undo_label());
    redo_->setEnabled(editing && history.redo_label());
    const bool playing = document_.activity() == Document::Activity::playing;
    play_->setEnabled(editing || playing);
    play_->setText(playing ? "■ Stop" : "▶ Play");
}

void MainWindow::add_menus() {
    tools_ = addToolBar("Tools");
    tools_->setObjectName("Tools");
    tools_->setMovable(false);
    tools_->setToolButtonStyle(Qt::ToolButtonTextOnly);
    add_file_menu();
    add_edit_menu();
    add_add_menu();
    add_tool_menu();
    add_view_menu();
    tools_->addSeparator();
    tools_->addAction(play_);
}

void MainWindow::add_file_menu() {
    QMenu* menu = menuBar()->addMenu("&File");
    add_action(menu, "&New", "Ctrl+N", Needs::editing, [this] { files_.new_level(); });
    add_action(menu, "&Open…", "Ctrl+O", Needs::editing, [this] { files_.open_chosen(); });
    QMenu* recent = menu->addMenu("Open &Recent");
    actions_.emplace_back(recent->menuAction(), Needs::editing);
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& file : files_.recent())
            recent->addAction(menu_text(file), this, [this, file] { files_.open(file_path(file)); });
        if (recent->isEmpty()) recent->addAction("None yet")->setEnabled(false);
    });
    menu->addSeparator();
    add_action(menu, "&Save", "Ctrl+S", Needs::editing, [this] { files_.save(); });
    add_action(menu, "Save &As…", "Ctrl+Shift+S", Needs::editing, [this] { files_.save_as(); });
    menu->addSeparator();
    play_ = add_action(menu, "Play", "F5", Needs::nothing,
                       [this] { document_.is_editing() ? viewport_->start_playing() : viewport_->stop_playing(); });
    add_action(menu, "&Quit", "Ctrl+Q", Needs::nothing, [this] { close(); });
}

void MainWindow::edit_selection(const char* label, const std::function<Result<>(ObjectId)>& edit) {
    Result<> result;
    {
        Transaction transaction(document_.scene(), label);
        for (const ObjectId object : document_.selection()) {
            if (!result || !document_.scene().contains(object)) continue;
            if (document_.scene().instance_of(object))
                result = fail("instance-member", "The members of a level instance are read-only. Open its file.");
            else
                result = edit(object);
        }
        if (result) transaction.commit();
    }
    document_.done(result);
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
    undo_ = add_action(menu, "Undo", "Ctrl+Z", Needs::editing,
                       [this] { History(document_.scene()).undo(), document_.changed(); });
    redo_ = add_action(menu, "Redo", "Ctrl+Shift+Z; Ctrl+Y", Needs::editing,
                       [this] { History(document_.scene()).redo(), document_.changed(); });
    menu->addSeparator();
    add_action(menu, "Cu&t", "Ctrl+X", Needs::selection,
               [this] { copy(), document_.done(delete_objects(document_.scene(), document_.selection())); });
    add_action(menu, "&Copy", "Ctrl+C", Needs::selection, [this] { copy(); });
    add_action(menu, "&Paste", "Ctrl+V", Needs::editing, [this] { paste(); });
    on_selection("&Duplicate", "Ctrl+D", duplicate);
    on_selection("De&lete", "Del", delete_objects);
    add_action(menu, "Re&name", "F2", Needs::selection, [this] { hierarchy_->rename_current(); });
    add_action(menu, "&Hide or Show", "H", Needs::selection, [this] {
        const bool show = !document_.scene().visible(document_.current());
        edit_selection(show ? "Show" : "Hide",
                       [&](ObjectId object) { return document_.scene().set_visible(object, show); });
    });
    menu->addSeparator();
    on_selection("&Group", "Ctrl+G", [](Scene& scene, const auto& objects) { return group(scene, objects); });
    on_each("Ungr&oup", "Ctrl+Shift+G", ungroup);
    on_each("Make Rigid &Frame", "", make_rigid_frame);
    on_each("Make &Space", "", make_space);
    add_action(menu, "Open &Instance's Level", "Ctrl+E", Needs::instance, [this] { open_instance_file(); });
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
        document_.select({all.begin(), all.end()});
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
    add("&Room", "", Glyph::folder,
        [this] { document_.done(editing::add_room(document_.scene(), editing::snapped(viewport_->spot(), 1).place)); });
    add_pair("&Door to New Room", "Shift+D", editing::add_door_to_new_room);
    add_pair("Portal &Pair", "Shift+P", editing::add_portal_pair);
    menu->addSeparator();
    add_all(shapes());
    add_file("&Model…", Glyph::model, file_filter("Models", {".glb", ".gltf"}));
    add_file("L&evel…", Glyph::level, file_filter("Levels", {".level.json", ".level"}));
    menu->addSeparator();
    add_all(others());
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

void MainWindow::add_tool_menu() {
    using editing::Tool;
    QMenu* menu = menuBar()->addMenu("&Tool");
    auto* choices = new QActionGroup(this);
    const auto add_tool = [&](const char* text, const char* keys, Tool tool) {
        QAction* action = add_action(menu, text, keys, Needs::editing,
                                     [this, tool] { change_options([&](Options& options) { options.tool = tool; }); });
        action->setCheckable(true);
        action->setChecked(tool == Tool::move);
        tools_->addAction(choices->addAction(action));
    };
    add_tool("&Move", "W", Tool::move);
    add_tool("&Rotate", "E", Tool::rotate);
    add_tool("&Scale", "R", Tool::scale);
    menu->addSeparator();
    tools_->addSeparator();
    tools_->addAction(add_option(menu, "&Local Axes", "T", &Options::local_axes));
    tools_->addAction(add_option(menu, "S&nap", "Y", &Options::snap));

    const auto add_step = [&](double editing::Snapping::*step, const char* suffix, int decimals, double most) {
        auto* box = new QDoubleSpinBox;
        box->setDecimals(decimals);
        box->setRange(std::pow(0.1, decimals), most);
        box->setSingleStep(viewport_->options().steps.*step);
        box->setValue(viewport_->options().steps.*step);
        box->setSuffix(suffix);
        box->setFocusPolicy(Qt::ClickFocus);
        box->setToolTip("The step that snapping takes. Ctrl turns snapping on or off for one drag.");
        connect(box, &QDoubleSpinBox::valueChanged, this,
                [this, step](double value) { change_options([&](Options& options) { options.steps.*step = value; }); });
        connect(box, &QDoubleSpinBox::editingFinished, box, &QWidget::clearFocus);
        tools_->addWidget(box);
    };
    add_step(&editing::Snapping::metres, " m", 2, 99);
    add_step(&editing::Snapping::degrees, "°", 0, 180);
    add_step(&editing::Snapping::factor, " ×", 2, 9);
}

void MainWindow::fill_spaces_menu(QMenu* menu) {
    const Scene& scene = document_.scene();
    const std::vector<SpaceId> spaces = scene.spaces();
    const auto jump = [this](const std::string& name) {
        if (const auto space = document_.scene().find_space(name))
            viewport_->jump_to(editing::camera_for(document_.scene(), *space));
    };
    menu->clear();
    for (const SpaceId space : std::span(spaces).first(std::min(spaces.size(), most_spaces_listed))) {
        QAction* action = menu->addAction(menu_text(label_of(scene, space)), this,
                                          [jump, name = scene.space_name(space)] { jump(name); });
        action->setCheckable(true);
        action->setChecked(space == viewport_->camera().pose.space);
    }
    if (spaces.size() <= most_spaces_listed) return;
    QStringList names;
    for (const SpaceId space : std::span(spaces).subspan(1)) names << qt(scene.space_name(space));
    menu->addAction("More…", this, [this, jump, names] {
        bool chosen = false;
        const QString name = QInputDialog::getItem(this, "Go to Space", "Space", names, 0, true, &chosen);
        if (chosen) jump(name.toStdString());
    });
}

void MainWindow::add_view_menu() {
    QMenu* menu = menuBar()->addMenu("&View");
    add_action(menu, "&Frame Selection", "F", Needs::editing, [this] { viewport_->frame_selection(); });
    add_action(menu, "Look &Through Selection", "0", Needs::selection,
               [this] { viewport_->look_through(document_.current()); });
    QMenu* spaces = menu->addMenu("Go to &Space");
    connect(spaces, &QMenu::aboutToShow, this, [this, spaces] { fill_spaces_menu(spaces); });
    menu->addSeparator();
    add_option(menu, "&Grid", "#", &Options::grid);
    add_option(menu, "&Icons and Outlines", "I", &Options::icons);
    add_option(menu, "&Navigation", "N", &Options::navigation);
    add_option(menu, "Frame St&atistics", "F3", &Options::statistics);
    add_option(menu, "Run &Motion", "M", &Options::animate);

    QMenu* shading = menu->addMenu("S&how");
    auto* choices = new QActionGroup(this);
    const std::vector<std::pair<const char*, DebugView>> views{
        {"Lit", DebugView::none},          {"Spaces", DebugView::spaces},
        {"Routes", DebugView::routes},     {"Hops", DebugView::hops},
        {"Depth", DebugView::depth},       {"Normals", DebugView::normals},
        {"Tangents", DebugView::tangents}, {"Velocity", DebugView::velocity},
        {"Overdraw", DebugView::overdraw}, {"Light Count", DebugView::light_count}};
    for (const auto& view : views) {
        QAction* action = add_action(shading, view.first, "", Needs::nothing, [this, view] {
            change_options([&](Options& options) { options.debug_view = view.second; });
        });
        choices->addAction(action)->setCheckable(true);
        action->setChecked(view.second == DebugView::none);
    }
    menu->addSeparator();
    for (QDockWidget* dock : findChildren<QDockWidget*>()) menu->addAction(dock->toggleViewAction());
    add_action(menu, "Reset &Layout", "", Needs::nothing, [this] { restoreState(first_layout_); });
    add_action(menu, "&Restart Renderer", "", Needs::editing, [this] { viewport_->pictures().start(); });

    tools_->addSeparator();
    for (QMenu* listed : {add_menu_, spaces, shading}) {
        tools_->addAction(listed->menuAction());
        static_cast<QToolButton*>(tools_->widgetForAction(listed->menuAction()))
            ->setPopupMode(QToolButton::InstantPopup);
    }
}

} // namespace fold::editor
