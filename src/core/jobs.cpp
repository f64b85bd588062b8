#include "core/jobs.hpp"

#include "core/pool.hpp"

#include <algorithm>

// Null unless ThreadSanitizer is in the program.
extern "C" __attribute__((weak)) void __tsan_acquire(void* address);
extern "C" __attribute__((weak)) void __tsan_release(void* address);

namespace fold {
namespace {

/// ThreadSanitizer cannot see into the pool, so this tells it that what came before `give` is done by the time of
/// `receive`. Nothing orders one job after another, so a race between two is still reported.
class HandOver {
public:
    void give() {
        if (__tsan_release != nullptr) __tsan_release(this);
    }
    void receive() {
        if (__tsan_acquire != nullptr) __tsan_acquire(this);
    }
};

struct ParallelLoop {
    const std::function<void(std::size_t)>& work;
    HandOver to_calls;
    HandOver from_calls;
    std::atomic_flag failed;
    std::exception_ptr failure;

    void call(std::size_t index) noexcept {
        to_calls.receive();
        try {
            work(index);
        } catch (...) {
            if (!failed.test_and_set(std::memory_order_relaxed)) failure = std::current_exception();
        }
        from_calls.give();
    }
};

struct QueuedWork {
    std::function<void()> work;
    HandOver to_pool;
};

} // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 0) return;
    if (count == 1) return work(0);
    ParallelLoop loop{work};
    loop.to_calls.give();
    pool::for_each(count, &loop, [](void* self, std::size_t index) { static_cast<ParallelLoop*>(self)->call(index); });
    loop.from_calls.receive();
    if (loop.failure) std::rethrow_exception(loop.failure);
}

void parallel_for_runs(std::size_t count, std::size_t run_length,
                       const std::function<void(std::size_t first, std::size_t end)>& work) {
    parallel_for((count + run_length - 1) / run_length, [&](std::size_t run) {
        const std::size_t first = run * run_length;
        work(first, std::min(first + run_length, count));
    });
}

void run_in_background(std::function<void()> work, Urgency urgency) {
    auto queued = std::make_unique<QueuedWork>();
    queued->work = std::move(work);
    queued->to_pool.give();
    const auto enqueue = urgency == Urgency::at_once ? pool::enqueue_on_spare_thread : pool::enqueue;
    enqueue(queued.release(), [](void* self) {
        const std::unique_ptr<QueuedWork> taken(static_cast<QueuedWork*>(self));
        taken->to_pool.receive();
        taken->work();
    });
}

} // namespace fold
