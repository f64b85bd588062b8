#include "window/main_window.hpp"

#include "graph/graph_panel.hpp"
#include "panels/asset_browser.hpp"
#include "panels/file_browser.hpp"
#include "panels/hierarchy.hpp"
#include "panels/inspector.hpp"
#include "panels/materials.hpp"
#include "panels/problems.hpp"
#include "panels/space_chart.hpp"
#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <foldspace/editing/building.hpp>

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QProcess>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QToolButton>

namespace fold::editor {

MainWindow::MainWindow(bool interactive)
    : files_(document_, this, interactive), interactive_(interactive), viewport_(new Viewport(document_, interactive)) {
    add_plans();
    viewport_->camera_moved = [this] { plans_->update(); };
    viewport_->renderer_failed = [this](const Error& failure) { survive(failure); };
    add_panels();
    add_status_bar();
    add_menus();
    document_.listen([this](const Document::Update& update) { catch_up(update); });
    document_.replace(Document::Prepared(editing::new_level(level_options())));

    resize(interactive ? QSize(1440, 900).boundedTo(screen()->availableSize()) : QSize(1280, 800));
    first_layout_ = saveState();
    if (interactive) {
        const QSettings settings;
        restoreGeometry(settings.value("geometry").toByteArray());
        restoreState(settings.value("layout").toByteArray());
    }
    viewport_->setFocus();
}

MainWindow::~MainWindow() {
    // The panels refer to the document, which would otherwise go before them.
    if (QWidget* focus = focusWidget()) focus->clearFocus();
    viewport_->cancel_drag();
    document_.cancel_shaping();
    viewport_->stop_playing();
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::begin(const std::filesystem::path& file) {
    if (interactive_ && files_.offer_recovery(file)) return;
    if (!file.empty()) files_.open(file);
}

QDockWidget* MainWindow::add_dock(const QString& title, QWidget* content, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::add_panels() {
    hierarchy_ = new Hierarchy(document_);
    file_browser_ = new FileBrowser;
    graph_panel_ = new GraphPanel(document_);
    auto* inspector = new Inspector(document_);
    auto* materials = new Materials(document_);
    auto* problems = new Problems(document_);

    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    QDockWidget* tree_dock = add_dock("Hierarchy", hierarchy_, Qt::LeftDockWidgetArea);
    QDockWidget* files_dock = add_dock("Files", file_browser_, Qt::LeftDockWidgetArea);
    QDockWidget* inspector_dock = add_dock("Inspector", inspector, Qt::RightDockWidgetArea);
    tabifyDockWidget(inspector_dock, add_dock("Materials", materials, Qt::RightDockWidgetArea));
    problems_dock_ = add_dock("Problems", problems, Qt::BottomDockWidgetArea);
    QDockWidget* graph_dock = add_dock("Graph", graph_panel_, Qt::BottomDockWidgetArea);
    tabifyDockWidget(problems_dock_, graph_dock);
    add_browsers(files_dock);
    inspector_dock->raise();
    problems_dock_->raise();
    resizeDocks({tree_dock, inspector_dock}, {220, 320}, Qt::Horizontal);
    resizeDocks({tree_dock, files_dock, problems_dock_}, {450, 250, 130}, Qt::Vertical);

    hierarchy_->frame_wanted = problems->frame_wanted = [this] { frame_selection(); };
    hierarchy_->instance_file_wanted = inspector->instance_file_wanted = [this] { edit_in_place(); };
    hierarchy_->menu_wanted = [this](const QPoint& on_screen) { edit_menu_->popup(on_screen); };
    inspector->partner_wanted = [this] { go_to_partner(); };
    file_browser_->file_chosen = [this](const QString& file) { viewport_->place_files({file}); };
    materials->shown = [this](const std::string& name) { graph_panel_->show_material(name); };
    materials->graph_wanted = [this, graph_dock] {
        graph_dock->show();
        graph_dock->raise();
        resizeDocks({graph_dock}, {std::max(graph_dock->height(), height() * 2 / 5)}, Qt::Vertical);
    };
}

void MainWindow::add_browsers(QDockWidget* files_dock) {
    asset_browser_ = new AssetBrowser(document_);
    tabifyDockWidget(files_dock, add_dock("Assets", asset_browser_, Qt::LeftDockWidgetArea));
    file_browser_->folder_shown = [this](const QString& folder) { asset_browser_->show_folder(folder); };
    // Thumbnails wait for the viewport, which needs the same shaders.
    if (interactive_) viewport_->picture_arrived = [this] { asset_browser_->list().start_rendering(); };
    asset_browser_->chosen = [this](const AssetList::Asset& asset) {
        if (!asset.material && asset.glyph != Glyph::image) return viewport_->place_files({asset.file});
        document_.edit("Assign Material", [&] {
            const Result<std::string> material =
                asset.material ? asset.name.toStdString()
                               : editing::material_of_image(document_.level(), file_path(asset.file));
            return material.map([&](const std::string& name) {
                change_options([&](Viewport::Options& options) { options.material = name; });
                // With nothing selected that takes one, it is only the material of new brushes.
                (void)editing::assign_material(document_.scene(), document_.selection(), name);
            });
        });
    };

    auto* chart = new SpaceChart(document_);
    chart->space_chosen = [this](SpaceId space) { viewport_->jump_to(editing::camera_for(document_.scene(), space)); };
    chart->frame_wanted = [this] { frame_selection(); };
    auto* scrolled = new QScrollArea;
    scrolled->setFrameShape(QFrame::NoFrame);
    scrolled->setWidgetResizable(true);
    scrolled->setWidget(chart);
    tabifyDockWidget(problems_dock_, add_dock("Spaces", scrolled, Qt::BottomDockWidgetArea));
}

void MainWindow::add_status_bar() {
    message_ = plain_label();
    message_->setObjectName("message");
    message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    message_->setIndent(4);
    auto* fading = new QTimer(this);
    fading->setSingleShot(true);
    fading->callOnTimeout([this] { message_->clear(); });
    document_.say = [this, fading](const QString& message, bool is_error) {
        QPalette colors = palette();
        if (is_error) colors.setColor(QPalette::WindowText, error_color);
        message_->setPalette(colors);
        message_->setText(message.simplified());
        message_->setToolTip(tool_tip(message));
        fading->start(is_error ? 30'000 : 10'000);
    };

    auto* bar = new QProgressBar;
    bar->setRange(0, 0);
    bar->setFixedSize(140, 14);
    auto* cancel = new QToolButton;
    cancel->setText("Cancel");
    cancel->setMaximumHeight(fontMetrics().height() + 2);
    connect(cancel, &QToolButton::clicked, this, [this] { files_.cancel_load(); });
    progress_ = new QWidget;
    progress_->setObjectName("progress");
    auto* row = new QHBoxLayout(progress_);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(bar);
    row->addWidget(cancel);
    statusBar()->addWidget(message_, 1);
    statusBar()->addPermanentWidget(progress_);
}

void MainWindow::catch_up(const Document::Update& update) {
    using Activity = Document::Activity;
    if (update.state || update.selection) update_actions();
    if (update.replaced) file_browser_->show_folder(qt_path(document_.folder()));
    if (update.problems) {
        const std::size_t count = document_.problems().size();
        problems_dock_->setWindowTitle(count == 0 ? "Problems" : QString("Problems (%L1)").arg(count));
    }
    if (!update.state) return;
    // Qt gives "[*]" in a title a meaning, unless it is doubled.
    QString name = files_.display_name();
    if (!files_.outer_name().isEmpty()) name += " in " + files_.outer_name();
    setWindowTitle(name.replace("[*]", "[*][*]") + "[*] – Foldspace");
    setWindowModified(document_.is_modified());
    progress_->setVisible(document_.activity() == Activity::loading);
    for (QDockWidget* dock : findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly))
        dock->widget()->setEnabled(document_.is_editing() || document_.activity() == Activity::dragging);
}

/// The level lives on the CPU, so nothing of it went with the renderer. Its copy is written first, in case worse
/// follows.
void MainWindow::survive(const Error& failure) {
    const bool unsaved = document_.is_modified();
    const Result<> kept = files_.keep_unsaved();
    QString detail = qt(failure.message);
    if (unsaved) detail += "\n\nYour unsaved changes are still here" + QString(kept ? ", and a copy is on disk." : ".");
    document_.report(failure);
    QStringList buttons{"&Restart Renderer", "Go On Without It"};
    if (unsaved) buttons.insert(1, "&Save");
    const int answer = ask(this, "The viewport cannot draw.", detail, buttons);
    if (answer == 0) viewport_->pictures().start();
    if (answer == 1 && unsaved) files_.save();
}

void MainWindow::open_instance_file() {
    const Scene& scene = document_.scene();
    ObjectId owner = document_.current();
    if (owner && scene.get<LevelInstance>(owner) == nullptr) owner = scene.instance_of(owner);
    if (!owner) return;
    const QString file = QFileInfo(qt_path(document_.level().file_named(scene.get<LevelInstance>(owner)->path, owner)))
                             .absoluteFilePath();
    if (QProcess::startDetached(QApplication::applicationDirPath() + "/foldspace-editor", {file}))
        document_.say(QString("Opening %1 in another window. What is saved there appears here.").arg(file), false);
    else
        document_.say("Another editor could not be started.", true);
}

void MainWindow::go_to_partner() {
    const ObjectId partner = editing::partner_of(document_.scene(), document_.current());
    if (!partner) return document_.say("No other portal has this link.", true);
    document_.select({partner});
    viewport_->frame_selection();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (QWidget* focus = focusWidget()) focus->clearFocus();
    viewport_->cancel_drag();
    document_.cancel_shaping();
    viewport_->stop_playing();
    event->setAccepted(files_.may_leave());
    if (!event->isAccepted() || !interactive_) return;
    files_.close();
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("layout", saveState());
}

} // namespace fold::editor
