#include "document/files.hpp"

#include "widgets/text.hpp"

#include <foldspace/scene/history.hpp>

#include <QApplication>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QSettings>
#include <QStandardPaths>

namespace fold::editor {
namespace fs = std::filesystem;
namespace {

constexpr int keep_delay_ms = 500;
constexpr int poll_ms = 400;
constexpr qsizetype most_recent = 10;
constexpr const char* level_ending = ".level.json";

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    return fs::weakly_canonical(a, ignored) == fs::weakly_canonical(b, ignored);
}

QString as_level_name(QString name) {
    if (name.endsWith(level_ending, Qt::CaseInsensitive)) return name;
    for (const char* ending : {".json", ".level", ".map", ".gltf", ".glb"})
        if (name.endsWith(ending, Qt::CaseInsensitive)) name.chop(QLatin1String(ending).size());
    return name + level_ending;
}

} // namespace

fs::path Files::recovery_folder() {
    return file_path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "foldspace" / "recovery";
}

Files::Files(Document& document, QWidget* window, bool interactive)
    : document_(document), window_(window), interactive_(interactive), recovery_(recovery_folder()) {
    if (!interactive) return;
    keep_timer_.setSingleShot(true);
    keep_timer_.setInterval(keep_delay_ms);
    keep_timer_.callOnTimeout([this] {
        if (document_.activity() == Document::Activity::dragging) return;
        if (const Result<> kept = keep_unsaved(); !kept) document_.report(kept.error());
    });
    document.listen([this](const Document::Update& update) {
        if (update.replaced) kept_revision_.reset();
        if (update.state && !keep_timer_.isActive()) keep_timer_.start();
    });
    poll_timer_.callOnTimeout([this] { poll(); });
    poll_timer_.start(poll_ms);
}

fs::path Files::path() const {
    return document_.level().path().empty() ? recovered_path_ : document_.level().path();
}

QString Files::display_name() const {
    return path().empty() ? "Untitled" : qt_path(path().filename());
}

QStringList Files::recent() const {
    return QSettings().value("recent").toStringList();
}

void Files::remember(const fs::path& file) const {
    if (!interactive_) return;
    QStringList files = recent();
    files.prepend(QFileInfo(qt_path(file)).absoluteFilePath());
    files.removeDuplicates();
    QSettings().setValue("recent", files.mid(0, most_recent));
}

void Files::new_level() {
    if (!may_leave()) return;
    recovered_path_.clear();
    document_.replace(Document::Prepared(editing::new_level(level_options())));
}

void Files::open_chosen() {
    const QString chosen = QFileDialog::getOpenFileName(
        window_, "Open Level", qt_path(document_.folder()),
        file_filter("Levels", {level_ending, ".map", ".level", ".gltf", ".glb"}) + ";;All files (*)");
    if (!chosen.isEmpty()) open(file_path(chosen));
}

void Files::open(const fs::path& file) {
    if (!may_leave()) return;
    const fs::path whole = file_path(QFileInfo(qt_path(file)).absoluteFilePath());
    document_.say(QString("Loading %1…").arg(qt_path(whole.filename())), false);
    load([whole] { return Level::open(whole, level_options()); },
         [this, whole] {
             remember(whole);
             document_.say(QString("Opened %1.").arg(display_name()), false);
         });
}

void Files::load(std::function<Result<Level>()> read, std::function<void()> then) {
    document_.set_activity(Document::Activity::loading);
    const auto prepare = [read = std::move(read)] {
        return read().map([](Level level) { return Document::Prepared(std::move(level)); });
    };
    loaders_.start(prepare,
                   [this, number = ++load_number_, then = std::move(then)](Result<Document::Prepared> prepared) {
                       if (number != load_number_) return;
                       document_.set_activity(Document::Activity::editing);
                       if (!prepared) {
                           document_.report(prepared.error());
                           if (interactive_) ask(window_, "The level cannot be opened.", qt(prepared.error().message));
                           return loaded(fail(prepared.error()));
                       }
                       recovered_path_.clear();
                       document_.replace(std::move(*prepared));
                       then();
                       loaded({});
                   });
}

void Files::cancel_load() {
    ++load_number_;
    document_.set_activity(Document::Activity::editing);
    document_.say("Loading was cancelled.", false);
}

bool Files::save() {
    const bool has_file = document_.level().has_level_file() || qt_path(recovered_path_).endsWith(level_ending);
    return has_file ? save_to(path()) : save_as();
}

