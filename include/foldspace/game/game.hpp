#pragma once

#include <foldspace/runtime/client.hpp>
#include <foldspace/script/playthrough.hpp>

/// A window, input, sound, the interface and the loop. Link `foldspace::game`.
namespace fold {

struct GameDef {
    /// Names the user's folders for settings and saves, under $XDG_CONFIG_HOME and $XDG_DATA_HOME.
    std::string name = "foldspace";
    /// Where saves and screenshots go. Empty is the user's folder, and checkpoints are then saved there too.
    std::filesystem::path output;
    bool title_screen = true;
    uvec2 size{1280, 720};
    /// Unset, these are as the person last chose.
    std::optional<bool> full_screen;
    std::optional<bool> vsync;
    /// How it is drawn. The size is the window's, and the person's choice of quality may turn things off.
    RenderSettings picture;
    /// The frames a second that the resolution adapts to. 0 keeps the picture's own. Unset is as the person chose,
    /// and at most 20 on a software driver.
    std::optional<double> frame_rate;
    bool flying = false; ///< Where the game allows flying, a player with no ground below flies anyway.

    /// Input to replay. The person's own is ignored until it has run out.
    std::vector<InputEntry> input;
    std::optional<double> seconds;    ///< The game ends after this long.
    std::filesystem::path screenshot; ///< A PNG of the window's last frame.
    std::filesystem::path record;     ///< An input file of the whole game. Its playthrough must record.
};

/// Only one may be open at a time, and it must stay on the thread that opened it.
class Game {
public:
    /// Fails with "no-display", "no-window", or the renderer's error, which is also shown in a message box.
    static Result<Game> open(Playthrough playthrough, const GameDef& def = {});
    /// Plays on a server that serves the same level. Fails as `Client` does too.
    static Result<Game> join(Level level, const ClientDef& server, const GameDef& def = {});
    Game(Game&&) noexcept;
    Game& operator=(Game&&) noexcept;
    ~Game();

    /// Takes input, advances the game unless it is paused, and shows it. Returns false once it has ended.
    Result<bool> frame();
    /// Runs frames until it ends.
    Result<> run();

    /// Null on a server.
    Playthrough* playthrough();
    /// Shows a line for a few seconds.
    void say(std::string message);
    /// The pause menu stops time and sound, except on a server.
    void set_paused(bool paused);
    bool is_paused() const;
    void quit();

    /// The library's own.
    struct State;

private:
    explicit Game(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace fold
