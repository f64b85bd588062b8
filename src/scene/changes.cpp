#include "core/jobs.hpp"
#include "scene/state.hpp"

#include <algorithm>

namespace fold {
namespace {

Changes everything(const Scene::State& scene) {
    constexpr std::uint8_t all =
        RowChange::moved | RowChange::restructured | RowChange::components | RowChange::renamed;
    Changes changes{.environments = true};
    changes.rows.reserve(scene.row_of_id.size());
    for (std::uint32_t row = 0; row < scene.nodes.size(); ++row)
        if (scene.nodes[row].alive) changes.rows.push_back({row, all});
    for (const auto& entry : scene.materials) changes.materials.push_back(entry.first);
    return changes;
}

enum class Carries : std::uint8_t { no_portal, a_portal };

/// The part of marking a move that touches only the row, so that threads may share it.
Carries stamp_move(Scene::State& scene, std::uint32_t row, std::uint64_t now) {
    scene.nodes[row].moved_at = now;
    return scene.nodes[row].carries_portal_in == scene.opening_cache.pairing ? Carries::a_portal : Carries::no_portal;
}

void announce_move(Scene::State& scene, std::uint32_t row, Carries carries) {
    if (carries == Carries::a_portal) scene.opening_cache.moved = true;
    scene.mark(row, RowChange::moved);
}

} // namespace

void Scene::State::mark(std::uint32_t row, std::uint8_t kinds) {
    for (const auto& feed : feeds) {
        if (feed->never_read) continue;
        if (row >= feed->kinds.size()) feed->kinds.resize(nodes.size());
        if (feed->kinds[row] == 0) feed->rows.push_back(row);
        feed->kinds[row] |= kinds;
    }
}

void Scene::State::mark_moved(std::uint32_t row) {
    announce_move(*this, row, stamp_move(*this, row, ++clock));
}

void Scene::State::mark_attached_moved(std::uint32_t row) {
    if (bones->objects.empty()) return;
    for (const ObjectId child : children[row])
        if (bones->has(child.row)) mark_moved(child.row);
}

void Scene::State::mark_motions_moved() {
    const std::vector<ObjectId>& moving = motions->objects;
    std::vector<std::optional<Carries>> moves(moving.size());
    const std::uint64_t now = ++clock;
    // In a large scene these rows lie far apart, and threads can share the waiting for memory.
    constexpr std::size_t share = 1024;
    parallel_for_runs(moving.size(), share, [&](std::size_t first, std::size_t end) {
        for (std::size_t index = first; index < end; ++index)
            if (!nodes[moving[index].row].has_runtime_pose) moves[index] = stamp_move(*this, moving[index].row, now);
    });
    for (std::size_t index = 0; index < moving.size(); ++index)
        if (const std::optional<Carries> carries = moves[index]) announce_move(*this, moving[index].row, *carries);
}

void Scene::State::mark_environments() {
    for (const auto& feed : feeds) feed->environments = true;
}

ChangeFeed Scene::subscribe() const {
    std::erase_if(state_->feeds, [](const auto& feed) { return feed.use_count() == 1; });
    state_->feeds.push_back(std::make_shared<ChangeFeed::State>(ChangeFeed::State{.scene = state_.get()}));
    return ChangeFeed(state_->feeds.back());
}

Changes ChangeFeed::take() {
    if (!state_ || state_->scene == nullptr) return {};
    Changes changes{.environments = std::exchange(state_->environments, false)};
    if (std::exchange(state_->never_read, false)) {
        state_->kinds.resize(state_->scene->nodes.size());
        return everything(*state_->scene);
    }
    changes.rows.reserve(state_->rows.size());
    for (const std::uint32_t row : state_->rows) changes.rows.push_back({row, std::exchange(state_->kinds[row], 0)});
    changes.materials.assign(state_->materials.begin(), state_->materials.end());
    state_->rows.clear();
    state_->materials.clear();
    return changes;
}

} // namespace fold
