#include "render/world/deformer.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace fold::render {
namespace {

/// The GPU's sums differ from the CPU's by less than this share of their size.
constexpr float skinning_rounding = 1e-5F;

std::vector<Rig::Reach> reaches_of(const Mesh& mesh) {
    std::map<uint, Bounds> by_joint;
    for (std::size_t index = 0; index < mesh.influences.size(); ++index) {
        const Influence& influence = mesh.influences[index];
        for (int each = 0; each < 4; ++each)
            if (influence.weights[each] > 0)
                by_joint[influence.joints.at(each)].add(dvec3(mesh.vertices[index].position));
    }
    std::vector<Rig::Reach> reaches;
    reaches.reserve(by_joint.size());
    for (const auto& [joint, bounds] : by_joint) reaches.push_back({joint, bounds.centre(), bounds.size() / 2.0});
    return reaches;
}

shader::SkinWeights packed_weights(const Influence& influence) {
    const auto pair = [&](std::size_t first) {
        return uint{influence.joints.at(first)} | uint{influence.joints.at(first + 1)} << 16U;
    };
    return {{pair(0), pair(2)}, influence.weights};
}

/// Returns where it starts, or none for an empty list.
template <class Vector>
uint append_offsets(std::vector<float>& all, const std::vector<Vector>& offsets) {
    if (offsets.empty()) return none;
    const auto first = static_cast<uint>(all.size());
    for (const Vector& offset : offsets) all.insert(all.end(), &offset.x, &offset.x + Vector::length());
    return first;
}

/// Writes the rows of `model_from_joint * joint_from_mesh`. The sums are doubles, for a mesh far from its origin.
void write_joint(shader::Affine& joint, const dmat4& model_from_joint, const mat4& joint_from_mesh) {
    const auto write_row = [&](vec4& numbers, int row) {
        const double x = model_from_joint[0][row];
        const double y = model_from_joint[1][row];
        const double z = model_from_joint[2][row];
        const auto along = [&](const vec4& column) { return x * column.x + y * column.y + z * column.z; };
        numbers.x = static_cast<float>(along(joint_from_mesh[0]));
        numbers.y = static_cast<float>(along(joint_from_mesh[1]));
        numbers.z = static_cast<float>(along(joint_from_mesh[2]));
        numbers.w = static_cast<float>(along(joint_from_mesh[3]) + model_from_joint[3][row]);
    };
    write_row(joint.x, 0);
    write_row(joint.y, 1);
    write_row(joint.z, 2);
}

} // namespace

Deformer::Layout Deformer::layout_of(const Model& model) {
    Layout layout;
    std::map<int, uint> first_joint_of_skin;
    for (const Model::Part& part : model.parts) {
        Room& room = layout.parts.emplace_back(layout.size);
        layout.size.morphs += static_cast<uint>(part.mesh->targets.size());
        if (part.skin < 0) {
            layout.size.joints += deforms(part) ? 1 : 0;
            continue;
        }
        const auto [known, is_new] = first_joint_of_skin.try_emplace(part.skin, layout.size.joints);
        room.joints = known->second;
        if (is_new) layout.size.joints += static_cast<uint>(model.skins[part.skin].joints.size());
    }
    return layout;
}

Rig Deformer::add_rig(const Mesh& mesh) {
    Rig rig{.reaches = reaches_of(mesh)};
    std::vector<shader::SkinWeights> weights(mesh.influences.size());
    std::ranges::transform(mesh.influences, weights.begin(), packed_weights);
    if (!weights.empty()) rig.first_weights = weights_.add(weights);

    std::vector<float> offsets;
    for (const MorphTarget& target : mesh.targets) {
        Bounds reach{dvec3(0), dvec3(0)};
        for (const vec3& offset : target.positions) reach.add(dvec3(offset));
        const shader::Morph lists{.positions = append_offsets(offsets, target.positions),
                                  .normals = append_offsets(offsets, target.normals),
                                  .tangents = append_offsets(offsets, target.tangents),
                                  .uv0 = append_offsets(offsets, target.uv0),
                                  .uv1 = append_offsets(offsets, target.uv1),
                                  .colors = append_offsets(offsets, target.colors)};
        rig.targets.push_back({lists, reach.centre(), reach.size() / 2.0});
    }
    rig.first_offset = offsets_.add(offsets);
    rig.offset_count = offsets.size();
    for (Rig::Target& target : rig.targets) {
        shader::Morph& lists = target.lists;
        for (uint* first : {&lists.positions, &lists.normals, &lists.tangents, &lists.uv0, &lists.uv1, &lists.colors})
            if (*first != none) *first += rig.first_offset;
    }
    return rig;
}

void Deformer::remove_rig(const Rig& rig, const Mesh& mesh) {
    weights_.ranges.free(rig.first_weights, mesh.influences.size());
    offsets_.ranges.free(rig.first_offset, rig.offset_count);
}

Deformer::Room Deformer::reserve(const Recording& recording, const Room& size) {
    const Room start = std::exchange(used_, used_ + size);
    if (size.joints > 0)
        staged_joints_.push_back(
            {recording.commands.stage(size.joints * sizeof(shader::Affine)), start.joints, size.joints});
    morphs_.resize(used_.morphs);
    return start;
}

