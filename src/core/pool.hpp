#pragma once

#include <cstddef>

/// The calls into oneTBB, for `jobs.hpp` alone. They take plain pointers because their source is built without
/// ThreadSanitizer, as oneTBB is, and so must share no template's code with the rest.
namespace fold::pool {

void for_each(std::size_t count, void* context, void (*call)(void* context, std::size_t index));
void enqueue(void* context, void (*call)(void* context));
void enqueue_on_spare_thread(void* context, void (*call)(void* context));

} // namespace fold::pool
