#pragma once

#include "render/world/materials.hpp"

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
    };
    /// A model in one pose. Objects that play no animation share one.
    struct Posed {
        std::shared_ptr<const Model> source;
        uint first_part = 0;
        std::vector<shader::Part> parts;
        std::vector<std::shared_ptr<StoredMesh>> meshes;
        std::vector<std::shared_ptr<const Materials::Slot>> materials;
        std::size_t variant = 0; ///< As `find_variant` gives it.
    };

    explicit Models(Materials& materials) : materials_(materials) {}

    uint primitive_part(Shape shape);
    std::shared_ptr<Posed> at_rest(const Recording& recording, const ModelInstance& instance);
    /// A copy of its own, for `pose` to move.
    std::shared_ptr<Posed> animated(const Recording& recording, const ModelInstance& instance, double time);
    /// Skins and morphs once, however many views show the result.
    void pose(Posed& posed, const ModelInstance& instance, double time, uint stamp);

    /// Vertices are not counted in `sent`.
    void flush(const Recording& recording, shader::SceneTables& tables, std::uint64_t& sent);

private:
    std::shared_ptr<StoredMesh> stored(const std::shared_ptr<const Mesh>& mesh);
    void write_vertices(uint first, std::span<const Vertex> vertices);
    uint allocate_vertices(std::size_t count);
    void free_vertices(uint first, std::size_t count);
    Posed make_posed(const Recording& recording, const ModelInstance& instance, double time);
    void release(const Posed& posed);

    Materials& materials_;
    Table<vec3> positions_;
    Table<shader::Attributes> attributes_; ///< At the same indices as the positions.
    Table<uint> indices_;
    Table<shader::Cluster> clusters_;
    Table<shader::Lod> lods_;
    Table<shader::Part> parts_;
    SharedCache<const Mesh*, StoredMesh> meshes_;
    SharedCache<std::pair<const Model*, std::size_t>, Posed> at_rest_; ///< By model and variant.
    std::map<Shape, std::pair<uint, std::shared_ptr<StoredMesh>>> primitives_;
};

} // namespace fold::render
