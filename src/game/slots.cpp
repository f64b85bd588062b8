// A game's save slots, and its recording.
#include "core/files.hpp"
#include "game/state.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>

namespace fold {
namespace {

constexpr std::array slot_names{"checkpoint", "quick", "1", "2", "3"};
/// How long a save waits for the scripts to stop waiting.
constexpr std::chrono::seconds longest_wait_to_save{15};

std::string readable_time(std::time_t time) {
    std::tm parts{};
    localtime_r(&time, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", &parts)};
}

} // namespace

std::filesystem::path Game::State::output_file(const std::string& ending) const {
    return (def.output.empty() ? game::data_folder(def.name) : def.output) / (level_name + ending);
}

std::filesystem::path Game::State::slot_file(const std::string& slot) const {
    const bool is_known = std::ranges::find(slot_names, slot) != slot_names.end();
    return output_file(slot == "quick" || !is_known ? ".save.json" : "-" + slot + ".save.json");
}

Data Game::State::list_slots() const {
    Data slots = Data::list();
    for (const char* name : slot_names) {
        Data slot;
        slot.set("name", name);
        if (struct stat file{}; ::stat(slot_file(name).c_str(), &file) == 0) {
            slot.set("saved", readable_time(file.st_mtime));
            slot.set("time",
                     static_cast<double>(file.st_mtim.tv_sec) + static_cast<double>(file.st_mtim.tv_nsec) * 1e-9);
        }
        slots.append(slot);
    }
    return slots;
}

void Game::State::save(const std::string& slot) {
    if (playthrough() == nullptr) return hud.say("A server's game cannot be saved");
    saving.emplace(slot_file(slot), Clock::now());
    keep_saving();
    if (saving) hud.say("The game will be saved in a moment, as it plays on");
}

void Game::State::keep_saving() {
    Playthrough* game = playthrough();
    if (game == nullptr) return;
    if (const std::optional<std::string> checkpoint = game->take_checkpoint(); checkpoint && def.output.empty())
        if (const Result<> kept = game::write_users_file(slot_file("checkpoint"), *checkpoint); !kept)
            report(kept.error().message);
    if (!saving) return;
    auto& [file, asked] = *saving;
    std::error_code reported_by_saving;
    std::filesystem::create_directories(file.parent_path(), reported_by_saving);
    const Result<> saved = game->save_file(file);
    if (!page.empty()) asked = Clock::now();
    if (!saved && saved.error().code == "cannot-save-now" && Clock::now() - asked < longest_wait_to_save) return;
    report(!saved ? saved.error().message : def.output.empty() ? "Saved" : "Saved " + file.string());
    saving.reset();
}

Result<> Game::State::load(const std::string& slot) {
    if (playthrough() == nullptr) return fail("joined", "A save cannot be loaded on a server");
    if (Result<> resumed = playthrough()->resume_file(slot_file(slot)); !resumed) return resumed;
    end_recording();
    saving.reset();
    view.reset();
    def.input.clear();
    playthrough()->replay({});
    // What was held when it was saved is not held now.
    InputEntry at_rest{.move = dvec2(0)};
    for (const game::BoundAction& action : controls.actions()) at_rest.release.push_back(action.name);
    played->give(std::move(at_rest));
    controls.forget_held();
    if (!page.empty()) show_page("");
    if (!def.output.empty()) report("Resumed " + slot_file(slot).string());
    return {};
}

void Game::State::end_recording() {
    const std::filesystem::path file = std::exchange(def.record, {});
    if (file.empty() || playthrough() == nullptr) return;
    const Result<> written = write_file(file, input_text(playthrough()->recorded()));
    report(written ? "Recorded " + file.string() : written.error().message);
}

} // namespace fold
