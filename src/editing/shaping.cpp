#include <foldspace/editing/shaping.hpp>

#include "editing/brush_parts.hpp"
#include "editing/placing.hpp"

#include <foldspace/scene/edits.hpp>

#include <algorithm>

namespace fold::editing {
namespace {

using Subjects = Result<std::vector<ObjectId>>;

constexpr double freest_step = 0.01;
/// Nearer than this to parallel, a ray says little about a line or a plane, and would throw the point out of sight.
constexpr double least_sine = 0.02;
constexpr double usual_rise = 0.2;

double on_grid(double value, double step) {
    const double unit = step > 0 ? step : freest_step;
    return std::round(value / unit) * unit;
}

dvec3 on_grid(const dvec3& point, double step) {
    return {on_grid(point.x, step), on_grid(point.y, step), on_grid(point.z, step)};
}

tl::unexpected<Error> out_of_reach() {
    return fail("bad-value", "The cursor is too near the horizon. Look from another side.");
}

/// How far along a line its point nearest to a ray is.
std::optional<double> along_line(const Ray& ray, const dvec3& point, const dvec3& axis) {
    const dvec3 direction = glm::normalize(ray.direction);
    const dvec3 across = glm::cross(axis, direction);
    if (glm::length(across) < least_sine) return std::nullopt;
    return glm::dot(glm::cross(ray.origin.position - point, direction), across) / glm::dot(across, across);
}

std::optional<dvec3> in_plane(const Ray& ray, const dvec3& point, const dvec3& normal) {
    const dvec3 direction = glm::normalize(ray.direction);
    const double approach = glm::dot(direction, normal);
    const double distance = glm::dot(point - ray.origin.position, normal) / approach;
    if (std::abs(approach) < least_sine || distance < 0) return std::nullopt;
    return ray.origin.position + direction * distance;
}

/// How far a held point has been pulled, if `anchor` moves with it and must end on the grid.
std::optional<dvec3> shift_within(const Leeway& leeway, const Ray& ray, const dvec3& held, const dvec3& anchor,
                                  double step) {
    const std::optional<double> along = leeway.along ? along_line(ray, held, leeway.axis) : std::nullopt;
    const std::optional<dvec3> reached = along ? held + leeway.axis * *along : in_plane(ray, held, leeway.axis);
    if (!reached || leeway.along != along.has_value()) return std::nullopt;
    const dvec3 shift = on_grid(anchor + *reached - held, step) - anchor;
    const dvec3 axial = leeway.axis * glm::dot(shift, leeway.axis);
    return leeway.along ? axial : shift - axial;
}

/// A gesture of one stage.
class Pull final : public Shaping {
public:
    using Apply = std::function<Subjects(Scene&, const Ray&, double step)>;

    Pull(Scene& scene, std::string label, Apply apply) : Shaping(scene, std::move(label)), apply_(std::move(apply)) {}

private:
    Subjects apply(Scene& scene, const Ray& ray, double step) override { return apply_(scene, ray, step); }

    Apply apply_;
};

/// Axes that stand on a surface: the space's own if they do, and on a wall upright ones.
dquat axes_on(const dvec3& normal) {
    if (is_along_an_axis(normal)) return {1, 0, 0, 0};
    return is_wall(normal) ? look_rotation(-normal) : dquat(dvec3(0, 1, 0), normal);
}

class BrushDrawing final : public Shaping {
public:
    BrushDrawing(Scene& scene, const Spot& start, Brush like, std::optional<double> height)
        : Shaping(scene, "Draw Brush"), spot_(start), like_(std::move(like)), axes_(axes_on(start.normal)),
          outward_(glm::round(glm::inverse(axes_) * start.normal)), axis_(main_axis(outward_)),
          start_(glm::inverse(axes_) * start.place.position), given_height_(height) {
        // A mesh's floats must not show in the surface's place.
        start_[axis_] = std::round(start_[axis_] * 1e5) / 1e5;
    }

    bool next_stage() override { return !given_height_ && !subjects().empty() && !std::exchange(is_rising_, true); }

private:
    Subjects apply(Scene& scene, const Ray& ray, double step) override {
        const Ray local{{glm::inverse(axes_) * ray.origin.position}, glm::inverse(axes_) * ray.direction};
        const double least = step > 0 ? step : freest_step;
        double height = given_height_.value_or(least);
        if (!is_rising_) {
            const std::optional<dvec3> reached = in_plane(local, start_, outward_);
            if (!reached) return out_of_reach();
            held_ = *reached;
            spread_footprint(step, least);
        } else if (const std::optional<double> along = along_line(local, held_, outward_)) {
            const double top = on_grid(start_[axis_] + *along * outward_[axis_], step);
            const double pulled = (top - start_[axis_]) * outward_[axis_];
            if (std::abs(pulled) >= least / 2) height = pulled;
        }
        Bounds box = footprint_;
        box.add(footprint_.low + outward_ * height);
        return add(scene, box, height < 0).map([](ObjectId made) { return std::vector{made}; });
    }

