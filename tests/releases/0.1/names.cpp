// Every public name of release 0.1, each used as a program could have used it. Nothing here runs: it must compile, and
// link against the library. Never change it to suit the library.
#include <foldspace/assets/graph_nodes.hpp>
#include <foldspace/assets/library.hpp>
#include <foldspace/assets/material.hpp>
#include <foldspace/assets/mesh.hpp>
#include <foldspace/assets/model.hpp>
#include <foldspace/assets/optics.hpp>
#include <foldspace/assets/texture.hpp>
#include <foldspace/audio/audio.hpp>
#include <foldspace/audio/sound_routes.hpp>
#include <foldspace/collision/collision_world.hpp>
#include <foldspace/core/ids.hpp>
#include <foldspace/core/math.hpp>
#include <foldspace/core/result.hpp>
#include <foldspace/level/fields.hpp>
#include <foldspace/level/level.hpp>
#include <foldspace/level/problem.hpp>
#include <foldspace/navigation/agents.hpp>
#include <foldspace/navigation/navigation.hpp>
#include <foldspace/physics/character.hpp>
#include <foldspace/physics/physics.hpp>
#include <foldspace/render/cameras.hpp>
#include <foldspace/render/frame_stats.hpp>
#include <foldspace/render/picture.hpp>
#include <foldspace/render/renderer.hpp>
#include <foldspace/render/settings.hpp>
#include <foldspace/runtime/client.hpp>
#include <foldspace/runtime/editing/building.hpp>
#include <foldspace/runtime/editing/free_camera.hpp>
#include <foldspace/runtime/editing/gizmo.hpp>
#include <foldspace/runtime/editing/graph_draft.hpp>
#include <foldspace/runtime/editing/lens.hpp>
#include <foldspace/runtime/editing/picking.hpp>
#include <foldspace/runtime/editing/recovery.hpp>
#include <foldspace/runtime/eyes.hpp>
#include <foldspace/runtime/server.hpp>
#include <foldspace/runtime/world.hpp>
#include <foldspace/scene/changes.hpp>
#include <foldspace/scene/column.hpp>
#include <foldspace/scene/components.hpp>
#include <foldspace/scene/edits.hpp>
#include <foldspace/scene/environment.hpp>
#include <foldspace/scene/history.hpp>
#include <foldspace/scene/scene.hpp>
#include <foldspace/scene/simulation_components.hpp>
#include <foldspace/topology/place.hpp>
#include <foldspace/topology/topology.hpp>
#include <foldspace/version.hpp>

#include <stdexcept>

