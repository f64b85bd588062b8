#include "window/exporting.hpp"

#include "core/jobs.hpp"
#include "widgets/text.hpp"

#include <foldspace/shipping/export.hpp>

#include <QCoreApplication>
#include <QFileDialog>
#include <QProgressDialog>

#include <thread>

namespace fold::editor {
namespace {

constexpr std::chrono::milliseconds export_poll{20};
constexpr std::size_t most_export_warnings = 8;

/// The window goes on being drawn, and takes no input.
Result<ExportedGame> export_with_progress(const ExportDef& def, QWidget* window) {
    QProgressDialog progress("Exporting the game…", {}, 0, 0, window);
    progress.setWindowTitle("Export Game");
    progress.setWindowModality(Qt::WindowModal);
    progress.show();
    BackgroundJob<Result<ExportedGame>> work([&] { return export_game(def); });
    for (; !work.finished(); std::this_thread::sleep_for(export_poll))
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents);
    return work.take();
}

} // namespace

void export_chosen(Files& files, QWidget* window) {
    if (!files.outer_name().isEmpty()) {
        ask(window, "An instance is being edited in place.", "Go back to the game's first level, and export that.");
        return;
    }
    if (!files.save_if_changed()) return;
    const QString name = files.display_name().section('.', 0, 0) + "-game";
    const QString around = QFileDialog::getExistingDirectory(window, "Choose Where to Put the Folder " + name,
                                                             qt_path(files.path().parent_path()));
    if (around.isEmpty()) return;

    const std::filesystem::path chosen = file_path(around);
    const std::filesystem::path folder = chosen.filename() == file_path(name) ? chosen : chosen / file_path(name);
    const Result<ExportedGame> game = export_with_progress({.level = files.path(), .folder = folder}, window);
    if (!game) {
        ask(window, "The game was not exported.", qt(game.error().message));
        return;
    }
    QString detail = QString("%1 starts it. Hand out the whole folder.").arg(qt_path(game->program));
    for (std::size_t index = 0; index < std::min(game->warnings.size(), most_export_warnings); ++index)
        detail += "\n\n" + qt(game->warnings[index]);
    tell(window, "The game was exported.", detail);
}

} // namespace fold::editor
