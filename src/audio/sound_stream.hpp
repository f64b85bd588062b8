#pragma once

#include <foldspace/core/result.hpp>

#include <filesystem>
#include <memory>
#include <vector>

namespace fold {

/// A sound file that is decoded from disk as it is played, into two channels.
class SoundStream {
public:
    static Result<SoundStream> open(const std::filesystem::path& path);
    SoundStream(SoundStream&&) noexcept;
    SoundStream& operator=(SoundStream&&) noexcept;
    ~SoundStream();

    int rate() const;
    double seconds() const;
    void seek(double seconds);
    /// Up to so many frames, left and right in turn. With `loop` it goes on from its start, and without it gives none
    /// at its end. A sample that is not finite is silent.
    std::vector<float> read(std::size_t frames, bool loop);

private:
    struct Decoder;

    explicit SoundStream(std::unique_ptr<Decoder> decoder);

    std::unique_ptr<Decoder> decoder_;
};

} // namespace fold
