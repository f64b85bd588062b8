#include "desk.hpp"

#include "panels/file_browser.hpp"
#include "panels/hierarchy.hpp"
#include "support/x_server.hpp"
#include "widgets/look.hpp"
#include "widgets/text.hpp"

#include <QAbstractButton>
#include <QDockWidget>
#include <QFileDialog>
#include <QFileSystemModel>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QProcess>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QTabBar>
#include <QThread>
#include <QTreeView>

namespace fold::test {
namespace {

using namespace editor;

constexpr QSize screen_size{1100, 680};
constexpr int patience_ms = 45'000;

/// An X server and the application on it, for all the tests.
class Display : public testing::Environment {
    void SetUp() override {
        home_.emplace();
        const std::string size = QString("%1x%2x24").arg(screen_size.width()).arg(screen_size.height()).toStdString();
        server_.emplace(size, home_->path());
        qputenv("DISPLAY", server_->display().c_str());
        qputenv("QT_QPA_PLATFORM", "xcb");
        qputenv("FOLDSPACE_VALIDATE", "1");
        qputenv("FOLDSPACE_SWAPCHAIN", "0");
        for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
            qputenv(name, home_->path().c_str());
        application_.emplace(count_, &name_);
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QApplication::setQuitOnLastWindowClosed(false);
        QApplication::setOrganizationName("foldspace");
        QApplication::setApplicationName("editor");
        apply_theme();
    }

    void TearDown() override {
        application_.reset();
        server_.reset();
    }

