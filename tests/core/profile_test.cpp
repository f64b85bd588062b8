#include "core/files.hpp"
#include "core/gpu_spans.hpp"
#include "support/scratch_folder.hpp"

#include <foldspace/core/data.hpp>
#include <foldspace/core/profile.hpp>

#include <gtest/gtest.h>

#include <thread>

namespace fold::test {
namespace {

std::map<std::string, Data> spans_in(const std::filesystem::path& file) {
    const Data events = Data::parse(read_file(file, 1 << 20).value()).value()["traceEvents"];
    std::map<std::string, Data> spans;
    for (std::size_t index = 0; index < events.size(); ++index)
        if (events[index]["ph"] == "X") spans[events[index]["name"].text().value()] = events[index];
    return spans;
}

TEST(Profile, HoldsNestedSpansOtherThreadsAndAGpusOnOneClock) {
    const ScratchFolder folder;
    const ProfileSpan before("before");
    const Result<> done = profiled(folder.path() / "trace.json", []() -> Result<> {
        const ProfileSpan outer("outer");
        std::thread([] { const ProfileSpan other("a \"worker\""); }).join();
        const std::int64_t now = profile_time();
        add_gpu_spans(nullptr, now, std::array{GpuSpan{"at once", 7000, 9000}});
        add_gpu_spans(nullptr, now + 1000, std::array{GpuSpan{"queued", 9000, 9500}});
        const ProfileSpan inner("inner");
        return fail("own", "The work failed.");
    });
    EXPECT_EQ(done.error().code, "own");
    const auto spans = spans_in(folder.path() / "trace.json");
    const auto start = [&](const char* name) { return spans.at(name)["ts"].number().value(); };
    const auto end = [&](const char* name) { return start(name) + spans.at(name)["dur"].number().value(); };
    EXPECT_EQ(spans.size(), 5U);
    EXPECT_LE(start("outer"), start("at once"));
    EXPECT_LE(start("at once"), start("inner"));
    EXPECT_LE(end("inner"), end("outer") + 0.002);
    EXPECT_NEAR(start("queued"), start("at once") + 2, 0.002);
    EXPECT_NE(spans.at("a \"worker\"")["tid"], spans.at("outer")["tid"]);
}

TEST(Profile, ReplacesOnlyATraceAndDoesNotNest) {
    const ScratchFolder folder;
    const std::filesystem::path file = folder.path() / "trace.json";
    const auto nothing = [] { return Result<>(); };
    EXPECT_TRUE(profiled(file, nothing));
    EXPECT_TRUE(profiled(file, nothing));
    EXPECT_EQ(profiled(file, [&] { return profiled(file, nothing); }).error().code, "cannot-profile");
    ASSERT_TRUE(write_file(file, R"({"foldspace": 1})"));
    EXPECT_EQ(profiled(file, nothing).error().code, "cannot-profile");
    EXPECT_EQ(read_file(file, 100).value(), R"({"foldspace": 1})");
}

} // namespace
} // namespace fold::test
