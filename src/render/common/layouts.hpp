#pragma once

#include <foldspace/assets/mesh.hpp>
#include <foldspace/core/math.hpp>

#include <glm/gtc/packing.hpp>

#include <cstdint>

/// The layouts that the shaders read, and the conversions into them.
namespace fold::shader {

using uint = std::uint32_t;
using glm::ivec3, glm::uvec3, std::uint64_t;

#define FOLD_ARRAY(name, element) using name = std::uint64_t; // NOLINT(bugprone-macro-parentheses)
#define FOLD_WIDE_ARRAY(name, element)                                                                                 \
    static_assert(sizeof(element) % 16 == 0);                                                                          \
    FOLD_ARRAY(name, element)
#define FOLD_PAIR_ARRAY FOLD_ARRAY
// Each uses those before it.
#include "render/layouts/world.h"

#include "render/layouts/views.h"

#include "render/layouts/lists.h"

#include "render/layouts/light.h"

#include "render/layouts/decals.h"
#include "render/layouts/deform.h"
#include "render/layouts/effects.h"
#include "render/layouts/overlay.h"
#include "render/layouts/samples.h"

#include "render/layouts/rays.h"

#include "render/layouts/bounce.h"
#include "render/layouts/constants.h"
#include "render/layouts/push.h"
#undef FOLD_ARRAY
#undef FOLD_PAIR_ARRAY
#undef FOLD_WIDE_ARRAY

static_assert(sizeof(Precise) == 96 && sizeof(Placement) == 160 && sizeof(Attributes) == 32 && sizeof(Part) == 144);
static_assert(sizeof(Instance) == 44 && sizeof(Triangle) == 48 && sizeof(Surface) == 16 && sizeof(Projection) == 160);
static_assert(sizeof(Beam) == 96 && sizeof(Material) == 144 && sizeof(Occurrence) == 144 && sizeof(Sight) == 192);
static_assert(sizeof(Coating) == 20 && sizeof(Fragment) == 20);
static_assert(sizeof(DecalRecord) == 80 && sizeof(DecalNode) == 32);
static_assert(sizeof(SceneTables) == 200 && sizeof(LightTables) == 56 && sizeof(ViewportConstants) == 152);
static_assert(triangles_in_an_item == cluster_triangles && triangles_in_an_item == group_size);

/// Everything is in front of it.
inline constexpr vec4 no_plane{0, 0, 0, 1};

inline Affine to_affine(const dmat4& m) {
    const auto row = [&](int r) { return vec4(m[0][r], m[1][r], m[2][r], m[3][r]); };
    return {row(0), row(1), row(2)};
}

inline dmat4 from_affine(const Affine& m) {
    return glm::transpose(dmat4(m.x, m.y, m.z, vec4(0, 0, 0, 1)));
}

/// What a float leaves out of a double.
template <glm::length_t N>
glm::vec<N, float> low_part(const glm::vec<N, double>& value) {
    glm::vec<N, float> low;
    for (glm::length_t index = 0; index < N; ++index) {
        // Without volatile, GCC 12's vectoriser drops the rounding to float and back.
        const volatile auto high = static_cast<float>(value[index]);
        low[index] = static_cast<float>(value[index] - high);
    }
    return low;
}

inline Precise to_precise(const dmat4& m) {
    const auto row = [&](int r) { return low_part(dvec4(m[0][r], m[1][r], m[2][r], m[3][r])); };
    return {to_affine(m), {row(0), row(1), row(2)}};
}

inline Placement to_placement(const dmat4& now, const dmat4& previous, uint stamp) {
    return {to_precise(now), to_affine(previous), low_part(dvec3(previous[3])), stamp};
}

inline uint pack_direction(const vec3& direction) {
    const vec3 n = direction / glm::max(glm::abs(direction.x) + glm::abs(direction.y) + glm::abs(direction.z), 1e-20F);
    const vec2 signs(n.x >= 0 ? 1 : -1, n.y >= 0 ? 1 : -1);
    return glm::packSnorm2x16(n.z >= 0 ? vec2(n) : (1.0F - glm::abs(vec2(n.y, n.x))) * signs);
}

inline uint groups_for(std::size_t count, uint per_group = group_size) {
    return static_cast<uint>((count + per_group - 1) / per_group);
}

} // namespace fold::shader
