#pragma once

#include "scenes.hpp"

namespace fold::bench {

/// One way of drawing one setting.
class Contender {
public:
    explicit Contender(Setting setting) : setting_(std::move(setting)) {}
    virtual ~Contender() = default;

    /// Steps the setting and starts its frame. Returns the milliseconds that the step took.
    double start_frame(int frame);
    /// Waits for the last frame, and draws it again if it was not whole.
    virtual FrameStats finish() = 0;
    virtual Image picture() = 0;
    virtual std::vector<FrameStats> finished_frames() { return {}; }

protected:
    virtual void draw(const Scene& scene, const Eye& eye) = 0;

private:
    Setting setting_;
};

using Contenders = std::vector<std::unique_ptr<Contender>>;

/// The library, as a program uses it.
std::unique_ptr<Contender> foldspace(Setting setting, const RenderSettings& settings);

/// The same with two eyes, each of the settings' size.
std::unique_ptr<Contender> stereo(Setting setting, const RenderSettings& settings);

/// The same as a game draws it: prepared, live, and presented under an overlay to a surface that no screen shows.
std::unique_ptr<Contender> as_played(Setting setting, const RenderSettings& settings);

/// A camera for each opening in direct view: the same passes, run once more for each over its rectangle of the screen.
/// They share one submission, the scene's upload, its lights and its shadows, and are pasted together before
/// post-processing runs once. It sees one opening deep.
std::unique_ptr<Contender> camera_per_portal(Setting setting, const RenderSettings& settings);

struct Timing {
    double median_ms = 0;
    double p99_ms = 0;
    double worst_ms = 0;
    std::vector<double> each_ms;
    double cpu_ms = 0;
    FrameStats last;
    std::vector<FrameStats> frames;
    Image picture;
};

/// Warms each up, then gives them turns of a few frames, so that a change in the machine's speed touches all alike.
/// A frame's time is that from its start to the next one's, with frames in flight. Where a turn is one frame, it is
/// from that frame's start to its end.
std::vector<Timing> race(const Contenders& contenders, int frames, int turns);

/// The share of pixels that differ by more than 16 of 255 levels in some channel.
double difference(const Image& one, const Image& other);

} // namespace fold::bench
