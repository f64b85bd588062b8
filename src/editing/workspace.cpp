#include <foldspace/editing/workspace.hpp>

#include "editing/placing.hpp"
#include "level/editor_marks.hpp"
#include "scene/loading.hpp"

#include <algorithm>
#include <map>

namespace fold::editing {
namespace {

/// Dark lines round each repeat of the UVs, which on a brush is a metre.
constexpr const char* grid_graph = R"({"nodes": [
    {"id": "own", "type": "material"},
    {"id": "metres", "type": "bricks", "width": 1, "height": 1, "joint": 0.02, "shift": 0},
    {"id": "lined", "type": "mix", "a": "own.base_color.rgb", "b": 0.04, "t": "metres.joint"}],
    "outputs": {"base_color": "lined"}})";

constexpr const char* new_level_text = R"({
  "foldspace": 1,
  "bounce": true,
  "environment": {"sky": {}},
  "materials": {
    "grid": {"base_color": [0.13, 0.16, 0.13], "roughness": 0.9, "graph": GRAPH},
    "blocks": {"base_color": [0.42, 0.33, 0.24], "roughness": 0.9, "graph": GRAPH}
  },
  "objects": [
    {"id": "ground", "position": [0, -0.25, 0], "brush": {"size": [64, 0.5, 64], "material": "grid"}},
    {"id": "sun", "position": [0, 12, 0], "rotation": [-42, -28, 0], "light": {"type": "directional", "color": [1, 0.96, 0.9], "intensity": 3}},
    {"id": "eye", "position": [7, 9, 13], "rotation": [-25, 28, 0], "camera": {}}
  ]
})";

template <class Mark>
std::vector<ObjectId> marked_with(const Scene& scene) {
    const std::span<const ObjectId> objects = scene.with<Mark>();
    return {objects.begin(), objects.end()};
}

bool is_inside_view(const Scene& scene, const Topology& topology, std::span<const Vista> views, ObjectId object,
                    const Bounds& box, const std::array<dvec2, 2>& corners) {
    const Pose pose = scene.pose(object);
    return std::ranges::any_of(views, [&](const Vista& view) {
        if (view.space() != pose.space) return false;
        for (int bits = 0; bits < 8; ++bits) {
            const dvec3 corner = glm::mix(box.low, box.high, glm::bvec3(bits & 1, bits & 2, bits & 4));
            const std::optional<dvec2> pixel = view.lens.project(transform_point(pose.space_from_local, corner));
            if (!pixel || !is_between(*pixel, corners[0], corners[1])) return false;
        }
        return sees(topology, views.front().lens, view, transform_point(pose.space_from_local, box.centre()));
    });
}

} // namespace

void set_locked(Scene& scene, ObjectId object, bool locked) {
    const Unrecorded unrecorded(scene);
    (void)(locked ? scene.set(object, LockedMark{}) : scene.remove<LockedMark>(object));
}

bool is_locked(const Scene& scene, ObjectId object) {
    for (; scene.contains(object); object = scene.parent(object))
        if (scene.get<LockedMark>(object) != nullptr || scene.get<TransientMark>(object) != nullptr) return true;
    return false;
}

void unlock_all(Scene& scene) {
    for (const ObjectId object : marked_with<LockedMark>(scene)) set_locked(scene, object, false);
}

bool is_concealed(const Scene& scene, ObjectId object) {
    return scene.get<ConcealedMark>(object) != nullptr;
}

void set_concealed(Scene& scene, ObjectId object, bool concealed) {
    if (!scene.contains(object) || scene.instance_of(object) || concealed == is_concealed(scene, object)) return;
    if (concealed && !scene.visible(object)) return;
    const Unrecorded unrecorded(scene);
    (void)(concealed ? scene.set(object, ConcealedMark{}) : scene.remove<ConcealedMark>(object));
    (void)scene.set_visible(object, !concealed);
}

void reveal_all(Scene& scene) {
    for (const ObjectId object : marked_with<ConcealedMark>(scene)) set_concealed(scene, object, false);
}

Revealed::Revealed(Scene& scene) : scene_(&scene), objects_(marked_with<ConcealedMark>(scene)) {
    reveal_all(scene);
}

Revealed::~Revealed() {
    for (const ObjectId object : objects_) set_concealed(*scene_, object, true);
}

ObjectId selectable(const Scene& scene, ObjectId object) {
    if (!scene.contains(object) || is_locked(scene, object)) return {};
    while (const ObjectId owner = scene.instance_of(object)) object = owner;
    return object;
}

std::vector<ObjectId> wholly_inside(const Scene& scene, const std::function<std::optional<bool>(ObjectId)>& is_inside) {
    std::map<ObjectId, bool> verdicts;
    for (std::uint32_t row = 0; row < scene.row_count(); ++row) {
        const ObjectId object = scene.at_row(row);
        const ObjectId whole = selectable(scene, object);
        const std::optional<bool> inside = whole && scene.in_world(object) ? is_inside(object) : std::nullopt;
        if (inside) verdicts.try_emplace(whole, true).first->second &= *inside;
    }
    std::vector<ObjectId> found;
    for (const auto& [object, inside] : verdicts)
        if (inside) found.push_back(object);
    return found;
}

std::vector<ObjectId> objects_within(const Scene& scene, const Topology& topology, std::span<const Vista> views,
                                     const dvec2& corner, const dvec2& other) {
    return wholly_inside(scene, [&](ObjectId object) -> std::optional<bool> {
        Bounds box = own_bounds(scene, object);
        if (box.empty() && has_marker(scene, object)) box.add(dvec3(0));
        if (box.empty()) return std::nullopt;
        return is_inside_view(scene, topology, views, object, box, {corner, other});
    });
}

Level new_level(LevelOptions options) {
    constexpr std::string_view placeholder = "GRAPH";
    std::string text = new_level_text;
    for (std::size_t at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder))
        text.replace(at, placeholder.size(), grid_graph);
    return Level::from_text(std::move(text), ".", std::move(options)).value();
}

} // namespace fold::editing
