#include "assets/gltf/parts.hpp"
#include "assets/numbers.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>

#include <cmath>

namespace fold::gltf {

Unpacked decode_draco(Document& document, const JsonField& primitive, const JsonField& draco) {
    const std::string_view bytes = document.view(draco["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) draco.refuse(fmt::format("is damaged ({})", decoded.status().error_msg_string()));
    draco::Mesh& mesh = *decoded.value();

    Unpacked unpacked;
    document.spend(std::size_t{3} * mesh.num_faces(), draco);
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
        for (const draco::PointIndex& point : mesh.face(face)) unpacked.indices.push_back(point.value());

    for (const auto& [name, id] : draco["attributes"].members()) {
        const int slot = mesh.GetAttributeIdByUniqueId(static_cast<std::uint32_t>(id.below(UINT32_MAX)));
        if (slot < 0 || mesh.attribute(slot)->num_components() == 0) id.refuse("names no attribute of the Draco mesh");
        draco::PointAttribute& attribute = *mesh.attribute(slot);
        // Encoders disagree on Draco's own flag, and the accessor's is the one that counts.
        attribute.set_normalized(false);
        const JsonField accessor = primitive["attributes"][name];
        const auto scale = static_cast<float>(accessor ? component_scale(document["accessors"][accessor]) : 1);
        Numbers numbers{attribute.num_components()};
        document.spend(numbers.width * mesh.num_points(), draco);
        numbers.values.resize(numbers.width * mesh.num_points());
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            if (!attribute.ConvertValue(attribute.mapped_index(point), &numbers.values[point.value() * numbers.width]))
                id.refuse("is damaged");
        for (float& value : numbers.values) {
            value *= scale;
            if (std::abs(value) <= largest_asset_number) continue;
            if (name == "POSITION") id.refuse("holds a number that is not finite, or is above 1e18");
            value = std::numeric_limits<float>::quiet_NaN();
        }
        unpacked.attributes.emplace(name, std::move(numbers));
    }
    return unpacked;
}

} // namespace fold::gltf
