#include <foldspace/scene/history.hpp>

#include "scene/state.hpp"

#include <algorithm>
#include <iterator>

namespace fold {
namespace {

/// Frees the rows of the objects that only this step could have brought back.
void drop(Scene::State& scene, const Step& step) {
    for (const ObjectId object : step.parked) scene.free_rows.push_back(object.row);
}

void drop_all(Scene::State& scene, std::deque<Step>& steps) {
    for (const Step& step : steps) drop(scene, step);
    steps.clear();
}

void begin(Journal& journal, std::string label) {
    journal.open.push_back({.label = std::move(label), .revision = journal.revision});
}

Step end(Journal& journal) {
    Step step = std::move(journal.open.back());
    journal.open.pop_back();
    return step;
}

/// Runs a step, and returns the one that takes it back.
Step run(Scene::State& scene, const Step& step) {
    begin(scene.journal, step.label);
    std::for_each(step.inverses.rbegin(), step.inverses.rend(), [&](const Inverse& inverse) { inverse(scene); });
    return end(scene.journal);
}

bool travel(Scene::State& scene, std::deque<Step>& from, std::deque<Step>& to) {
    if (from.empty() || !scene.journal.open.empty()) return false;
    to.push_back(run(scene, from.back()));
    scene.journal.revision = from.back().revision;
    from.pop_back();
    return true;
}

std::optional<std::string> next_label(const Journal& journal, const std::deque<Step>& steps) {
    if (steps.empty() || !journal.open.empty()) return std::nullopt;
    return steps.back().label;
}

} // namespace

Transaction::Transaction(Scene& scene, std::string label) : scene_(&scene.state()) {
    begin(scene_->journal, std::move(label));
}

Transaction::~Transaction() {
    cancel();
}

void Transaction::commit() {
    if (scene_ == nullptr) return;
    Scene::State& scene = *std::exchange(scene_, nullptr);
    Journal& journal = scene.journal;
    Step step = end(journal);
    if (step.inverses.empty()) return;
    if (!journal.open.empty()) {
        Step& outer = journal.open.back();
        std::move(step.inverses.begin(), step.inverses.end(), std::back_inserter(outer.inverses));
        outer.parked.insert(outer.parked.end(), step.parked.begin(), step.parked.end());
        return;
    }
    drop_all(scene, journal.redo);
    journal.undo.push_back(std::move(step));
    journal.revision = ++journal.last_revision;
    if (journal.undo.size() > max_undo_steps) {
        drop(scene, journal.undo.front());
        journal.undo.pop_front();
    }
}

void Transaction::cancel() {
    if (scene_ == nullptr) return;
    Scene::State& scene = *std::exchange(scene_, nullptr);
    drop(scene, run(scene, end(scene.journal)));
}

std::optional<std::string> History::undo_label() const {
    return next_label(scene_->journal, scene_->journal.undo);
}

std::optional<std::string> History::redo_label() const {
    return next_label(scene_->journal, scene_->journal.redo);
}

bool History::undo() {
    return travel(*scene_, scene_->journal.undo, scene_->journal.redo);
}

bool History::redo() {
    return travel(*scene_, scene_->journal.redo, scene_->journal.undo);
}

void History::clear() {
    drop_all(*scene_, scene_->journal.undo);
    drop_all(*scene_, scene_->journal.redo);
}

std::uint64_t History::revision() const {
    return scene_->journal.revision;
}

} // namespace fold
