#include "core/workers.hpp"

#include <algorithm>
#include <atomic>
#include <latch>
#include <utility>

namespace fold {

/// A thread may hold a job after `run` has returned, but it then finds no number left and never touches `work`.
struct Workers::Job {
    Job(std::size_t calls, const std::function<void(std::size_t)>& function)
        : count(calls), work(function), unfinished(static_cast<std::ptrdiff_t>(calls)) {}

    void take_turns() {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                work(index);
            } catch (...) {
                if (!failed.test_and_set()) failure = std::current_exception();
            }
            unfinished.count_down();
        }
    }

    std::size_t count;
    const std::function<void(std::size_t)>& work;
    std::latch unfinished;
    std::atomic<std::size_t> next = 0;
    std::atomic_flag failed;
    std::exception_ptr failure;
};

void Workers::run(std::size_t count, const std::function<void(std::size_t)>& work) {
    const auto job = std::make_shared<Job>(count, work);
    if (const std::size_t threads = std::min(count, most_threads_); threads > 1) {
        while (threads_.size() + 1 < threads)
            threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
        {
            const std::lock_guard lock(mutex_);
            job_ = job;
        }
        posted_.notify_all();
    }
    job->take_turns();
    job->unfinished.wait();
    if (job->failure) std::rethrow_exception(std::exchange(job->failure, nullptr));
}

void Workers::serve(const std::stop_token& stop) {
    std::shared_ptr<Job> taken;
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [&] { return job_ != taken; })) {
        taken = job_;
        lock.unlock();
        taken->take_turns();
        lock.lock();
    }
}

} // namespace fold
