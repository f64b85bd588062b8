#pragma once

#include "render/world/deformer.hpp"
#include "render/world/materials.hpp"
#include "scene/posing.hpp"

namespace fold::render {

/// Meshes, and the parts that place them in an object, on the GPU.
class Models {
public:
    struct StoredMesh {
        std::shared_ptr<const Mesh> source;
        uint first_vertex = 0;
        uint first_index = 0;
        uint first_cluster = 0;
        uint first_lod = 0;
        std::size_t vertices_sent = 0;
        std::size_t indices_sent = 0;
        std::optional<Rig> rig; ///< Once a part has deformed it.
    };
    /// A model in one pose. Objects that play no animation share one.
    struct Posed {
        std::shared_ptr<const Model> source;
        uint first_part = 0;
        std::vector<shader::Part> parts;
        std::vector<std::shared_ptr<StoredMesh>> meshes;
        std::vector<std::shared_ptr<const Materials::Slot>> materials;
        std::size_t variant = 0; ///< As `find_variant` gives it.
        Deformer::Layout layout;
        std::vector<shader::Deformation> deformations; ///< One for each part.
        double time = 0;                               ///< Of its pose.
        uint made_in = 0;                              ///< The update, which gave it its first.
    };
    /// An object whose model is to be brought to the scene's time. It repeats the model's sizes, since another thread
    /// last had the model, and a crowd's are slow to fetch from there.
    struct Posing {
        ObjectId object;
        Posed* posed = nullptr;
        Deformer::Room size;
        uint part_count = 0;
        bool is_edited = false; ///< It may have another pose though no time has passed.
    };

    using Meshes = std::vector<std::shared_ptr<StoredMesh>>;

    Models(Materials& materials, Loading& loading) : materials_(materials), loading_(loading) {}

    /// Sends as much of a model's meshes as this update may. Returns none if the model can be drawn, and else its
    /// meshes, to be held until the next call.
    Meshes stream(const ModelInstance& instance);
    uint primitive_part(Shape shape);
    const StoredMesh& mesh_of_primitive(uint part) const;
    std::shared_ptr<Posed> at_rest(const Recording& recording, const ModelInstance& instance);
    /// A copy of its own, for `pose` to move.
    std::shared_ptr<Posed> animated(const Recording& recording, const Playing& playing, double time, uint stamp);
    /// Poses each once, however many views show it, and removes from the list those that have held still.
    void pose(const Recording& recording, const Scene& scene, std::vector<Posing>& posings, uint stamp);

    /// Vertices are not counted in `sent`.
    void flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent);
    /// Writes the vertices of the new poses. The recording must have the tables that `flush` gave.
    void deform(const Recording& recording) { deformer_.run(recording); }

private:
    /// What a new pose has made of one part.
    struct PosedPart {
        uint index = none; ///< In the table. None for one that has held still.
        shader::Part record{};
        shader::Deformation deformation{};
    };

    static PosedPart part_of(const Posed& posed, uint index) {
        return {posed.first_part + index, posed.parts[index], posed.deformations[index]};
    }
    /// Makes room for a mesh, whose vertices and indices are still to be sent.
    std::shared_ptr<StoredMesh> reserved(const std::shared_ptr<const Mesh>& mesh);
    /// Returns whether it is whole.
    bool send(StoredMesh& mesh, Loading& loading);
    std::shared_ptr<StoredMesh> stored(const std::shared_ptr<const Mesh>& mesh);
    void write_vertices(uint first, std::span<const Vertex> vertices);
    uint allocate_vertices(std::size_t count);
    void free_vertices(uint first, std::size_t count);
    Posed make_posed(const Recording& recording, const Playing& playing, double time);
    /// Gives a part vertices of its own.
    void add_deformation(Posed& posed, std::size_t index);
    /// Changes only `posed` and its room, so threads may work on different ones at once.
    void work_out_pose(Posed& posed, const Deformer::Room& room, const Playing& playing, double time, uint stamp);
    void send_part(const PosedPart& posed);
    void release(const Posed& posed);

    Materials& materials_;
    Loading& loading_;
    Table<vec3> positions_;
    Table<shader::Attributes> attributes_; ///< At the same indices as the positions.
    Table<uint> indices_;
    Table<shader::Cluster> clusters_;
    Table<shader::Lod> lods_;
    Table<shader::Part> parts_;
    Deformer deformer_;
    std::vector<PosedPart> posed_parts_;
    SharedCache<const Mesh*, StoredMesh> meshes_;
    SharedCache<std::pair<const Model*, std::size_t>, Posed> at_rest_; ///< By model and variant.
    std::map<Shape, std::pair<uint, std::shared_ptr<StoredMesh>>> primitives_;
    Meshes just_streamed_; ///< Held until the update ends, by when their models hold them.
};

} // namespace fold::render
