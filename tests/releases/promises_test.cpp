// Programs written against a release keep working, and what was stored with it opens whole.
#include "cli/commands.hpp"

#include <foldspace/level/level.hpp>

namespace fold::test {
namespace {

/// Metres, degrees and seconds. A better solver may rest a body this much higher or lower.
constexpr double promised_precision = 0.01;

/// Where `now` lacks or changes something that was promised, or nothing. It may have more keys. A promised "*" stands
/// for any value, such as a time or a message.
std::string first_breach(const Json& promised, const Json& now) {
    if (promised == "*") return "";
    if (promised.is_object()) {
        for (const auto& [key, value] : promised.items()) {
            const std::string breach = now.contains(key) ? first_breach(value, now[key]) : " is missing";
            if (!breach.empty()) return std::string("/").append(key).append(breach);
        }
        return "";
    }
    if (promised.is_array() && now.is_array() && promised.size() == now.size()) {
        for (std::size_t index = 0; index < promised.size(); ++index)
            if (const std::string breach = first_breach(promised[index], now[index]); !breach.empty())
                return "/" + std::to_string(index) + breach;
        return "";
    }
    const bool numbers = promised.is_number() && now.is_number();
    const bool kept =
        numbers ? std::abs(promised.get<double>() - now.get<double>()) <= promised_precision : promised == now;
    return kept ? "" : " was " + promised.dump() + " and is " + now.dump();
}

TEST(Breaches, AreFoundAtAnyDepth) {
    const Json promised = Json::parse(R"({"a": [1, {"b": "x"}], "time": "*"})");
    EXPECT_EQ(first_breach(promised, Json::parse(R"({"a": [1, {"b": "x", "new": 1}], "time": 3})")), "");
    EXPECT_EQ(first_breach(promised, Json::parse(R"({"a": [1, {"b": "x"}]})")), "/time is missing");
    EXPECT_EQ(first_breach(promised, Json::parse(R"({"a": [2, {"b": "x"}], "time": 3})")), "/a/0 was 1 and is 2");
    EXPECT_EQ(first_breach(promised, Json::parse(R"({"a": [1, {}], "time": 3})")), "/a/1/b is missing");
}

/// Runs in a copy of the release's folder.
class FirstRelease : public Commands {
protected:
    FirstRelease() { std::filesystem::copy("tests/releases/0.1", folder.path()); }

    std::string stored(const char* name) const { return contents(folder.path() / name); }
};

TEST_F(FirstRelease, ItsProgramPrintsWhatItDid) {
    const Ran ran = Process({"FOLDSPACE_VALIDATE=1", RELEASE_0_1_PROGRAM}, folder.path()).wait();
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(ran.out, stored("program.txt"));
}

TEST_F(FirstRelease, ItsLevelsOpenAndSaveToTheSameBytes) {
    for (const char* name : {"every-key.level.json", "starter.level.json", "cellar.level.json"}) {
        const Level level = Level::open(folder.path() / name).value();
        EXPECT_THAT(level.save_losses(), testing::IsEmpty()) << name;
        EXPECT_EQ(level.to_text(), stored(name));
    }
}

TEST_F(FirstRelease, ItsCommandsAnswerAsTheyDid) {
    const Json calls = Json::parse(stored("commands.json")).at("calls");
    ASSERT_FALSE(calls.empty());
    for (const Json& call : calls) {
        SCOPED_TRACE(call.at("arguments").dump());
        const Ran ran = run(call.at("arguments").get<std::vector<std::string>>());
        ASSERT_EQ(call.at("status"), ran.status) << ran.err;
        EXPECT_EQ(first_breach(call.at("answer"), Json::parse(ran.out)), "");
    }
}

TEST_F(FirstRelease, ItsCommandsKeepTheirOptions) {
    const Json commands = Json::parse(stored("commands.json")).at("options");
    for (const auto& [command, options] : commands.items()) {
        std::istringstream line(command + " --help");
        const Ran help = run({std::istream_iterator<std::string>(line), {}});
        EXPECT_EQ(help.status, 0) << command;
        for (const Json& option : options)
            EXPECT_THAT(help.out, testing::ContainsRegex("[[ ,]" + option.get<std::string>() + "[] ,\n]")) << command;
    }
}

} // namespace
} // namespace fold::test
