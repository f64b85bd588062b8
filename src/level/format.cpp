#include "level/format.hpp"

#include "scene/values.hpp"

#include <foldspace/scene/simulation_components.hpp>

namespace fold {
namespace {

constexpr double smallest = 1 / largest_number;

using Words = std::initializer_list<const char*>;
constexpr Words shapes{"box", "sphere", "cylinder", "plane"};
constexpr Words wraps{"repeat", "clamp", "mirror"};

/// Refines the field that was just described.
struct Refine {
    Field& field;

    Refine range(double low, double high = largest_number) const {
        return field.minimum = low, field.maximum = high, *this;
    }
    Refine positive() const { return range(smallest); }
    Refine share() const { return range(0, 1); }
    Refine never_zero() const { return field.never_zero = true, *this; }
    Refine optional() const { return field.optional = true, *this; }
    Refine always_written() const { return field.always_written = true, *this; }
    Refine as(FieldType type) const { return field.type = type, *this; }
    Refine of(Words words) const { return field.choices.assign(words.begin(), words.end()), *this; }
    Refine group(const Record& record) const { return field.record = &record, *this; }
    Refine file(Words endings, void (*unload)(void*) = nullptr) const {
        return field.unload = unload, as(FieldType::file).of(endings);
    }
};

Refine add_field(Record& record, const char* key, const void* member, const Codec& codec, const char* description) {
    Field& field = record.fields.emplace_back();
    field.key = key;
    field.type = codec.type;
    field.description = description;
    field.optional = codec.optional;
    field.codec = &codec;
    field.offset = static_cast<const char*>(member) - static_cast<const char*>(record.defaults.get());
    const bool is_color = codec.type == FieldType::color || codec.type == FieldType::color_alpha;
    return Refine{field}.range(is_color ? 0 : -largest_number);
}

/// Describes a struct: `d("width", d->width, "…")` adds a field.
template <class T>
class Describe {
public:
    explicit Describe(Record& record, bool has_shorthand = false) : record_(record) {
        record = {
            .type = &detail::component_type<T>(), .defaults = std::make_shared<T>(), .has_shorthand = has_shorthand};
    }

