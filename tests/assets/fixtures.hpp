#pragma once

#include "support/scratch_folder.hpp"

#include <foldspace/assets/library.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <stb_image_write.h>

namespace fold::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A PNG of one row.
inline std::string png(const std::vector<std::uint8_t>& rgba) {
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    stbi_write_png_to_func(append, &bytes, static_cast<int>(rgba.size() / 4), 1, 4, rgba.data(), 0);
    return bytes;
}

/// The code and message of a failure, or "accepted".
template <class T>
std::string verdict(const Result<T>& result) {
    return result ? "accepted" : result.error().code + ": " + result.error().message;
}

template <class Vector>
testing::AssertionResult near(const Vector& actual, const std::type_identity_t<Vector>& expected, double slack = 1e-5) {
    if (glm::distance(actual, expected) <= slack) return testing::AssertionSuccess();
    return testing::AssertionFailure() << fmt::format("it is {}",
                                                      fmt::join(&actual.x, &actual.x + Vector::length(), " "));
}

/// Builds a glTF file whose views and accessors are numbered in the order that they are added.
class Gltf : public testing::Test {
protected:
    int view(std::string_view bytes, std::string_view more = "") {
        views.push_back(
            fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", binary.size(), bytes.size(), more));
        binary += bytes;
        return static_cast<int>(views.size()) - 1;
    }

    void accessor(const std::vector<float>& values, std::size_t width) {
        const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
        accessors.push_back(fmt::format(R"({{"bufferView":{},"componentType":5126,"count":{},"type":"{}"}})",
                                        view(bytes_of(values)), values.size() / width, type));
    }

    void triangle() { accessor({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3); }

    /// The keys for one node with one primitive.
    static std::string lone(std::string_view primitive, std::string_view node = "") {
        return fmt::format(R"("nodes":[{{"mesh":0{}}}],"meshes":[{{"primitives":[{{{}}}]}}])", node, primitive);
    }

    std::string json(std::string_view keys, std::string_view buffer = "") const {
        return fmt::format(
            R"({{"asset":{{"version":"2.0"}},"buffers":[{{{}}}],"bufferViews":[{}],"accessors":[{}],{}}})", buffer,
            fmt::join(views, ","), fmt::join(accessors, ","), keys);
    }

    std::string glb(std::string_view keys) const {
        const std::string text = json(keys);
        const auto word = [](std::size_t value) { return bytes_of(std::vector{static_cast<std::uint32_t>(value)}); };
        return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
               word(binary.size()) + std::string("BIN\0", 4) + binary;
    }

    Result<std::shared_ptr<const Model>> attempt(std::string_view keys) {
        return library.model(folder.write("model.glb", glb(keys)));
    }

    Model load(std::string_view keys) {
        const auto model = attempt(keys);
        if (!model) throw std::runtime_error(model.error().message);
        return **model;
    }

    ScratchFolder folder;
    AssetLibrary library;
    std::string binary;
    std::vector<std::string> views;
    std::vector<std::string> accessors;
};

inline constexpr std::string_view positions_only = R"("attributes":{"POSITION":0})";

} // namespace fold::test
