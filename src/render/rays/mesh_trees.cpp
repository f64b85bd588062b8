#include "render/rays/mesh_trees.hpp"

#include "gpu/check.hpp"
#include "render/rays/box_tree.hpp"

#include <utility>

namespace fold::render {
namespace {

/// Up to this many triangles are not worth a worker.
constexpr uint few_triangles = 256;
constexpr std::size_t records_in_a_piece = 8192;

std::array<vec3, 3> corners_of(const Mesh& mesh, uint triangle) {
    const uint* indices = &mesh.indices[std::size_t{triangle} * 3];
    return {mesh.vertices[indices[0]].position, mesh.vertices[indices[1]].position, mesh.vertices[indices[2]].position};
}

void add_triangles(const Mesh& mesh, std::span<const uint> order, MeshTrees::Built& built) {
    const auto area_of = [](const shader::RayTriangle& one) {
        return glm::length(glm::cross(dvec3(one.ab), dvec3(one.ac))) / 2;
    };
    built.triangles.reserve(order.size());
    for (const uint triangle : order) {
        const auto [a, b, c] = corners_of(mesh, triangle);
        built.triangles.push_back({.a = a, .first_index = triangle * 3, .ab = b - a, .ac = c - a});
        built.area += area_of(built.triangles.back());
    }
    double so_far = 0;
    for (shader::RayTriangle& triangle : built.triangles) {
        const double share = built.area > 0 ? area_of(triangle) / built.area : 0;
        so_far += share;
        triangle.share = static_cast<float>(share);
        triangle.share_so_far = static_cast<float>(so_far);
    }
}

MeshTrees::Built build_mesh_tree(const Mesh& mesh) {
    std::vector<FloatBox> boxes(mesh.triangle_count);
    for (uint triangle = 0; triangle < mesh.triangle_count; ++triangle)
        for (const vec3& corner : corners_of(mesh, triangle)) boxes[triangle].add({corner, corner});
    const BoxTree shape = build_box_tree(boxes, shader::max_leaf_triangles, shader::max_mesh_tree_depth);

    MeshTrees::Built built{.nodes = std::vector<shader::RayNode>(shape.nodes.size()),
                           .level_starts = shape.level_starts};
    std::vector<Bounds> node_boxes(shape.nodes.size());
    for (std::size_t node = shape.nodes.size(); node-- > 0;) {
        std::array<Bounds, 4> own;
        std::array<uint, 4> children{none, none, none, none};
        for (std::size_t slot = 0; slot < own.size(); ++slot) {
            const auto [first, count] = shape.nodes[node][slot];
            if (first == none) continue;
            children[slot] = count == 0 ? first : child_of(shader::child_triangles + count - 1, first);
            if (count == 0) own[slot] = node_boxes[first];
            for (uint place = first; place < first + count; ++place)
                own[slot].add(Bounds{boxes[shape.order[place]].low, boxes[shape.order[place]].high});
        }
        node_boxes[node] = union_of(own);
        built.nodes[node] = pack_node(own, children);
    }
    add_triangles(mesh, shape.order, built);
    return built;
}

void move_children(std::span<shader::RayNode> nodes, uint first_node, uint first_triangle) {
    for (shader::RayNode& node : nodes)
        for (int slot = 0; slot < 4; ++slot)
            if (uint& child = node.children[slot]; child != none)
                child += kind_of_child(child) == shader::child_node ? first_node : first_triangle;
}

} // namespace

std::shared_ptr<MeshTrees::Tree> MeshTrees::at_rest(const std::shared_ptr<const Mesh>& mesh) {
    const auto make = [&] {
        Tree tree{.mesh = mesh};
        if (mesh->triangle_count > few_triangles)
            tree.job = std::make_unique<BackgroundJob<Built>>([mesh] { return build_mesh_tree(*mesh); });
        return tree;
    };
    return at_rest_.get(mesh.get(), make, [this](const Tree& tree) { release(tree); });
}

std::shared_ptr<MeshTrees::Tree> MeshTrees::tree_for(const Piece& piece) {
    if (!piece.deforms) return at_rest(piece.mesh);
    const auto make = [&] { return Tree{.mesh = piece.mesh, .rest = at_rest(piece.mesh)}; };
    return posed_.get({piece.mesh.get(), piece.part}, make, [this](const Tree& tree) { release(tree); });
}

void MeshTrees::reserve(Tree& tree, std::size_t node_count) {
    tree.node_count = static_cast<uint>(node_count);
    tree.first_node = nodes_.ranges.allocate(node_count);
    tree.first_triangle = triangles_.ranges.allocate(tree.mesh->triangle_count);
    if (triangles_.ranges.end() >= 1U << shader::child_index_bits)
        gpu::check(VK_ERROR_OUT_OF_DEVICE_MEMORY, "storing the scene for rays");
}

void MeshTrees::release(const Tree& tree) {
    if (tree.node_count == 0) return;
    jobs_.erase(tree.first_node);
    nodes_.ranges.free(tree.first_node, tree.node_count);
    triangles_.ranges.free(tree.first_triangle, tree.mesh->triangle_count);
}

bool MeshTrees::send(Tree& tree, Loading& loading) {
    const auto send_pieces = [&](auto& table, uint first, auto& records, std::size_t& sent) {
        while (sent < records.size()) {
            const auto piece = std::span(records).subspan(sent, std::min(records.size() - sent, records_in_a_piece));
            if (tree.mesh->triangle_count > few_triangles && !loading.admit(piece.size_bytes())) return false;
            table.write(first + static_cast<uint>(sent), piece);
            sent += piece.size();
        }
        records.clear();
        records.shrink_to_fit();
        return true;
    };
    return send_pieces(nodes_, tree.first_node, tree.built.nodes, tree.nodes_sent) &&
           send_pieces(triangles_, tree.first_triangle, tree.built.triangles, tree.triangles_sent);
}

bool MeshTrees::load(Tree& tree, Loading& loading) {
    if (tree.is_ready) return true;
    if (tree.rest) {
        tree.is_ready = load(*tree.rest, loading);
        if (tree.is_ready) reserve(tree, tree.rest->node_count);
        return tree.is_ready;
    }
    if (tree.node_count == 0) {
        if (tree.job && !loading.waits && !tree.job->finished()) return false;
        tree.built = tree.job ? tree.job->take() : build_mesh_tree(*tree.mesh);
        tree.job.reset();
        reserve(tree, tree.built.nodes.size());
        move_children(tree.built.nodes, tree.first_node, tree.first_triangle);
    }
    tree.is_ready = send(tree, loading);
    return tree.is_ready;
}

void MeshTrees::pose(const Tree& tree, const Piece& piece) {
    if (jobs_.contains(tree.first_node)) return;
    const std::vector<uint>& starts = tree.rest->built.level_starts;
    jobs_[tree.first_node] = {.part = piece.part,
                              .first_index = piece.first_index,
                              .rest_node = tree.rest->first_node,
                              .first_node = tree.first_node,
                              .rest_triangle = tree.rest->first_triangle,
                              .first_triangle = tree.first_triangle,
                              .triangle_count = tree.mesh->triangle_count,
                              .first_level = static_cast<uint>(levels_.size()),
                              .level_count = static_cast<uint>(starts.size() - 1)};
    levels_.insert(levels_.end(), starts.begin(), starts.end());
}

void MeshTrees::flush(const Recording& recording, shader::RayTables& tables, std::uint64_t& sent) {
    tables.mesh_nodes = nodes_.flush(recording, sent);
    tables.triangles = triangles_.flush(recording, sent);
    std::vector<shader::PosedTreeJob> jobs;
    for (const auto& entry : std::exchange(jobs_, {})) jobs.push_back(entry.second);
    const std::vector<uint> levels = std::exchange(levels_, {});
    if (jobs.empty()) return;
    Recording with_tables = recording;
    with_tables.rays = tables;
    const shader::PoseTreesPush push{recording.stage(jobs), recording.stage(levels), static_cast<uint>(jobs.size())};
    Pass pass = Pass(with_tables).changes_tables();
    pass.run(recording.programs.compute("rays/pose_trees.comp"), push, std::min(push.count, shader::max_groups));
}

} // namespace fold::render
