#pragma once

#include "render/views/sights.hpp"

#include <foldspace/scene/scene.hpp>

#include <map>

namespace fold::render {

/// A zone that a picture shows.
struct SeenZone {
    SpaceId space;
    dvec3 anchor{0};
    dvec3 eye{0}; ///< In the space, as its most direct view has it.
    int hops = 0;
    bool open = false; ///< Whether any of its views shows more than a closed opening.
};

/// Which probes a picture waits for.
enum class Patience { for_none, for_missing, for_all };

/// One side of the cube that a probe captures.
struct Face {
    uint index = 0;
    uint side = 0; ///< In pixels.
    Pose eye;
};

/// The probes, what each has captured, and what is to be captured next.
///
/// A probe is captured once for each bounce. The first time it gives no light itself, so that no sky leaks in and
/// nothing old lingers. Pictures show a second copy, which fades to a result only once that is whole.
class Probes {
public:
    static constexpr std::size_t max_probes = 128;

    void update(const Scene& scene, const Changes& changes, bool environments_changed);
    /// What was captured is out of date.
    void invalidate() { ++epoch_; }
    /// A capture went wrong, so all that are in view begin again.
    void start_again();

    /// Comes before a picture's first viewport.
    void begin_picture() { wanted_.clear(); }
    /// Finds the probes that a viewport needs. Unless it is a capture, these are the ones to keep up to date.
    void choose(const Recording& recording, const std::map<uint, SeenZone>& zones, bool capture);
    /// Adds those of one zone, the smallest first.
    void describe(const SeenZone& zone, bool capture, std::vector<shader::Dome>& domes) const;
    bool over_budget() const { return over_budget_; }

    /// Whether the last picture lacked something that it should wait for.
    bool owes(Patience patience) const;
    /// Lets what is owed go first, and be shown with no fade.
    void hurry(Patience patience);
    /// How many faces a running frame should draw.
    int faces_per_frame() const;
    std::optional<Face> next_face(Patience patience);
    /// Takes in the picture of the face that `next_face` gave.
    void take(const Recording& recording, const Face& face, const gpu::Image& radiance);

    /// Whether the scene's clock moved in the last update.
    bool clock_runs() const { return clock_runs_; }

private:
    struct Kept {
        ObjectId object;
        Probe probe;
        Pose pose; ///< Rigid.
        dvec3 half_size{0};
        std::uint64_t pose_version = 0;
        gpu::Image working;
        gpu::Image shown;
        std::uint64_t epoch = 0; ///< When its first bounce began.
        int bounces = 0;         ///< How many `working` holds.
        int fade_frames = 0;     ///< Until `shown` equals `working`.
        float presence = 0;      ///< How far it has replaced the sky.
    };
    struct Sun {
        ObjectId object;
        dvec3 axis{0}; ///< As it was when it last put the probes out of date.
    };

    void list(const Scene& scene);
    static void place(const Scene& scene, Kept& kept);
    void watch_lights(const Scene& scene, bool rows_changed);
    std::vector<Kept*> nearest(const std::map<uint, SeenZone>& zones);
    bool owes(const Kept& kept, Patience patience) const;
    void restart(Kept& kept);
    void make_images(const Recording& recording, Kept& kept);

    std::map<ObjectId, Kept> kept_;
    std::map<SpaceId, std::vector<Kept*>> in_space_;
    std::vector<Kept*> wanted_; ///< By the last picture, the nearest first.
    std::vector<Kept*> chosen_; ///< For the picture or capture being drawn, by space and then by size.
    std::vector<Sun> suns_;
    std::optional<std::uint64_t> probes_version_;
    std::optional<std::uint64_t> lights_version_;
    std::size_t opening_count_ = 0;
    double time_ = 0;
    bool clock_runs_ = false;
    bool over_budget_ = false;
    std::uint64_t epoch_ = 1;
    Kept* capturing_ = nullptr;
    uint faces_taken_ = 0;
    gpu::Image sharp_; ///< Gathers the faces.
    gpu::Image black_;
};

} // namespace fold::render
