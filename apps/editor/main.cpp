#include "widgets/look.hpp"
#include "widgets/text.hpp"
#include "window/main_window.hpp"

#include <fmt/core.h>
#include <foldspace/scene/declaration.hpp>

#include <QApplication>
#include <QCommandLineParser>

namespace {

using namespace fold;
using namespace fold::editor;

int complain(const std::string& message, int status) {
    fmt::print(stderr, "foldspace edit: {}\n", message);
    return status;
}

/// Saves a picture of the window once the level is drawn.
int take_screenshot(const std::filesystem::path& level, const QString& picture) {
    MainWindow window(false);
    const auto give_up = [](const Error& error) { QApplication::exit(complain(error.message, 1)); };
    window.viewport().renderer_failed = give_up;
    window.files().loaded = [&](const Result<>& loaded) {
        if (!loaded) give_up(loaded.error());
    };
    window.viewport().settled = [&] {
        const std::array outputs{file_path(picture)};
        if (const Result<> free = window.document().level().check_outputs(outputs); !free) return give_up(free.error());
        if (window.grab().save(picture, "PNG")) return QApplication::exit(0);
        give_up({"cannot-write", picture.toStdString() + " cannot be written. Check that its folder exists."});
    };
    window.begin(level);
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    QStringList arguments;
    for (int index = 0; index < argc; ++index) arguments << qt(argv[index]);
    QCommandLineParser parser;
    const QCommandLineOption screenshot("screenshot", {}, "PNG");
    const QCommandLineOption help(QStringList{"h", "help"});
    parser.addOptions({screenshot, help});
    constexpr const char* usage = "Usage: foldspace edit [LEVEL] [--screenshot PNG]";
    if (!parser.parse(arguments)) return complain(fmt::format("{}\n{}", parser.errorText().toStdString(), usage), 2);
    if (parser.positionalArguments().size() > 1) return complain(fmt::format("Name one level.\n{}", usage), 2);
    if (parser.isSet(help)) {
        fmt::print("{}\n", usage);
        return 0;
    }
    if (const Result<> loaded = load_components(); !loaded) return complain(loaded.error().message, 1);

    const auto is_unset = qEnvironmentVariableIsEmpty;
    if (is_unset("DISPLAY") && is_unset("WAYLAND_DISPLAY") && is_unset("QT_QPA_PLATFORM")) {
        if (!parser.isSet(screenshot))
            return complain("There is no display. Run it on a desktop, or save a picture with --screenshot.", 1);
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    // Qt would take some arguments for its own.
    int only_the_name = 1;
    const QApplication application(only_the_name, argv);
    QApplication::setOrganizationName("foldspace");
    QApplication::setApplicationName("editor");
    apply_theme();

    const std::filesystem::path level = file_path(parser.positionalArguments().value(0));
    if (parser.isSet(screenshot)) return take_screenshot(level, parser.value(screenshot));
    MainWindow window;
    window.show();
    QTimer::singleShot(0, &window, [&] { window.begin(level); });
    return QApplication::exec();
}
