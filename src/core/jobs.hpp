#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <utility>

/// Work for the one pool of threads that the whole library shares.
namespace fold {

/// Calls `work` once with each number below `count`, on this thread and on any of the pool's that are free. When all
/// calls have ended, it throws what one of them threw. While it waits it takes up no other work, so a short loop is
/// never held up by a load, and it may be called with a mutex held.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same for work too small to hand out singly: each call gets the numbers from `first` up to `end`, which are
/// `run_length` of them or the last few.
void parallel_for_runs(std::size_t count, std::size_t run_length,
                       const std::function<void(std::size_t first, std::size_t end)>& work);

enum class Urgency {
    later,  ///< It waits its turn for a core that no frame needs.
    at_once ///< Someone is watching for it, or it mostly waits. It gets one of a few spare threads.
};

/// Has one of the pool's threads call `work`, which must not throw. There is such a thread even with one core.
void run_in_background(std::function<void()> work, Urgency urgency = Urgency::later);

/// Long work whose result is wanted later. Destroying it drops the work if it has not begun, and else waits for it.
template <class T>
class BackgroundJob {
public:
    explicit BackgroundJob(std::function<T()> work, Urgency urgency = Urgency::later)
        : shared_(std::make_shared<Shared>(std::move(work))), result_(shared_->promise.get_future()) {
        const auto run_unless_claimed = [shared = shared_] {
            if (shared->claim()) shared->run();
        };
        run_in_background(run_unless_claimed, urgency);
    }
    BackgroundJob(BackgroundJob&&) noexcept = default;
    BackgroundJob& operator=(BackgroundJob&&) = delete;
    ~BackgroundJob() {
        if (result_.valid() && !shared_->claim()) result_.wait();
    }

    bool finished() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

    /// Gives the result once, or throws what the work threw. Work that has not begun is done here, and so does not
    /// wait behind other jobs.
    T take() {
        if (shared_->claim()) shared_->run();
        return result_.get();
    }

private:
    struct Shared {
        explicit Shared(std::function<T()> given) : work(std::move(given)) {}
        /// True for the first to ask.
        bool claim() { return !claimed.test_and_set(); }

        /// A std::packaged_task would do the work inside pthread_once, where ThreadSanitizer may be told not to look.
        void run() {
            try {
                promise.set_value(std::exchange(work, nullptr)());
            } catch (...) {
                promise.set_exception(std::current_exception());
            }
        }

        std::function<T()> work;
        std::promise<T> promise;
        std::atomic_flag claimed;
    };

    std::shared_ptr<Shared> shared_;
    std::future<T> result_;
};

} // namespace fold
