// The commands that print what text editors need.
#include "command.hpp"

#include <fmt/core.h>
#include <foldspace/level/fields.hpp>
#include <foldspace/script/scripts.hpp>

namespace fold::cli {

void add_schema(const Command& program) {
    const Command command = program.command("schema", "Print the JSON Schema of level files, for text editors");
    command.examples("  foldspace schema > level.schema.json");
    command.run([] {
        fmt::print("{}", level_schema());
        return Result<>();
    });
}

void add_annotations(const Command& program) {
    const Command command = program.command("annotations", "Print the scripts' API, for the Lua language server");
    command.examples("  foldspace annotations > foldspace.d.lua");
    command.run([] {
        fmt::print("{}", lua_annotations());
        return Result<>();
    });
}

} // namespace fold::cli