    void spread_footprint(double step, double least) {
        dvec3 from = on_grid(start_, step);
        dvec3 to = on_grid(held_, step);
        for (int axis = 0; axis < 3; ++axis)
            if (to[axis] == from[axis]) to[axis] += held_[axis] < from[axis] ? -least : least;
        from[axis_] = to[axis_] = start_[axis_];
        footprint_ = {glm::min(from, to), glm::max(from, to)};
    }

    Result<ObjectId> add(Scene& scene, const Bounds& box, bool cuts) const {
        Brush brush = like_;
        brush.size = to_micrometres(box.size());
        brush.subtract = brush.subtract || cuts;
        if (brush.subtract) brush.material.clear();
        const dvec3 run = (held_ - start_) * dvec3(1, 0, 1);
        const bool runs_along_x = std::abs(run.x) > std::abs(run.z);
        double yaw = 0;
        if (brush.shape == BrushShape::arch && !runs_along_x) yaw = 90;
        if (brush.shape == BrushShape::stairs || brush.shape == BrushShape::ramp)
            yaw = runs_along_x ? (run.x < 0 ? 90 : -90) : (run.z < 0 ? 0 : 180);
        if (std::abs(yaw) == 90) std::swap(brush.size.x, brush.size.z);
        if (brush.shape == BrushShape::stairs)
            brush.segments = static_cast<int>(std::clamp(std::round(brush.size.y / usual_rise), 1.0, 128.0));
        const Transform pose{to_micrometres(axes_ * box.centre()), axes_ * rotation_from_degrees({0, yaw, 0})};
        return add_brush(scene, brush, {to_matrix(pose), spot_.place.space}, spot_.object);
    }

    Spot spot_;
    Brush like_;
    // The points below are in these axes, along one of which the surface faces.
    dquat axes_;
    dvec3 outward_;
    int axis_;
    dvec3 start_;
    dvec3 held_{0};
    Bounds footprint_;
    std::optional<double> given_height_;
    bool is_rising_ = false;
};

class ClipDrawing final : public Shaping {
public:
    ClipDrawing(Scene& scene, std::vector<ObjectId> objects, Spot start)
        : Shaping(scene, "Clip"), objects_(std::move(objects)), start_(std::move(start)) {}

    std::vector<dvec3> guide() const override { return line_; }

private:
    Subjects apply(Scene& scene, const Ray& ray, double step) override {
        const dvec3& held = start_.place.position;
        const Leeway surface{start_.normal};
        const std::optional<dvec3> shift = shift_within(surface, ray, held, held, step);
        if (!shift) return out_of_reach();
        const dvec3 nudge = on_grid(held, step) - held;
        line_ = {held + nudge - start_.normal * glm::dot(nudge, start_.normal), held + *shift};
        dvec3 normal = glm::cross(line_[1] - line_[0], start_.normal);
        std::vector<ObjectId> smaller;
        if (glm::length(normal) < freest_step / 2) return smaller;
        Bounds all;
        for (const ObjectId object : objects_) all.add(bounds_in_space(scene, object));
        if (glm::dot(all.centre() - line_[0], normal) > 0) normal = -normal;
        for (const ObjectId object : objects_) {
            Subjects parts = clip_brush(scene, object, line_[0], glm::normalize(normal));
            if (!parts) return parts;
            smaller.insert(smaller.end(), parts->begin(), parts->end());
        }
        return smaller;
    }

