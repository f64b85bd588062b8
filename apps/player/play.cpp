#include "play.hpp"

#include <fmt/core.h>

#include <charconv>

namespace fold::player {
namespace {

/// Prints the level's problems, and fails if any is an error.
Result<Level> open_level(const std::string& path, const LevelOptions& options, bool warns) {
    Result<Level> level = Level::open(path, options);
    if (!level) return level;
    std::optional<Error> first_error;
    for (const Problem& problem : level->problems()) {
        if (warns || problem.severity == Severity::error) fmt::print(stderr, "{}\n", to_string(problem));
        if (problem.severity == Severity::error && !first_error) first_error = {problem.code, path + " has errors."};
    }
    if (first_error) return fail(*first_error);
    return level;
}

Result<ClientDef> server_at(const std::string& server, const std::string& token) {
    const std::size_t colon = server.find(':');
    ClientDef def{.address = server.substr(0, colon), .token = token};
    if (colon == std::string::npos) return def;
    const char* end = server.data() + server.size();
    const std::from_chars_result read = std::from_chars(server.data() + colon + 1, end, def.port);
    if (read.ec == std::errc() && read.ptr == end && def.port != 0) return def;
    return fail("bad-address",
                fmt::format("\"{}\" is not HOST or HOST:PORT, with an IPv4 host and a port from 1 to 65535.", server));
}

Result<Game> open_game(const Options& options) {
    // A game never reads its images, so they need not keep their pixels.
    const LevelOptions levels{.assets = std::make_shared<AssetLibrary>(false), .streaming = options.join.empty()};
    Result<Level> level = open_level(options.level, levels, !options.is_exported);
    if (!level) return fail(level.error());
    if (!options.join.empty())
        return server_at(options.join, options.token).and_then([&](const ClientDef& server) {
            return Game::join(std::move(*level), server, options.game);
        });

    const PlaythroughDef def{.camera = options.camera,
                             .stops_at_fault = options.json,
                             .waits_for_levels = !options.input.empty(),
                             .hot_reload = !options.is_exported,
                             .records = !options.game.record.empty(),
                             .levels = levels};
    const auto reopen = [path = options.level, levels] { return Level::open(path, levels); };
    return Playthrough::take(std::move(*level), reopen, def).and_then([&](Playthrough&& playthrough) {
        return Game::open(std::move(playthrough), options.game);
    });
}

} // namespace

Result<> play(Options options) {
    if (!options.input.empty()) {
        Result<std::vector<InputEntry>> entries = load_input(options.input);
        if (!entries) return fail(entries.error());
        options.game.input = std::move(*entries);
    }
    Result<Game> game = open_game(options);
    if (!game) return fail(game.error());
    if (Result<> ran = game->run(); !ran) return ran;
    if (options.json) fmt::print("{}\n", final_report(*game->playthrough()));
    return {};
}

} // namespace fold::player