    const T* operator->() const { return static_cast<const T*>(record_.defaults.get()); }
    template <class Value>
    Refine operator()(const char* key, const Value& member, const char* description) const {
        return add_field(record_, key, &member, codec_of<Value>(), description);
    }

private:
    Record& record_;
};

Record& add_component(Format& format, const char* key, const char* description) {
    return format.components.emplace_back(ComponentKind{key, description}).record;
}

void describe_object(Format& format) {
    const Describe<ObjectKeys> d(format.object);
    d("id", d->id, "Unique in the file.").always_written();
    d("name", d->name, "A label for people.");
    d("parent", d->parent, "The parent's id.").as(FieldType::object);
    d("position", d->position, "Metres, relative to the parent.");
    d("scale", d->scale, "Along the object's axes. A negative number mirrors.").never_zero();
    d("visible", d->visible, "False removes the subtree from the world, with its lights, portals and colliders.");
}

void describe_texture(Format& format) {
    const Describe<Texture> d(format.texture, true);
    d("path", d->path, "An image file.").file({".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"}, [](void* texture) {
        static_cast<Texture*>(texture)->image = nullptr;
    });
    d("wrap_u", d->sampler.wrap_u, "What lies beyond the left and right edges.").of(wraps);
    d("wrap_v", d->sampler.wrap_v, "What lies beyond the top and bottom edges.").of(wraps);
    d("nearest", d->sampler.nearest, "Magnify without filtering.");
    d("mipmaps", d->sampler.mipmaps, "Filter when the image is small on screen.");
    d("uv_set", d->uv_set, "Which of the mesh's two sets of UVs to use.").range(0, 1);
    d("offset", d->offset, "Added to the UVs last.");
    d("scale", d->scale, "Multiplies the UVs first.");
    d("rotation", d->rotation, "Radians by which the UVs turn.");
}

void describe_material(Format& format) {
    const Describe<Material> d(format.material);
    d("base_color", d->base_color, "Linear red, green, blue and alpha.").share();
    d("metallic", d->metallic, "0 for a dielectric and 1 for a metal.").share();
    d("roughness", d->roughness, "0 is polished and 1 is matt.").share();
    d("specular", d->specular, "The strength of a dielectric's reflection.").share();
    d("specular_color", d->specular_color, "The tint of a dielectric's reflection.");
    d("ior", d->ior, "The index of refraction.").range(1, 100);
    d("emissive", d->emissive, "The radiance that it gives off.");
    d("normal_scale", d->normal_scale, "The strength of the normal map.");
    d("occlusion_strength", d->occlusion_strength, "The strength of the occlusion map.").share();
    d("clearcoat", d->clearcoat, "The strength of a layer of varnish.").share();
    d("clearcoat_roughness", d->clearcoat_roughness, "The roughness of that layer.").share();
    d("clearcoat_normal_scale", d->clearcoat_normal_scale, "The strength of that layer's normal map.");
    d("sheen_color", d->sheen_color, "The gleam of cloth at grazing angles.").share();
    d("sheen_roughness", d->sheen_roughness, "The roughness of that gleam.").share();
    d("anisotropy", d->anisotropy, "How far highlights are stretched.").share();
    d("anisotropy_rotation", d->anisotropy_rotation, "Their direction, in radians from the tangent.");
    d("transmission", d->transmission, "The share of light that passes through, as in glass.").share();
    d("subsurface_color", d->subsurface_color, "The share of light that wraps round and shines through.").share();
    d("alpha_mode", d->alpha_mode, "Whether alpha is ignored, cuts holes or blends.").of({"opaque", "mask", "blend"});
    d("alpha_cutoff", d->alpha_cutoff, "The alpha below which a mask cuts a hole.").range(0);
    d("unlit", d->unlit, "Show the base colour, whatever the light.");
    d("double_sided", d->double_sided, "Draw back faces too.");
    constexpr std::array<const char*, texture_slot_count> slots{
        "base_color_texture",       "metallic_roughness_texture", "normal_texture",
        "occlusion_texture",        "emissive_texture",           "specular_texture",
        "specular_color_texture",   "clearcoat_texture",          "clearcoat_roughness_texture",
        "clearcoat_normal_texture", "sheen_color_texture",        "sheen_roughness_texture",
        "anisotropy_texture",       "transmission_texture"};
    for (std::size_t slot = 0; slot < slots.size(); ++slot)
        d(slots[slot], d->textures[slot], "An image, with the channels that glTF gives it.").group(format.texture);
    d("graph", *d.operator->(), "A material graph, or the path of one.").of({".json"}).optional();
    d("parameters", d->parameters, "Values for the graph's parameters, by name.");
}

void describe_space(Format& format) {
    const Describe<Fog> fog(format.fog);
    fog("color", fog->color, "The radiance that thick fog has.");
    fog("density", fog->density, "Per metre.").range(0);

    const Describe<Sky> sky(format.sky, true);
    sky("path", sky->path, "An equirectangular image. Without one the sky is an atmosphere.")
        .file({".hdr", ".exr", ".png", ".jpg", ".jpeg"},
              [](void* owner) { static_cast<Sky*>(owner)->image = nullptr; });
    sky("intensity", sky->intensity, "Multiplies its radiance.").range(0);
    sky("rotation_degrees", sky->rotation_degrees, "About +Y.");
    sky("haze", sky->haze, "The atmosphere's dust, relative to a clear day.").range(0);
    sky("ground_color", sky->ground_color, "The albedo below the atmosphere's horizon.").share();

    const Describe<Space> d(add_component(format, "space", "The object's descendants live in a space of their own."));
    d("background", d->background, "Radiance where a ray hits nothing.");
    d("ambient", d->ambient, "Uniform radiance that lights surfaces.");
    d("gravity", d->gravity, "Metres a second, each second.");
    d("fog", d->fog, "Fills the space.").group(format.fog);
    d("sky", d->sky, "Replaces both the background and the ambient light.").group(format.sky);
    d("reverb", d->reverb, "Seconds in which a sound decays by 60 dB.").range(0, 100);
}

void describe_surfaces(Format& format) {
    const Describe<Primitive> mesh(add_component(format, "mesh", "A primitive centred on the object."), true);
    mesh("shape", mesh->shape, "A plane faces +Y, and a cylinder stands along Y.").of(shapes).always_written();
    mesh("size", mesh->size, "Its full extent.").never_zero();
    mesh("material", mesh->material, "One of the level's materials.").as(FieldType::material);

    const Describe<ModelInstance> model(add_component(format, "model", "A glTF file."), true);
    model("path", model->path, "The file.").file({".gltf", ".glb"}, [](void* owner) {
        static_cast<ModelInstance*>(owner)->model = nullptr;
    });
    model("animation", model->animation, "The name of the animation to play.");
    model("speed", model->speed, "How fast it plays.");
    model("loop", model->loop, "Whether it starts again at its end.");
    model("variant", model->variant, "The name of one of the file's material variants.");

    const Describe<Decal> decal(add_component(format, "decal", "Projects a material along -Z onto surfaces."));
    decal("size", decal->size, "The full extent of the box that it reaches.").positive();
    decal("material", decal->material, "One of the level's materials.").as(FieldType::material);
}

void describe_optics(Format& format) {
    const Describe<Light> light(add_component(format, "light", "A light that shines along -Z."), true);
    light("type", light->type, "Its kind.").of({"point", "spot", "directional"}).always_written();
    light("color", light->color, "Linear red, green and blue.");
    light("intensity", light->intensity, "Candela, or lux for a directional light.").range(0);
    light("range", light->range, "Metres at which it has faded to nothing.").positive().optional();
    light("inner_degrees", light->inner_degrees, "The angle from a spot's axis at which it starts to fade.")
        .range(0, 90);
    light("outer_degrees", light->outer_degrees, "The angle from a spot's axis at which it ends.").range(0.001, 90);
    light("shadows", light->shadows, "Whether it casts shadows.");

    const Describe<Camera> camera(add_component(format, "camera", "A camera that looks along -Z."));
    camera("fov_degrees", camera->fov_degrees, "The vertical field of view.").range(0.001, 179);
    camera("near", camera->near, "Metres within which surfaces are clipped.").positive();
    camera("exposure", camera->exposure, "Multiplies radiance before the tone map.").positive();
    camera("auto_exposure", camera->auto_exposure, "Adapt to the picture first.");
    camera("bloom", camera->bloom, "The share of light that is scattered.").share();
    camera("aperture", camera->aperture, "The lens's diameter in metres. Above 0 it gives depth of field.").range(0);
    camera("focus_distance", camera->focus_distance, "Metres to what is sharp.").positive();
    camera("motion_blur", camera->motion_blur, "The share of a frame for which the shutter is open.").share();

    const Describe<Probe> probe(add_component(format, "probe", "Captures its surroundings, for reflections."));
    probe("size", probe->size, "The full extent of the box in which it replaces the sky.").positive();
    probe("blend", probe->blend, "Metres outside the box over which it fades.").range(0);
    probe("intensity", probe->intensity, "Multiplies what it captured.").range(0);
}

void describe_structure(Format& format) {
    const Describe<Portal> portal(add_component(format, "portal", "An opening in the XY plane, facing +Z."), true);
    portal("link", portal->link, "Exactly two portals with one link are partners.").as(FieldType::link);
    portal("width", portal->width, "Metres, before the object's scale.").positive();
    portal("height", portal->height, "Metres, before the object's scale.").positive();
    portal("shape", portal->shape, "Its outline.").of({"rectangle", "ellipse"});
    portal("enabled", portal->enabled, "A disabled portal is not there.");
    portal("passes_light", portal->passes_light, "False at either end makes light ignore both.");
    portal("passes_bodies", portal->passes_bodies, "False at either end makes both solid windows.");
    portal("enterable", portal->enterable, "False makes it only an exit.");
    portal("resize", portal->resize, "Scale what crosses by the exit's height over the entry's.");
    portal("mirror", portal->mirror, "It is its own partner, and reflects.");

    describe_space(format);
    const Describe<RigidFrame> frame(add_component(format, "rigid_frame", "The subtree moves as one matrix."));

    const Describe<LevelInstance> level(add_component(format, "level", "Another level's objects appear here."), true);
    level("path", level->path, "A level, a Pulsar level or a glTF file.")
        .file({".level.json", ".level", ".gltf", ".glb"});
    level("enabled", level->enabled, "A disabled instance has no members.");
    level("links", level->links, "Inner link names, and the outer ones that they become.");
    level("stream_within", level->stream_within, "Above 0, a running world loads it only within this many openings.")
        .range(0, 1000);

    const Describe<Motion> motion(add_component(format, "motion", "Steady motion in the parent's axes."));
    motion("velocity", motion->velocity, "Metres a second.");
    motion("spin_degrees", motion->spin_degrees, "An axis whose length is degrees a second.");
}

void describe_bodies(Format& format) {
    const Describe<Body> body(add_component(format, "body", "A rigid body of the object's shape."));
    body("mass", body->mass, "Kilograms.").positive();
    body("velocity", body->velocity, "Metres a second, at the start.");
    body("spin_degrees", body->spin_degrees, "An axis whose length is degrees a second, at the start.");
    body("friction", body->friction, "The coefficient of friction.").range(0);
    body("restitution", body->restitution, "The share of speed that a bounce keeps.").share();

    const Describe<Collider> collider(add_component(format, "collider", "Overrides how the object collides."));
    collider("shape", collider->shape, "Unset keeps the shape that is drawn.").of(shapes);
    collider("size", collider->size, "Its full extent.").never_zero();
    collider("solid", collider->solid, "False makes decoration that nothing touches.");
    collider("trigger", collider->trigger, "Report what enters, and stop nothing.");
    collider("layers", collider->layers, "A bit mask. Two things touch when they share a layer.").range(0, UINT32_MAX);
    collider("friction", collider->friction, "The coefficient of friction.").range(0);
    collider("restitution", collider->restitution, "The share of speed that a bounce keeps.").share();
}

void describe_characters(Format& format) {
    const Describe<Player> player(add_component(format, "player", "Where play starts, with the feet at the object."));
    player("height", player->height, "Metres.").positive();
    player("radius", player->radius, "Metres.").positive();
    player("eye_height", player->eye_height, "Metres above the feet.").range(0);
    player("walk_speed", player->walk_speed, "Metres a second.").range(0);
    player("run_speed", player->run_speed, "Metres a second.").range(0);
    player("jump_speed", player->jump_speed, "Metres a second, upward.").range(0);
    player("step_height", player->step_height, "The highest step that it walks up.").range(0);
    player("max_slope_degrees", player->max_slope_degrees, "The steepest slope that it walks up.").range(0, 90);

    const Describe<Agent> agent(add_component(format, "agent", "Walks to a target, with its feet at the object."));
    agent("target", agent->target, "The id of the object to walk to.").as(FieldType::object);
    agent("speed", agent->speed, "Metres a second.").range(0);
    agent("radius", agent->radius, "Metres.").positive();
    agent("height", agent->height, "Metres.").positive();
    agent("stop_distance", agent->stop_distance, "Metres from the target at which it stops.").range(0);

    const Describe<Sound> sound(add_component(format, "sound", "A sound that plays at the object."), true);
    sound("path", sound->path, "A sound file.").file({".wav", ".ogg", ".flac", ".mp3"}, [](void* owner) {
        static_cast<Sound*>(owner)->file.clear();
    });
    sound("gain", sound->gain, "Multiplies its amplitude.").range(0);
    sound("loop", sound->loop, "Whether it starts again at its end.");
    sound("range", sound->range, "Metres along a route, past which it is silent.").positive();
}

/// Fills in what follows from the descriptions. A group's record must be complete before those that use it.
void complete(Record& record) {
    for (Field& field : record.fields) {
        Writing writing{.out = field.default_json, .defaults = true};
        field.codec->write(field.in(record.defaults.get()), field, writing);
        if (field.record != nullptr) field.fields.assign(field.record->fields.begin(), field.record->fields.end());
    }
}

std::unique_ptr<Format> describe() {
    auto format = std::make_unique<Format>();
    for (const auto part : {describe_object, describe_texture, describe_material, describe_surfaces, describe_optics,
                            describe_structure, describe_bodies, describe_characters})
        part(*format);
    for (Record* record : {&format->fog, &format->sky, &format->texture, &format->material, &format->object})
        complete(*record);
    for (ComponentKind& kind : format->components) complete(kind.record);
    return format;
}

} // namespace

const ComponentKind* Format::component(std::string_view key) const {
    for (const ComponentKind& kind : components)
        if (kind.key == key) return &kind;
    return nullptr;
}

const Format& level_format() {
    static const std::unique_ptr<const Format> format = describe();
    return *format;
}

} // namespace fold
