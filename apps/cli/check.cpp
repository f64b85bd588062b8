#include "command.hpp"
#include "input.hpp"
#include "output.hpp"

#include <fmt/core.h>
#include <foldspace/script/scripts.hpp>

#include <algorithm>

namespace fold::cli {
namespace {

struct CheckCall {
    std::string level;
    bool json = false;
};

JsonValue as_json(const Problem& problem) {
    return json_object({{"code", json(problem.code)},
                        {"severity", json(problem.severity == Severity::error ? "error" : "warning")},
                        {"message", json(problem.message)},
                        {"cure", json(problem.cure)},
                        {"file", json(problem.file)},
                        {"line", problem.line > 0 ? json(problem.line) : JsonValue{}},
                        {"object", json(problem.object)}});
}

Result<> check(const CheckCall& call) {
    const std::vector<Problem> problems = check_file(call.level, {.checks = game_checks()});
    const auto errors = static_cast<std::size_t>(std::count_if(
        problems.begin(), problems.end(), [](const Problem& problem) { return problem.severity == Severity::error; }));
    if (call.json) {
        std::vector<JsonValue> listed(problems.size());
        std::transform(problems.begin(), problems.end(), listed.begin(), as_json);
        print_json(json_object({{"problems", json_list(listed)}}));
    } else {
        for (const Problem& problem : problems) fmt::print("{}\n", to_string(problem));
        fmt::print("{}\n", problems.empty() ? "No problems."
                                            : fmt::format("{} and {}.", counted(errors, "error"),
                                                          counted(problems.size() - errors, "warning")));
    }
    return errors == 0 ? Result<>() : already_reported();
}

} // namespace

void add_check(const Command& program) {
    const auto call = std::make_shared<CheckCall>();
    const Command command = program.command("check", "List everything that is wrong with a level");
    command.option("LEVEL", call->level, level_help);
    command.json_flag(call->json);
    command.run([call] { return check(*call); });
}

} // namespace fold::cli
