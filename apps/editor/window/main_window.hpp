#pragma once

#include "document/files.hpp"
#include "viewport/viewport.hpp"

#include <QMainWindow>

class QActionGroup;
class QLabel;
class QSplitter;
class QToolBar;

namespace fold::editor {

class AssetBrowser;
class FileBrowser;
class GraphPanel;
class Hierarchy;

/// The editor's one window: the viewport, the panels around it and the menus.
class MainWindow final : public QMainWindow {
public:
    /// Without `interactive` it asks nothing, and neither reads nor writes the user's settings.
    explicit MainWindow(bool interactive = true);
    ~MainWindow() override;

    /// Offers any unsaved work that was left behind, and otherwise opens the file, if one is named.
    void begin(const std::filesystem::path& file);

    Document& document() { return document_; }
    Files& files() { return files_; }
    Viewport& viewport() { return *viewport_; }
    Hierarchy& hierarchy() { return *hierarchy_; }
    FileBrowser& file_browser() { return *file_browser_; }
    AssetBrowser& asset_browser() { return *asset_browser_; }
    GraphPanel& graph_panel() { return *graph_panel_; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    enum class Needs { nothing, editing, selection, brush, portal, instance, in_place };

    QDockWidget* add_dock(const QString& title, QWidget* content, Qt::DockWidgetArea area);
    void add_panels();
    void add_status_bar();
    void catch_up(const Document::Update& update);
    void survive(const Error& failure);
    void open_instance_file();
    void go_to_partner();
    void add_browsers(QDockWidget* files_dock);
    void add_plans();
    void frame_selection();
    void edit_in_place();
    void leave_instance();
    void add_room_here();

    // Menus
    QAction* add_action(QMenu* menu, const QString& text, const QString& keys, Needs needs, std::function<void()> act);
    QAction* add_option(QMenu* menu, const QString& text, const QString& keys, bool Viewport::Options::*option);
    void add_menus();
    void add_file_menu();
    void add_edit_menu();
    void add_add_menu();
    void add_tool_menu();
    void add_view_menu();
    void add_brush_menu();
    void add_crafts(QMenu* menu, QActionGroup* choices);
    void add_building_items(QMenu* menu);
    void add_workspace_items(QMenu* menu);
    void fill_spaces_menu(QMenu* menu);
    void update_actions();
    void change_options(const std::function<void(Viewport::Options&)>& change);
    void edit_selection(const char* label, const std::function<Result<>(ObjectId)>& edit);
    void copy();
    void paste();

    Document document_;
    Files files_;
    bool interactive_;
    Viewport* viewport_;
    Hierarchy* hierarchy_ = nullptr;
    FileBrowser* file_browser_ = nullptr;
    AssetBrowser* asset_browser_ = nullptr;
    QSplitter* plans_ = nullptr;
    std::vector<editing::FreeCamera> outer_cameras_; ///< Where the camera was in each level that waits.
    GraphPanel* graph_panel_ = nullptr;
    QDockWidget* problems_dock_ = nullptr;
    QLabel* message_ = nullptr;
    QWidget* progress_ = nullptr;
    QToolBar* tools_ = nullptr;
    QMenu* edit_menu_ = nullptr;
    QMenu* add_menu_ = nullptr;
    QAction* undo_ = nullptr;
    QAction* redo_ = nullptr;
    QAction* play_ = nullptr;
    QList<QAction*> portal_actions_;
    std::vector<std::pair<QAction*, Needs>> actions_;
    QByteArray first_layout_;
};

} // namespace fold::editor
