#include "render/common/tables.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>

namespace fold::render {
namespace {

constexpr std::size_t max_kept_bytes = 4 << 20;

std::size_t with_headroom(std::size_t bytes) {
    constexpr std::size_t least_headroom = 4096;
    constexpr std::size_t alignment = 256;
    const std::size_t a_quarter_more = bytes + bytes / 4;
    return (a_quarter_more + least_headroom) / alignment * alignment;
}

std::size_t rounded(std::size_t count) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(count) / 4, 1);
    return (count + step - 1) / step * step;
}

/// Empties a list, and gives its memory back if a load made it large.
template <class T>
void recycle(std::vector<T>& list) {
    list.clear();
    if (list.capacity() * sizeof(T) > max_kept_bytes) list.shrink_to_fit();
}

} // namespace

std::uint64_t Store::grow(const Recording& recording, std::size_t bytes) {
    if (buffer_.size() > 0 && bytes <= buffer_.size()) return buffer_.address();
    const gpu::Buffer larger(recording.device(), with_headroom(bytes), gpu::Memory::table);
    if (buffer_.size() > 0) recording.commands.copy(buffer_, larger, buffer_.size());
    recording.commands.fill(larger, 0, buffer_.size());
    buffer_ = larger;
    return buffer_.address();
}

std::uint64_t Store::make_room(const Recording& recording, std::size_t bytes) {
    if (buffer_.size() == 0 || bytes > buffer_.size())
        buffer_ = gpu::Buffer(recording.device(), with_headroom(bytes), gpu::Memory::table);
    return buffer_.address();
}

void Store::assign_parts(const Recording& recording, std::span<const std::span<const std::byte>> parts,
                         std::span<std::uint64_t> addresses) {
    constexpr std::size_t alignment = 16;
    std::size_t bytes = 0;
    for (const auto part : parts) bytes += gpu::round_up(part.size(), alignment);
    make_room(recording, bytes);
    const gpu::Staged staged = recording.commands.stage(bytes);
    std::size_t offset = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        std::ranges::copy(parts[index], staged.data + offset);
        addresses[index] = buffer_.address() + offset;
        offset += gpu::round_up(parts[index].size(), alignment);
    }
    if (bytes > 0) recording.commands.copy(staged, buffer_, bytes, 0, gpu::Access::write);
}

uint Ranges::allocate(std::size_t count) {
    if (count == 0) return 0;
    const std::size_t size = rounded(count);
    if (const auto found = free_.find(size); found != free_.end() && !found->second.empty()) {
        const uint first = found->second.back();
        found->second.pop_back();
        return first;
    }
    if (end_ + size > INT32_MAX) gpu::check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "storing the scene");
    end_ += static_cast<uint>(size);
    return end_ - static_cast<uint>(size);
}

void Ranges::free(uint first, std::size_t count) {
    if (count > 0) free_[rounded(count)].push_back(first);
}

std::size_t scatter(const Recording& recording, const Scatter& copy) {
    if (copy.count == 0) return 0;
    const std::size_t words_each = copy.record_bytes / sizeof(uint);
    Pass pass(recording);
    const shader::ScatterPush push{.table = pass.ignores_tables().output(copy.table),
                                   .indices = copy.indices,
                                   .records = copy.records,
                                   .words_each = static_cast<uint>(words_each),
                                   .words = static_cast<uint>(copy.count * words_each)};
    pass.run(recording.programs.compute("common/scatter.comp"), push,
             std::min(shader::groups_for(push.words), shader::max_groups));
    return copy.count * (copy.record_bytes + sizeof(uint));
}

void RawTable::set_record(uint index, const void* record) {
    assert(runs_.empty());
    if (index >= pending_.size()) pending_.resize(index + 1, none);
    const auto* bytes = static_cast<const std::byte*>(record);
    if (pending_[index] != none) {
        std::memcpy(&records_[pending_[index] * record_bytes_], bytes, record_bytes_);
        return;
    }
    pending_[index] = static_cast<uint>(indices_.size());
    indices_.push_back(index);
    records_.insert(records_.end(), bytes, bytes + record_bytes_);
}

void RawTable::write_run(uint first, std::span<const std::byte> bytes) {
    assert(indices_.empty());
    if (!bytes.empty()) runs_.emplace_back(first, std::vector(bytes.begin(), bytes.end()));
}

std::uint64_t RawTable::flush(const Recording& recording, std::uint64_t& sent) {
    const std::uint64_t address =
        store_.grow(recording, std::max<std::size_t>(ranges.end(), pending_.size()) * record_bytes_);
    std::size_t written_to = 0;
    for (const auto& [first, bytes] : runs_) {
        // A range can be freed and handed out again within one update.
        const gpu::Access access = first * record_bytes_ < written_to ? gpu::Access::write : gpu::Access::write_part;
        recording.commands.upload_bytes(store_.buffer(), first * record_bytes_, bytes, access);
        written_to = first * record_bytes_ + bytes.size();
        sent += bytes.size();
    }
    runs_.clear();
    if (indices_.empty()) return address;

    sent += scatter(recording, {.table = store_.buffer(),
                                .indices = recording.stage(indices_),
                                .records = recording.stage(records_),
                                .count = indices_.size(),
                                .record_bytes = record_bytes_});
    for (const uint index : indices_) pending_[index] = none;
    recycle(indices_);
    recycle(records_);
    return address;
}

} // namespace fold::render
