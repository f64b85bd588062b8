#pragma once

#include "document/document.hpp"
#include "document/errands.hpp"

#include <foldspace/editing/recovery.hpp>

#include <QWidget>

namespace fold::editor {

/// The document's life on disk: opening, saving, watching and recovering it, with the questions that those raise.
class Files : public QObject {
public:
    /// Without `interactive` it asks nothing, and keeps neither recent files nor unsaved work.
    Files(Document& document, QWidget* window, bool interactive);

    /// Called when a load ends, with the reason if it failed.
    std::function<void(const Result<>&)> loaded = [](const Result<>&) {};

    /// Where saving writes, or the file that the level was imported from. Empty for a new level.
    std::filesystem::path path() const;
    QString display_name() const;
    QStringList recent() const;

    void new_level();
    void open_chosen();
    /// Loads in the background, and replaces the document only if that works.
    void open(const std::filesystem::path& file);
    void cancel_load();
    bool save();
    bool save_as();
    /// Returns whether the level is now in a file as it is here.
    bool save_if_changed() { return (!document_.is_modified() && !document_.level().path().empty()) || save(); }
    struct Entered {
        dmat4 inner_from_outer;
        SpaceId outer_space;
    };
    /// Makes an instance's file the document, with the level round it, which waits with its history and unsaved work.
    Result<Entered> enter_instance(ObjectId owner);
    /// Offers to save first. False if there is no outer level, or the user would rather stay.
    bool leave_instance();
    /// Empty unless an instance is being edited in place.
    QString outer_name() const;

    /// Offers to save what is unsaved, in outer levels too. False if the user would rather stay.
    bool may_leave();
    /// The user is leaving, and has let any unsaved work go.
    void close();

    /// Offers what a killed editor left of `file`, or with no file of any level. Returns whether it is being loaded.
    bool offer_recovery(const std::filesystem::path& file);
    /// Writes the copy of the unsaved work at once.
    Result<> keep_unsaved();

private:
    struct Outer {
        Document::SetAside document;
        QString name;
        std::filesystem::path recovered_path;
        std::unique_ptr<editing::Recovery> copy;
    };

    static std::filesystem::path recovery_folder();
    bool may_drop_changes();
    void load(std::function<Result<Level>()> read, std::function<void()> then);
    bool save_to(const std::filesystem::path& file);
    void remember(const std::filesystem::path& file) const;
    /// Reloads what the level names. Returns whether its own file has changed.
    bool take_in_changes();
    void poll();

    Document& document_;
    QWidget* window_;
    bool interactive_;
    editing::Recovery recovery_;
    std::filesystem::path recovered_path_; ///< Where a recovered level belongs, until it is saved there.
    std::optional<std::uint64_t> kept_revision_;
    std::uint64_t load_number_ = 0;
    std::vector<Outer> outer_;
    QTimer keep_timer_;
    QTimer poll_timer_;
    Errands loaders_{Errands::Order::together};
};

} // namespace fold::editor
