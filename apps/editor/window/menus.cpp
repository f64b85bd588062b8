// The window's actions, its tool bar, and the menus that leave the level as it is.
#include "widgets/look.hpp"
#include "widgets/text.hpp"
#include "window/exporting.hpp"
#include "window/main_window.hpp"

#include <foldspace/editing/building.hpp>
#include <foldspace/scene/history.hpp>

#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QDoubleSpinBox>
#include <QInputDialog>
#include <QMenuBar>
#include <QSplitter>
#include <QToolBar>
#include <QToolButton>

namespace fold::editor {
namespace {

using Options = Viewport::Options;

/// A longer list of spaces is typed into instead.
constexpr std::size_t most_spaces_listed = 30;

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
        if (needs == Needs::brush) met = met && scene.get<Brush>(current) != nullptr;
        if (needs == Needs::in_place) met = met && !files_.outer_name().isEmpty();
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
    play_->setText(playing ? "Stop" : "Play");
    play_->setIcon(icon_of(playing ? Glyph::stop : Glyph::play));
}

void MainWindow::add_menus() {
    tools_ = addToolBar("Tools");
    tools_->setObjectName("Tools");
    tools_->setMovable(false);
    tools_->setIconSize({20, 20});
    add_file_menu();
    add_edit_menu();
    add_add_menu();
    add_brush_menu();
    add_tool_menu();
    add_view_menu();
    tools_->addSeparator();
    tools_->addAction(play_);
    static_cast<QToolButton*>(tools_->widgetForAction(play_))->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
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
    add_action(menu, "&Export Game…", "", Needs::editing, [this] { export_chosen(files_, this); });
    menu->addSeparator();
    play_ = add_action(menu, "Play", "F5", Needs::nothing, [this] {
        if (!document_.is_editing()) return viewport_->stop_playing();
        document_.reveal_for_play();
        viewport_->start_playing();
    });
    add_action(menu, "&Quit", "Ctrl+Q", Needs::nothing, [this] { close(); });
}

void MainWindow::add_tool_menu() {
    using editing::Tool;
    QMenu* menu = menuBar()->addMenu("&Tool");
    auto* choices = new QActionGroup(this);
    const auto add_tool = [&](const char* text, const char* keys, Glyph glyph, Tool tool) {
        QAction* action = add_action(menu, text, keys, Needs::editing, [this, tool] {
            change_options([&](Options& options) {
                options.tool = tool;
                options.craft = Craft::none;
            });
        });
        action->setIcon(icon_of(glyph));
        action->setCheckable(true);
        action->setChecked(tool == Tool::move);
        tools_->addAction(choices->addAction(action));
    };
    add_tool("&Move", "W", Glyph::move, Tool::move);
    add_tool("&Rotate", "E", Glyph::rotate, Tool::rotate);
    add_tool("&Scale", "R", Glyph::scale, Tool::scale);
    add_crafts(menu, choices);
    menu->addSeparator();
    tools_->addSeparator();
    tools_->addAction(add_option(menu, "&Local Axes", "T", &Options::local_axes));
    tools_->actions().back()->setIcon(icon_of(Glyph::axes));
    tools_->addAction(add_option(menu, "S&nap", "Y", &Options::snap));
    tools_->actions().back()->setIcon(icon_of(Glyph::snap));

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
        return box;
    };
    QDoubleSpinBox* grid = add_step(&editing::Snapping::metres, " m", 3, 99);
    constexpr double finest_halving = 0.125;
    add_action(menu, "Finer Grid", "[", Needs::nothing, [grid] {
        if (grid->value() > finest_halving) grid->setValue(grid->value() / 2);
    });
    add_action(menu, "Coarser Grid", "]", Needs::nothing, [grid] { grid->setValue(grid->value() * 2); });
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
    add_action(menu, "&Frame Selection", "F", Needs::editing, [this] { frame_selection(); });
    add_action(menu, "Look &Through Selection", "0", Needs::selection,
               [this] { viewport_->look_through(document_.current()); });
    QMenu* spaces = menu->addMenu("Go to &Space");
    connect(spaces, &QMenu::aboutToShow, this, [this, spaces] { fill_spaces_menu(spaces); });
    menu->addSeparator();
    QAction* plans = add_action(menu, "To&p, Front and Side", "F4", Needs::nothing,
                                [this] { plans_->setVisible(plans_->isHidden()); });
    plans->setCheckable(true);
    plans->setIcon(icon_of(Glyph::plans));
    add_option(menu, "&Grid", "#", &Options::grid);
    add_option(menu, "&Icons and Outlines", "I", &Options::icons);
    add_option(menu, "&Navigation", "N", &Options::navigation);
    add_option(menu, "Frame St&atistics", "F3", &Options::statistics);
    add_option(menu, "Run &Motion", "M", &Options::animate);

    QMenu* shading = menu->addMenu("S&how");
    auto* choices = new QActionGroup(this);
    for (std::size_t index = 0; index < debug_view_names.size(); ++index) {
        const auto view = static_cast<DebugView>(index);
        QAction* action =
            add_action(shading, title_of(debug_view_names[index]).replace('-', ' '), "", Needs::nothing,
                       [this, view] { change_options([&](Options& options) { options.debug_view = view; }); });
        choices->addAction(action)->setCheckable(true);
        action->setChecked(view == DebugView::none);
    }
    shading->addSeparator();
    add_option(shading, "&Path-Traced", "", &Options::trace);
    menu->addSeparator();
    for (QDockWidget* dock : findChildren<QDockWidget*>()) menu->addAction(dock->toggleViewAction());
    add_action(menu, "Reset &Layout", "", Needs::nothing, [this] { restoreState(first_layout_); });
    add_action(menu, "&Restart Renderer", "", Needs::editing, [this] { viewport_->pictures().start(); });

    tools_->addSeparator();
    tools_->addAction(plans);
    spaces->setIcon(icon_of(Glyph::space));
    shading->setIcon(icon_of(Glyph::shown));
    // The menu bar would show an icon in place of the menu's name.
    auto* add = new QAction(icon_of(Glyph::add), "Add", this);
    auto* addable = new QMenu(this);
    addable->addActions(add_menu_->actions());
    add->setMenu(addable);
    for (QAction* listed : {add, spaces->menuAction(), shading->menuAction()}) {
        tools_->addAction(listed);
        static_cast<QToolButton*>(tools_->widgetForAction(listed))->setPopupMode(QToolButton::InstantPopup);
    }
}

} // namespace fold::editor
