#include "core/workers.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <set>
#include <stdexcept>

namespace fold::test {
namespace {

TEST(Workers, EachNumberIsWorkedOnceInJobAfterJob) {
    Workers workers(4);
    for (std::size_t job = 0; job < 2000; ++job) {
        std::vector<int> calls(job % 23);
        workers.run(calls.size(), [&](std::size_t index) { ++calls[index]; });
        ASSERT_THAT(calls, testing::Each(1));
    }
}

TEST(Workers, CallsRunAtTheSameTime) {
    std::latch all_here(3);
    std::vector<std::thread::id> threads(3);
    Workers(3).run(threads.size(), [&](std::size_t index) {
        threads[index] = std::this_thread::get_id();
        all_here.arrive_and_wait();
    });
    EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 3U);
}

TEST(Workers, AFailureReachesTheCallerAfterTheOtherCallsHaveEnded) {
    Workers workers(4);
    std::atomic<int> ended = 0;
    const auto fail_on_odd = [&](std::size_t index) {
        if (index % 2 == 1) throw std::runtime_error("odd");
        ++ended;
    };
    EXPECT_THROW(workers.run(100, fail_on_odd), std::runtime_error);
    EXPECT_EQ(ended, 50);
    workers.run(1, fail_on_odd);
    EXPECT_EQ(ended, 51);
}

} // namespace
} // namespace fold::test
