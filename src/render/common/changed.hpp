#pragma once

namespace fold::render {

/// Whether `now` differs from `last`, which then takes its value.
template <class Last, class Now>
bool changed(Last& last, const Now& now) {
    if (last == now) return false;
    last = now;
    return true;
}

} // namespace fold::render