    std::vector<ObjectId> objects_;
    Spot start_;
    std::vector<dvec3> line_;
};

Subjects only(ObjectId object, const Result<>& edited) {
    return edited.map([&] { return std::vector{object}; });
}

} // namespace

Result<> Shaping::attempt(const Ray& ray, double step) {
    // Each starts from the scene as it was, so that neither rounding nor the history builds up.
    transaction_.reset();
    transaction_.emplace(*scene_, label_);
    Subjects changed = apply(*scene_, ray, step);
    subjects_ = changed.value_or(std::vector<ObjectId>());
    if (changed) return {};
    transaction_.reset();
    return fail(changed.error());
}

Result<> Shaping::update(const Ray& ray, double step) {
    Result<> tried = attempt(ray, step);
    if (tried)
        last_good_ = {ray, step};
    else if (last_good_)
        (void)attempt(last_good_->first, last_good_->second);
    return tried;
}

void Shaping::commit() {
    if (transaction_) transaction_->commit();
}

std::unique_ptr<Shaping> draw_brush(Scene& scene, const Spot& start, const Brush& like, std::optional<double> height) {
    return std::make_unique<BrushDrawing>(scene, start, like, height);
}

std::unique_ptr<Shaping> draw_clip(Scene& scene, std::vector<ObjectId> objects, const Spot& start) {
    return std::make_unique<ClipDrawing>(scene, std::move(objects), start);
}

std::unique_ptr<Shaping> pull_side(Scene& scene, const BrushSide& side, const dvec3& held, bool extrudes) {
    const auto pull = [=](Scene& edited, const Ray& ray, double step) -> Subjects {
        const std::optional<double> along = along_line(ray, held, side.normal);
        if (!along) return out_of_reach();
        // A side that is square to the grid lands on it. Any other moves by whole steps.
        const double place = is_along_an_axis(side.normal) ? glm::dot(side.corners.front(), side.normal) : 0;
        const double distance = on_grid(place + *along, step) - place;
        if (std::abs(distance) < 1e-9) return std::vector{side.face.object};
        if (!extrudes) return only(side.face.object, move_face(edited, side.face, distance));
        return extrude(edited, side, distance).map([](ObjectId made) { return std::vector{made}; });
    };
    return std::make_unique<Pull>(scene, extrudes ? "Extrude" : "Move Face", pull);
}

std::unique_ptr<Shaping> pull_corners(Scene& scene, ObjectId object, std::vector<dvec3> corners, const Leeway& leeway) {
    const char* label = corners.size() == 1 ? "Move Corner" : "Move Edge";
    // An edge that also slid along itself would skew its faces.
    const dvec3 edge = corners.size() == 2 ? glm::normalize(corners[1] - corners[0]) : leeway.axis;
    if (!leeway.along && std::abs(glm::dot(edge, leeway.axis)) < least_sine)
        return pull_corners(scene, object, std::move(corners), {glm::normalize(glm::cross(edge, leeway.axis)), true});
    const auto pull = [object, leeway, corners = std::move(corners)](Scene& edited, const Ray& ray,
                                                                     double step) -> Subjects {
        const std::optional<dvec3> shift = shift_within(leeway, ray, csg::middle_of(corners), corners.front(), step);
        if (!shift) return out_of_reach();
        return only(object, glm::length(*shift) < 1e-9 ? Result<>() : move_corners(edited, object, corners, *shift));
    };
    return std::make_unique<Pull>(scene, label, pull);
}

std::unique_ptr<Shaping> pull_objects(Scene& scene, std::vector<ObjectId> objects, const dvec3& held,
                                      const Leeway& leeway) {
    const auto pull = [held, leeway, objects = std::move(objects)](Scene& edited, const Ray& ray,
                                                                   double step) -> Subjects {
        if (objects.empty()) return objects;
        const std::optional<dvec3> shift = shift_within(leeway, ray, held, grid_anchor(edited, objects.back()), step);
        if (!shift) return out_of_reach();
        if (glm::length(*shift) < 1e-9) return objects;
        for (const ObjectId object : topmost(edited, objects))
            if (const auto posed = set_pose(edited, object, to_matrix({*shift}) * edited.pose(object).space_from_local);
                !posed)
                return fail(posed.error());
        return objects;
    };
    return std::make_unique<Pull>(scene, "Move", pull);
}

std::unique_ptr<Shaping> pull_texture(Scene& scene, const FaceId& face, const Spot& held) {
    const auto pull = [=](Scene& edited, const Ray& ray, double step) -> Subjects {
        const std::optional<dvec3> shift = shift_within({held.normal}, ray, held.place.position, dvec3(0), step);
        return shift ? only(face.object, slide_texture(edited, face, *shift)) : out_of_reach();
    };
    return std::make_unique<Pull>(scene, "Slide Texture", pull);
}

std::vector<Grip> grips_of(const Scene& scene, ObjectId object) {
    std::vector<Grip> grips;
    const auto* brush = scene.get<Brush>(object);
    if (brush == nullptr || scene.instance_of(object)) return grips;
    const auto add = [&](Grip grip) {
        const auto is_there = [&](const Grip& known) { return glm::distance(known.point, grip.point) < csg::on_plane; };
        if (std::ranges::none_of(grips, is_there)) grips.push_back(std::move(grip));
    };
    const bool is_convex = csg::pieces_of(*brush).size() == 1;
    for (BrushSide& side : is_convex ? sides_of(scene, object) : box_sides_of(scene, object)) {
        for (std::size_t at = 0; is_convex && at < side.corners.size(); ++at) {
            const dvec3& next = side.corners[(at + 1) % side.corners.size()];
            add({object, next, {next}});
            add({object, (side.corners[at] + next) / 2.0, {side.corners[at], next}});
        }
        const dvec3 middle = side.middle();
        add({object, middle, {}, std::move(side)});
    }
    return grips;
}

} // namespace fold::editing
