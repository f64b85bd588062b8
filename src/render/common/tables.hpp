#pragma once

#include "render/common/pass.hpp"

#include <array>
#include <unordered_map>

namespace fold::render {

/// A table that grows: a buffer that any pass may read.
class Store {
public:
    /// Keeps the content, and zeroes what is new. Returns the address.
    std::uint64_t grow(const Recording& recording, std::size_t bytes);
    /// The content is undefined afterwards.
    std::uint64_t make_room(const Recording& recording, std::size_t bytes);
    /// Replaces the content.
    template <class T>
    std::uint64_t assign(const Recording& recording, const std::vector<T>& values) {
        return assign_together(recording, values).front();
    }
    /// The same for several lists, in one copy. Returns the address of each.
    template <class... T>
    std::array<std::uint64_t, sizeof...(T)> assign_together(const Recording& recording,
                                                            const std::vector<T>&... lists) {
        std::array<std::uint64_t, sizeof...(T)> addresses{};
        assign_parts(recording, std::array{std::as_bytes(std::span(lists))...}, addresses);
        return addresses;
    }
    const gpu::Buffer& buffer() const { return buffer_; }

private:
    void assign_parts(const Recording& recording, std::span<const std::span<const std::byte>> parts,
                      std::span<std::uint64_t> addresses);

    gpu::Buffer buffer_;
};

/// Hands out ranges of indices. Sizes are rounded up by under a quarter, so that freed ranges fit later requests.
class Ranges {
public:
    uint allocate(std::size_t count);
    void free(uint first, std::size_t count);
    uint end() const { return end_; }

private:
    uint end_ = 0;
    std::unordered_map<std::size_t, std::vector<uint>> free_;
};

/// Records to copy to scattered indices of a table. The indices and the records are staged.
struct Scatter {
    gpu::Buffer table;
    std::uint64_t indices = 0;
    std::uint64_t records = 0;
    std::size_t count = 0;
    std::size_t record_bytes = 0;
};

/// Returns the bytes read.
std::size_t scatter(const Recording& recording, const Scatter& copy);

/// A buffer of records that the CPU writes and keeps no copy of. Only what was written is sent.
class RawTable {
public:
    explicit RawTable(std::size_t record_bytes) : record_bytes_(record_bytes) {}

    /// Sends what was written, adds its size to `sent`, and returns the address.
    std::uint64_t flush(const Recording& recording, std::uint64_t& sent);

    Ranges ranges;

protected:
    void set_record(uint index, const void* record);
    void write_run(uint first, std::span<const std::byte> bytes);

private:
    std::size_t record_bytes_;
    Store store_;
    std::vector<uint> indices_;
    std::vector<std::byte> records_;
    std::vector<uint> pending_; ///< By index: its position in `indices_`, or none.
    std::vector<std::pair<uint, std::vector<std::byte>>> runs_;
};

/// Use either `set`, or `add` and `write`, on one table: their order among each other is not kept.
template <class T>
class Table : public RawTable {
public:
    Table() : RawTable(sizeof(T)) {}

    void set(uint index, const T& record) { set_record(index, &record); }
    void write(uint first, std::span<const T> records) { write_run(first, std::as_bytes(records)); }
    uint add(std::span<const T> records) {
        const uint first = ranges.allocate(records.size());
        write(first, records);
        return first;
    }
};

} // namespace fold::render
