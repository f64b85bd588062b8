#pragma once

#include "support/process.hpp"
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace fold::test {

using Json = nlohmann::json;
using testing::HasSubstr;

/// Runs the real program in a scratch folder.
class Commands : public testing::Test {
protected:
    Ran run(std::vector<std::string> arguments) const { return run_under({}, std::move(arguments)); }

    /// `prefix` is what `env` is given before the program: variables, and then any wrapping command.
    Ran run_under(std::vector<std::string> prefix, std::vector<std::string> arguments) const {
        prefix.insert(prefix.begin(), "FOLDSPACE_VALIDATE=1");
        prefix.emplace_back(FOLDSPACE_PROGRAM);
        prefix.insert(prefix.end(), arguments.begin(), arguments.end());
        return Process(std::move(prefix), folder.path()).wait();
    }

    /// What a command that must succeed prints with --json.
    Json answer(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const Ran ran = run(std::move(arguments));
        EXPECT_EQ(ran.status, 0) << ran.err;
        return Json::parse(ran.out);
    }

    void write(const std::string& objects, const std::string& name = "a.level.json") const {
        folder.write(name, R"({"foldspace": 1, "objects": [)" + objects + "]}");
    }

    ScratchFolder folder;
};

} // namespace fold::test