    int count_ = 1;
    std::string program_ = "test_editor";
    char* name_ = program_.data();
    std::optional<ScratchFolder> home_;
    std::optional<XServer> server_;
    std::optional<QApplication> application_;
};

const auto* const shared_display = testing::AddGlobalTestEnvironment(new Display);

void run_xdotool(const QStringList& arguments) {
    if (QProcess::execute("xdotool", arguments) != 0) throw std::runtime_error("xdotool failed");
}

/// The dialog in front, once it is on the screen and can be clicked.
template <class Dialog>
Dialog* shown_dialog() {
    auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
    return dialog != nullptr && dialog->windowHandle()->isExposed() ? dialog : nullptr;
}

QStringList moving_to(const QPoint& point) {
    return {"mousemove", QString::number(point.x()), QString::number(point.y())};
}

QPoint middle_of(const QWidget& widget) {
    return widget.mapToGlobal(widget.rect().center());
}

} // namespace

Desk::Desk() {
    QSettings().clear();
    std::filesystem::remove_all(std::filesystem::path(qgetenv("XDG_DATA_HOME").toStdString()) / "foldspace" /
                                "recovery");
    window = std::make_unique<MainWindow>();
    window->setGeometry({{0, 0}, screen_size});
    window->show();
    // Thumbnails would keep a second renderer busy.
    window->findChild<QDockWidget*>("Files")->raise();
    fence_.resize(fence_.handled_width, 1);
    fence_.create();
}

Desk::~Desk() = default;

void Desk::run(const std::function<void()>& script) {
    QEventLoop loop;
    const std::unique_ptr<QThread> thread(QThread::create([&] {
        try {
            script();
        } catch (const std::exception& failure) {
            ADD_FAILURE() << failure.what();
            picture("failure");
        }
        act([&] {
            while (QWidget* popup = QApplication::activePopupWidget()) popup->close();
            if (QWidget* dialog = QApplication::activeModalWidget()) dialog->close();
            loop.quit();
        });
    }));
    thread->start();
    loop.exec();
    thread->wait();
}

void Desk::act(const std::function<void()>& action) {
    std::exception_ptr thrown;
    const auto guarded = [&] {
        try {
            action();
        } catch (...) {
            thrown = std::current_exception();
        }
    };
    QMetaObject::invokeMethod(qApp, guarded, Qt::BlockingQueuedConnection);
    if (thrown) std::rethrow_exception(thrown);
}

void Desk::until(const char* what, const std::function<bool()>& condition) {
    for (QDeadlineTimer deadline(patience_ms); !ui(condition); QThread::msleep(10)) {
        if (ui([&] { return window->isVisible() && window->viewport().picture().isNull(); }) && !start_up_.hasExpired())
            deadline.setRemainingTime(patience_ms);
        if (!deadline.hasExpired()) continue;
        const QString showing = ui([&] {
            const auto* box = shown_dialog<QMessageBox>();
            return box != nullptr ? "A dialog says: " + box->text() : "The last message: " + message();
        });
        throw std::runtime_error(std::string("It never came about that ") + what + ". " + showing.toStdString());
    }
}

void Desk::until_drawn() {
    until("the picture was drawn",
          [&] { return window->viewport().is_current() && !window->viewport().picture().isNull(); });
}

void Desk::picture(const QString& name) {
    const QString where = qEnvironmentVariable("FOLDSPACE_SCREENSHOTS");
    if (where.isEmpty()) return;
    QThread::msleep(400);
    for (int tries = 0; tries < 100 && !ui([&] { return window->viewport().pictures().is_ready(); }); ++tries)
        QThread::msleep(100);
    QThread::msleep(100);
    act([&] { QApplication::primaryScreen()->grabWindow(0).save(where + '/' + name + ".png"); });
}

void Desk::xdotool(const QStringList& arguments) {
    run_xdotool(arguments);
    // The server sends events in order, so the input has been handled once a later change of size has.
    const int width = ui([&] { return fence_.handled_width % 100 + 1; });
    run_xdotool({"windowsize", ui([&] { return QString::number(fence_.winId()); }), QString::number(width), "1"});
    until("the input arrived", [&] { return fence_.handled_width == width; });
}

void Desk::key(const QString& keys) {
    // There is no window manager to pass the focus on, and Qt learns late that a closed dialog took it along.
    const auto front = [&] {
        const QWidget* dialog = QApplication::activeModalWidget();
        return (dialog != nullptr ? dialog : window.get())->windowHandle();
    };
    until("the window was on the screen", [&] { return front()->isExposed(); });
    xdotool({"windowfocus", "--sync", ui([&] { return QString::number(front()->winId()); })});
    until("the window had the focus", [&] { return QApplication::focusWindow() == front(); });
    if (!keys.isEmpty()) xdotool(QStringList{"key"} + keys.split(' '));
}

void Desk::type(const QString& text) {
    key({});
    xdotool({"type", "--delay", "2", "--", text});
}

void Desk::point_at(const QPoint& on_screen) {
    xdotool(moving_to(on_screen));
}

void Desk::click(const QPoint& on_screen, int button, const QString& held) {
    point_at(on_screen);
    const QStringList pressing{"click", QString::number(button)};
    xdotool(held.isEmpty() ? pressing : QStringList{"keydown", held} + pressing + QStringList{"keyup", held});
}

void Desk::drag(const QPoint& from, const QPoint& to, int button, const QString& held) {
    point_at(from);
    if (!held.isEmpty()) xdotool({"keydown", held});
    xdotool({"mousedown", QString::number(button)});
    constexpr int steps = 6;
    for (int step = 1; step <= steps; ++step) point_at(from + (to - from) * step / steps);
    xdotool({"mouseup", QString::number(button)});
    if (!held.isEmpty()) xdotool({"keyup", held});
}

void Desk::choose(const QString& item) {
    QPoint found;
    until(qPrintable("a menu offered " + item), [&] {
        const auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (menu != nullptr && menu->windowHandle()->isExposed())
            for (QAction* action : menu->actions())
                if (action->text().remove('&') == item)
                    found = menu->mapToGlobal(menu->actionGeometry(action).center());
        return !found.isNull();
    });
    point_at(found - QPoint(12, 0));
    click(found);
}

void Desk::fill(const QString& field, const QString& text) {
    click(at(field));
    key("ctrl+a");
    type(text);
    key("Return");
}

QString Desk::answer(const QString& button) {
    QPoint found;
    QString asked;
    until(qPrintable("a dialog offered " + button), [&] {
        if (const auto* box = shown_dialog<QMessageBox>())
            for (const QAbstractButton* offered : box->buttons())
                if (offered->text().remove('&') == button) {
                    found = middle_of(*offered);
                    asked = box->text();
                }
        return !found.isNull();
    });
    key({});
    click(found);
    return asked;
}

void Desk::answer_file(const std::filesystem::path& file) {
    until("a file dialog opened", [] { return shown_dialog<QFileDialog>() != nullptr; });
    // Its list of completions comes up whenever the folder has been read, and would take the Enter.
    act([] { QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit")->setCompleter(nullptr); });
    key("ctrl+a");
    type(qt_path(file));
    key("Return");
}

void Desk::show_panel(const QString& title) {
    click(ui([&] {
        for (const QTabBar* bar : window->findChildren<QTabBar*>())
            for (int tab = 0; tab < bar->count(); ++tab)
                if (bar->isVisible() && bar->tabText(tab).startsWith(title))
                    return bar->mapToGlobal(bar->tabRect(tab).center());
        throw std::runtime_error("There is no tab " + title.toStdString());
    }));
}

QWidget* Desk::widget(const QString& name) {
    for (QWidget* candidate : window->findChildren<QWidget*>(name))
        if (candidate->isVisible()) return candidate;
    return nullptr;
}

QString Desk::message() {
    return window->findChild<QLabel*>("message")->text();
}

QPoint Desk::at(const QString& widget_name) {
    until(qPrintable("the window showed " + widget_name), [&] { return widget(widget_name) != nullptr; });
    return ui([&] {
        QWidget* found = widget(widget_name);
        for (QScrollArea* area : window->findChildren<QScrollArea*>())
            if (area->isAncestorOf(found)) area->ensureWidgetVisible(found, 0, 20);
        const bool is_tick = found->inherits("QCheckBox");
        return is_tick ? found->mapToGlobal(QPoint(7, found->height() / 2)) : middle_of(*found);
    });
}

QPoint Desk::at(const dvec3& point, bool through) {
    until_drawn();
    return ui([&] {
        const auto views = window->viewport().overlay().views();
        if (through && views.size() < 2) throw std::runtime_error("No opening is in sight");
        return window->viewport().mapToGlobal(point_of(views[through ? 1 : 0].lens.project(point).value()).toPoint());
    });
}

QPoint Desk::at_row(const std::string& id, int column) {
    return ui([&] {
        QTreeView& tree = window->hierarchy().tree();
        const QModelIndex index = window->hierarchy().model().index_of(scene().find(id), column);
        if (!index.isValid()) throw std::runtime_error("The hierarchy does not show " + id);
        tree.scrollTo(index);
        return tree.viewport()->mapToGlobal(tree.visualRect(index).center());
    });
}

QPoint Desk::at_file(const std::filesystem::path& file) {
    QTreeView& tree = window->file_browser().tree();
    const auto row = [&] {
        const QModelIndex index = static_cast<QFileSystemModel*>(tree.model())->index(qt_path(file));
        tree.scrollTo(index);
        return tree.visualRect(index);
    };
    QThread::msleep(200);
    until("the file was listed", [&] { return row().isValid(); });
    return ui([&] { return tree.viewport()->mapToGlobal(row().center()); });
}

QPoint Desk::at_handle(editing::Handle handle) {
    until_drawn();
    return ui([&] {
        for (const editing::HandleShape& shape : window->viewport().overlay().handles())
            if (shape.handle == handle)
                return window->viewport().mapToGlobal(point_of(shape.pixels[shape.pixels.size() / 2]).toPoint());
        throw std::runtime_error("The gizmo has no such handle");
    });
}

std::filesystem::path write_pyramid(const ScratchFolder& folder, const std::string& name) {
    const std::array<vec3, 4> feet{{{-0.5F, 0, 0.5F}, {0.5F, 0, 0.5F}, {0.5F, 0, -0.5F}, {-0.5F, 0, -0.5F}}};
    std::vector<vec3> corners;
    for (std::size_t side = 0; side < 4; ++side)
        corners.insert(corners.end(), {feet[side], feet[(side + 1) % 4], {0, 1, 0}});
    folder.write(name + ".bin", {reinterpret_cast<const char*>(corners.data()), corners.size() * sizeof(vec3)});
    return folder.write(name + ".gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.3, 0.05, 1], "metallicFactor": 0}}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3",
                       "min": [-0.5, 0, -0.5], "max": [0.5, 1, 0.5]}],
        "bufferViews": [{"buffer": 0, "byteLength": 144}], "buffers": [{"byteLength": 144, "uri": ")" +
                                            name + R"(.bin"}]})");
}

} // namespace fold::test
