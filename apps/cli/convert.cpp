#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// Error "file-exists": `new` or `convert` would replace a file. `convert --force` allows that.

namespace fold::cli {
namespace {

struct ConvertCall {
    std::string level;
    std::string output;
    double mesh_size = 0;
    bool force = false;
};

/// "rooms/hall.level.json" for "rooms/hall.level" or "rooms/hall.glb".
std::filesystem::path default_output(const std::string& level) {
    return level.ends_with(".level.json") ? std::filesystem::path(level)
                                          : std::filesystem::path(level).replace_extension(".level.json");
}

Result<> convert(const ConvertCall& call) {
    Result<Level> level = Level::open(call.level, {.pulsar_mesh_size = call.mesh_size});
    if (!level) return fail(level.error());
    for (const Problem& problem : level->problems()) fmt::print(stderr, "{}\n", to_string(problem));

    const std::filesystem::path output =
        call.output.empty() ? default_output(call.level) : std::filesystem::path(call.output);
    std::error_code ignored;
    const std::vector<std::string> losses = level->save_losses();
    if (!call.force && std::filesystem::exists(output, ignored))
        return fail("file-exists",
                    fmt::format("{} exists. {}{}Name another file with -o, or add --force to replace it.",
                                output.string(), fmt::join(losses, " "), losses.empty() ? "" : " "));
    for (const std::string& loss : losses)
        fmt::print(stderr, "{}: warning: {}\n", printable(output.string()), printable(loss));
    if (auto saved = level->save({.path = output, .accept_losses = true}); !saved) return saved;
    print_line(output.string());
    return {};
}

} // namespace

void add_convert(const Command& program) {
    const auto call = std::make_shared<ConvertCall>();
    const Command command =
        program.command("convert", "Write a Quake map, a Pulsar level, a glTF file or a level as a tidy level file");
    command.option("LEVEL", call->level, level_help);
    command.option("-o,--output", call->output, "The file to write; by default LEVEL with the ending .level.json")
        .called("FILE");
    command
        .option("--mesh-size", call->mesh_size,
                "Half the side of Pulsar's cube; 0 takes 1 before version 2.2, and 100 from it")
        .range(0, 1e6);
    command.flag("--force", call->force, "Replace the file if it exists");
    command.run([call] { return convert(*call); });
}

} // namespace fold::cli
