// A game's save is a world's, with one more key: "playthrough".
#include "core/files.hpp"
#include "level/running/difference.hpp"
#include "script/stage.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

// Error "cannot-save-now": A level is loading, or a script is inside `wait`. Try again after a later step.

namespace fold {
namespace {

constexpr std::uintmax_t max_save_bytes = std::uintmax_t{1} << 30;
constexpr double largest_in_a_save = 1e30;
constexpr std::size_t most_steps = std::size_t{1} << 44;

Json saved_actions(const script::Actions& actions) {
    return {{"move", {actions.move.x, actions.move.y}},
            {"view", {actions.view.x, actions.view.y}},
            {"held", actions.held},
            {"pressed", actions.pressed}};
}

script::Actions read_actions(const JsonField& saved) {
    // Through the reader of input, which knows the limits.
    const std::string entry =
        fmt::format(R"([{{"at": 0, "move": {}, "view": {}}}])", saved["move"].dump(), saved["view"].dump());
    const Result<std::vector<InputEntry>> entries = parse_input(entry);
    if (!entries) saved.refuse("is not input");
    script::Actions actions;
    actions.take(entries->front());
    for (const JsonField& name : saved["held"].items()) actions.held.insert(name.text());
    for (const JsonField& name : saved["pressed"].items()) actions.pressed.insert(name.text());
    return actions;
}

} // namespace

Result<std::string> Playthrough::State::save(bool is_checkpoint) {
    if (goes_on) return fail("cannot-save-now", "The game cannot be saved while a level is loading.");
    if (const std::optional<std::string> place = stage->rules->waiting_call())
        return fail("cannot-save-now", fmt::format("The game cannot be saved while {} is waiting. A script that waits "
                                                   "for long should use self:after, which saves keep.",
                                                   *place));
    stage->level.reconcile();
    Json document;
    if (Result<> parsed = parse_json(stage->world->save(), document); !parsed) return fail(parsed.error());
    const std::filesystem::path level = stage->path.lexically_normal().lexically_proximate(folder);
    document["playthrough"] = {{"level", stage->path.empty() ? "" : level.string()},
                               {"steps", steps},
                               {"unspent", is_checkpoint ? 0 : unspent},
                               {"level_origin", stage->origin},
                               {"level_steps", stage->steps},
                               {"begun", stage->has_begun},
                               {"flying", flying},
                               {"actions", saved_actions(actions)},
                               {"edits", write_difference(stage->level.scene(), *stage->originals)},
                               {"rules", stage->rules->save()},
                               {"entry_game", entry_game},
                               {"checkpoint", is_checkpoint ? "" : checkpoint}};
    return document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Result<> Playthrough::State::resume(std::string_view text, bool is_checkpoint) try {
    const JsonField saved = JsonField::parse(text, "bad-save", largest_in_a_save)["playthrough"];
    const std::string named = saved["level"].text("");
    const std::filesystem::path path = named.empty() ? std::filesystem::path() : resolve_path(folder, named);
    Result<std::unique_ptr<script::Stage>> prepared =
        open_level(path).and_then([&](Level&& level) { return prepare(std::move(level), path); });
    if (!prepared) return fail(prepared.error());
    script::Stage& next = **prepared;

    std::vector<Error> warnings = apply_difference(next.level, saved["edits"]);
    give_world(next);
    if (Result<> resumed = next.world->resume(text); !resumed) return resumed;
    if (def.player) next.rules->actors.front().character = next.world->character();
    next.origin = saved["level_origin"].number(next.world->scene().time());
    next.steps = saved["level_steps"].below(most_steps, 0);
    if (std::abs(next.origin + static_cast<double>(next.steps) * step_seconds - next.world->scene().time()) > 1)
        throw Failure("bad-save", "its times disagree");
    next.has_begun = saved["begun"].flag(false);
    if (saved) next.rules->resume(saved["rules"]);

    const script::Actions saved_input = saved ? read_actions(saved["actions"]) : script::Actions{};
    const auto level_steps = static_cast<std::size_t>(std::max(next.origin, 0.0) / step_seconds);
    const std::uint64_t saved_steps = saved["steps"].below(most_steps, level_steps);
    const double saved_unspent = std::clamp(saved["unspent"].number(0), 0.0, step_seconds);
    const bool saved_flying = saved["flying"].flag(false);
    std::string saved_checkpoint = saved["checkpoint"].text("");
    std::string saved_entry_game = saved["entry_game"].text("[]");

    // Nothing can fail from here on. Going back to a checkpoint is part of a game, whose clock and input run on.
    if (!is_checkpoint) {
        steps = saved_steps;
        unspent = saved_unspent;
        actions = saved_input;
        checkpoint = std::move(saved_checkpoint);
        given.clear();
        has_ended = false;
    }
    flying = saved_flying;
    entry_game = std::move(saved_entry_game);
    goes_on = false;
    enter(std::move(*prepared));
    messages.insert(messages.end(), warnings.begin(), warnings.end());
    return {};
} catch (const Failure& failure) {
    return fail("bad-save", fmt::format("The saved game cannot be resumed: {}.", failure.what()));
}

Result<> Playthrough::State::resume_checkpoint() {
    if (!checkpoint.empty()) return resume(checkpoint, true);
    return open_level(stage->path).and_then([&](Level&& level) {
        return begin_level(std::move(level), stage->path, entry_game);
    });
}

Result<std::string> Playthrough::save() {
    return state_->save(false);
}

Result<> Playthrough::resume(std::string_view saved) {
    return state_->resume(saved, false);
}

Result<> Playthrough::save_file(const std::filesystem::path& path) {
    if (Result<> free = level().check_outputs({&path, 1}); !free) return free;
    return save().and_then([&](const std::string& text) { return write_file(path, text); });
}

Result<> Playthrough::resume_file(const std::filesystem::path& path) {
    const Result<std::string> text = read_file(path, max_save_bytes);
    if (!text) return fail(text.error());
    return resume(*text).map_error([&](const Error& error) {
        return Error{error.code, path.string() + ": " + error.message};
    });
}

std::optional<std::string> Playthrough::take_checkpoint() {
    if (!std::exchange(state_->has_new_checkpoint, false) || state_->checkpoint.empty()) return std::nullopt;
    return state_->checkpoint;
}

} // namespace fold
