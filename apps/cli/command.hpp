#pragma once

#include <foldspace/core/result.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace fold::cli {

/// An argument, option or flag that has been added to a command.
class Option {
public:
    explicit Option(CLI::Option* option) : option_(option) {}

    Option required() const;
    /// Refuses a number outside these, both of which are allowed.
    Option range(double low, double high) const;
    Option one_of(const std::vector<std::string>& words) const;
    /// What the help calls its value, such as "WxH".
    Option called(const std::string& name) const;

private:
    CLI::Option* option_;
};

/// One command of the program. It keeps the parsing library, which is slow to compile, out of the commands' files.
class Command {
public:
    struct Outcome;

    Command(CLI::App& app, Outcome& outcome) : app_(&app), outcome_(&outcome) {}

    /// A command under this one.
    Command command(const std::string& name, const std::string& help) const;

    /// A name without dashes, such as "LEVEL", is a required argument; "-o,--output" is an option. What `value` holds
    /// now is its default, and it must live until the action has run. `T` is std::string, int, std::uint32_t or double,
    /// a std::optional of std::string, int or double, or for an option that is repeated a list of strings. A number
    /// must be finite.
    template <class T>
    Option option(const std::string& names, T& value, const std::string& help) const;
    void flag(const std::string& names, bool& value, const std::string& help) const;
    /// Adds --json. With it, a failure also prints {"error": {"code", "message"}}.
    void json_flag(bool& value) const;
    /// Leaves every argument, --help too, for another program. The result gives them once the action runs.
    std::function<std::vector<std::string>()> pass_through() const;
    /// Text for the end of the help.
    void examples(const std::string& text) const;

    /// What the command does. A failure's message is printed, and the exit status is 1, or 2 for a `wrong_call`.
    void run(std::function<Result<>()> action) const;

private:
    CLI::App* app_;
    Outcome* outcome_;
};

inline tl::unexpected<Error> wrong_call(std::string message) {
    return fail("wrong-call", std::move(message));
}

/// A failure that the command has printed already, so that only the exit status remains.
inline tl::unexpected<Error> already_reported() {
    return fail("reported", "");
}

/// Adds every command to the program.
void add_commands(const Command& program);

} // namespace fold::cli
