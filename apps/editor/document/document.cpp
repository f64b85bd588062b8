#include "document/document.hpp"

#include "widgets/text.hpp"

#include <foldspace/scene/history.hpp>
#include <foldspace/script/scripts.hpp>

#include <QDir>
#include <QElapsedTimer>

namespace fold::editor {
namespace {

constexpr int check_delay_ms = 100;
constexpr int pause_to_check_ratio = 10;

} // namespace

LevelOptions level_options() {
    return {.checks = game_checks()};
}

Document::Prepared::Prepared(Level opened) : level(std::move(opened)), problems(level.check()) {
    collision.update(level.scene());
}

Document::Document() : open_(Level()) {
    check_timer_.setSingleShot(true);
    check_timer_.setInterval(check_delay_ms);
    check_timer_.callOnTimeout([this] { check(); });
    replace(Prepared(Level(level_options())));
}

CollisionWorld& Document::collision() {
    open_.collision.update(scene());
    return open_.collision;
}

Document::SetAside Document::set_aside(Prepared instead) {
    SetAside waiting{std::move(open_), saved_revision_};
    replace(std::move(instead));
    return waiting;
}

void Document::take_back(SetAside waiting) {
    replace(std::move(waiting.open));
    saved_revision_ = waiting.saved_revision;
    changed();
}

void Document::replace(Prepared prepared) {
    shaping_.reset();
    revealed_.reset();
    face_.reset();
    space_ = {};
    open_ = std::move(prepared);
    signs_ = {};
    (void)signs_.update(scene());
    feed_ = scene().subscribe();
    feed_.take();
    selection_.clear();
    selected_.clear();
    saved_revision_ = History(scene()).revision();
    check_timer_.stop();
    index_problems();
    notify({.replaced = true, .content = true, .hierarchy = true, .selection = true, .problems = true, .state = true});
}

std::filesystem::path Document::folder() const {
    const Level& level = open_.level;
    return file_path(
        QDir(qt_path(level.path().empty() ? level.file_named(".") : level.path().parent_path())).absolutePath());
}

std::string Document::path_as_saved(const std::string& held) const {
    if (held.empty() || held.starts_with('/')) return held;
    return QDir(qt_path(folder()))
        .relativeFilePath(QFileInfo(qt_path(open_.level.file_named(held))).absoluteFilePath())
        .toStdString();
}

std::string Document::path_as_held(const std::string& saved) const {
    const bool moved = QDir(qt_path(folder())) != QDir(qt_path(open_.level.file_named(".")));
    return moved && !saved.empty() && !saved.starts_with('/') ? open_.level.path_to(folder() / saved) : saved;
}

void Document::changed() {
    level().reconcile();
    if (const Result<> lettered = signs_.update(scene()); !lettered) report(lettered.error());
    const Changes changes = feed_.take();
    hierarchy_is_stale_ |= std::any_of(changes.rows.begin(), changes.rows.end(),
                                       [](const RowChange& change) { return change.kinds != RowChange::moved; });
    Update update{.content = !changes.empty(), .state = true};
    update.selection = std::erase_if(selection_, [&](ObjectId object) { return !scene().contains(object); }) > 0;
    if (update.selection) selected_ = {selection_.begin(), selection_.end()};
    // A drag through an opening reparents at every step, and the panels need only its outcome.
    if (activity_ != Activity::dragging) {
        update.hierarchy = std::exchange(hierarchy_is_stale_, false);
        check_timer_.start();
    }
    notify(update);
}

bool Document::done(const Result<Edited>& result) {
    if (!done<Edited>(result)) return false;
    if (!result->made.empty()) select(result->made);
    if (!result->inexact.empty())
        say(QString("“%1” would need shear to stay exactly as it was, and took the nearest rotation and scale.")
                .arg(label_of(scene(), result->inexact.front())),
            false);
    return true;
}

bool Document::done(const Result<ObjectId>& made) {
    return done(made.map([](ObjectId object) { return Edited{{object}}; }));
}

void Document::report(const Error& error) {
    reported_ = true;
    say(qt(error.message), true);
}

bool Document::edit_each(std::string label, std::size_t count, const std::function<Result<>(std::size_t)>& change) {
    if (!is_editing()) return false;
    Transaction transaction(scene(), std::move(label));
    Result<> result;
    for (std::size_t index = 0; index < count && result; ++index) result = change(index);
    if (result)
        transaction.commit();
    else
        transaction.cancel();
    return done(result);
}

void Document::withdraw_report() {
    if (std::exchange(reported_, false)) say({}, false);
}

void Document::select(std::vector<ObjectId> objects) {
    std::erase_if(objects, [&](ObjectId object) { return !scene().contains(object); });
    if (objects == selection_) return;
    face_.reset();
    selection_ = std::move(objects);
    selected_ = {selection_.begin(), selection_.end()};
    notify({.selection = true});
}

void Document::select_with(std::vector<ObjectId> objects, Qt::KeyboardModifiers modifiers) {
    if (!modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier)) return select(std::move(objects));
    const std::unordered_set<ObjectId> given(objects.begin(), objects.end());
    const bool adds = !std::ranges::all_of(objects, [&](ObjectId object) { return is_selected(object); });
    std::vector<ObjectId> joined = selection_;
    std::erase_if(joined, [&](ObjectId object) { return given.contains(object); });
    if (adds) joined.insert(joined.end(), objects.begin(), objects.end());
    select(std::move(joined));
}

