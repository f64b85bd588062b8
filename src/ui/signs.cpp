#include "scene/loading.hpp"
#include "ui/typesetter.hpp"

#include <foldspace/scene/rule_components.hpp>
#include <foldspace/ui/signs.hpp>

#include <algorithm>

namespace fold {
namespace {

/// The font's size in a sign's texture, and the least that a long text is given.
constexpr int sign_pixels = 96;
constexpr int fewest_sign_pixels = 24;
constexpr double sign_characters_at_full_size = 100;

std::shared_ptr<const Mesh> rectangle(const vec2& half) {
    std::vector<Vertex> corners;
    for (const vec2 side : {vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, 1)})
        corners.push_back({.position = vec3(side * half, 0), .uv0 = vec2(1 + side.x, 1 - side.y) / 2.0F});
    return make_mesh(std::move(corners), {0, 1, 2, 0, 2, 3}, Derive::nothing).value_or(nullptr);
}

std::shared_ptr<const Model> model_of_sign(ui::Typesetter& typesetter, const WorldText& sign, bool is_alone) {
    const double length = std::max(static_cast<double>(sign.text.size()) / sign_characters_at_full_size, 1.0);
    const int pixels = std::max(static_cast<int>(sign_pixels / std::sqrt(length)), fewest_sign_pixels);
    const double metres_a_pixel = sign.size / pixels;
    const int wrap = static_cast<int>(std::min<double>(std::ceil(sign.width / metres_a_pixel), ui::max_text_pixels));
    const std::shared_ptr<const Image> image = typesetter.set({sign.text, pixels, wrap, sign.align}).image;
    const auto mesh = image ? rectangle(dvec2(image->width, image->height) * metres_a_pixel / 2.0) : nullptr;
    if (!mesh) return nullptr;

    Material material{.base_color = sign.color};
    material.alpha_mode = AlphaMode::blend;
    material.unlit = sign.unlit;
    material.texture(TextureSlot::base_color) = {.image = image, .sampler = {Wrap::clamp, Wrap::clamp}};
    auto model = std::make_shared<Model>(*make_model(mesh, material));
    model->derived = true;
    if (is_alone) model->solid = std::make_shared<Model>();
    return model;
}

/// Whether a model of the author's, or of a brush, has the place that a sign's would take.
bool has_another_model(const Scene& scene, ObjectId object) {
    const auto* shown = scene.get<ModelInstance>(object);
    const auto* primitive = scene.get<Primitive>(object);
    const bool is_authored = shown != nullptr && !(shown->path.empty() && shown->model && shown->model->derived);
    return is_authored || scene.get<Brush>(object) != nullptr || (primitive != nullptr && primitive->is_tiled());
}

} // namespace

struct Signs::State {
    struct Made {
        WorldText sign;
        std::shared_ptr<const Model> model;
    };

    ui::Typesetter typesetter;
    std::array<std::uint64_t, 4> versions{};
    std::string font;
    std::map<ObjectId, Made> made;
};

Signs::Signs() : state_(std::make_unique<State>()) {}
Signs::Signs(Signs&&) noexcept = default;
Signs& Signs::operator=(Signs&&) noexcept = default;
Signs::~Signs() = default;

Result<> Signs::update(Scene& scene) {
    State& state = *state_;
    if (state.made.empty() && scene.with<WorldText>().empty()) return {};
    const auto versions = [&] {
        return std::array{scene.identity(), scene.version<WorldText>(), scene.version<GameSettings>(),
                          scene.version<ModelInstance>()};
    };
    if (state.versions == versions()) return {};
    const std::span<const ObjectId> settings = scene.with<GameSettings>();
    const std::string font = settings.empty() ? "" : scene.get<GameSettings>(settings.front())->font_file;
    const bool has_new_font = std::exchange(state.font, font) != font;
    Result<> chosen = state.typesetter.set_font(font);

    const Unrecorded unrecorded(scene);
    std::erase_if(state.made, [&](const auto& entry) {
        const auto& [object, made] = entry;
        const auto* sign = scene.get<WorldText>(object);
        if (sign != nullptr && *sign == made.sign && !has_new_font) return false;
        if (const auto* shown = scene.get<ModelInstance>(object); shown != nullptr && shown->model == made.model)
            (void)scene.remove<ModelInstance>(object);
        return true;
    });
    for (const ObjectId object : scene.with<WorldText>()) {
        if (has_another_model(scene, object)) continue;
        const WorldText& sign = *scene.get<WorldText>(object);
        const auto [entry, is_new] = state.made.try_emplace(object, State::Made{sign});
        if (is_new)
            entry->second.model = model_of_sign(state.typesetter, sign, scene.get<Primitive>(object) == nullptr);
        const auto* shown = scene.get<ModelInstance>(object);
        if (entry->second.model && (shown == nullptr || shown->model != entry->second.model))
            (void)scene.set(object, ModelInstance{.model = entry->second.model});
    }
    state.typesetter.forget_unused();
    state.versions = versions();
    return chosen;
}

} // namespace fold
