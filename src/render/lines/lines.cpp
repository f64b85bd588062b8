#include "render/lines/lines.hpp"

#include "collision/lasers.hpp"
#include "render/common/changed.hpp"
#include "scene/effects.hpp"

#include <utility>

namespace fold::render {
namespace {

/// Of a laser's spot to its beam.
constexpr double laser_spot_widths = 3;
/// The widths of a rope in which one strand gives way to the next.
constexpr double strand_widths = 1.3;

Ribbon ribbon_of(const Laser& laser, double widths) {
    return {.widths = {laser.width * shader::halo_widths * widths},
            .colors = {vec4(laser.color, 1)},
            .glow = std::max(laser.glow, 1e-9),
            .additive = true};
}

Ribbon ribbon_of(const Rope& rope) {
    return {.widths = {rope.width},
            .colors = {vec4(rope.color, 1)},
            .glow = rope.glow,
            .texture_length = rope.width * strand_widths};
}

Course course_of(const Topology& topology, const collision::LaserShot& shot) {
    const Pose start{to_matrix({shot.ray.origin.position, {1, 0, 0, 0}, dvec3(shot.scale)}), shot.ray.origin.space};
    return walk_course(topology, start, std::array{dvec3(0), shot.ray.direction * (shot.length / shot.scale)},
                       Traveller::light);
}

bool any_edit_in(const Changes& changes) {
    const auto is_edit = [](const RowChange& change) { return change.kinds != RowChange::moved; };
    return changes.environments || std::ranges::any_of(changes.rows, is_edit);
}

} // namespace

uint Lines::Laid::lay(Course fresh) {
    const bool moved = fresh != course;
    course = std::move(fresh);
    return moved ? shader::look_moving : 0;
}

template <class T, class Visit>
void Lines::for_each_laid(const Scene& scene, LaidByObject& kept, Visit visit) {
    std::erase_if(kept, [&](const auto& laid) { return !scene.get<T>(laid.first) || !scene.in_world(laid.first); });
    for (const ObjectId object : scene.with<T>())
        if (scene.in_world(object)) visit(object, *scene.get<T>(object), kept[object]);
}

void Lines::add_lasers(const Scene& scene) {
    for_each_laid<Laser>(scene, lasers_, [&](ObjectId object, const Laser& laser, Laid& laid) {
        const collision::LaserShot shot = collision::shoot_laser(*collision_, scene, object, laser);
        const uint flags = shader::look_laser | laid.lay(course_of(*topology_, shot));
        strokes_.add(laid.course, ribbon_of(laser, 1), flags);
        if (shot.hit) strokes_.add({laid.course.back()}, ribbon_of(laser, laser_spot_widths), flags);
    });
}

void Lines::add_ropes(const Scene& scene, bool edited) {
    for_each_laid<Rope>(scene, ropes_, [&](ObjectId object, const Rope& rope, Laid& laid) {
        uint flags = shader::look_round | (rope.twisted ? shader::look_twisted : 0);
        if (changed(laid.span, span_of(scene, object, rope)) || edited)
            flags |= laid.lay(laid.span ? hang_rope(scene, *collision_, *laid.span) : Course());
        strokes_.add(laid.course, ribbon_of(rope), flags);
    });
}

void Lines::add_ribbons(const Recording& recording, const Scene& scene, Materials& materials, const Tick& tick) {
    const auto add = [&](const Ribbon& ribbon, Laid& laid, Course course) {
        laid.image.set(recording, materials, ribbon.pixels);
        const uint flags = laid.lay(std::move(course));
        if (laid.course.size() > 1) strokes_.add(laid.course, ribbon, flags, laid.image.material());
    };
    for_each_laid<Trail>(scene, trails_, [&](ObjectId object, const Trail& trail, Laid& laid) {
        laid.wake.follow(*topology_, pose_through_openings(scene, object), tick, trail.seconds);
        add(trail, laid, laid.wake.course(tick.now, trail.seconds));
    });
    for_each_laid<Polyline>(scene, polylines_, [&](ObjectId object, const Polyline& line, Laid& laid) {
        add(line, laid, walk_course(*topology_, pose_through_openings(scene, object), line.points, Traveller::sight));
    });
}

void Lines::upload(const Recording& recording, const Scene& scene) {
    std::vector<shader::StrokeRecord>& records = strokes_.records;
    const std::uint64_t knots = strokes_.knots.empty() ? 0 : knot_store_.assign(recording, strokes_.knots);
    for (shader::StrokeRecord& record : records) record.knots = knots + record.knots * sizeof(shader::Knot);
    wires_.add_strokes(recording, scene, records);

    std::vector<uvec2> batches;
    knot_count_ = 0;
    any_lit_ = any_moving_ = false;
    for (uint index = 0; index < records.size(); ++index) {
        for (uint first = 0; first < records[index].count; first += shader::group_size)
            batches.emplace_back(index, first);
        knot_count_ += records[index].count;
        any_lit_ |= (records[index].flags & shader::look_lit) != 0;
        any_moving_ |= (records[index].flags & shader::look_moving) != 0;
    }
    batch_count_ = static_cast<uint>(batches.size());
    if (batch_count_ == 0) return;
    record_store_.assign(recording, records);
    batch_store_.assign(recording, batches);
}

void Lines::update(const Recording& recording, const Scene& scene, const Changes& changes, Materials& materials,
                   const Tick& tick) {
    wires_.follow(scene, changes);
    const bool trails_fade = !scene.with<Trail>().empty() && (tick.seconds > 0 || tick.restarts);
    if (changes.empty() && !trails_fade && !any_moving_) return;
    const bool new_openings = changed(topology_, scene.topology());
    if (scene.with<Laser>().empty() && scene.with<Rope>().empty())
        collision_.reset();
    else
        (collision_ ? *collision_ : collision_.emplace()).update(scene);

    strokes_.knots.clear();
    strokes_.records.clear();
    add_lasers(scene);
    add_ropes(scene, !scene.with<Rope>().empty() && (new_openings || any_edit_in(changes)));
    add_ribbons(recording, scene, materials, tick);
    upload(recording, scene);
}

void Lines::add_segments(const Recording& recording, const Binning& binning) const {
    if (batch_count_ == 0) return;
    Pass pass(recording);
    const shader::SegmentsPush push{pass.input(record_store_.buffer()), pass.input(batch_store_.buffer()),
                                    binning.targets_for(pass), batch_count_};
    pass.run(recording.programs.compute("lines/segments.comp"), push, std::min(batch_count_, shader::max_groups));
}

} // namespace fold::render
