#include "core/jobs.hpp"

#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <sched.h>
#include <unistd.h>

#include <list>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace fold::test {
namespace {

/// Lets loops have four threads, however many cores there are.
void with_four_threads(const std::function<void()>& work) {
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 4);
    tbb::task_arena(4).execute(work);
}

/// Holds each thread until enough have come. It orders nothing else that they do.
class Meeting {
public:
    explicit Meeting(int count) : missing_(count) {}

    void attend() {
        missing_.fetch_sub(1, std::memory_order_relaxed);
        while (missing_.load(std::memory_order_relaxed) > 0) std::this_thread::yield();
    }

private:
    std::atomic<int> missing_;
};

TEST(Jobs, UrgentWorkDoesNotWaitBehindLongWork) {
    std::atomic<bool> released = false;
    std::list<BackgroundJob<bool>> long_work;
    for (unsigned job = 0; job < std::thread::hardware_concurrency() + 8; ++job)
        long_work.emplace_back([&] {
            released.wait(false);
            return true;
        });
    Meeting meeting(4);
    const auto attend = [&] {
        meeting.attend();
        return true;
    };
    std::list<BackgroundJob<bool>> urgent;
    for (int job = 0; job < 3; ++job) urgent.emplace_back(attend, Urgency::at_once);
    meeting.attend();
    released = true;
    released.notify_all();
    for (BackgroundJob<bool>& job : urgent) EXPECT_TRUE(job.take());
}

TEST(Jobs, EachNumberIsWorkedOnceInLoopAfterLoop) {
    with_four_threads([] {
        for (std::size_t loop = 0; loop < 2000; ++loop) {
            std::vector<int> calls(loop % 23);
            parallel_for(calls.size(), [&](std::size_t index) { ++calls[index]; });
            ASSERT_THAT(calls, testing::Each(1));
        }
    });
}

TEST(Jobs, RunsCoverEachNumberOnceAndOnlyTheLastIsShort) {
    constexpr std::size_t run_length = 4;
    for (std::size_t count = 0; count < 14; ++count) {
        std::vector<int> calls(count);
        parallel_for_runs(count, run_length, [&](std::size_t first, std::size_t end) {
            EXPECT_TRUE(end - first == run_length || (first < end && end == count));
            for (std::size_t index = first; index < end; ++index) ++calls.at(index);
        });
        EXPECT_THAT(calls, testing::Each(1));
    }
}

TEST(Jobs, CallsOnSeveralThreadsSeeWhatCameBeforeAndAreSeenAfter) {
    with_four_threads([] {
        std::vector<int> values(3);
        for (int round = 1; round <= 20; ++round) {
            Meeting all(3);
            parallel_for(values.size(), [&](std::size_t index) {
                all.attend();
                values[index] += round;
            });
            std::rotate(values.begin(), values.begin() + 1, values.end());
        }
        EXPECT_THAT(values, testing::Each(210));
    });
}

TEST(Jobs, AFailureReachesTheCallerAfterTheOtherCallsHaveEnded) {
    std::atomic<int> ended = 0;
    const auto fail_on_odd = [&](std::size_t index) {
        if (index % 2 == 1) throw std::runtime_error("odd");
        ++ended;
    };
    EXPECT_THROW(parallel_for(100, fail_on_odd), std::runtime_error);
    EXPECT_EQ(ended, 50);
    EXPECT_THROW(BackgroundJob<int>([]() -> int { throw std::runtime_error("lost"); }).take(), std::runtime_error);
}

TEST(Jobs, WaitingForAnInnerLoopTakesUpNoCallOfTheOuter) {
    static thread_local int outer_calls_here = 0;
    with_four_threads([] {
        parallel_for(200, [](std::size_t) {
            EXPECT_EQ(++outer_calls_here, 1);
            parallel_for(8, [](std::size_t) { std::this_thread::sleep_for(std::chrono::microseconds(100)); });
            --outer_calls_here;
        });
    });
}

TEST(Jobs, LoadsThatHoldEveryThreadHoldUpNeitherALoopNorAJobThatIsWantedNow) {
    std::promise<int> let_go;
    const std::shared_future<int> held = let_go.get_future();
    std::list<BackgroundJob<int>> loads;
    for (unsigned load = 0; load < std::thread::hardware_concurrency() + 4; ++load)
        loads.emplace_back([held] { return held.get(); });

    std::atomic<int> calls = 0;
    for (int loop = 0; loop < 100; ++loop) parallel_for(10, [&](std::size_t) { ++calls; });
    EXPECT_EQ(calls, 1000);
    EXPECT_EQ(BackgroundJob<int>([] { return 7; }).take(), 7);
    let_go.set_value(0);
}

TEST(JobsDeathTest, ABackgroundJobFinishesUnaskedOnOneCore) {
    // The pool counts the cores once, so this needs a process that starts afresh.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto on_one_core = [] {
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        sched_setaffinity(0, sizeof one, &one);
        alarm(120);
        bool right = tbb::this_task_arena::max_concurrency() == 1;
        for (int round = 0; round < 20; ++round) {
            std::vector<int> values(10, round);
            BackgroundJob<int> job([&] {
                parallel_for(values.size(), [&](std::size_t index) { ++values[index]; });
                return std::accumulate(values.begin(), values.end(), 0);
            });
            while (!job.finished()) parallel_for(2, [](std::size_t) { std::this_thread::yield(); });
            right = right && job.take() == 10 * (round + 1);
        }
        std::_Exit(right ? 0 : 1);
    };
    EXPECT_EXIT(on_one_core(), testing::ExitedWithCode(0), "^$");
}

#ifdef __SANITIZE_THREAD__
TEST(JobsDeathTest, ThreadSanitizerReportsARaceBetweenJobs) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    int shared = 0;
    Meeting both(2);
    // ThreadSanitizer can miss two writes in the same instant, so one is plainly first.
    const auto race = [&](std::size_t turn) {
        if (turn == 0) ++shared;
        both.attend();
        if (turn == 1) ++shared;
    };
    const auto between_calls = [&] {
        with_four_threads([&] { parallel_for(2, race); });
        std::exit(0);
    };
    const auto with_a_background_job = [&] {
        BackgroundJob<int> job([&] {
            race(0);
            return 0;
        });
        race(1);
        job.take();
        std::exit(0);
    };
    EXPECT_DEATH(between_calls(), "data race");
    EXPECT_DEATH(with_a_background_job(), "data race");
}
#endif

} // namespace
} // namespace fold::test