bool Files::save_as() {
    const QString suggested = qt_path(path().empty() ? document_.level().file_named("untitled") : path());
    const QString typed = QFileDialog::getSaveFileName(window_, "Save Level As", as_level_name(suggested),
                                                       file_filter("Levels", {level_ending}));
    if (typed.isEmpty()) return false;
    const QString name = as_level_name(typed);
    // The dialog has asked only about the name as it was typed.
    if (name != typed && QFileInfo::exists(name) &&
        ask(window_, name + " exists already.", "Replace it?", {"&Replace", "Cancel"}) != 0)
        return false;
    return save_to(file_path(name));
}

bool Files::save_to(const fs::path& file) {
    QStringList losses;
    for (const std::string& loss : document_.level().save_losses()) losses << qt(loss);
    if (!losses.isEmpty() && ask(window_, "Saving will drop some of what the level held.", losses.mid(0, 8).join('\n'),
                                 {"&Save Anyway", "Cancel"}) != 0)
        return false;
    if (const Result<> saved = document_.level().save({.path = file, .accept_losses = true}); !saved) {
        ask(window_, "The level was not saved.", qt(saved.error().message));
        return false;
    }
    recovered_path_.clear();
    recovery_.discard();
    kept_revision_.reset();
    remember(file);
    document_.set_saved(true);
    document_.say(QString("Saved %1.").arg(display_name()), false);
    return true;
}

bool Files::may_leave() {
    while (!outer_.empty())
        if (!leave_instance()) return false;
    return may_drop_changes();
}

bool Files::may_drop_changes() {
    if (!interactive_ || !document_.is_modified()) return true;
    const int answer = ask(window_, display_name() + " has unsaved changes.", {}, {"&Save", "&Discard", "Cancel"});
    return answer == 1 || (answer == 0 && save());
}

void Files::close() {
    poll_timer_.stop();
    document_.set_saved(true);
    recovery_.discard();
}

Result<> Files::keep_unsaved() {
    if (!document_.is_modified()) {
        recovery_.discard();
        kept_revision_.reset();
        return {};
    }
    const std::uint64_t revision = History(document_.scene()).revision();
    if (kept_revision_ == revision) return {};
    QElapsedTimer clock;
    clock.start();
    Result<> kept = recovery_.keep(document_.level(), path());
    if (kept) kept_revision_ = revision;
    // Copying a large level may take a twentieth of the time at most.
    keep_timer_.setInterval(keep_delay_ms + 20 * static_cast<int>(clock.elapsed()));
    return kept;
}

bool Files::offer_recovery(const fs::path& file) {
    for (const editing::Abandoned& work : recovery_.abandoned()) {
        if (!file.empty() && !work.original.empty() && !same_file(file, work.original)) continue;
        const QString name = work.original.empty() ? "an untitled level" : qt_path(work.original);
        const int answer = ask(window_, QString("The editor ended with unsaved changes to %1.").arg(name), {},
                               {"&Recover", "&Discard", "Not Now"});
        if (answer == 1) work.discard();
        if (answer != 0) continue;
        load([work] { return work.open(level_options()); },
             [this, work] {
                 recovered_path_ = work.original;
                 document_.set_saved(false);
                 if (keep_unsaved()) work.discard();
                 document_.say("The unsaved changes are back. Save to keep them.", false);
             });
        return true;
    }
    return false;
}

bool Files::take_in_changes() {
    const FileChanges changes = document_.level().poll();
    if (!changes.reloaded.empty()) document_.say(QString("Reloaded %1.").arg(qt_path(changes.reloaded.front())), false);
    if (!changes.failed.empty()) document_.say(qt(to_string(changes.failed.front())), true);
    if (!changes.reloaded.empty() || !changes.failed.empty()) document_.changed();
    return changes.own_file_changed;
}

void Files::poll() {
    if (!document_.is_editing() || QApplication::activeModalWidget() != nullptr || !take_in_changes()) return;
    if (document_.is_modified() && ask(window_, display_name() + " has changed on disk.",
                                       "Reloading it drops your unsaved changes.", {"&Reload", "&Keep Mine"}) != 0) {
        // The other program may have been half-way through its save. The answer holds for all that it wrote since.
        take_in_changes();
        return document_.set_saved(false);
    }
    const Result<> reloaded = document_.level().reload();
    if (reloaded) document_.say(QString("Reloaded %1.").arg(display_name()), false);
    if (!reloaded) document_.report(reloaded.error());
    document_.set_saved(reloaded.has_value() || !document_.is_modified());
}

} // namespace fold::editor
