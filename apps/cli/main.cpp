#include "command.hpp"
#include "output.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <foldspace/core/profile.hpp>
#include <foldspace/scene/declaration.hpp>
#include <foldspace/version.hpp>

#include <cmath>
#include <cstdio>

// Error "internal-error": Something failed that never should. It is a fault in Foldspace.
// Error "wrong-call": A command was called with a wrong option or value. The exit status is 2.

namespace fold::cli {

struct Command::Outcome {
    std::function<Result<>()> action;
    std::vector<std::function<Result<>()>> actions; ///< All of them, since they own the options' values.
    std::vector<const bool*> json_flags;
    std::string profile;
};

namespace {

CLI::Validator number_between(double low, double high) {
    return {[=](const std::string& text) -> std::string {
                char* end = nullptr;
                const double number = std::strtod(text.c_str(), &end);
                if (text.empty() || *end != '\0') return fmt::format("\"{}\" is not a number", text);
                return number >= low && number <= high ? ""
                                                       : fmt::format("{} is not from {:g} to {:g}", text, low, high);
            },
            ""};
}

Result<> run_safely(const std::function<Result<>()>& action) {
    try {
        return load_components().and_then(action);
    } catch (const std::bad_alloc&) {
        return fail("out-of-memory", "There is not enough memory. Close other programs, or use a smaller level.");
    } catch (const std::exception& error) {
        return fail("internal-error", error.what());
    }
}

int finish(Result<> result, const Command::Outcome& outcome) {
    if (std::fflush(stdout) != 0 && result) result = fail("cannot-write", "The output cannot be written.");
    if (result) return 0;
    const Error& error = result.error();
    if (error.code == "reported") return 1;
    fmt::print(stderr, "foldspace: {}\n", printable(error.message));
    if (std::any_of(outcome.json_flags.begin(), outcome.json_flags.end(), [](const bool* flag) { return *flag; }))
        print_json(
            json_object({{"error", json_object({{"code", json(error.code)}, {"message", json(error.message)}})}}));
    return error.code == "wrong-call" ? 2 : 1;
}

int run_program(int count, char** arguments) {
    CLI::App app("Foldspace: worlds of many spaces, joined by portals.", "foldspace");
    app.set_version_flag("--version", fmt::format("foldspace {}", version()));
    app.require_subcommand(0, 1);
    // Through the environment, so that it reaches the player and the editor too.
    const auto name_components = [](const std::string& library) {
        ::setenv("FOLDSPACE_COMPONENTS", library.c_str(), 1);
    };
    app.add_option_function<std::string>("--components", name_components,
                                         "A shared library that registers a game's own components")
        ->type_name("LIBRARY");
    app.footer("Run foldspace COMMAND --help for a command's options.\n"
               "The exit status is 0 for success, 1 for a fault in the input or the run, and 2 for a wrong call.");
    Command::Outcome outcome;
    add_commands(Command(app, outcome));
    try {
        app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0 || !app.get_subcommands().empty() || app.remaining().empty())
            return app.exit(error) == 0 ? 0 : 2;
        fmt::print(stderr, "foldspace: \"{}\" is not a command.\n\n{}", printable(app.remaining().front()), app.help());
        return 2;
    }
    if (outcome.action) return finish(profiled(outcome.profile, [&] { return run_safely(outcome.action); }), outcome);
    fmt::print(stderr, "{}", app.help());
    return 2;
}

} // namespace

Option Option::required() const {
    return Option(option_->required());
}

Option Option::range(double low, double high) const {
    return Option(option_->check(number_between(low, high)));
}

Option Option::one_of(const std::vector<std::string>& words) const {
    return Option(option_->check(CLI::IsMember(words)));
}

Option Option::called(const std::string& name) const {
    return Option(option_->type_name(name));
}

Command Command::command(const std::string& name, const std::string& help) const {
    return {*app_->add_subcommand(name, help)->footer(""), *outcome_};
}

template <class T>
Option Command::option(const std::string& names, T& value, const std::string& help) const {
    CLI::Option* added = app_->add_option(names, value, help);
    if (!names.starts_with('-')) added->required()->type_name("");
    if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) added->capture_default_str();
    if constexpr (std::is_same_v<T, std::vector<std::string>>)
        added->allow_extra_args(false);
    else if constexpr (std::is_constructible_v<T, double>)
        added->check(number_between(-1e12, 1e12));
    return Option(added);
}

template Option Command::option(const std::string&, std::string&, const std::string&) const;
template Option Command::option(const std::string&, std::vector<std::string>&, const std::string&) const;
template Option Command::option(const std::string&, int&, const std::string&) const;
template Option Command::option(const std::string&, std::uint32_t&, const std::string&) const;
template Option Command::option(const std::string&, double&, const std::string&) const;
template Option Command::option(const std::string&, std::optional<std::string>&, const std::string&) const;
template Option Command::option(const std::string&, std::optional<int>&, const std::string&) const;
template Option Command::option(const std::string&, std::optional<double>&, const std::string&) const;

void Command::flag(const std::string& names, bool& value, const std::string& help) const {
    app_->add_flag(names, value, help);
}

void Command::json_flag(bool& value) const {
    flag("--json", value, "Print one JSON document");
    outcome_->json_flags.push_back(&value);
}

std::function<std::vector<std::string>()> Command::pass_through() const {
    app_->prefix_command()->set_help_flag();
    return [app = app_] { return app->remaining(); };
}

void Command::examples(const std::string& text) const {
    app_->footer("Examples:\n" + text);
}

void Command::run(std::function<Result<>()> action) const {
    if (!app_->get_prefix_command())
        app_->add_option("--profile", outcome_->profile, "Write where the time went, for Perfetto")->type_name("FILE");
    outcome_->actions.push_back(action);
    app_->callback([outcome = outcome_, action = std::move(action)] { outcome->action = action; });
}

} // namespace fold::cli

int main(int count, char** arguments) {
    return fold::cli::run_program(count, arguments);
}