std::vector<ObjectId> Document::selected_brushes(SpaceId in_space) {
    std::vector<ObjectId> brushes = selection_;
    std::erase_if(brushes, [&](ObjectId object) {
        return scene().get<Brush>(object) == nullptr || scene().space(object) != in_space ||
               editing::is_locked(scene(), object);
    });
    return brushes;
}

std::optional<editing::FaceId> Document::face() const {
    const Scene& scene = open_.level.scene();
    return face_ && scene.get<Brush>(face_->object) != nullptr && !scene.instance_of(face_->object) ? face_
                                                                                                    : std::nullopt;
}

void Document::select_face(const editing::FaceId& face) {
    // A cut's face is its cutter's, and is also shown with the brush that it is cut into.
    if (selection_.size() != 1 || !scene().contains(face.object) || !scene().get<Brush>(face.object)->subtract)
        select({face.object});
    face_ = face;
    notify({.selection = true});
}

void Document::set_space(SpaceId space) {
    if (std::exchange(space_, space) != space) notify({.space = true});
}

std::vector<const Problem*> Document::problems_of(ObjectId object) const {
    std::vector<const Problem*> found;
    const auto range = problems_by_object_.equal_range(object);
    for (auto entry = range.first; entry != range.second; ++entry) found.push_back(entry->second);
    return found;
}

void Document::set_activity(Activity activity) {
    activity_ = activity;
    if (activity == Activity::editing) revealed_.reset();
    changed();
}

bool Document::is_modified() {
    return saved_revision_ != History(scene()).revision();
}

void Document::set_saved(bool saved) {
    saved_revision_ = saved ? std::optional(History(scene()).revision()) : std::nullopt;
    changed();
}

void Document::notify(const Update& update) const {
    for (const auto& listener : listeners_) listener(update);
}

void Document::index_problems() {
    problems_by_object_.clear();
    for (const Problem& problem : open_.problems)
        if (const ObjectId object = scene().find(problem.object)) problems_by_object_.emplace(object, &problem);
}

void Document::check() {
    if (activity_ == Activity::dragging) return;
    QElapsedTimer clock;
    clock.start();
    std::vector<Problem> found = [&] {
        const editing::Revealed as_saved(scene());
        return level().check();
    }();
    // A level that is slow to check is checked only after a longer pause in the editing.
    check_timer_.setInterval(check_delay_ms + pause_to_check_ratio * static_cast<int>(clock.elapsed()));
    const auto same = [](const Problem& a, const Problem& b) { return to_string(a) == to_string(b); };
    const bool differ = !std::equal(found.begin(), found.end(), open_.problems.begin(), open_.problems.end(), same);
    if (differ) open_.problems = std::move(found);
    index_problems();
    if (differ) notify({.problems = true});
}

QString label_of(const Scene& scene, ObjectId object) {
    return qt(scene.name(object).empty() ? scene.id(object) : scene.name(object));
}

QString label_of(const Scene& scene, SpaceId space) {
    const ObjectId owner = scene.has_space(space) ? scene.frame_owner(space.slot) : ObjectId();
    return owner ? label_of(scene, owner) : "Root space";
}

} // namespace fold::editor
