#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace fold {

/// Threads that share out a loop. They start when first needed and then stay, since starting one can take longer than a
/// frame's whole share of work.
class Workers {
public:
    /// The caller counts as one of the threads.
    explicit Workers(std::size_t most_threads = std::thread::hardware_concurrency()) : most_threads_(most_threads) {}

    /// Calls `work` once with each number below `count`. When all calls have ended, it throws what one of them threw.
    /// The caller takes turns too, and never waits for a thread that is slow to wake.
    void run(std::size_t count, const std::function<void(std::size_t)>& work);

private:
    struct Job;
    void serve(const std::stop_token& stop);

    std::size_t most_threads_;
    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::shared_ptr<Job> job_;
    std::vector<std::jthread> threads_; ///< Last, so that they end first.
};

} // namespace fold
