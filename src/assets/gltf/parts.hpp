#pragma once

#include "assets/gltf/document.hpp"

#include <foldspace/assets/library.hpp>

/// The readers of each part of a glTF file.
namespace fold::gltf {

/// A primitive's vertices and indices after Draco's decoding.
struct Unpacked {
    std::map<std::string, Numbers> attributes;
    std::vector<std::uint32_t> indices;
};
Unpacked decode_draco(Document& document, const JsonField& primitive, const JsonField& draco);

/// Null, with a warning, where the primitive has no triangles.
std::shared_ptr<const Mesh> read_primitive(Document& document, const JsonField& primitive, int tangent_uv_set);

/// Whether a primitive is made of points or lines.
bool is_wires(const JsonField& primitive);
/// Null where it has none.
std::shared_ptr<const Model::Wires> read_wires(Document& document, const JsonField& primitive);

/// Reads each material and image once, and only if it is used.
class MaterialReader {
public:
    MaterialReader(Document& document, AssetLibrary& library) : document_(document), library_(library) {}

    /// An absent index gives glTF's default material.
    std::shared_ptr<const Material> material(const JsonField& index);

private:
    Material read(const JsonField& field);
    void read_specular_glossiness(const JsonField& field, Material& material);
    Texture texture(const JsonField& use);
    /// The first of a texture's images that loads, or null with a warning.
    std::shared_ptr<const Image> source_of(const JsonField& texture);
    std::shared_ptr<const Image> image(const JsonField& field);
    void count_pixels(const Image& image, const JsonField& cause);

    Document& document_;
    AssetLibrary& library_;
    std::map<std::string, std::shared_ptr<const Material>> materials_; ///< By the place in the JSON.
    std::map<std::string, std::shared_ptr<const Image>> images_;
    /// By the image of glossiness, and its factor.
    std::map<std::pair<const Image*, float>, std::shared_ptr<const Image>> roughness_images_;
    std::size_t pixels_ = 0;
};

/// `placed` holds each of the file's nodes' index in the model, or -1. Channels of nodes that are not there are
/// dropped.
void read_animations(Document& document, std::span<const int> placed, Model& model);

} // namespace fold::gltf
