#include "runtime/serving.hpp"
#include "script/rules.hpp"

#include <foldspace/script/server_rules.hpp>

#include <algorithm>

namespace fold {
namespace {

/// No client can make the server keep more.
constexpr std::size_t most_actions_held = 256;

class ServerRules {
public:
    ServerRules(Level& level, World& world) : rules_(level, world, level.file_named(".").lexically_normal()) {
        rules_.is_shared = true;
        rules_.step_seconds = Server::tick_seconds;
        rules_.lens = world.take_eye().camera;
    }

    void step(ServedTick& tick) {
        std::erase_if(actions_, [&](const auto& entry) {
            return std::ranges::find(tick.players, entry.first, &ServedPlayer::number) == tick.players.end();
        });
        rules_.actors.clear();
        std::vector<InputEntry> widgets;
        for (const ServedPlayer& player : tick.players) add_actor(player, widgets);
        for (const InputEntry& entry : widgets) rules_.use_widget(entry);
        rules_.step(Server::tick_seconds, tick.events);

        const script::Requests asked = std::exchange(rules_.requests, {});
        if (asked.load || asked.quit || asked.resume_checkpoint)
            rules_.tell(
                {"one-level", "A script asked to leave the level, and a server stays in the one that it serves."});
        tick.messages = std::exchange(rules_.messages, {});
    }

private:
    void add_actor(const ServedPlayer& player, std::vector<InputEntry>& widgets) {
        script::Actions& actions = actions_[player.number];
        actions.begin_step();
        for (const std::string& text : player.told) {
            for (const InputEntry& entry : parse_input(text).value_or(std::vector<InputEntry>())) {
                if (actions.held.size() < most_actions_held) actions.take(entry);
                if (!entry.widget.empty()) widgets.push_back(entry);
            }
        }
        actions.move = player.move;
        const auto place = [&world = rules_.world, own = player.character](const std::optional<Character>& character) {
            if (!character) world.respawn();
            *own = character.value_or(*world.character());
        };
        rules_.actors.push_back({player.object, player.character, &actions, place});
    }

    script::Rules rules_;
    std::map<std::uint32_t, script::Actions> actions_;
};

} // namespace

void run_rules(Server& server, Level& level) {
    add_rules(server,
              [rules = std::make_shared<ServerRules>(level, server.world())](ServedTick& tick) { rules->step(tick); });
}

} // namespace fold
