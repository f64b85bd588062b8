#pragma once

#include <foldspace/assets/model.hpp>

#include <algorithm>
#include <string_view>

namespace fold {

/// Its index among the model's variants, or their count where the model has none of that name.
inline std::size_t find_variant(const Model& model, std::string_view name) {
    if (name.empty()) return model.variants.size();
    return static_cast<std::size_t>(std::find(model.variants.begin(), model.variants.end(), name) -
                                    model.variants.begin());
}

/// The part's own material, unless that variant gives it another.
inline const std::shared_ptr<const Material>& material_in_variant(const Model::Part& part, std::size_t variant) {
    const auto found = part.variant_materials.find(variant);
    return found != part.variant_materials.end() ? found->second : part.material;
}

} // namespace fold
