#pragma once

#include <compare>
#include <cstdint>
#include <functional>

namespace fold {

/// Names an object of one scene. Once the object is deleted its id is stale, and never names another.
/// The default id names nothing.
struct ObjectId {
    std::uint32_t row = UINT32_MAX;
    std::uint32_t generation = 0;

    explicit operator bool() const { return row != UINT32_MAX; }
    auto operator<=>(const ObjectId&) const = default;
};

/// Names a space by its slot in the scene's frame table. The default id is the root space.
struct SpaceId {
    std::uint32_t slot = 0;

    auto operator<=>(const SpaceId&) const = default;
};

} // namespace fold

template <>
struct std::hash<fold::ObjectId> {
    std::size_t operator()(fold::ObjectId id) const noexcept { return std::size_t{id.generation} << 32 | id.row; }
};

template <>
struct std::hash<fold::SpaceId> {
    std::size_t operator()(fold::SpaceId id) const noexcept { return id.slot; }
};
