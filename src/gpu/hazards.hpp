#pragma once

#include <cstdint>
#include <span>

/// Barriers are derived from what each command says that it uses. A stretch of commands between two barriers is an
/// epoch.
namespace fold::gpu {

/// The last epochs in which something was used.
struct Usage {
    std::uint64_t read = 0;
    std::uint64_t written = 0;
    /// Others that it is read with. A write to it is a write to a part of them.
    Usage* group = nullptr;
    std::uint64_t part_written = 0;
};

enum class Access {
    read,
    /// It may read as well.
    write,
    /// It touches nothing that the others of its epoch with this access do.
    write_part,
};

struct Use {
    Usage* usage = nullptr;
    Access access = Access::read;
};

class Hazards {
public:
    /// Notes one command's uses. Returns whether a barrier must come before it.
    bool admit(std::span<const Use> uses);
    /// Notes a use without asking.
    void note(const Use& use);
    /// For a barrier that `admit` did not ask for.
    void note_barrier() { ++epoch_; }

private:
    bool conflicts(const Usage& usage, Access access) const;

    std::uint64_t epoch_ = 1;
};

} // namespace fold::gpu
