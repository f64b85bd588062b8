#pragma once

#include "render/common/loading.hpp"
#include "render/common/shared_cache.hpp"
#include "render/common/tables.hpp"
#include "render/world/piece.hpp"

namespace fold::render {

/// A tree of triangles for each mesh, which its instances share. A mesh that deforms also has one for each pose.
class MeshTrees {
public:
    /// Its children count from its own first node and triangle.
    struct Built {
        std::vector<shader::RayNode> nodes;
        std::vector<shader::RayTriangle> triangles;
        std::vector<uint> level_starts;
        double area = 0;
    };
    struct Tree {
        std::shared_ptr<const Mesh> mesh;
        std::shared_ptr<Tree> rest; ///< Of a posed tree.
        uint first_node = 0;
        uint node_count = 0;
        uint first_triangle = 0;
        bool is_ready = false;
        std::unique_ptr<BackgroundJob<Built>> job;
        Built built; ///< Without its nodes and triangles, once they are sent.
        std::size_t nodes_sent = 0;
        std::size_t triangles_sent = 0;

        double area() const { return rest ? rest->built.area : built.area; }
    };

    /// It must have triangles. A large one is built on a worker.
    std::shared_ptr<Tree> tree_for(const Piece& piece);
    /// Sends as much as this update may. Returns whether the tree is ready.
    bool load(Tree& tree, Loading& loading);
    /// Has a ready tree of a piece that deforms fitted to its vertices.
    void pose(const Tree& tree, const Piece& piece);

    /// The recording must have the scene's tables, after their update.
    void flush(const Recording& recording, shader::RayTables& tables, std::uint64_t& sent);

private:
    std::shared_ptr<Tree> at_rest(const std::shared_ptr<const Mesh>& mesh);
    void reserve(Tree& tree, std::size_t node_count);
    void release(const Tree& tree);
    bool send(Tree& tree, Loading& loading);

    Table<shader::RayNode> nodes_;
    Table<shader::RayTriangle> triangles_;
    SharedCache<const Mesh*, Tree> at_rest_;
    SharedCache<std::pair<const Mesh*, uint>, Tree> posed_; ///< By mesh and part.
    std::map<uint, shader::PosedTreeJob> jobs_;             ///< By first node.
    std::vector<uint> levels_;
};

} // namespace fold::render
