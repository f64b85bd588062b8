#include "assets/gltf/parts.hpp"
#include "assets/mesh_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fold::gltf {
namespace {

enum Mode : std::size_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan, mode_count };

std::vector<std::uint32_t> to_triangles(std::vector<std::uint32_t> indices, std::size_t mode) {
    if (mode == triangles) {
        indices.resize(indices.size() - indices.size() % 3);
        return indices;
    }
    std::vector<std::uint32_t> list;
    for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
        const std::uint32_t a = indices[mode == triangle_fan ? 0 : i];
        std::uint32_t b = indices[i + 1];
        std::uint32_t c = indices[i + 2];
        if (mode == triangle_strip && i % 2 == 1) std::swap(b, c);
        if (a != b && b != c && c != a) list.insert(list.end(), {a, b, c});
    }
    return list;
}

bool uses_every_vertex(std::span<const std::uint32_t> indices, std::size_t count) {
    if (count > indices.size()) return false;
    std::vector<char> is_used(count);
    for (const std::uint32_t index : indices) is_used[index] = 1;
    return std::ranges::count(is_used, 0) == 0;
}

/// Renumbers the indices to cover only the vertices that they use, and returns those. Many primitives may share one
/// large set of vertices.
std::vector<std::uint32_t> compact(std::vector<std::uint32_t>& indices) {
    if (const std::size_t count = std::size_t{std::ranges::max(indices)} + 1; uses_every_vertex(indices, count)) {
        std::vector<std::uint32_t> all(count);
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    std::vector<std::uint32_t> used = indices;
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    for (std::uint32_t& index : indices)
        index = static_cast<std::uint32_t>(std::lower_bound(used.begin(), used.end(), index) - used.begin());
    return used;
}

/// What is done about a gap in an attribute, for a warning.
std::string_view repair_of(std::string_view attribute) {
    if (attribute == "NORMAL") return "so such a vertex takes its triangle's normal";
    if (attribute == "TANGENT") return "so its tangents are worked out from its UVs";
    if (attribute == "COLOR_0") return "so such a vertex is white";
    if (attribute.starts_with("WEIGHTS")) return "so that weight is left out";
    return "so such a vertex has zeros there";
}

class PrimitiveReader {
public:
    PrimitiveReader(Document& document, JsonField primitive) : document_(document), primitive_(std::move(primitive)) {}

    std::shared_ptr<const Mesh> read(std::size_t mode, int tangent_uv_set) {
        const JsonField draco = primitive_["extensions"]["KHR_draco_mesh_compression"];
        if (draco) unpacked_ = decode_draco(document_, primitive_, draco);
        const Numbers* positions = attribute("POSITION", 3, 3);
        if (positions == nullptr) return nullptr;

        Mesh mesh;
        if (draco) {
            mesh.indices = std::move(unpacked_.indices);
        } else if (const JsonField indices = primitive_["indices"]) {
            mesh.indices = to_triangles(document_.indices(indices), mode);
        } else {
            std::vector<std::uint32_t> in_order(positions->count());
            std::iota(in_order.begin(), in_order.end(), 0);
            mesh.indices = to_triangles(std::move(in_order), mode);
        }
        if (mesh.indices.empty()) return nullptr;
        used_ = compact(mesh.indices);
        if (used_.back() >= positions->count())
            primitive_.refuse(fmt::format("has the index {}, and {} vertices", used_.back(), positions->count()));

        document_.spend(used_.size() * sizeof(Vertex) / sizeof(float) + 4 * mesh.indices.size(), primitive_);
        mesh.vertices.resize(used_.size());
        for (std::size_t i = 0; i < used_.size(); ++i) mesh.vertices[i].position = positions->get(used_[i], vec3(0));
        // Finishing gives a vertex with no normal that of its triangle.
        const bool has_normals = fill(mesh, &Vertex::normal, "NORMAL", 3, vec3(0)) != Filled::not_at_all;
        const bool has_tangents =
            has_normals && fill(mesh, &Vertex::tangent, "TANGENT", 4, Vertex{}.tangent) == Filled::wholly;
        fill(mesh, &Vertex::uv0, "TEXCOORD_0", 2, vec2(0));
        fill(mesh, &Vertex::uv1, "TEXCOORD_1", 2, vec2(0));
        fill(mesh, &Vertex::color, "COLOR_0", 3, vec4(1));
        mesh.influences = influences();
        for (const JsonField& target : primitive_["targets"].items())
            mesh.targets.push_back({.positions = offsets<vec3>(target["POSITION"]),
                                    .normals = offsets<vec3>(target["NORMAL"]),
                                    .tangents = offsets<vec3>(target["TANGENT"]),
                                    .uv0 = offsets<vec2>(target["TEXCOORD_0"]),
                                    .uv1 = offsets<vec2>(target["TEXCOORD_1"]),
                                    .colors = offsets<vec4>(target["COLOR_0"])});

        const Derive derive = !has_normals   ? Derive::flat_normals_and_tangents
                              : has_tangents ? Derive::nothing
                                             : Derive::tangents;
        Result<Mesh> finished = finish_mesh_once(std::move(mesh), derive, tangent_uv_set);
        if (!finished) primitive_.refuse("is not a usable mesh: " + finished.error().message);
        return std::make_shared<const Mesh>(std::move(*finished));
    }

private:
    const Numbers& covering(const Numbers& numbers, const JsonField& field) const {
        if (!used_.empty() && used_.back() >= numbers.count())
            field.refuse(fmt::format("has {} elements, and vertex {} is used", numbers.count(), used_.back()));
        return numbers;
    }

    const Numbers* attribute(const std::string& name, std::size_t fewest, std::size_t most) {
        const JsonField index = primitive_["attributes"][name];
        if (const auto found = unpacked_.attributes.find(name); found != unpacked_.attributes.end())
            return &covering(found->second, index);
        const Gaps gaps = name == "POSITION" ? Gaps::refused : Gaps::left_as_nan;
        return index ? &covering(document_.numbers(index, fewest, most, gaps), index) : nullptr;
    }

    void warn_of_gap(const std::string& name) {
        if (repaired_.insert(name).second)
            document_.warnings.insert(fmt::format("{} has a number that is not finite in its {}, {}.",
                                                  primitive_.path(), name, repair_of(name)));
    }

    /// An element, or `stand_in` with a warning if it has a gap.
    template <class Vector>
    Vector repaired(const Numbers& numbers, std::uint32_t vertex, const Vector& stand_in, const std::string& name) {
        const Vector value = numbers.get(vertex, stand_in);
        if (!glm::any(glm::isnan(value))) return value;
        warn_of_gap(name);
        return stand_in;
    }

    enum class Filled { not_at_all, with_repairs, wholly };

    template <class Vector>
    Filled fill(Mesh& mesh, Vector Vertex::*member, const std::string& name, std::size_t fewest,
                const Vector& stand_in) {
        const Numbers* numbers = attribute(name, fewest, Vector::length());
        if (numbers == nullptr) return Filled::not_at_all;
        for (std::size_t i = 0; i < used_.size(); ++i)
            mesh.vertices[i].*member = repaired(*numbers, used_[i], stand_in, name);
        return repaired_.contains(name) ? Filled::with_repairs : Filled::wholly;
    }

    template <class Vector>
    std::vector<Vector> offsets(const JsonField& index) {
        std::vector<Vector> values;
        if (!index) return values;
        constexpr std::size_t width = Vector::length();
        // A colour may lack its alpha.
        const std::size_t fewest = std::min<std::size_t>(width, 3);
        const Numbers& numbers = covering(document_.numbers(index, fewest, width, Gaps::left_as_nan), index);
        document_.spend(width * used_.size(), index);
        const std::string name = "morph targets";
        for (const std::uint32_t vertex : used_) values.push_back(repaired(numbers, vertex, Vector(0), name));
        return values;
    }

    /// Puts a joint in place of the lightest one, if it is heavier.
    void offer(Influence& influence, float joint, float weight) {
        if (std::isnan(joint) || std::isnan(weight)) return warn_of_gap("WEIGHTS");
        float* lightest = std::min_element(&influence.weights.x, &influence.weights.x + 4);
        if (weight <= *lightest) return;
        if (joint < 0 || joint > UINT16_MAX) primitive_.refuse(fmt::format("names the joint {}", joint));
        *lightest = weight;
        influence.joints[static_cast<std::size_t>(lightest - &influence.weights.x)] = static_cast<std::uint16_t>(joint);
    }

    std::vector<Influence> influences() {
        std::vector<Influence> all;
        for (int set = 0;; ++set) {
            const Numbers* joints = attribute(fmt::format("JOINTS_{}", set), 4, 4);
            const Numbers* weights = attribute(fmt::format("WEIGHTS_{}", set), 4, 4);
            if (joints == nullptr || weights == nullptr) break;
            if (set == 1) document_.warnings.insert("Only each vertex's four heaviest joints are used (JOINTS_1).");
            document_.spend(6 * used_.size(), primitive_);
            all.resize(used_.size());
            for (std::size_t index = 0; index < used_.size(); ++index)
                for (int i = 0; i < 4; ++i)
                    offer(all[index], joints->get(used_[index], vec4(0))[i], weights->get(used_[index], vec4(0))[i]);
        }
        for (Influence& influence : all) {
            const float total = glm::dot(influence.weights, vec4(1));
            influence.weights = total > 1e-20F ? influence.weights / total : vec4(1, 0, 0, 0);
        }
        return all;
    }

    Document& document_;
    JsonField primitive_;
    Unpacked unpacked_;
    std::vector<std::uint32_t> used_;
    std::set<std::string> repaired_; ///< The attributes that had gaps.
};

} // namespace

std::shared_ptr<const Mesh> read_primitive(Document& document, const JsonField& primitive, int tangent_uv_set) {
    const std::size_t mode = primitive["mode"].below(mode_count, triangles);
    std::shared_ptr<const Mesh> mesh = PrimitiveReader(document, primitive).read(mode, tangent_uv_set);
    if (!mesh) document.warnings.insert(fmt::format("{} has no triangles.", primitive.path()));
    return mesh;
}

} // namespace fold::gltf
