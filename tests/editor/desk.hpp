#pragma once

#include "support/scratch_folder.hpp"
#include "window/main_window.hpp"

#include <gmock/gmock.h>

#include <QApplication>
#include <QDeadlineTimer>
#include <QPoint>
#include <QResizeEvent>
#include <QWindow>

namespace fold::test {

/// The editor's real window on an X server of its own, which xdotool gives mouse and key events.
///
/// A script runs on a second thread, so that it goes on while a dialog's loop holds the first. It looks at the window
/// through `ui`, and a step that does not come about throws. With $FOLDSPACE_SCREENSHOTS, `picture` saves there.
class Desk : public testing::Test {
protected:
    Desk();
    ~Desk() override;

    void run(const std::function<void()>& script);

    template <class Look>
    static auto ui(Look look) {
        std::optional<decltype(look())> seen;
        act([&] { seen = look(); });
        return *seen;
    }
    static void act(const std::function<void()>& action);
    /// Waits for something to become true of the window.
    void until(const char* what, const std::function<bool()>& condition);
    void until_drawn();
    void picture(const QString& name);

    /// Returns once the window has handled the input.
    void xdotool(const QStringList& arguments);
    void key(const QString& keys);
    void type(const QString& text);
    void point_at(const QPoint& on_screen);
    void click(const QPoint& on_screen, int button = 1, const QString& held = {});
    void drag(const QPoint& from, const QPoint& to, int button = 1, const QString& held = {});
    /// Clicks an item of the menu that is open.
    void choose(const QString& item);
    /// Replaces the text of a field, and presses Enter.
    void fill(const QString& field, const QString& text);
    /// Clicks a button of the dialog, once there is one. Returns the dialog's message.
    QString answer(const QString& button);
    /// Types a path into the file dialog, once there is one.
    void answer_file(const std::filesystem::path& file);
    void show_panel(const QString& title);

    // Where things are on the screen
    QPoint at(const QString& widget_name);
    /// A point of the camera's space, or of the space that the first opening in sight shows.
    QPoint at(const dvec3& point, bool through = false);
    QPoint at_row(const std::string& id, int column = 0);
    QPoint at_file(const std::filesystem::path& file);
    QPoint at_handle(editing::Handle handle);

    // For inside `ui` and `until`
    Scene& scene() { return window->document().scene(); }
    std::string text() { return window->document().level().to_text(); }
    Place place(std::string_view id) { return scene().pose(scene().find(id)).place(); }
    /// The one that is showing, or null.
    QWidget* widget(const QString& name);
    QString message();

    ScratchFolder folder;
    std::unique_ptr<editor::MainWindow> window;

private:
    /// A window that is never shown. Resizing it marks a point in the server's stream of events.
    struct Fence : QWindow {
        int handled_width = 1;
        void resizeEvent(QResizeEvent* event) override { handled_width = event->size().width(); }
    };

    Fence fence_;
    /// The first frame compiles the shaders, which may take longer than any step.
    QDeadlineTimer start_up_{240'000};
};

/// A glTF file of one orange pyramid, a metre high, that stands on its origin.
std::filesystem::path write_pyramid(const ScratchFolder& folder, const std::string& name);

} // namespace fold::test
