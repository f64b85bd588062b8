// Going into an instance to edit its file, and coming out again.
#include "document/files.hpp"

#include "widgets/text.hpp"

#include <foldspace/editing/workspace.hpp>

namespace fold::editor {

Result<Files::Entered> Files::enter_instance(ObjectId owner) {
    Result<editing::InPlace> opened = editing::open_in_place(document_.level(), owner, level_options());
    if (!opened) return fail(opened.error());
    // The outer level's unsaved work gets a copy of its own, which outlasts the inner's being saved.
    auto copy = std::make_unique<editing::Recovery>(recovery_folder());
    if (interactive_ && document_.is_modified())
        if (const Result<> kept = copy->keep(document_.level(), path()); !kept) return fail(kept.error());

    const QString name = display_name();
    std::filesystem::path recovered = std::exchange(recovered_path_, {});
    outer_.push_back({document_.set_aside(Document::Prepared(std::move(opened->level))), name, std::move(recovered),
                      std::move(copy)});
    document_.changed();
    return Entered{opened->inner_from_outer, opened->outer_space};
}

bool Files::leave_instance() {
    if (outer_.empty() || !may_drop_changes()) return false;
    Outer outer = std::move(outer_.back());
    outer_.pop_back();
    recovered_path_ = outer.recovered_path;
    document_.take_back(std::move(outer.document));
    if (interactive_) (void)keep_unsaved();
    outer.copy->discard();
    if (take_in_changes()) document_.set_saved(false);
    return true;
}

QString Files::outer_name() const {
    return outer_.empty() ? QString() : outer_.back().name;
}

} // namespace fold::editor
