#pragma once

#include "game/controls.hpp"
#include "game/frame_graph.hpp"
#include "game/hud.hpp"
#include "game/lasting_warnings.hpp"
#include "game/played.hpp"
#include "game/preferences.hpp"
#include "game/window.hpp"

#include <foldspace/audio/audio.hpp>
#include <foldspace/game/game.hpp>

namespace fold {
namespace game {

/// The text of one of the engine's own Lua files, by its path in this layer.
std::string_view embedded_lua(std::string_view name);

} // namespace game

struct Game::State {
    using Clock = std::chrono::steady_clock;

    State(GameDef asked, std::unique_ptr<game::Played> game, game::Window opened, Renderer made)
        : def(std::move(asked)), played(std::move(game)), window(std::move(opened)), renderer(std::move(made)) {}

    GameDef def;
    std::unique_ptr<game::Played> played;
    std::string level_name; ///< The first level's, without its endings.
    game::Window window;    ///< It must outlast the renderer.
    Renderer renderer;
    Audio audio;
    game::Controls controls;
    game::Preferences preferences;
    bool preferences_changed = false;
    GameSettings settings;

    Interface widgets;
    game::Hud hud;
    vec2 pointer{0};
    bool knows_pointer = false; ///< False while the game has the mouse, and until its place is next reported.
    bool wants_mouse = false;
    std::optional<dvec2> view;

    std::optional<Playthrough> shell;
    Interface menu;
    std::string page; ///< "title", "pause" or "end", or empty while the game is played.
    std::string rebinding;
    bool has_begun = false;
    std::optional<std::pair<std::filesystem::path, Clock::time_point>> saving;

    RenderSettings picture;
    bool is_overloaded = false;
    game::LastingWarnings lasting_warnings;
    FrameStats stats;
    game::FrameGraph frame_graph;
    bool has_chosen_rasteriser = false;
    Overlay overlay;
    std::uint64_t scene_prepared = 0;
    double frame_ms = 0;
    std::optional<Clock::time_point> last_frame;
    bool is_running = true;
    bool has_finished = false;

    Playthrough* playthrough() const { return played->playthrough(); }
    /// A level that has settings is a game. Any other is only walked through.
    bool is_a_game() const { return def.title_screen || settings != GameSettings{}; }

    // game.cpp: the loop

    Result<> start();
    void follow_settings();
    void apply_preferences();
    Result<> advance(double seconds);
    Result<> finish();
    /// For what should outlast the window.
    void report(const std::string& message);

    // input.cpp

    void take_input(double seconds);
    void handle_pointer(const SDL_Event& event);
    void command(const std::string& name);
    void use(const std::optional<WidgetUse>& used);

    // drawing.cpp

    Result<> draw(double seconds);
    /// Returns whether the scene is ready.
    Result<bool> prepare();
    /// Times both before the first picture, whose eye it then makes a cut.
    Result<> choose_rasteriser(const Scene& scene, Eye& eye);
    void choose_picture(double seconds);
    std::string status();
    void save_screenshot();

    // slots.cpp

    /// The game's name with an ending, in the folder for saves and screenshots.
    std::filesystem::path output_file(const std::string& ending) const;
    std::filesystem::path slot_file(const std::string& slot) const;
    Data list_slots() const;
    void save(const std::string& slot);
    /// Writes a checkpoint, and a save that had to wait.
    void keep_saving();
    Result<> load(const std::string& slot);
    /// A recording cannot go on over a jump to a save.
    void end_recording();

    // shell.cpp

    Result<> open_shell();
    void show_page(std::string name);
    void tell_shell(const std::string& function, const std::vector<Data>& arguments = {});
    void advance_shell(double seconds);
    Data describe() const;
    void bind_anew(const std::string& control);
    void offer_to_shell();
};

} // namespace fold
