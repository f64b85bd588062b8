// Finds the colours among an OpenEXR file's parts, layers and channels.
#include "assets/images.hpp"
#include "assets/lower_case.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>

namespace fold {
namespace {

/// The channels of one part whose names agree up to their last dot.
struct ExrLayer {
    int part = 0;
    std::string name;
    std::map<std::string, std::string> channels; ///< Their whole names, by the rest in lower case.
    bool is_finished_picture = false;            ///< By its name, rather than one pass of a render.

    /// The whole name, or empty.
    std::string channel(const std::string& brief, const std::string& spelt_out) const {
        for (const std::string& wanted : {brief, spelt_out})
            if (const auto found = channels.find(wanted); found != channels.end()) return found->second;
        return "";
    }
    std::array<std::string, 3> colors() const {
        return {channel("r", "red"), channel("g", "green"), channel("b", "blue")};
    }
    /// Beside an X, a Y is a coordinate.
    std::string luminance() const { return channels.contains("x") ? "" : channel("y", "luminance"); }
};

bool names_finished_picture(const std::string& name) {
    const std::string last = in_lower_case(name.substr(name.rfind('.') + 1));
    constexpr std::array<std::string_view, 6> usual{"", "combined", "beauty", "rgb", "rgba", "color"};
    return std::ranges::find(usual, last) != usual.end();
}

std::vector<ExrLayer> layers_of(const Imf::MultiPartInputFile& file) {
    std::vector<ExrLayer> layers;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        if (header.hasType() && Imf::isDeepData(header.type()) && file.parts() > 1) continue;
        std::map<std::string, ExrLayer> by_name;
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
            const std::string whole = channel.name();
            const std::size_t dot = whole.rfind('.');
            const std::string name = dot == std::string::npos ? "" : whole.substr(0, dot);
            by_name[name].channels[in_lower_case(whole.substr(dot + 1))] = whole;
        }
        const std::string part_name = file.parts() > 1 && header.hasName() ? header.name() : "";
        for (auto& [name, layer] : by_name)
            layers.push_back(
                {part, name, std::move(layer.channels), names_finished_picture(name.empty() ? part_name : name)});
    }
    return layers;
}

/// How surely a layer is the picture. At 0 it cannot be.
int likelihood(const ExrLayer& layer) {
    const auto absent = std::ranges::count(layer.colors(), "");
    if (absent > 0 && layer.luminance().empty()) return absent < 3 ? 1 : 0;
    return 2 + (absent == 0 ? 1 : 0) + (layer.is_finished_picture ? 2 : 0);
}

class ExrBytes final : public Imf::IStream {
public:
    ExrBytes(std::string_view bytes, std::string_view name) : IStream(std::string(name).c_str()), bytes_(bytes) {}

    std::string_view bytes() const { return bytes_; }

    bool read(char* out, int count) override {
        if (count < 0 || at_ > bytes_.size() || bytes_.size() - at_ < static_cast<std::size_t>(count))
            throw Iex::InputExc("The file ends too soon.");
        at_ += bytes_.copy(out, count, at_);
        return at_ < bytes_.size();
    }
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t position) override { at_ = position; }

private:
    std::string_view bytes_;
    std::uint64_t at_ = 0;
};

/// Reads one row of the picture into the pixels that it was made with.
using RowReader = std::function<void(int y)>;

RowReader rows_of_channels(Imf::MultiPartInputFile& file, const ExrLayer& layer,
                           const std::array<std::string, 3>& names, std::span<Imf::Rgba> row) {
    const int left = file.header(layer.part).dataWindow().min.x;
    const std::array<half*, 3> firsts{&row[0].r, &row[0].g, &row[0].b};
    Imf::FrameBuffer buffer;
    for (std::size_t i = 0; i < names.size(); ++i) {
        char* at_zero = reinterpret_cast<char*>(firsts[i]) - std::ptrdiff_t{left} * std::ptrdiff_t{sizeof(Imf::Rgba)};
        if (!names[i].empty()) buffer.insert(names[i], Imf::Slice(Imf::HALF, at_zero, sizeof(Imf::Rgba), 0));
    }
    Imf::InputPart part(file, layer.part);
    part.setFrameBuffer(buffer);
    return [part](int y) mutable { part.readPixels(y); };
}

RowReader rows_of_luminance_and_chroma(ExrBytes& stream, const ExrLayer& layer, std::span<Imf::Rgba> row) {
    const auto file = std::make_shared<Imf::RgbaInputFile>(stream, layer.name);
    file->setFrameBuffer(row.data() - file->dataWindow().min.x, 1, 0);
    return [file](int y) { file->readPixels(y); };
}

Result<HdrImage> read_layer(const ExrBytes& stream, Imf::MultiPartInputFile& file, const ExrLayer& layer) {
    const Imath::Box2i window = file.header(layer.part).dataWindow();
    const std::int64_t width = std::int64_t{window.max.x} - window.min.x + 1;
    const std::int64_t height = std::int64_t{window.max.y} - window.min.y + 1;
    if (auto fits = check_image_size(width, height, stream.fileName()); !fits) return fail(fits.error());
    HdrImage image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    std::vector<Imf::Rgba> row(image.width, Imf::Rgba(0, 0, 0));

    const bool has_luminance = !layer.luminance().empty() && std::ranges::count(layer.colors(), "") > 0;
    // OpenEXR turns chroma into colours only in a file's first part.
    const bool has_chroma = has_luminance && layer.channels.contains("ry") && layer.part == 0;
    ExrBytes again(stream.bytes(), stream.fileName());
    const RowReader read_row =
        has_chroma
            ? rows_of_luminance_and_chroma(again, layer, row)
            : rows_of_channels(file, layer,
                               has_luminance ? std::array<std::string, 3>{layer.luminance()} : layer.colors(), row);
    for (int y = window.min.y; y <= window.max.y; ++y) {
        read_row(y);
        for (const Imf::Rgba& pixel : row) {
            const vec3 radiance = has_luminance && !has_chroma ? vec3(float{pixel.r}) : vec3(pixel.r, pixel.g, pixel.b);
            // A sun brighter than half precision reads as infinite.
            image.pixels.push_back(glm::min(finite_radiance(radiance), vec3(HALF_MAX)));
        }
    }
    return image;
}

tl::unexpected<Error> no_colors(std::string_view name, const std::vector<ExrLayer>& layers) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> names;
    for (const ExrLayer& layer : layers)
        for (const auto& [rest, whole] : layer.channels)
            if (names.size() < most_listed) names.push_back(whole);
    return fail("bad-image",
                fmt::format("{} has no colour or luminance among its channels ({}). Export it with R, G and B.", name,
                            fmt::join(names, ", ")));
}

} // namespace

Result<HdrImage> decode_exr_colors(std::string_view bytes, std::string_view name) {
    try {
        ExrBytes stream(bytes, name);
        Imf::MultiPartInputFile file(stream);
        const std::vector<ExrLayer> layers = layers_of(file);
        const auto best = std::ranges::max_element(layers, {}, likelihood);
        if (best == layers.end() || likelihood(*best) == 0) return no_colors(name, layers);
        return read_layer(stream, file, *best);
    } catch (const std::exception& error) {
        return fail("bad-image", fmt::format("{} cannot be decoded ({}). Export it again.", name, error.what()));
    }
}

} // namespace fold
