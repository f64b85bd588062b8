#include "assets/gltf/document.hpp"

#include "assets/gltf/glb.hpp"
#include "assets/gltf/meshopt.hpp"
#include "assets/numbers.hpp"
#include "core/files.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <cstring>

namespace fold::gltf {
namespace {

constexpr std::size_t max_size = std::size_t{1} << 32;

// What a model may unpack to.
constexpr std::size_t free_numbers = std::size_t{1} << 24;
constexpr std::size_t numbers_a_byte = 256;
constexpr std::size_t max_numbers = std::size_t{1} << 31;

template <class T>
T load(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

struct Component {
    std::size_t bytes;
    double largest;
    double (*read)(const char*);
};

template <class T>
Component component() {
    return {sizeof(T), std::is_integral_v<T> ? static_cast<double>(std::numeric_limits<T>::max()) : 1.0,
            [](const char* bytes) { return static_cast<double>(load<T>(bytes)); }};
}

Component component_of(const JsonField& holder) {
    switch (holder["componentType"].below(max_size)) {
    case 5120: return component<std::int8_t>();
    case 5121: return component<std::uint8_t>();
    case 5122: return component<std::int16_t>();
    case 5123: return component<std::uint16_t>();
    case 5125: return component<std::uint32_t>();
    case 5126: return component<float>();
    default: holder["componentType"].refuse("is not one of glTF's component types");
    }
}

std::size_t width_of(const JsonField& accessor, std::size_t fewest, std::size_t most) {
    constexpr std::array<std::size_t, 6> widths{1, 2, 3, 4, 16, 0};
    const std::size_t width = widths[accessor["type"].choice({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"}, 5)];
    if (width < fewest || width > most)
        accessor["type"].refuse(fmt::format("has {} components, where its use needs {}", width, fewest));
    return width;
}

/// The bytes of a view from a holder's offset on, once `count` elements are known to fit in them.
const char* elements_in(std::string_view view, const JsonField& holder, std::size_t count, std::size_t stride,
                        std::size_t element) {
    const std::size_t offset = holder["byteOffset"].below(max_size, 0);
    const std::size_t end = count == 0 ? offset : offset + (count - 1) * stride + element;
    if (end > view.size()) holder.refuse(fmt::format("needs {} bytes of a buffer view that has {}", end, view.size()));
    return view.data() + offset;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escape = text[i] == '%' && i + 2 < text.size() &&
                            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
        decoded += escape ? static_cast<char>(byte) : text[i];
        i += escape ? 2 : 0;
    }
    return decoded;
}

} // namespace

double component_scale(const JsonField& accessor) {
    return accessor["normalized"].flag(false) ? 1 / component_of(accessor).largest : 1;
}

double component_step(const JsonField& accessor) {
    return component_of(accessor).largest > 1 ? component_scale(accessor) : 0;
}

std::string decode_data_uri(const JsonField& uri) {
    constexpr std::string_view marker = ";base64,";
    const std::string_view text = uri.text();
    const std::size_t start = text.find(marker);
    if (start == std::string_view::npos) uri.refuse("is a data URI that is not in base64");
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    unsigned bits = 0;
    int bit_count = 0;
    for (const char letter : text.substr(start + marker.size())) {
        if (letter == '=' || letter == '\n' || letter == '\r') continue;
        const std::size_t digit = digits.find(letter);
        if (digit == std::string_view::npos) uri.refuse("has a character that is not base64");
        bits = bits << 6 | static_cast<unsigned>(digit);
        bit_count += 6;
        if (bit_count >= 8) bytes += static_cast<char>(bits >> (bit_count -= 8));
    }
    return bytes;
}

Document::Document(std::string bytes, std::filesystem::path folder)
    : bytes_(std::move(bytes)), folder_(std::move(folder)), bytes_read_(bytes_.size()) {
    std::string_view text = bytes_;
    if (text.starts_with("version https://git-lfs"))
        throw Failure(bad_model, "it is a Git LFS pointer, whose content `git lfs pull` fetches");
    if (text.starts_with("glTF")) {
        const Chunks chunks = split_glb(text);
        text = chunks.json;
        binary_chunk_ = chunks.binary;
    }
    root_ = JsonField::parse(text, bad_model, largest_asset_number);
    const JsonField version = root_["asset"]["version"];
    if (!version.text().starts_with("2.")) version.refuse("is not 2.0");
}

std::optional<std::filesystem::path> Document::file_of(const JsonField& uri) {
    const std::string& text = uri.text();
    if (text.starts_with("data:")) return std::nullopt;
    if (text.find("://") != std::string::npos) uri.refuse("is a URL, and only paths and data URIs are read");
    const std::filesystem::path path = resolve_path(folder_, percent_decoded(text));
    files.insert(path.string());
    return path;
}

void Document::spend(std::size_t numbers, const JsonField& cause) {
    const std::size_t allowed = std::min(free_numbers + numbers_a_byte * bytes_read_, max_numbers);
    spent_ += numbers;
    if (spent_ > allowed)
        cause.refuse(
            fmt::format("unpacks the model to over {} numbers, the limit for its {} bytes", allowed, bytes_read_));
}

std::string_view Document::buffer(const JsonField& index) {
    const JsonField buffer = root_["buffers"][index];
    if (!buffer["uri"] && binary_chunk_.empty()) buffer.refuse("has no URI, and the file has no binary chunk");
    if (!buffer["uri"]) return binary_chunk_;
    const std::optional<std::filesystem::path> file = file_of(buffer["uri"]);
    const std::string key = file ? file->lexically_normal().string() : buffer.path();
    if (!loaded_.contains(key)) {
        loaded_[key] = file ? value_or_throw(read_file(*file, max_file_bytes)) : decode_data_uri(buffer["uri"]);
        bytes_read_ += file ? loaded_[key].size() : 0;
    }
    return loaded_[key];
}

std::string_view Document::slice(const JsonField& range) {
    const std::size_t length = range["byteLength"].below(max_size);
    const std::size_t offset = range["byteOffset"].below(max_size, 0);
    const std::string_view bytes = buffer(range["buffer"]);
    if (offset + length > bytes.size())
        range.refuse(fmt::format("needs {} bytes of a buffer that has {}", offset + length, bytes.size()));
    return bytes.substr(offset, length);
}

std::string_view Document::view(const JsonField& index) {
    const JsonField view = root_["bufferViews"][index];
    const JsonField newer = view["extensions"]["KHR_meshopt_compression"];
    const JsonField packing = newer ? newer : view["extensions"]["EXT_meshopt_compression"];
    if (!packing) return slice(view);
    if (!loaded_.contains(view.path())) loaded_.emplace(view.path(), decode_meshopt(*this, packing, slice(packing)));
    return loaded_[view.path()];
}

template <class T>
std::vector<T> Document::read(const JsonField& accessor, std::size_t width, Gaps gaps) {
    const Component type = component_of(accessor);
    const double scale = component_scale(accessor);
    const std::size_t count = accessor["count"].below(max_size);
    const std::size_t element = width * type.bytes;
    std::size_t stride = element;
    const char* dense = nullptr;
    if (const JsonField index = accessor["bufferView"]) {
        stride = std::max(element, root_["bufferViews"][index]["byteStride"].below(1 << 16, 0));
        dense = elements_in(view(index), accessor, count, stride, element);
    }
    spend(count * width, accessor);
    std::vector<T> values(count * width);
    const double lowest = std::is_integral_v<T> ? 0 : -largest_asset_number;
    const double highest = std::is_integral_v<T> ? UINT32_MAX : largest_asset_number;
    const auto copy = [&](std::size_t index, const char* bytes) {
        for (std::size_t i = 0; i < width; ++i) {
            double value = type.read(bytes + i * type.bytes) * scale;
            if (scale != 1) value = std::max(value, -1.0);
            if (!(value >= lowest && value <= highest)) {
                if (gaps == Gaps::refused) accessor.refuse(fmt::format("holds {} at element {}", value, index));
                value = std::numeric_limits<double>::quiet_NaN();
            }
            values[index * width + i] = static_cast<T>(value);
        }
    };
    for (std::size_t index = 0; dense != nullptr && index < count; ++index) copy(index, dense + index * stride);

    if (const JsonField sparse = accessor["sparse"]) {
        const std::size_t changed = sparse["count"].below(count + 1);
        const JsonField where = sparse["indices"];
        const Component index_type = component_of(where);
        const char* indices =
            elements_in(view(where["bufferView"]), where, changed, index_type.bytes, index_type.bytes);
        const char* changes =
            elements_in(view(sparse["values"]["bufferView"]), sparse["values"], changed, element, element);
        for (std::size_t i = 0; i < changed; ++i) {
            const double index = index_type.read(indices + i * index_type.bytes);
            if (!(index >= 0 && index < static_cast<double>(count)))
                where.refuse(fmt::format("names element {} of {}", index, count));
            copy(static_cast<std::size_t>(index), changes + i * element);
        }
    }
    return values;
}

const Numbers& Document::numbers(const JsonField& index, std::size_t fewest, std::size_t most, Gaps gaps) {
    const JsonField accessor = root_["accessors"][index];
    const std::size_t width = width_of(accessor, fewest, most);
    const std::pair key(accessor.path(), gaps);
    if (!accessors_.contains(key)) accessors_.emplace(key, Numbers{width, read<float>(accessor, width, gaps)});
    return accessors_[key];
}

std::vector<std::uint32_t> Document::indices(const JsonField& index) {
    const JsonField accessor = root_["accessors"][index];
    return read<std::uint32_t>(accessor, width_of(accessor, 1, 1), Gaps::refused);
}

} // namespace fold::gltf
