#include "command.hpp"

#include <fmt/core.h>
#include <foldspace/level/fields.hpp>

namespace fold::cli {

void add_schema(const Command& program) {
    const Command command = program.command("schema", "Print the JSON Schema of level files, for text editors");
    command.examples("  foldspace schema > level.schema.json");
    command.run([] {
        fmt::print("{}", level_schema());
        return Result<>();
    });
}

} // namespace fold::cli