[[gnu::flatten]] std::span<const shader::Affine> Deformer::write_joints(const Model& model, const Layout& layout,
                                                                        const Room& room, const ModelPose& pose) {
    thread_local std::vector<shader::Affine> joints;
    joints.resize(layout.size.joints);
    uint written = 0;
    for (std::size_t index = 0; index < model.parts.size(); ++index) {
        const Model::Part& part = model.parts[index];
        if (!deforms(part) || layout.parts[index].joints < written) continue;
        if (part.skin < 0) {
            joints[written++] = shader::to_affine(pose.model_from_node[part.node]);
            continue;
        }
        const Model::Skin& skin = model.skins[part.skin];
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
            write_joint(joints[written++], pose.model_from_node[skin.joints[joint]], skin.joint_from_mesh[joint]);
    }
    if (joints.empty()) return {};
    const StagedJoints& staged = staged_joints_.back();
    std::memcpy(staged.stage.data + (room.joints - staged.first) * sizeof(shader::Affine), joints.data(),
                std::span(joints).size_bytes());
    return joints;
}

[[gnu::flatten]] Bounds Deformer::write_part(const Model::Part& part, const Rig& rig, const Room& at,
                                             std::span<const shader::Affine> joints, const ModelPose& pose,
                                             shader::Deformation& deformation) {
    deformation.first_weights = part.skin >= 0 ? rig.first_weights : none;
    deformation.first_joint = at.joints;
    deformation.first_morph = at.morphs;
    deformation.morph_count = 0;
    vec3 shift(0);
    vec3 growth(0);
    const std::vector<float>& weights = pose.weights[part.node];
    for (std::size_t index = 0; index < std::min(weights.size(), rig.targets.size()); ++index) {
        if (weights[index] == 0) continue;
        const Rig::Target& target = rig.targets[index];
        shader::Morph& morph = morphs_[at.morphs + deformation.morph_count++];
        morph = target.lists;
        morph.weight = weights[index];
        shift += target.centre * morph.weight;
        growth += target.half_size * std::abs(morph.weight);
    }

    // A skinned vertex is a mean of where its joints take it, so it lies within the box round all of their boxes.
    vec3 low(std::numeric_limits<float>::max());
    vec3 high = -low;
    const auto add_reach = [&](const Rig::Reach& reach) {
        const shader::Affine& joint = joints[reach.joint];
        const vec4 own_centre(reach.centre + shift, 1);
        const vec4 own_half = vec4(reach.half_size + growth, 0) + glm::abs(own_centre) * skinning_rounding;
        const vec3 centre(glm::dot(joint.x, own_centre), glm::dot(joint.y, own_centre), glm::dot(joint.z, own_centre));
        const vec3 half_size(glm::dot(glm::abs(joint.x), own_half), glm::dot(glm::abs(joint.y), own_half),
                             glm::dot(glm::abs(joint.z), own_half));
        low = glm::min(low, centre - half_size);
        high = glm::max(high, centre + half_size);
    };
    if (deformation.first_weights != none)
        std::ranges::for_each(rig.reaches, add_reach);
    else if (!part.mesh->bounds.empty())
        add_reach({0, part.mesh->bounds.centre(), part.mesh->bounds.size() / 2.0});
    return low.x <= high.x ? Bounds{low, high} : Bounds{dvec3(0), dvec3(0)};
}

void Deformer::queue(shader::Deformation deformation) {
    if (deformation.vertex_count == 0) return;
    deformation.first_group = group_count_;
    group_count_ += shader::groups_for(deformation.vertex_count);
    queued_.push_back(deformation);
}

std::uint64_t Deformer::upload_joints(const Recording& recording, uint count) {
    const std::uint64_t address = joint_store_.make_room(recording, count * sizeof(shader::Affine));
    for (const StagedJoints& staged : staged_joints_)
        recording.commands.copy(staged.stage, joint_store_.buffer(), staged.count * sizeof(shader::Affine),
                                staged.first * sizeof(shader::Affine),
                                staged.first == 0 ? gpu::Access::write : gpu::Access::write_part);
    return address;
}

void Deformer::run(const Recording& recording) {
    if (!queued_.empty()) {
        std::uint64_t sent = 0;
        const shader::DeformPush push{.deformations = queued_store_.assign(recording, queued_),
                                      .joints = upload_joints(recording, used_.joints),
                                      .morphs = morph_store_.assign(recording, morphs_),
                                      .weights = weights_.flush(recording, sent),
                                      .offsets = offsets_.flush(recording, sent),
                                      .deformation_count = static_cast<uint>(queued_.size()),
                                      .group_count = group_count_};
        const gpu::Pipeline& pipeline = recording.programs.compute("world/deform.comp");
        Pass(recording).changes_tables().run(pipeline, push, std::min(group_count_, shader::max_groups));
    }
    used_ = {};
    group_count_ = 0;
    queued_.clear();
    staged_joints_.clear();
}

} // namespace fold::render
