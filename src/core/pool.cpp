#include "core/pool.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace fold::pool {
namespace {

/// A file that loads on the main thread must load on any, and oneTBB's own stacks are half the usual size.
void ask_for_usual_stacks() {
    constexpr std::size_t usual_stack_bytes = std::size_t{8} << 20;
    static const tbb::global_control stacks(tbb::global_control::thread_stack_size, usual_stack_bytes);
}

} // namespace

void for_each(std::size_t count, void* context, void (*call)(void*, std::size_t)) {
    ask_for_usual_stacks();
    // A game that cancels a job of its own must not cut short a loop that the job has started here.
    tbb::task_group_context uncancelled(tbb::task_group_context::isolated);
    const auto call_one = [=](std::size_t index) { call(context, index); };
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, call_one, uncancelled); });
}

void enqueue(void* context, void (*call)(void*)) {
    ask_for_usual_stacks();
    // No caller joins this arena, and the pool's threads serve a frame's loops first. Without the unused place, it
    // would ask for one thread more than the pool has, and oneTBB would print a warning.
    constexpr unsigned places_for_callers = 1;
    static tbb::task_arena background(tbb::task_arena::automatic, places_for_callers, tbb::task_arena::priority::low);
    background.enqueue([=] { call(context); });
}

void enqueue_on_spare_thread(void* context, void (*call)(void*)) {
    ask_for_usual_stacks();
    // The other arenas still take no more threads than there are cores, so long work there cannot use these up.
    constexpr int spare_threads = 4;
    static const int threads = tbb::info::default_concurrency() + spare_threads;
    static const tbb::global_control allowance(tbb::global_control::max_allowed_parallelism, threads);
    static tbb::task_arena urgent(threads);
    urgent.enqueue([=] { call(context); });
}

} // namespace fold::pool
