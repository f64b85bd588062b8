#include <foldspace/render/picture.hpp>

#include "core/files.hpp"

#include <foldspace/scene/scene.hpp>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <nlohmann/json.hpp>
#include <stb_image_write.h>

namespace fold {

Result<> save_png(const std::filesystem::path& path, const Image& image) {
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    };
    if (image.rgba.empty() || image.rgba.size() != std::size_t{image.width} * image.height * 4 ||
        stbi_write_png_to_func(append, &bytes, static_cast<int>(image.width), static_cast<int>(image.height), 4,
                               image.rgba.data(), 0) == 0)
        return fail("bad-image", path.string() + " cannot be written: the image's size does not match its pixels.");
    return write_file(path, bytes);
}

Result<> save_exr(const std::filesystem::path& path, const Layers& layers, const Scene& scene) {
    const std::size_t count = std::size_t{layers.width} * layers.height;
    for (const std::size_t size : {layers.radiance.size(), layers.depth.size(), layers.object.size(),
                                   layers.hops.size(), layers.normal.size(), layers.velocity.size()})
        if (size != count || count == 0)
            return fail("bad-image",
                        path.string() + " cannot be written: a layer's size does not match the picture's.");

    nlohmann::json names = nlohmann::json::array({""});
    std::unordered_map<ObjectId, float> numbers;
    std::vector<float> objects;
    for (const ObjectId object : layers.object) {
        const bool named = scene.contains(object);
        const auto [entry, is_new] = numbers.try_emplace(object, named ? static_cast<float>(names.size()) : 0);
        if (is_new && named) names.push_back(scene.id(object));
        objects.push_back(entry->second);
    }
    const std::vector<float> hops(layers.hops.begin(), layers.hops.end());

    Imf::Header header(static_cast<int>(layers.width), static_cast<int>(layers.height));
    header.insert("objects",
                  Imf::StringAttribute(names.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)));
    Imf::FrameBuffer pixels;
    const auto add = [&](std::initializer_list<const char*> channels, const float* first) {
        const std::size_t stride = channels.size() * sizeof(float);
        for (const char* name : channels) {
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            pixels.insert(name, Imf::Slice::Make(Imf::FLOAT, first++, header.dataWindow(), stride));
        }
    };
    add({"R", "G", "B"}, &layers.radiance[0].x);
    add({"Z"}, layers.depth.data());
    add({"object"}, objects.data());
    add({"hops"}, hops.data());
    add({"N.X", "N.Y", "N.Z"}, &layers.normal[0].x);
    add({"velocity.X", "velocity.Y"}, &layers.velocity[0].x);

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(pixels);
        file.writePixels(static_cast<int>(layers.height));
    }
    return write_file(path, stream.str());
}

} // namespace fold