namespace release_names {

using namespace fold;

/// An argument of that type.
template <class T>
T some() {
    throw std::logic_error("This is only compiled.");
}

/// The result is still good for a `T`.
template <class T>
void gives(const std::type_identity_t<T>& /*result*/) {}

/// The fields still have these types.
template <class... T>
void are(std::type_identity_t<T>&... /*fields*/) {}

/// The enumerators still have the values 0, 1, 2 and so on.
template <class T>
constexpr bool count_up(std::initializer_list<T> enumerators) {
    int expected = 0;
    for (const T each : enumerators)
        if (static_cast<int>(each) != expected++) return false;
    return true;
}

void use(GraphSocket& it) {
    are<std::string_view, int, std::string_view>(it.name, it.width, it.otherwise);
    it = {.name = it.name, .width = it.width, .otherwise = it.otherwise};
}

void use(GraphSetting& it) {
    are<std::string_view, std::string_view>(it.name, it.example);
    it = {.name = it.name, .example = it.example};
}

void use(GraphNodeKind& it) {
    are<std::string_view, std::string_view, std::vector<GraphSocket>, std::vector<GraphSocket>,
        std::vector<GraphSetting>>(it.name, it.summary, it.inputs, it.outputs, it.settings);
    it = {.name = it.name, .summary = it.summary, .inputs = it.inputs, .outputs = it.outputs, .settings = it.settings};
}

void use(Transform& it, const Transform& seen) {
    are<dvec3, dquat, dvec3>(it.position, it.rotation, it.scale);
    it = {.position = it.position, .rotation = it.rotation, .scale = it.scale};
    gives<bool>(seen == it);
}

void use(Bounds& it, const Bounds& seen) {
    are<dvec3, dvec3>(it.low, it.high);
    it = {.low = it.low, .high = it.high};
    gives<bool>(seen.empty());
    gives<dvec3>(seen.centre());
    gives<dvec3>(seen.size());
    it.add(some<const dvec3&>());
    it.add(some<const Bounds&>());
}

void use(Image& it) {
    are<std::uint32_t, std::uint32_t, std::vector<std::uint8_t>>(it.width, it.height, it.rgba);
    it = {.width = it.width, .height = it.height, .rgba = it.rgba};
}

void use(HdrImage& it) {
    are<std::uint32_t, std::uint32_t, std::vector<vec3>>(it.width, it.height, it.pixels);
    it = {.width = it.width, .height = it.height, .pixels = it.pixels};
}

static_assert(count_up({Wrap::repeat, Wrap::clamp, Wrap::mirror}));

void use(Sampler& it, const Sampler& seen) {
    are<Wrap, Wrap, bool, bool>(it.wrap_u, it.wrap_v, it.nearest, it.mipmaps);
    it = {.wrap_u = it.wrap_u, .wrap_v = it.wrap_v, .nearest = it.nearest, .mipmaps = it.mipmaps};
    gives<bool>(seen == it);
}

void use(Texture& it, const Texture& seen) {
    are<std::shared_ptr<const Image>, std::string, Sampler, int, vec2, vec2, float>(
        it.image, it.path, it.sampler, it.uv_set, it.offset, it.scale, it.rotation);
    it = {.image = it.image,
          .path = it.path,
          .sampler = it.sampler,
          .uv_set = it.uv_set,
          .offset = it.offset,
          .scale = it.scale,
          .rotation = it.rotation};
    gives<bool>(seen == it);
}

static_assert(count_up({AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend}));
static_assert(count_up({TextureSlot::base_color, TextureSlot::metallic_roughness, TextureSlot::normal,
                        TextureSlot::occlusion, TextureSlot::emissive, TextureSlot::specular,
                        TextureSlot::specular_color, TextureSlot::clearcoat, TextureSlot::clearcoat_roughness,
                        TextureSlot::clearcoat_normal, TextureSlot::sheen_color, TextureSlot::sheen_roughness,
                        TextureSlot::anisotropy, TextureSlot::transmission}));

void use(MaterialGraph::Parameter& it) {
    are<std::string, vec4>(it.name, it.value);
    it = {.name = it.name, .value = it.value};
}

void use(MaterialGraph::Sampled& it) {
    are<Texture, bool>(it.texture, it.srgb);
    it = {.texture = it.texture, .srgb = it.srgb};
}

void use(MaterialGraph& it) {
    are<std::string, std::string, std::vector<MaterialGraph::Parameter>, std::vector<MaterialGraph::Sampled>>(
        it.source, it.code, it.parameters, it.textures);
    it = {.source = it.source, .code = it.code, .parameters = it.parameters, .textures = it.textures};
}

void use(Material& it, const Material& seen) {
    are<vec4, float, float, float, vec3, float, vec3, float, float, float, float, vec3, float, float, float, float,
        vec3, AlphaMode, float, bool, bool, std::array<Texture, texture_slot_count>,
        std::shared_ptr<const MaterialGraph>, std::string, std::string, std::map<std::string, vec4>>(
        it.base_color, it.metallic, it.roughness, it.specular, it.specular_color, it.ior, it.emissive, it.normal_scale,
        it.occlusion_strength, it.clearcoat, it.clearcoat_roughness, it.sheen_color, it.sheen_roughness, it.anisotropy,
        it.anisotropy_rotation, it.transmission, it.subsurface_color, it.alpha_mode, it.alpha_cutoff, it.unlit,
        it.double_sided, it.textures, it.graph, it.graph_path, it.graph_source, it.parameters);
    it = {.base_color = it.base_color,
          .metallic = it.metallic,
          .roughness = it.roughness,
          .specular = it.specular,
          .specular_color = it.specular_color,
          .ior = it.ior,
          .emissive = it.emissive,
          .normal_scale = it.normal_scale,
          .occlusion_strength = it.occlusion_strength,
          .clearcoat = it.clearcoat,
          .clearcoat_roughness = it.clearcoat_roughness,
          .sheen_color = it.sheen_color,
          .sheen_roughness = it.sheen_roughness,
          .anisotropy = it.anisotropy,
          .anisotropy_rotation = it.anisotropy_rotation,
          .transmission = it.transmission,
          .subsurface_color = it.subsurface_color,
          .alpha_mode = it.alpha_mode,
          .alpha_cutoff = it.alpha_cutoff,
          .unlit = it.unlit,
          .double_sided = it.double_sided,
          .textures = it.textures,
          .graph = it.graph,
          .graph_path = it.graph_path,
          .graph_source = it.graph_source,
          .parameters = it.parameters};
    gives<Texture&>(it.texture(some<TextureSlot>()));
    gives<const Texture&>(seen.texture(some<TextureSlot>()));
    gives<bool>(seen == it);
}

void use(Error& it) {
    are<std::string, std::string>(it.code, it.message);
    it = {.code = it.code, .message = it.message};
}

void use(Vertex& it) {
    are<vec3, vec3, vec4, vec2, vec2, vec4>(it.position, it.normal, it.tangent, it.uv0, it.uv1, it.color);
    it = {.position = it.position,
          .normal = it.normal,
          .tangent = it.tangent,
          .uv0 = it.uv0,
          .uv1 = it.uv1,
          .color = it.color};
}

void use(Cluster& it) {
    are<vec3, float, std::uint32_t, std::uint32_t>(it.centre, it.radius, it.first_index, it.triangle_count);
    it = {.centre = it.centre, .radius = it.radius, .first_index = it.first_index, .triangle_count = it.triangle_count};
}

void use(Lod& it) {
    are<std::uint32_t, std::uint32_t, float>(it.first_cluster, it.cluster_count, it.error);
    it = {.first_cluster = it.first_cluster, .cluster_count = it.cluster_count, .error = it.error};
}

void use(Influence& it) {
    are<std::array<std::uint16_t, 4>, vec4>(it.joints, it.weights);
    it = {.joints = it.joints, .weights = it.weights};
}

void use(MorphTarget& it) {
    are<std::vector<vec3>, std::vector<vec3>>(it.positions, it.normals);
    it = {.positions = it.positions, .normals = it.normals};
}

void use(Mesh& it, const Mesh& seen) {
    are<std::vector<Vertex>, std::vector<std::uint32_t>, std::uint32_t, std::vector<Cluster>, std::vector<Lod>, Bounds,
        std::vector<Influence>, std::vector<MorphTarget>>(it.vertices, it.indices, it.triangle_count, it.clusters,
                                                          it.lods, it.bounds, it.influences, it.targets);
    it = {.vertices = it.vertices,
          .indices = it.indices,
          .triangle_count = it.triangle_count,
          .clusters = it.clusters,
          .lods = it.lods,
          .bounds = it.bounds,
          .influences = it.influences,
          .targets = it.targets};
    gives<std::span<const std::uint32_t>>(seen.triangles());
}

static_assert(count_up({Shape::box, Shape::sphere, Shape::cylinder, Shape::plane}));
static_assert(count_up({Derive::nothing, Derive::tangents, Derive::flat_normals_and_tangents,
                        Derive::smooth_normals_and_tangents}));
static_assert(count_up({LightType::point, LightType::spot, LightType::directional}));

void use(Light& it, const Light& seen) {
    are<LightType, vec3, double, double, double, double, bool>(it.type, it.color, it.intensity, it.range,
                                                               it.inner_degrees, it.outer_degrees, it.shadows);
    it = {.type = it.type,
          .color = it.color,
          .intensity = it.intensity,
          .range = it.range,
          .inner_degrees = it.inner_degrees,
          .outer_degrees = it.outer_degrees,
          .shadows = it.shadows};
    gives<bool>(seen == it);
}

void use(Camera& it, const Camera& seen) {
    are<double, double, double, bool, double, double, double, double>(it.fov_degrees, it.near, it.exposure,
                                                                      it.auto_exposure, it.bloom, it.aperture,
                                                                      it.focus_distance, it.motion_blur);
    it = {.fov_degrees = it.fov_degrees,
          .near = it.near,
          .exposure = it.exposure,
          .auto_exposure = it.auto_exposure,
          .bloom = it.bloom,
          .aperture = it.aperture,
          .focus_distance = it.focus_distance,
          .motion_blur = it.motion_blur};
    gives<bool>(seen == it);
}

void use(Model::Node& it) {
    are<std::string, int, Transform, dmat4, std::vector<float>, std::string>(it.name, it.parent, it.transform,
                                                                             it.model_from_node, it.weights, it.extras);
    it = {.name = it.name,
          .parent = it.parent,
          .transform = it.transform,
          .model_from_node = it.model_from_node,
          .weights = it.weights,
          .extras = it.extras};
}

void use(Model::Part& it) {
    are<std::uint32_t, std::shared_ptr<const Mesh>, std::shared_ptr<const Material>, int>(it.node, it.mesh, it.material,
                                                                                          it.skin);
    it = {.node = it.node, .mesh = it.mesh, .material = it.material, .skin = it.skin};
}

void use(Model::PlacedLight& it) {
    are<std::uint32_t, Light>(it.node, it.light);
    it = {.node = it.node, .light = it.light};
}

void use(Model::PlacedCamera& it) {
    are<std::uint32_t, Camera>(it.node, it.camera);
    it = {.node = it.node, .camera = it.camera};
}

void use(Model::Skin& it) {
    are<std::vector<std::uint32_t>, std::vector<mat4>>(it.joints, it.joint_from_mesh);
    it = {.joints = it.joints, .joint_from_mesh = it.joint_from_mesh};
}

static_assert(count_up({Model::Channel::Target::position, Model::Channel::Target::rotation,
                        Model::Channel::Target::scale, Model::Channel::Target::weights}));
static_assert(count_up({Model::Channel::Interpolation::step, Model::Channel::Interpolation::linear,
                        Model::Channel::Interpolation::cubic}));

void use(Model::Channel& it) {
    are<std::uint32_t, Model::Channel::Target, Model::Channel::Interpolation, std::vector<float>, std::vector<float>>(
        it.node, it.target, it.interpolation, it.times, it.values);
    it = {.node = it.node,
          .target = it.target,
          .interpolation = it.interpolation,
          .times = it.times,
          .values = it.values};
}

void use(Model::Animation& it) {
    are<std::string, double, std::vector<Model::Channel>>(it.name, it.seconds, it.channels);
    it = {.name = it.name, .seconds = it.seconds, .channels = it.channels};
}

void use(Model& it) {
    are<std::vector<Model::Node>, std::vector<Model::Part>, std::vector<Model::PlacedLight>,
        std::vector<Model::PlacedCamera>, std::vector<Model::Skin>, std::vector<Model::Animation>, Bounds,
        std::vector<std::string>, std::vector<std::string>>(it.nodes, it.parts, it.lights, it.cameras, it.skins,
                                                            it.animations, it.bounds, it.files, it.warnings);
    it = {.nodes = it.nodes,
          .parts = it.parts,
          .lights = it.lights,
          .cameras = it.cameras,
          .skins = it.skins,
          .animations = it.animations,
          .bounds = it.bounds,
          .files = it.files,
          .warnings = it.warnings};
}

void use(AssetLibrary& it) {
    gives<const AssetLibrary&>(AssetLibrary());
    gives<Result<std::shared_ptr<const Model>>>(it.model(some<const std::filesystem::path&>()));
    gives<Result<std::shared_ptr<const Image>>>(it.image(some<const std::filesystem::path&>()));
    gives<Result<std::shared_ptr<const HdrImage>>>(it.hdr_image(some<const std::filesystem::path&>()));
    gives<Result<std::shared_ptr<const MaterialGraph>>>(it.graph(some<const std::filesystem::path&>()));
    gives<Result<std::shared_ptr<const MaterialGraph>>>(
        it.graph(some<std::string_view>(), some<const std::filesystem::path&>()));
    it.forget(some<const std::filesystem::path&>());
}

void use(ObjectId& it, const ObjectId& seen) {
    are<std::uint32_t, std::uint32_t>(it.row, it.generation);
    it = {.row = it.row, .generation = it.generation};
    gives<bool>(static_cast<bool>(seen));
    gives<bool>(seen < it);
}

void use(SpaceId& it, const SpaceId& seen) {
    are<std::uint32_t>(it.slot);
    it = {.slot = it.slot};
    gives<bool>(seen < it);
}

static_assert(RowChange::moved == 1 && RowChange::restructured == 2 && RowChange::components == 4 &&
              RowChange::renamed == 8);

void use(RowChange& it) {
    are<std::uint32_t, std::uint8_t>(it.row, it.kinds);
    it = {.row = it.row, .kinds = it.kinds};
}

void use(Changes& it, const Changes& seen) {
    are<std::vector<RowChange>, std::vector<std::string>, bool>(it.rows, it.materials, it.environments);
    it = {.rows = it.rows, .materials = it.materials, .environments = it.environments};
    gives<bool>(seen.empty());
}

void use(ChangeFeed& it) {
    gives<const ChangeFeed&>(ChangeFeed());
    gives<Changes>(it.take());
}

void use(Fog& it, const Fog& seen) {
    are<vec3, double>(it.color, it.density);
    it = {.color = it.color, .density = it.density};
    gives<bool>(seen == it);
}

void use(Sky& it, const Sky& seen) {
    are<std::string, std::shared_ptr<const HdrImage>, double, double, double, vec3>(
        it.path, it.image, it.intensity, it.rotation_degrees, it.haze, it.ground_color);
    it = {.path = it.path,
          .image = it.image,
          .intensity = it.intensity,
          .rotation_degrees = it.rotation_degrees,
          .haze = it.haze,
          .ground_color = it.ground_color};
    gives<bool>(seen == it);
}

void use(Environment& it, const Environment& seen) {
    are<vec3, vec3, dvec3, Fog, std::optional<Sky>, double>(it.background, it.ambient, it.gravity, it.fog, it.sky,
                                                            it.reverb);
    it = {.background = it.background,
          .ambient = it.ambient,
          .gravity = it.gravity,
          .fog = it.fog,
          .sky = it.sky,
          .reverb = it.reverb};
    gives<bool>(seen == it);
}

void use(Space& it, const Space& seen) {
    are<std::optional<vec3>, std::optional<vec3>, std::optional<dvec3>, std::optional<Fog>, std::optional<Sky>,
        std::optional<double>>(it.background, it.ambient, it.gravity, it.fog, it.sky, it.reverb);
    it = {.background = it.background,
          .ambient = it.ambient,
          .gravity = it.gravity,
          .fog = it.fog,
          .sky = it.sky,
          .reverb = it.reverb};
    gives<bool>(seen == it);
}

void use(Place& it, const Place& seen) {
    are<dvec3, SpaceId>(it.position, it.space);
    it = {.position = it.position, .space = it.space};
    gives<bool>(seen == it);
}

void use(Pose& it, const Pose& seen) {
    are<dmat4, SpaceId>(it.space_from_local, it.space);
    it = {.space_from_local = it.space_from_local, .space = it.space};
    gives<Place>(seen.place());
    gives<bool>(seen == it);
}

void use(Ray& it, const Ray& seen) {
    are<Place, dvec3>(it.origin, it.direction);
    it = {.origin = it.origin, .direction = it.direction};
    gives<Place>(seen.at(some<double>()));
}

static_assert(count_up({OpeningShape::rectangle, OpeningShape::ellipse}));
static_assert(count_up({Traveller::sight, Traveller::light, Traveller::body, Traveller::sound}));

void use(Opening& it, const Opening& seen) {
    are<ObjectId, SpaceId, dmat4, dvec2, OpeningShape, OpeningIndex, bool, bool, bool, bool, bool, dmat4, dmat4,
        double>(it.portal, it.space, it.space_from_opening, it.half_size, it.shape, it.partner, it.enterable,
                it.passes_light, it.passes_bodies, it.resize, it.mirror, it.opening_from_space, it.exit_from_entry,
                it.scale);
    it = {.portal = it.portal,
          .space = it.space,
          .space_from_opening = it.space_from_opening,
          .half_size = it.half_size,
          .shape = it.shape,
          .partner = it.partner,
          .enterable = it.enterable,
          .passes_light = it.passes_light,
          .passes_bodies = it.passes_bodies,
          .resize = it.resize,
          .mirror = it.mirror,
          .opening_from_space = it.opening_from_space,
          .exit_from_entry = it.exit_from_entry,
          .scale = it.scale};
    gives<dvec3>(seen.centre());
    gives<dvec3>(seen.normal());
    gives<double>(seen.height_of(some<const dvec3&>()));
    gives<bool>(seen.outline_holds(some<const dvec2&>(), some<double>()));
    gives<bool>(seen.outline_holds(some<const dvec2&>()));
    gives<bool>(seen.in_plane(some<const dvec3&>(), some<const dvec3&>()));
    gives<bool>(seen.admits(some<Traveller>()));
}

void use(Route& it) {
    are<std::vector<OpeningIndex>, dmat4, double>(it.entries, it.end_from_start, it.scale);
    it = {.entries = it.entries, .end_from_start = it.end_from_start, .scale = it.scale};
}

void use(Crossing& it) {
    are<OpeningIndex, double>(it.entry, it.t);
    it = {.entry = it.entry, .t = it.t};
}

void use(Stretch& it) {
    are<Ray, double, double, OpeningIndex, OpeningIndex>(it.ray, it.begin, it.end, it.exit, it.entry);
    it = {.ray = it.ray, .begin = it.begin, .end = it.end, .exit = it.exit, .entry = it.entry};
}

void use(Topology&, const Topology& seen) {
    gives<const Topology&>(Topology());
    gives<const Topology&>(Topology(some<std::vector<Opening>>()));
    gives<std::span<const Opening>>(seen.openings());
    gives<const Opening&>(seen.operator[](some<OpeningIndex>()));
    gives<const Opening&>(seen.exit_of(some<OpeningIndex>()));
    gives<std::span<const OpeningIndex>>(seen.openings_in(some<SpaceId>()));
    gives<OpeningIndex>(seen.find(some<ObjectId>()));
    gives<bool>(seen.may_enter(some<OpeningIndex>(), some<OpeningIndex>(), some<Traveller>()));
    gives<std::optional<Crossing>>(seen.first_crossing(some<const Ray&>(), some<double>(), some<double>(),
                                                       some<Traveller>(), some<OpeningIndex>()));
    gives<std::optional<Crossing>>(
        seen.first_crossing(some<const Ray&>(), some<double>(), some<double>(), some<Traveller>()));
    gives<std::vector<Stretch>>(seen.follow(some<const Ray&>(), some<double>(), some<Traveller>(), some<int>()));
    gives<std::vector<Stretch>>(seen.follow(some<const Ray&>(), some<double>(), some<Traveller>()));
    gives<Route>(seen.move(some<Pose&>(), some<const dvec3&>(), some<Traveller>()));
    gives<Route>(seen.move(some<Pose&>(), some<const dvec3&>()));
    gives<Route>(seen.extend(some<Route>(), some<OpeningIndex>()));
}

void use(Primitive& it, const Primitive& seen) {
    are<Shape, dvec3, std::string>(it.shape, it.size, it.material);
    it = {.shape = it.shape, .size = it.size, .material = it.material};
    gives<bool>(seen == it);
}

void use(ModelInstance& it, const ModelInstance& seen) {
    are<std::string, std::shared_ptr<const Model>, std::string, double, bool>(it.path, it.model, it.animation, it.speed,
                                                                              it.loop);
    it = {.path = it.path, .model = it.model, .animation = it.animation, .speed = it.speed, .loop = it.loop};
    gives<bool>(seen == it);
}

void use(Portal& it, const Portal& seen) {
    are<std::string, double, double, OpeningShape, bool, bool, bool, bool, bool, bool>(
        it.link, it.width, it.height, it.shape, it.enabled, it.passes_light, it.passes_bodies, it.enterable, it.resize,
        it.mirror);
    it = {.link = it.link,
          .width = it.width,
          .height = it.height,
          .shape = it.shape,
          .enabled = it.enabled,
          .passes_light = it.passes_light,
          .passes_bodies = it.passes_bodies,
          .enterable = it.enterable,
          .resize = it.resize,
          .mirror = it.mirror};
    gives<bool>(seen == it);
}

void use(RigidFrame& it, const RigidFrame& seen) {
    gives<bool>(seen == it);
}

void use(LevelInstance& it, const LevelInstance& seen) {
    are<std::string, bool, std::map<std::string, std::string>, int>(it.path, it.enabled, it.links, it.stream_within);
    it = {.path = it.path, .enabled = it.enabled, .links = it.links, .stream_within = it.stream_within};
    gives<bool>(seen == it);
}

void use(Motion& it, const Motion& seen) {
    are<dvec3, dvec3>(it.velocity, it.spin_degrees);
    it = {.velocity = it.velocity, .spin_degrees = it.spin_degrees};
    gives<bool>(seen == it);
}

void use(Probe& it, const Probe& seen) {
    are<dvec3, double, double>(it.size, it.blend, it.intensity);
    it = {.size = it.size, .blend = it.blend, .intensity = it.intensity};
    gives<bool>(seen == it);
}

void use(Decal& it, const Decal& seen) {
    are<dvec3, std::string>(it.size, it.material);
    it = {.size = it.size, .material = it.material};
    gives<bool>(seen == it);
}

void use(UserData& it, const UserData& seen) {
    are<std::string>(it.json);
    it = {.json = it.json};
    gives<bool>(seen == it);
}

void use(ObjectDef& it) {
    are<std::string, std::string, ObjectId, Transform, bool>(it.id, it.name, it.parent, it.transform, it.visible);
    it = {.id = it.id, .name = it.name, .parent = it.parent, .transform = it.transform, .visible = it.visible};
}

void use(RuntimePose& it, const RuntimePose& seen) {
    are<Pose, ObjectId, std::uint32_t, dmat4>(it.pose, it.straddles, it.crossings, it.last_transition);
    it = {.pose = it.pose, .straddles = it.straddles, .crossings = it.crossings, .last_transition = it.last_transition};
    gives<bool>(seen == it);
}

void use(Scene& it, const Scene& seen) {
    gives<const Scene&>(Scene());
    gives<const Scene&>(Scene(some<Scene&&>()));
    it = some<Scene&&>();
    gives<Result<ObjectId>>(it.create(some<const ObjectDef&>()));
    gives<Result<>>(it.destroy(some<ObjectId>()));
    gives<bool>(seen.contains(some<ObjectId>()));
    gives<ObjectId>(seen.find(some<std::string_view>()));
    gives<std::size_t>(seen.size());
    gives<std::uint32_t>(seen.row_count());
    gives<ObjectId>(seen.at_row(some<std::uint32_t>()));
    gives<const std::string&>(seen.id(some<ObjectId>()));
    gives<const std::string&>(seen.name(some<ObjectId>()));
    gives<Result<>>(it.set_id(some<ObjectId>(), some<std::string>()));
    gives<Result<>>(it.set_name(some<ObjectId>(), some<std::string>()));
    gives<ObjectId>(seen.parent(some<ObjectId>()));
    gives<std::span<const ObjectId>>(seen.children(some<ObjectId>()));
    gives<std::span<const ObjectId>>(seen.children());
    gives<Result<>>(it.set_parent(some<ObjectId>(), some<ObjectId>(), some<std::size_t>()));
    gives<Result<>>(it.set_parent(some<ObjectId>(), some<ObjectId>()));
    gives<bool>(seen.visible(some<ObjectId>()));
    gives<Result<>>(it.set_visible(some<ObjectId>(), some<bool>()));
    gives<bool>(seen.in_world(some<ObjectId>()));
    gives<ObjectId>(seen.instance_of(some<ObjectId>()));
    gives<const Transform&>(seen.transform(some<ObjectId>()));
    gives<Result<>>(it.set_transform(some<ObjectId>(), some<const Transform&>()));
    gives<double>(seen.time());
    it.set_time(some<double>());
    gives<dmat4>(seen.parent_from_object(some<ObjectId>()));
    gives<ObjectId>(seen.effective_parent(some<ObjectId>()));
    gives<Pose>(seen.pose(some<ObjectId>()));
    gives<std::uint64_t>(seen.pose_version(some<ObjectId>()));
    gives<const RuntimePose*>(seen.runtime_pose(some<ObjectId>()));
    gives<Result<>>(it.set_runtime_pose(some<ObjectId>(), some<const RuntimePose&>()));
    it.clear_runtime_pose(some<ObjectId>());
    it.clear_runtime_poses();
    gives<FrameSlot>(seen.frame(some<ObjectId>()));
    gives<std::optional<FrameSlot>>(seen.own_frame(some<ObjectId>()));
    gives<FrameSlot>(seen.frame_count());
    gives<ObjectId>(seen.frame_owner(some<FrameSlot>()));
    gives<Pose>(seen.frame_pose(some<FrameSlot>()));
    gives<SpaceId>(seen.space(some<ObjectId>()));
    gives<bool>(seen.has_space(some<SpaceId>()));
    gives<std::vector<SpaceId>>(seen.spaces());
    gives<const std::string&>(seen.space_name(some<SpaceId>()));
    gives<std::optional<SpaceId>>(seen.find_space(some<std::string_view>()));
    gives<Environment>(seen.environment(some<SpaceId>()));
    gives<const Space&>(seen.root_environment());
    gives<Result<>>(it.set_root_environment(some<const Space&>()));
    gives<std::shared_ptr<const Topology>>(seen.topology());
    gives<std::shared_ptr<const Material>>(seen.material(some<std::string_view>()));
    gives<std::vector<std::string>>(seen.material_names());
    gives<Result<>>(it.set_material(some<const std::string&>(), some<const Material&>()));
    it.remove_material(some<const std::string&>());
    gives<ChangeFeed>(seen.subscribe());
    gives<std::uint64_t>(seen.identity());
}

static_assert(count_up({Targets::solid, Targets::drawn, Targets::triggers}));

void use(QueryFilter& it) {
    are<Traveller, Targets, std::uint32_t, bool, ObjectId, int>(it.traveller, it.targets, it.layers, it.bodies,
                                                                it.ignore, it.depth);
    it = {.traveller = it.traveller,
          .targets = it.targets,
          .layers = it.layers,
          .bodies = it.bodies,
          .ignore = it.ignore,
          .depth = it.depth};
}

static_assert(count_up({Volume::Kind::sphere, Volume::Kind::capsule, Volume::Kind::box}));

void use(Volume& it) {
    are<Volume::Kind, dvec3>(it.kind, it.size);
    it = {.kind = it.kind, .size = it.size};
}

void use(Hit& it) {
    are<ObjectId, Place, dvec3, double, double, Route>(it.object, it.place, it.normal, it.t, it.depth, it.route);
    it = {.object = it.object, .place = it.place, .normal = it.normal, .t = it.t, .depth = it.depth, .route = it.route};
}

void use(ColliderGroup& it) {
    are<ObjectId, Pose, Bounds, std::uint64_t>(it.carrier, it.pose, it.bounds, it.version);
    it = {.carrier = it.carrier, .pose = it.pose, .bounds = it.bounds, .version = it.version};
}

void use(ColliderTriangle& it) {
    are<std::array<dvec3, 3>, ObjectId>(it.corners, it.object);
    it = {.corners = it.corners, .object = it.object};
}

void use(CollisionWorld& it, const CollisionWorld& seen) {
    gives<const CollisionWorld&>(CollisionWorld());
    gives<const CollisionWorld&>(CollisionWorld(some<CollisionWorld&&>()));
    it = some<CollisionWorld&&>();
    it.update(some<const Scene&>());
    gives<const Topology&>(seen.topology());
    gives<std::optional<Hit>>(seen.cast_ray(some<const Ray&>(), some<double>(), some<const QueryFilter&>()));
    gives<std::optional<Hit>>(seen.cast_ray(some<const Ray&>()));
    gives<bool>(seen.blocked(some<const Place&>(), some<const dvec3&>(), some<const QueryFilter&>()));
    gives<bool>(seen.blocked(some<const Place&>(), some<const dvec3&>()));
    gives<std::optional<Hit>>(
        seen.sweep(some<const Volume&>(), some<const Pose&>(), some<const dvec3&>(), some<const QueryFilter&>()));
    gives<std::optional<Hit>>(seen.sweep(some<const Volume&>(), some<const Pose&>(), some<const dvec3&>()));
    gives<std::vector<Hit>>(seen.overlap(some<const Volume&>(), some<const Pose&>(), some<const QueryFilter&>()));
    gives<std::vector<Hit>>(seen.overlap(some<const Volume&>(), some<const Pose&>()));
    gives<std::vector<ColliderGroup>>(seen.groups(some<SpaceId>()));
    gives<std::vector<ColliderTriangle>>(
        seen.triangles(some<SpaceId>(), some<ObjectId>(), some<const Bounds&>(), some<std::uint32_t>()));
    gives<std::vector<ColliderTriangle>>(seen.triangles(some<SpaceId>(), some<ObjectId>(), some<const Bounds&>()));
}

static_assert(count_up({Audio::Output::device, Audio::Output::samples}));

void use(Audio& it, const Audio& seen) {
    gives<int>(Audio::sample_rate);
    gives<const Audio&>(Audio(some<Audio::Output>()));
    gives<const Audio&>(Audio());
    gives<const Audio&>(Audio(some<Audio&&>()));
    it = some<Audio&&>();
    it.update(some<const Scene&>(), some<const CollisionWorld&>(), some<const Pose&>(), some<double>());
    it.set_volume(some<double>());
    it.render(some<std::span<float>>());
    gives<std::span<const Error>>(seen.problems());
}

void use(SoundStretch& it) {
    are<Place, dvec3, double, bool>(it.from, it.to, it.length, it.blocked);
    it = {.from = it.from, .to = it.to, .length = it.length, .blocked = it.blocked};
}

void use(SoundRoute& it) {
    are<std::vector<ObjectId>, std::vector<SoundStretch>, double, dvec3, double, double>(
        it.portals, it.stretches, it.distance, it.direction, it.gain, it.high_gain);
    it = {.portals = it.portals,
          .stretches = it.stretches,
          .distance = it.distance,
          .direction = it.direction,
          .gain = it.gain,
          .high_gain = it.high_gain};
}

void use(SoundQuery& it) {
    are<double, std::size_t, ObjectId>(it.range, it.routes, it.source);
    it = {.range = it.range, .routes = it.routes, .source = it.source};
}

static_assert(count_up({FieldType::boolean, FieldType::integer, FieldType::number, FieldType::vector2,
                        FieldType::vector3, FieldType::color, FieldType::color_alpha, FieldType::text,
                        FieldType::choice, FieldType::file, FieldType::material, FieldType::object, FieldType::link,
                        FieldType::group, FieldType::links, FieldType::graph, FieldType::parameters}));

void use(FieldInfo& it) {
    are<std::string, FieldType, std::string, std::string, bool, double, double, std::vector<std::string>,
        std::vector<FieldInfo>>(it.key, it.type, it.description, it.default_json, it.optional, it.minimum, it.maximum,
                                it.choices, it.fields);
    it = {.key = it.key,
          .type = it.type,
          .description = it.description,
          .default_json = it.default_json,
          .optional = it.optional,
          .minimum = it.minimum,
          .maximum = it.maximum,
          .choices = it.choices,
          .fields = it.fields};
}

void use(ComponentInfo& it) {
    are<std::string, std::string, std::vector<FieldInfo>, bool>(it.key, it.description, it.fields, it.free_form);
    it = {.key = it.key, .description = it.description, .fields = it.fields, .free_form = it.free_form};
}

static_assert(count_up({Severity::warning, Severity::error}));

void use(Problem& it) {
    are<std::string, Severity, std::string, std::string, std::string, std::string, int>(
        it.code, it.severity, it.message, it.cure, it.file, it.object, it.line);
    it = {.code = it.code,
          .severity = it.severity,
          .message = it.message,
          .cure = it.cure,
          .file = it.file,
          .object = it.object,
          .line = it.line};
}

void use(LevelOptions& it) {
    are<std::shared_ptr<AssetLibrary>, bool, double>(it.assets, it.streaming, it.pulsar_mesh_size);
    it = {.assets = it.assets, .streaming = it.streaming, .pulsar_mesh_size = it.pulsar_mesh_size};
}

void use(SaveOptions& it) {
    are<std::filesystem::path, bool>(it.path, it.accept_losses);
    it = {.path = it.path, .accept_losses = it.accept_losses};
}

void use(FileChanges& it) {
    are<std::vector<std::filesystem::path>, std::vector<Problem>, bool>(it.reloaded, it.failed, it.own_file_changed);
    it = {.reloaded = it.reloaded, .failed = it.failed, .own_file_changed = it.own_file_changed};
}

void use(Level& it, const Level& seen) {
    gives<const Level&>(Level(some<LevelOptions>()));
    gives<const Level&>(Level());
    gives<Result<Level>>(Level::open(some<const std::filesystem::path&>(), some<LevelOptions>()));
    gives<Result<Level>>(Level::open(some<const std::filesystem::path&>()));
    gives<Result<Level>>(
        Level::from_text(some<std::string>(), some<const std::filesystem::path&>(), some<LevelOptions>()));
    gives<Result<Level>>(Level::from_text(some<std::string>()));
    gives<const Level&>(Level(some<Level&&>()));
    it = some<Level&&>();
    gives<Scene&>(it.scene());
    gives<const Scene&>(seen.scene());
    gives<const std::shared_ptr<AssetLibrary>&>(seen.assets());
    gives<const std::filesystem::path&>(seen.path());
    gives<bool>(seen.has_level_file());
    gives<std::filesystem::path>(seen.file_named(some<const std::string&>(), some<ObjectId>()));
    gives<std::filesystem::path>(seen.file_named(some<const std::string&>()));
    gives<std::string>(seen.path_to(some<const std::filesystem::path&>()));
    gives<std::vector<std::string>>(seen.own_materials());
    it.reconcile();
    it.define(some<const std::string&>(), some<Scene>());
    gives<FileChanges>(it.poll());
    gives<Result<>>(it.reload());
    gives<bool>(it.stream(some<SpaceId>(), some<bool>()));
    gives<bool>(it.stream(some<SpaceId>()));
    gives<std::vector<Problem>>(seen.problems());
    gives<std::vector<Problem>>(seen.check());
    gives<std::string>(seen.to_text(some<const std::filesystem::path&>()));
    gives<std::string>(seen.to_text());
    gives<std::vector<std::string>>(seen.save_losses());
    gives<Result<>>(it.save(some<const SaveOptions&>()));
    gives<Result<>>(it.save());
    gives<std::string>(seen.copy(some<std::span<const ObjectId>>()));
    gives<Result<std::vector<ObjectId>>>(it.paste(some<std::string>(), some<ObjectId>()));
    gives<Result<std::vector<ObjectId>>>(it.paste(some<std::string>()));
}

void use(Body& it, const Body& seen) {
    are<double, dvec3, dvec3, double, double>(it.mass, it.velocity, it.spin_degrees, it.friction, it.restitution);
    it = {.mass = it.mass,
          .velocity = it.velocity,
          .spin_degrees = it.spin_degrees,
          .friction = it.friction,
          .restitution = it.restitution};
    gives<bool>(seen == it);
}

void use(Collider& it, const Collider& seen) {
    are<std::optional<Shape>, std::optional<dvec3>, bool, bool, std::uint32_t, std::optional<double>,
        std::optional<double>>(it.shape, it.size, it.solid, it.trigger, it.layers, it.friction, it.restitution);
    it = {.shape = it.shape,
          .size = it.size,
          .solid = it.solid,
          .trigger = it.trigger,
          .layers = it.layers,
          .friction = it.friction,
          .restitution = it.restitution};
    gives<bool>(seen == it);
}

void use(Player& it, const Player& seen) {
    are<double, double, double, double, double, double, double, double>(it.height, it.radius, it.eye_height,
                                                                        it.walk_speed, it.run_speed, it.jump_speed,
                                                                        it.step_height, it.max_slope_degrees);
    it = {.height = it.height,
          .radius = it.radius,
          .eye_height = it.eye_height,
          .walk_speed = it.walk_speed,
          .run_speed = it.run_speed,
          .jump_speed = it.jump_speed,
          .step_height = it.step_height,
          .max_slope_degrees = it.max_slope_degrees};
    gives<bool>(seen == it);
}

void use(Sound& it, const Sound& seen) {
    are<std::string, std::string, double, bool, double>(it.path, it.file, it.gain, it.loop, it.range);
    it = {.path = it.path, .file = it.file, .gain = it.gain, .loop = it.loop, .range = it.range};
    gives<bool>(seen == it);
}

void use(Agent& it, const Agent& seen) {
    are<std::string, double, double, double, double>(it.target, it.speed, it.radius, it.height, it.stop_distance);
    it = {.target = it.target,
          .speed = it.speed,
          .radius = it.radius,
          .height = it.height,
          .stop_distance = it.stop_distance};
    gives<bool>(seen == it);
}

void use(Walker& it, const Walker& seen) {
    are<double, double, double, double>(it.radius, it.height, it.step_height, it.max_slope_degrees);
    it = {.radius = it.radius,
          .height = it.height,
          .step_height = it.step_height,
          .max_slope_degrees = it.max_slope_degrees};
    gives<bool>(seen == it);
}

void use(PathQuery& it) {
    are<Place, Place, Walker, double, std::size_t>(it.from, it.to, it.walker, it.scale, it.max_new_tiles);
    it = {.from = it.from, .to = it.to, .walker = it.walker, .scale = it.scale, .max_new_tiles = it.max_new_tiles};
}

void use(PathPoint& it) {
    are<Place, ObjectId, ObjectId>(it.place, it.enters, it.ground);
    it = {.place = it.place, .enters = it.enters, .ground = it.ground};
}

void use(Path& it) {
    are<bool, double, std::vector<ObjectId>, std::vector<PathPoint>>(it.found, it.length, it.portals, it.points);
    it = {.found = it.found, .length = it.length, .portals = it.portals, .points = it.points};
}

void use(WalkablePolygon& it) {
    are<SpaceId, std::vector<dvec3>>(it.space, it.corners);
    it = {.space = it.space, .corners = it.corners};
}

void use(Navigation& it, const Navigation& seen) {
    gives<const Navigation&>(Navigation());
    gives<const Navigation&>(Navigation(some<Navigation&&>()));
    it = some<Navigation&&>();
    gives<Result<Path>>(it.find_path(some<const Scene&>(), some<const CollisionWorld&>(), some<const PathQuery&>()));
    gives<Result<std::vector<WalkablePolygon>>>(it.polygons(some<const Scene&>(), some<const CollisionWorld&>(),
                                                            some<const Place&>(), some<double>(),
                                                            some<const Walker&>()));
    gives<Result<std::vector<WalkablePolygon>>>(
        it.polygons(some<const Scene&>(), some<const CollisionWorld&>(), some<const Place&>()));
    gives<std::size_t>(seen.tiles_built());
}

void use(Agents& it) {
    gives<const Agents&>(Agents());
    gives<const Agents&>(Agents(some<Agents&&>()));
    it = some<Agents&&>();
    it.step(some<Scene&>(), some<const CollisionWorld&>(), some<double>());
    gives<Navigation&>(it.navigation());
}

void use(CharacterInput& it, const CharacterInput& seen) {
    are<dvec2, dvec2, double, bool, bool, bool>(it.move, it.look_degrees, it.rise, it.run, it.jump, it.fly);
    it = {.move = it.move,
          .look_degrees = it.look_degrees,
          .rise = it.rise,
          .run = it.run,
          .jump = it.jump,
          .fly = it.fly};
    gives<bool>(seen == it);
}

void use(Character& it, const Character& seen) {
    are<Place, dvec3, dquat, double, double, double, dvec3, dvec3, double, bool, ObjectId, ObjectId, std::uint32_t>(
        it.centre, it.up, it.heading, it.pitch, it.roll, it.scale, it.velocity, it.carried, it.eye_lag, it.grounded,
        it.ground, it.straddles, it.crossings);
    it = {.centre = it.centre,
          .up = it.up,
          .heading = it.heading,
          .pitch = it.pitch,
          .roll = it.roll,
          .scale = it.scale,
          .velocity = it.velocity,
          .carried = it.carried,
          .eye_lag = it.eye_lag,
          .grounded = it.grounded,
          .ground = it.ground,
          .straddles = it.straddles,
          .crossings = it.crossings};
    gives<bool>(seen == it);
}

void use(CharacterStep::Push& it) {
    are<ObjectId, Place, dvec3, double>(it.object, it.place, it.direction, it.speed);
    it = {.object = it.object, .place = it.place, .direction = it.direction, .speed = it.speed};
}

void use(CharacterStep& it) {
    are<Route, std::vector<CharacterStep::Push>>(it.route, it.pushes);
    it = {.route = it.route, .pushes = it.pushes};
}

void use(BodyState& it) {
    are<Pose, Place, dvec3, dvec3, std::uint32_t, ObjectId, bool>(it.pose, it.centre, it.velocity, it.spin_degrees,
                                                                  it.crossings, it.straddles, it.asleep);
    it = {.pose = it.pose,
          .centre = it.centre,
          .velocity = it.velocity,
          .spin_degrees = it.spin_degrees,
          .crossings = it.crossings,
          .straddles = it.straddles,
          .asleep = it.asleep};
}

static_assert(count_up({PhysicsEvent::Kind::touch_began, PhysicsEvent::Kind::touch_ended,
                        PhysicsEvent::Kind::trigger_entered, PhysicsEvent::Kind::trigger_left,
                        PhysicsEvent::Kind::crossed}));

void use(PhysicsEvent& it) {
    are<PhysicsEvent::Kind, ObjectId, ObjectId, Place, double, double>(it.kind, it.object, it.other, it.place, it.speed,
                                                                       it.time);
    it = {
        .kind = it.kind, .object = it.object, .other = it.other, .place = it.place, .speed = it.speed, .time = it.time};
}

void use(Physics& it, const Physics& seen) {
    gives<double>(Physics::step_seconds);
    gives<double>(Physics::max_seconds);
    gives<const Physics&>(Physics());
    gives<const Physics&>(Physics(some<Physics&&>()));
    it = some<Physics&&>();
    gives<Result<>>(it.advance(some<Scene&>(), some<CollisionWorld&>(), some<double>()));
    gives<std::optional<BodyState>>(seen.body(some<ObjectId>()));
    gives<Result<>>(it.set_velocity(some<ObjectId>(), some<const dvec3&>(), some<const dvec3&>()));
    gives<Result<>>(it.apply_impulse(some<ObjectId>(), some<const Place&>(), some<const dvec3&>()));
    gives<Result<>>(it.teleport(some<ObjectId>(), some<const Place&>()));
    gives<Result<dmat4>>(
        it.pull(some<ObjectId>(), some<const Ray&>(), some<double>(), some<const dvec3&>(), some<double>()));
    it.push(some<const CharacterStep&>(), some<double>());
    gives<std::span<const PhysicsEvent>>(seen.events());
    gives<std::vector<Error>>(it.take_warnings());
}

void use(PassTime& it) {
    are<std::string, double>(it.name, it.gpu_ms);
    it = {.name = it.name, .gpu_ms = it.gpu_ms};
}

void use(ViewStats& it) {
    are<std::vector<ObjectId>, SpaceId, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
        std::uint64_t>(it.portals, it.space, it.pixels, it.candidates, it.occurrences, it.triangles, it.fragments_kept,
                       it.fragments_rejected);
    it = {.portals = it.portals,
          .space = it.space,
          .pixels = it.pixels,
          .candidates = it.candidates,
          .occurrences = it.occurrences,
          .triangles = it.triangles,
          .fragments_kept = it.fragments_kept,
          .fragments_rejected = it.fragments_rejected};
}

void use(FrameStats& it) {
    are<double, double, std::vector<PassTime>, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
        std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
        std::uint64_t, std::uint64_t, std::vector<std::string>, std::vector<ViewStats>>(
        it.gpu_ms, it.cpu_ms, it.passes, it.views, it.occurrences, it.triangles, it.triangles_rasterised,
        it.rows_resolved, it.rows_uploaded, it.scene_upload_bytes, it.lights, it.shadow_pages, it.shadow_pages_drawn,
        it.probe_faces_drawn, it.pipelines_compiled, it.video_memory_bytes, it.warnings, it.view_table);
    it = {.gpu_ms = it.gpu_ms,
          .cpu_ms = it.cpu_ms,
          .passes = it.passes,
          .views = it.views,
          .occurrences = it.occurrences,
          .triangles = it.triangles,
          .triangles_rasterised = it.triangles_rasterised,
          .rows_resolved = it.rows_resolved,
          .rows_uploaded = it.rows_uploaded,
          .scene_upload_bytes = it.scene_upload_bytes,
          .lights = it.lights,
          .shadow_pages = it.shadow_pages,
          .shadow_pages_drawn = it.shadow_pages_drawn,
          .probe_faces_drawn = it.probe_faces_drawn,
          .pipelines_compiled = it.pipelines_compiled,
          .video_memory_bytes = it.video_memory_bytes,
          .warnings = it.warnings,
          .view_table = it.view_table};
}

void use(Layers& it) {
    are<std::uint32_t, std::uint32_t, std::vector<vec3>, std::vector<float>, std::vector<ObjectId>,
        std::vector<std::uint32_t>, std::vector<vec3>, std::vector<vec2>>(it.width, it.height, it.radiance, it.depth,
                                                                          it.object, it.hops, it.normal, it.velocity);
    it = {.width = it.width,
          .height = it.height,
          .radiance = it.radiance,
          .depth = it.depth,
          .object = it.object,
          .hops = it.hops,
          .normal = it.normal,
          .velocity = it.velocity};
}

static_assert(count_up({DebugView::none, DebugView::spaces, DebugView::routes, DebugView::hops, DebugView::depth,
                        DebugView::normals, DebugView::tangents, DebugView::velocity, DebugView::overdraw,
                        DebugView::light_count}));

void use(Optimisations& it, const Optimisations& seen) {
    are<bool, bool, bool, bool, bool, bool, bool, bool>(it.frustum_culling, it.occlusion_culling, it.route_culling,
                                                        it.small_triangle_culling, it.compute_raster, it.light_culling,
                                                        it.shadow_cache, it.lods);
    it = {.frustum_culling = it.frustum_culling,
          .occlusion_culling = it.occlusion_culling,
          .route_culling = it.route_culling,
          .small_triangle_culling = it.small_triangle_culling,
          .compute_raster = it.compute_raster,
          .light_culling = it.light_culling,
          .shadow_cache = it.shadow_cache,
          .lods = it.lods};
    gives<bool>(seen == it);
}

void use(RenderSettings& it, const RenderSettings& seen) {
    are<std::uint32_t, std::uint32_t, int, int, std::uint32_t, bool, bool, bool, bool, DebugView, double,
        Optimisations>(it.width, it.height, it.depth, it.light_depth, it.view_budget, it.plain, it.anti_aliasing,
                       it.ambient_occlusion, it.view_table, it.debug_view, it.frame_seconds, it.optimisations);
    it = {.width = it.width,
          .height = it.height,
          .depth = it.depth,
          .light_depth = it.light_depth,
          .view_budget = it.view_budget,
          .plain = it.plain,
          .anti_aliasing = it.anti_aliasing,
          .ambient_occlusion = it.ambient_occlusion,
          .view_table = it.view_table,
          .debug_view = it.debug_view,
          .frame_seconds = it.frame_seconds,
          .optimisations = it.optimisations};
    gives<bool>(seen == it);
}

void use(Eye& it) {
    are<Pose, Camera, std::optional<dmat4>, bool>(it.pose, it.camera, it.crossed, it.cut);
    it = {.pose = it.pose, .camera = it.camera, .crossed = it.crossed, .cut = it.cut};
}

void use(RendererDef& it) {
    are<std::string, bool>(it.device, it.validate);
    it = {.device = it.device, .validate = it.validate};
}

void use(Renderer& it, const Renderer& seen) {
    gives<Result<Renderer>>(Renderer::create(some<const RendererDef&>()));
    gives<Result<Renderer>>(Renderer::create());
    gives<const Renderer&>(Renderer(some<Renderer&&>()));
    it = some<Renderer&&>();
    gives<const std::string&>(seen.device_name());
    gives<bool>(seen.is_software());
    gives<Result<>>(it.prime(some<const Scene&>(), some<const Eye&>()));
    gives<Result<>>(it.draw(some<const Scene&>(), some<const Eye&>(), some<const RenderSettings&>()));
    gives<Result<>>(it.refine(some<int>()));
    gives<Result<Image>>(it.picture());
    gives<Result<Layers>>(it.layers());
    gives<Result<FrameStats>>(it.stats());
    gives<std::vector<FrameStats>>(it.finished_frames());
}

void use(MovingEye& it, const MovingEye& seen) {
    gives<const MovingEye&>(MovingEye());
    gives<const MovingEye&>(MovingEye(some<const Eye&>()));
    gives<const Pose&>(seen.pose());
    gives<Camera&>(it.camera());
    gives<Route>(it.move(some<const Topology&>(), some<const dvec3&>(), some<Traveller>()));
    gives<Route>(it.move(some<const Topology&>(), some<const dvec3&>()));
    it.look(some<const dquat&>());
    it.follow(some<const Pose&>(), some<const dmat4&>());
    it.jump(some<const Pose&>());
    gives<Eye>(it.take());
}

void use(CameraFollower& it) {
    gives<Eye>(it.follow(some<const Scene&>(), some<ObjectId>()));
}

void use(WorldDef& it) {
    are<bool, std::optional<Eye>, bool, bool, bool, bool>(it.player, it.start, it.bodies, it.walks, it.hot_reload,
                                                          it.reload_own_file);
    it = {.player = it.player,
          .start = it.start,
          .bodies = it.bodies,
          .walks = it.walks,
          .hot_reload = it.hot_reload,
          .reload_own_file = it.reload_own_file};
}

void use(World& it, const World& seen) {
    gives<const World&>(World(some<Level&>(), some<const WorldDef&>()));
    gives<const World&>(World(some<Level&>()));
    gives<const World&>(World(some<Scene&>(), some<const WorldDef&>()));
    gives<const World&>(World(some<Scene&>()));
    gives<const World&>(World(some<World&&>()));
    it = some<World&&>();
    gives<Result<>>(it.advance(some<double>(), some<const CharacterInput&>()));
    gives<Result<>>(it.advance(some<double>()));
    gives<Result<>>(it.seek(some<double>()));
    it.stop();
    it.add_system(some<World::System>());
    gives<Scene&>(it.scene());
    gives<Physics&>(it.physics());
    gives<const CollisionWorld&>(it.collision());
    gives<Character*>(it.character());
    gives<const Player&>(seen.player());
    gives<ObjectId>(seen.player_object());
    it.place_character(some<const Character&>(), some<const std::optional<dmat4>&>());
    it.respawn();
    gives<const Pose&>(seen.eye_pose());
    gives<Eye>(it.take_eye());
    gives<std::span<const PhysicsEvent>>(seen.events());
    gives<std::vector<Error>>(it.take_messages());
    gives<std::string>(seen.save());
    gives<Result<>>(it.resume(some<std::string_view>()));
    gives<Result<>>(seen.save_file(some<const std::filesystem::path&>()));
    gives<Result<>>(it.resume_file(some<const std::filesystem::path&>()));
}

void use(ServerDef& it) {
    are<std::string, std::uint16_t, std::string, std::size_t, double>(it.address, it.port, it.token, it.max_players,
                                                                      it.interest_distance);
    it = {.address = it.address,
          .port = it.port,
          .token = it.token,
          .max_players = it.max_players,
          .interest_distance = it.interest_distance};
}

void use(Participant& it) {
    are<std::uint32_t, Character>(it.number, it.character);
    it = {.number = it.number, .character = it.character};
}

void use(Server& it, const Server& seen) {
    gives<double>(Server::tick_seconds);
    gives<Result<Server>>(Server::open(some<Scene&>(), some<const ServerDef&>()));
    gives<Result<Server>>(Server::open(some<Scene&>()));
    gives<const Server&>(Server(some<Server&&>()));
    it = some<Server&&>();
    gives<Result<>>(it.advance(some<double>()));
    gives<std::uint16_t>(seen.port());
    gives<bool>(seen.on_loopback());
    gives<World&>(it.world());
    gives<std::vector<Participant>>(seen.players());
    gives<std::vector<Error>>(it.take_messages());
}

void use(ClientDef& it) {
    are<std::string, std::uint16_t, std::string>(it.address, it.port, it.token);
    it = {.address = it.address, .port = it.port, .token = it.token};
}

void use(Client::Traffic& it) {
    are<std::uint64_t, std::uint64_t>(it.bytes_received, it.bytes_sent);
    it = {.bytes_received = it.bytes_received, .bytes_sent = it.bytes_sent};
}

void use(Client& it, const Client& seen) {
    gives<Result<Client>>(Client::connect(some<Scene&>(), some<const ClientDef&>()));
    gives<Result<Client>>(Client::connect(some<Scene&>()));
    gives<const Client&>(Client(some<Client&&>()));
    it = some<Client&&>();
    gives<Result<>>(it.advance(some<double>(), some<const CharacterInput&>()));
    gives<Result<>>(it.advance(some<double>()));
    gives<std::uint32_t>(seen.number());
    gives<World&>(it.world());
    gives<std::map<std::uint32_t, ObjectId>>(seen.others());
    gives<double>(seen.corrected_distance());
    gives<Client::Traffic>(seen.traffic());
}

void use(editing::FreeCamera& it) {
    are<Pose, double, std::optional<dmat4>>(it.pose, it.focus, it.crossed);
    it = {.pose = it.pose, .focus = it.focus, .crossed = it.crossed};
    it.fly(some<const Topology&>(), some<const dvec3&>());
    it.look(some<double>(), some<double>());
    it.orbit(some<const Topology&>(), some<double>(), some<double>());
    it.dolly(some<const Topology&>(), some<double>());
    it.frame(some<const Bounds&>(), some<SpaceId>(), some<double>());
}

void use(editing::Lens&, const editing::Lens& seen) {
    gives<const editing::Lens&>(editing::Lens());
    gives<const editing::Lens&>(editing::Lens(some<const Pose&>(), some<double>(), some<const dvec2&>()));
    gives<const Pose&>(seen.pose());
    gives<const dvec2&>(seen.size());
    gives<editing::Lens>(seen.through(some<const Route&>(), some<SpaceId>()));
    gives<Ray>(seen.ray(some<const dvec2&>()));
    gives<dvec3>(seen.to_eye(some<const dvec3&>()));
    gives<dvec2>(seen.pixel_of(some<const dvec3&>()));
    gives<std::optional<dvec2>>(seen.project(some<const dvec3&>()));
    gives<double>(seen.pixel_metres(some<const dvec3&>()));
}

void use(editing::View& it, const editing::View& seen) {
    are<editing::Lens, Route, std::vector<ObjectId>, ObjectId, std::vector<dvec4>>(it.lens, it.route, it.portals,
                                                                                   it.exit, it.planes);
    it = {.lens = it.lens, .route = it.route, .portals = it.portals, .exit = it.exit, .planes = it.planes};
    gives<SpaceId>(seen.space());
    gives<std::vector<dvec2>>(seen.project(some<std::span<const dvec3>>()));
}

static_assert(count_up({editing::Marker::Kind::light, editing::Marker::Kind::camera, editing::Marker::Kind::portal,
                        editing::Marker::Kind::player, editing::Marker::Kind::sound, editing::Marker::Kind::agent,
                        editing::Marker::Kind::volume}));

void use(editing::Marker& it) {
    are<ObjectId, editing::Marker::Kind, std::size_t, dvec2, double, bool>(it.object, it.kind, it.view, it.pixel,
                                                                           it.depth, it.covered);
    it = {.object = it.object,
          .kind = it.kind,
          .view = it.view,
          .pixel = it.pixel,
          .depth = it.depth,
          .covered = it.covered};
}

void use(editing::Picked& it) {
    are<ObjectId, Route, std::vector<ObjectId>, double>(it.object, it.route, it.portals, it.depth);
    it = {.object = it.object, .route = it.route, .portals = it.portals, .depth = it.depth};
}

void use(editing::Spot& it) {
    are<Place, dvec3, dvec3, Route>(it.place, it.normal, it.toward_eye, it.route);
    it = {.place = it.place, .normal = it.normal, .toward_eye = it.toward_eye, .route = it.route};
}

void use(editing::Addition& it) {
    are<std::string, std::string, std::string, double, dvec3>(it.id, it.component, it.json, it.lift,
                                                              it.rotation_degrees);
    it = {.id = it.id,
          .component = it.component,
          .json = it.json,
          .lift = it.lift,
          .rotation_degrees = it.rotation_degrees};
}

void use(editing::PortalPair& it) {
    are<ObjectId, ObjectId>(it.entry, it.exit);
    it = {.entry = it.entry, .exit = it.exit};
}

void use(Transaction& it) {
    gives<const Transaction&>(Transaction(some<Scene&>(), some<std::string>()));
    it.commit();
    it.cancel();
}

void use(History& it, const History& seen) {
    gives<const History&>(History(some<Scene&>()));
    gives<std::optional<std::string>>(seen.undo_label());
    gives<std::optional<std::string>>(seen.redo_label());
    gives<bool>(it.undo());
    gives<bool>(it.redo());
    it.clear();
    gives<std::uint64_t>(seen.revision());
}

static_assert(count_up({editing::Tool::move, editing::Tool::rotate, editing::Tool::scale}));
static_assert(count_up({editing::Handle::Kind::arrow, editing::Handle::Kind::square, editing::Handle::Kind::ring,
                        editing::Handle::Kind::stretch, editing::Handle::Kind::grow, editing::Handle::Kind::body,
                        editing::Handle::Kind::surface}));

void use(editing::Handle& it, const editing::Handle& seen) {
    are<editing::Handle::Kind, int>(it.kind, it.axis);
    it = {.kind = it.kind, .axis = it.axis};
    gives<bool>(seen == it);
}

void use(editing::Gizmo& it) {
    are<std::vector<ObjectId>, Pose>(it.objects, it.pose);
    it = {.objects = it.objects, .pose = it.pose};
}

void use(editing::HandleShape& it) {
    are<editing::Handle, std::vector<dvec2>>(it.handle, it.pixels);
    it = {.handle = it.handle, .pixels = it.pixels};
}

void use(editing::Snapping& it) {
    are<double, double, double>(it.metres, it.degrees, it.factor);
    it = {.metres = it.metres, .degrees = it.degrees, .factor = it.factor};
}

void use(editing::DragDef& it) {
    are<editing::Gizmo, editing::Handle, editing::Lens, Route, dvec2, double>(it.gizmo, it.handle, it.eye, it.route,
                                                                              it.pixel, it.depth);
    it = {
        .gizmo = it.gizmo, .handle = it.handle, .eye = it.eye, .route = it.route, .pixel = it.pixel, .depth = it.depth};
}

void use(editing::Drag& it, const editing::Drag& seen) {
    gives<const editing::Drag&>(editing::Drag(some<Scene&>(), some<CollisionWorld&>(), some<editing::DragDef>()));
    gives<Result<bool>>(it.update(some<const dvec2&>(), some<const editing::Snapping&>()));
    gives<Result<bool>>(it.update(some<const dvec2&>()));
    it.commit();
    gives<const editing::Handle&>(seen.handle());
}

void use(editing::GraphDraft::Node& it, const editing::GraphDraft::Node& seen) {
    are<std::string, std::string, dvec2, std::map<std::string, std::string>>(it.id, it.type, it.position, it.values);
    it = {.id = it.id, .type = it.type, .position = it.position, .values = it.values};
    gives<const GraphNodeKind*>(seen.kind());
    gives<std::span<const GraphSocket>>(seen.inputs());
}

void use(editing::GraphDraft::Wire& it) {
    are<std::string, std::size_t, std::string, std::string>(it.from, it.output, it.to, it.input);
    it = {.from = it.from, .output = it.output, .to = it.to, .input = it.input};
}

void use(editing::GraphDraft& it, const editing::GraphDraft& seen) {
    are<std::vector<editing::GraphDraft::Node>>(it.nodes);
    it = {.nodes = it.nodes};
    gives<Result<editing::GraphDraft>>(editing::GraphDraft::read(some<const Level&>(), some<const std::string&>()));
    gives<Result<>>(seen.write(some<Level&>(), some<const std::string&>()));
    gives<std::string>(seen.to_json());
    gives<const editing::GraphDraft::Node*>(seen.find(some<std::string_view>()));
    gives<std::vector<editing::GraphDraft::Wire>>(seen.wires());
    gives<Result<std::string>>(it.add(some<std::string_view>(), some<const dvec2&>()));
    gives<Result<>>(it.remove(some<const std::string&>()));
    gives<Result<>>(it.rename(some<const std::string&>(), some<const std::string&>()));
    gives<Result<>>(it.move(some<const std::string&>(), some<const dvec2&>()));
    gives<Result<>>(it.connect(some<const editing::GraphDraft::Wire&>()));
    gives<Result<>>(it.set(some<const std::string&>(), some<const std::string&>(), some<std::string_view>()));
}

void use(editing::Abandoned& it, const editing::Abandoned& seen) {
    are<std::filesystem::path, std::filesystem::path, std::filesystem::path>(it.copy, it.folder, it.original);
    it = {.copy = it.copy, .folder = it.folder, .original = it.original};
    gives<Result<Level>>(seen.open(some<LevelOptions>()));
    gives<Result<Level>>(seen.open());
    seen.discard();
}

void use(editing::Recovery& it, const editing::Recovery& seen) {
    gives<const editing::Recovery&>(editing::Recovery(some<std::filesystem::path>()));
    gives<Result<>>(it.keep(some<const Level&>(), some<const std::filesystem::path&>()));
    it.discard();
    gives<std::vector<editing::Abandoned>>(seen.abandoned());
}

void use(Edited& it) {
    are<std::vector<ObjectId>, std::vector<ObjectId>>(it.made, it.inexact);
    it = {.made = it.made, .inexact = it.inexact};
}

void use_functions() {
    gives<std::span<const GraphNodeKind>>(graph_node_kinds());
    gives<std::span<const GraphSocket>>(graph_outputs());
    gives<double>(infinity);
    gives<dvec3>(transform_point(some<const dmat4&>(), some<const dvec3&>()));
    gives<dvec3>(transform_vector(some<const dmat4&>(), some<const dvec3&>()));
    gives<Bounds>(transform_bounds(some<const dmat4&>(), some<const Bounds&>()));
    gives<dmat4>(to_matrix(some<const Transform&>()));
    gives<Transform>(to_transform(some<const dmat4&>()));
    gives<dmat4>(inverse_affine(some<const dmat4&>()));
    gives<dmat4>(rigid_pose(some<const dmat4&>()));
    gives<dquat>(rotation_from_degrees(some<const dvec3&>()));
    gives<dvec3>(degrees_from_rotation(some<const dquat&>()));
    gives<dquat>(look_rotation(some<const dvec3&>(), some<const dvec3&>()));
    gives<dquat>(look_rotation(some<const dvec3&>()));
    gives<std::size_t>(texture_slot_count);
    gives<tl::unexpected<Error>>(fail(some<std::string>(), some<std::string>()));
    gives<tl::unexpected<Error>>(fail(some<Error>()));
    gives<std::uint32_t>(cluster_triangles);
    gives<std::shared_ptr<const Mesh>>(primitive_mesh(some<Shape>()));
    gives<Result<std::shared_ptr<const Mesh>>>(
        make_mesh(some<std::vector<Vertex>>(), some<std::vector<std::uint32_t>>(), some<Derive>()));
    gives<Result<std::shared_ptr<const Mesh>>>(
        make_mesh(some<std::vector<Vertex>>(), some<std::vector<std::uint32_t>>()));
    gives<std::shared_ptr<const Model>>(make_model(some<std::shared_ptr<const Mesh>>(), some<Material>()));
    gives<std::shared_ptr<const Model>>(make_model(some<std::shared_ptr<const Mesh>>()));
    gives<double>(flush_distance);
    gives<double>(flush_cosine);
    gives<OpeningIndex>(no_opening);
    gives<std::size_t>(max_objects);
    gives<std::size_t>(max_ancestors);
    gives<Result<>>(save_wav(some<const std::filesystem::path&>(), some<std::span<const float>>()));
    gives<std::vector<SoundRoute>>(sound_routes(some<const CollisionWorld&>(), some<const Place&>(),
                                                some<const Pose&>(), some<const SoundQuery&>()));
    gives<std::vector<SoundRoute>>(
        sound_routes(some<const CollisionWorld&>(), some<const Place&>(), some<const Pose&>()));
    gives<std::span<const ComponentInfo>>(component_kinds());
    gives<std::span<const FieldInfo>>(material_fields());
    gives<std::span<const FieldInfo>>(environment_fields());
    gives<std::optional<std::string>>(component_json(some<const Scene&>(), some<ObjectId>(), some<std::string_view>()));
    gives<Result<>>(
        set_component_json(some<Scene&>(), some<ObjectId>(), some<std::string_view>(), some<std::string_view>()));
    gives<Result<>>(remove_component(some<Scene&>(), some<ObjectId>(), some<std::string_view>()));
    gives<std::optional<std::string>>(material_json(some<const Scene&>(), some<std::string_view>()));
    gives<Result<>>(set_material_json(some<Scene&>(), some<const std::string&>(), some<std::string_view>()));
    gives<std::string>(environment_json(some<const Scene&>()));
    gives<Result<>>(set_environment_json(some<Scene&>(), some<std::string_view>()));
    gives<std::string>(level_schema());
    gives<std::vector<Problem>>(check_file(some<const std::filesystem::path&>(), some<LevelOptions>()));
    gives<std::vector<Problem>>(check_file(some<const std::filesystem::path&>()));
    gives<std::string>(to_string(some<const Problem&>()));
    gives<std::optional<std::string>>(quick_fix_label(some<const Scene&>(), some<const Problem&>()));
    gives<Result<>>(quick_fix(some<Scene&>(), some<const Problem&>()));
    gives<Walker>(walker_of(some<const Agent&>()));
    gives<Character>(make_character(some<const Player&>(), some<const Pose&>()));
    gives<CharacterStep>(step_character(some<Character&>(), some<const Player&>(), some<const CharacterInput&>(),
                                        some<double>(), some<const CollisionWorld&>(), some<ObjectId>()));
    gives<CharacterStep>(step_character(some<Character&>(), some<const Player&>(), some<const CharacterInput&>(),
                                        some<double>(), some<const CollisionWorld&>()));
    gives<Pose>(feet_pose(some<const Character&>(), some<const Player&>()));
    gives<Pose>(eye_pose(some<const Character&>(), some<const Player&>(), some<const Topology&>(), some<Route*>()));
    gives<Pose>(eye_pose(some<const Character&>(), some<const Player&>(), some<const Topology&>()));
    gives<Result<>>(save_png(some<const std::filesystem::path&>(), some<const Image&>()));
    gives<Result<>>(save_exr(some<const std::filesystem::path&>(), some<const Layers&>(), some<const Scene&>()));
    gives<const char*>(debug_view_names.at(9));
    gives<ObjectId>(first_camera(some<const Scene&>()));
    gives<Result<Eye>>(eye_of(some<const Scene&>(), some<ObjectId>()));
    gives<Eye>(framing_eye(some<const Scene&>(), some<double>()));
    gives<Result<Eye>>(choose_eye(some<const Scene&>(), some<std::string_view>(), some<double>()));
    gives<std::uint16_t>(default_port);
    gives<std::vector<editing::View>>(
        editing::find_views(some<const Topology&>(), some<const editing::Lens&>(), some<std::size_t>()));
    gives<std::vector<editing::View>>(editing::find_views(some<const Topology&>(), some<const editing::Lens&>()));
    gives<bool>(editing::sees(some<const Topology&>(), some<const editing::Lens&>(), some<const editing::View&>(),
                              some<const dvec3&>()));
    gives<const editing::View*>(editing::view_of(some<const Topology&>(), some<std::span<const editing::View>>(),
                                                 some<const Place&>(), some<std::span<const ObjectId>>()));
    gives<const editing::View*>(
        editing::view_of(some<const Topology&>(), some<std::span<const editing::View>>(), some<const Place&>()));
    gives<std::vector<dvec3>>(
        editing::outline_corners(some<const dmat4&>(), some<const dvec2&>(), some<OpeningShape>()));
    gives<Bounds>(editing::local_bounds(some<const Scene&>(), some<ObjectId>()));
    gives<Bounds>(editing::bounds_in_space(some<const Scene&>(), some<ObjectId>()));
    gives<Bounds>(editing::space_bounds(some<const Scene&>(), some<SpaceId>()));
    gives<Opening>(editing::portal_outline(some<const Scene&>(), some<ObjectId>()));
    gives<std::vector<editing::Marker>>(editing::find_markers(some<const Scene&>(), some<const CollisionWorld&>(),
                                                              some<std::span<const editing::View>>(),
                                                              some<std::size_t>()));
    gives<std::vector<editing::Marker>>(editing::find_markers(some<const Scene&>(), some<const CollisionWorld&>(),
                                                              some<std::span<const editing::View>>()));
    gives<std::optional<editing::Picked>>(
        editing::pick(some<const Scene&>(), some<const CollisionWorld&>(), some<std::span<const editing::View>>(),
                      some<std::span<const editing::Marker>>(), some<const dvec2&>()));
    gives<editing::Spot>(editing::spot_at(some<const Scene&>(), some<const CollisionWorld&>(),
                                          some<const editing::Lens&>(), some<const dvec2&>(), some<ObjectId>()));
    gives<editing::Spot>(editing::spot_at(some<const Scene&>(), some<const CollisionWorld&>(),
                                          some<const editing::Lens&>(), some<const dvec2&>()));
    gives<std::vector<dvec2>>(editing::uncovered_parts(some<const CollisionWorld&>(), some<const editing::View&>(),
                                                       some<const dvec3&>(), some<const dvec3&>(), some<double>()));
    gives<std::vector<dvec2>>(editing::uncovered_parts(some<const CollisionWorld&>(), some<const editing::View&>(),
                                                       some<const dvec3&>(), some<const dvec3&>()));
    gives<bool>(editing::is_covered(some<const CollisionWorld&>(), some<const editing::Lens&>(),
                                    some<const editing::View&>(), some<const dvec3&>()));
    gives<editing::Spot>(editing::snapped(some<editing::Spot>(), some<double>()));
    gives<Result<ObjectId>>(
        editing::add_object(some<Level&>(), some<const editing::Addition&>(), some<const editing::Spot&>()));
    gives<Result<ObjectId>>(
        editing::add_file(some<Level&>(), some<const std::filesystem::path&>(), some<const editing::Spot&>()));
    gives<Result<>>(
        editing::assign_material(some<Scene&>(), some<std::span<const ObjectId>>(), some<const std::string&>()));
    gives<Result<std::string>>(
        editing::add_material(some<Scene&>(), some<const std::string&>(), some<const Material&>()));
    gives<Result<std::string>>(editing::add_material(some<Scene&>(), some<const std::string&>()));
    gives<Result<ObjectId>>(editing::add_room(some<Scene&>(), some<const Place&>(), some<const dvec3&>()));
    gives<Result<ObjectId>>(editing::add_room(some<Scene&>(), some<const Place&>()));
    gives<Result<>>(editing::snap_flush(some<Scene&>(), some<const CollisionWorld&>(), some<ObjectId>(),
                                        some<const editing::Spot&>()));
    gives<Result<editing::PortalPair>>(
        editing::add_portal_pair(some<Scene&>(), some<const CollisionWorld&>(), some<const editing::Spot&>()));
    gives<Result<editing::PortalPair>>(
        editing::add_door_to_new_room(some<Scene&>(), some<const CollisionWorld&>(), some<const editing::Spot&>()));
    gives<ObjectId>(editing::partner_of(some<const Scene&>(), some<ObjectId>()));
    gives<Pose>(editing::pose_facing(some<const Scene&>(), some<const CollisionWorld&>(), some<ObjectId>()));
    gives<editing::FreeCamera>(editing::camera_for(some<const Scene&>(), some<SpaceId>()));
    gives<std::size_t>(max_undo_steps);
    gives<std::optional<editing::Gizmo>>(
        editing::gizmo_for(some<const Scene&>(), some<std::span<const ObjectId>>(), some<bool>()));
    gives<std::vector<editing::HandleShape>>(
        editing::handle_shapes(some<const editing::Gizmo&>(), some<editing::Tool>(), some<const editing::Lens&>()));
    gives<std::optional<editing::Handle>>(
        editing::handle_at(some<std::span<const editing::HandleShape>>(), some<const dvec2&>()));
    gives<std::vector<ObjectId>>(descendants(some<const Scene&>(), some<ObjectId>()));
    gives<std::vector<ObjectId>>(topmost(some<const Scene&>(), some<std::span<const ObjectId>>()));
    gives<std::string>(fresh_id(some<const Scene&>(), some<std::string_view>()));
    gives<std::string>(fresh_link(some<const Scene&>(), some<std::string_view>()));
    gives<Result<Edited>>(set_pose(some<Scene&>(), some<ObjectId>(), some<const dmat4&>()));
    gives<Result<Edited>>(
        reparent(some<Scene&>(), some<std::span<const ObjectId>>(), some<ObjectId>(), some<std::size_t>()));
    gives<Result<Edited>>(reparent(some<Scene&>(), some<std::span<const ObjectId>>(), some<ObjectId>()));
    gives<Result<Edited>>(
        move_to_space(some<Scene&>(), some<std::span<const ObjectId>>(), some<SpaceId>(), some<const dmat4&>()));
    gives<Result<Edited>>(move_to_space(some<Scene&>(), some<std::span<const ObjectId>>(), some<SpaceId>()));
    gives<Result<Edited>>(group(some<Scene&>(), some<std::span<const ObjectId>>(), some<std::string_view>()));
    gives<Result<Edited>>(group(some<Scene&>(), some<std::span<const ObjectId>>()));
    gives<Result<Edited>>(ungroup(some<Scene&>(), some<ObjectId>()));
    gives<Result<Edited>>(duplicate(some<Scene&>(), some<std::span<const ObjectId>>()));
    gives<Result<>>(delete_objects(some<Scene&>(), some<std::span<const ObjectId>>()));
    gives<Result<>>(rename(some<Scene&>(), some<ObjectId>(), some<const std::string&>()));
    gives<Result<>>(make_rigid_frame(some<Scene&>(), some<ObjectId>()));
    gives<Result<Edited>>(make_space(some<Scene&>(), some<ObjectId>()));
    gives<std::string_view>(version());
}

void use_templates(Scene& scene, ObjectId object) {
    struct Own {};
    gives<const Own*>(scene.get<Own>(object));
    gives<Result<>>(scene.set(object, Own{}));
    gives<Result<>>(scene.remove<Own>(object));
    gives<std::span<const ObjectId>>(scene.with<Own>());
    gives<std::uint64_t>(scene.version<Own>());
    scene.register_frame_component<Own>();
    gives<std::size_t>(std::hash<ObjectId>{}(object) + std::hash<SpaceId>{}({}));
    const auto& [code, message] = some<const Error&>();
    are<const std::string, const std::string>(code, message);
}

} // namespace release_names
