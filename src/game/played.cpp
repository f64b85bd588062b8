#include "game/played.hpp"

#include "script/actions.hpp"

#include <fmt/core.h>

#include <thread>

namespace fold::game {
namespace {

class Alone final : public Played {
public:
    explicit Alone(Playthrough playthrough) : game_(std::move(playthrough)) {}

    void give(InputEntry entry) override { game_.give(std::move(entry)); }
    Result<> advance(double seconds) override { return game_.advance(seconds); }
    Level& level() override { return game_.level(); }
    World& world() override { return game_.world(); }
    const GameSettings& settings() override { return game_.settings(); }
    Eye take_eye() override { return game_.take_eye(); }
    Pose listener() override { return game_.listener(); }
    std::vector<Error> take_messages() override { return game_.take_messages(); }
    Playthrough* playthrough() override { return &game_; }

private:
    Playthrough game_;
};

class Joined final : public Played {
public:
    explicit Joined(Level level) : level_(std::move(level)) {
        const Scene& scene = level_.scene();
        if (!scene.with<GameSettings>().empty())
            settings_ = *scene.get<GameSettings>(scene.with<GameSettings>().front());
        settings_.gun = false;
        settings_.flying = false;
    }

    Result<> connect(const ClientDef& server) {
        Result<Client> client = Client::connect(level_, server);
        constexpr std::chrono::duration<double> pause(0.005);
        while (client && client->number() == 0) {
            std::this_thread::sleep_for(pause);
            if (Result<> advanced = client->advance(pause.count()); !advanced) return advanced;
        }
        if (!client) return fail(client.error());
        fmt::print(stderr, "Joined {}:{} as player {}\n", server.address, server.port, client->number());
        client_ = std::make_unique<Client>(std::move(*client));
        return {};
    }

    void give(InputEntry entry) override {
        actions_.take(entry);
        // Walking and looking go with every tick's input.
        entry.move.reset();
        entry.turn = dvec2(0);
        if (entry != InputEntry{}) client_->tell_rules(input_text({&entry, 1}));
    }

    Result<> advance(double seconds) override {
        const CharacterInput input = actions_.character_input(false);
        actions_.begin_step();
        return client_->advance(seconds, input);
    }

    Eye take_eye() override {
        Eye eye = world().take_eye();
        if (actions_.view.y > 0) eye.camera.fov_degrees = actions_.view.y;
        return eye;
    }

    Level& level() override { return level_; }
    World& world() override { return client_->world(); }
    const GameSettings& settings() override { return settings_; }
    Pose listener() override { return world().eye_pose(); }
    std::vector<Error> take_messages() override { return client_->take_messages(); }
    Playthrough* playthrough() override { return nullptr; }

private:
    Level level_;
    std::unique_ptr<Client> client_;
    GameSettings settings_;
    script::Actions actions_;
};

} // namespace

std::unique_ptr<Played> played_alone(Playthrough playthrough) {
    return std::make_unique<Alone>(std::move(playthrough));
}

Result<std::unique_ptr<Played>> played_on_server(Level level, const ClientDef& server) {
    auto joined = std::make_unique<Joined>(std::move(level));
    if (const Result<> connected = joined->connect(server); !connected) return fail(connected.error());
    return joined;
}

} // namespace fold::game
