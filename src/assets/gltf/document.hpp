#pragma once

#include "core/json_field.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace fold::gltf {

/// An accessor's elements, one after another.
struct Numbers {
    std::size_t width = 1;
    std::vector<float> values;

    std::size_t count() const { return values.size() / width; }

    /// Components that the element lacks keep their values from `vector`.
    template <class Vector>
    Vector get(std::size_t index, Vector vector) const {
        for (int i = 0; i < std::min(Vector::length(), static_cast<int>(width)); ++i)
            vector[i] = values[index * width + static_cast<std::size_t>(i)];
        return vector;
    }
};

/// What becomes of a number that is not finite, or is beyond `largest_asset_number`.
enum class Gaps { refused, left_as_nan };

/// A glTF file's JSON and bytes. Every range is checked, and a fault throws a `Failure`.
class Document {
public:
    Document(std::string bytes, std::filesystem::path folder);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    JsonField operator[](std::string_view key) const { return root_[key]; }

    /// The bytes of the buffer view that `index` names.
    std::string_view view(const JsonField& index);
    /// The accessor that `index` names, whose elements must have from `fewest` to `most` components.
    const Numbers& numbers(const JsonField& index, std::size_t fewest, std::size_t most, Gaps gaps = Gaps::refused);
    std::vector<std::uint32_t> indices(const JsonField& index);

    /// The file that a URI names, which is noted in `files`, or nothing for a data URI.
    std::optional<std::filesystem::path> file_of(const JsonField& uri);

    /// Accounts for numbers about to be made, so that a small file cannot ask for unbounded work.
    void spend(std::size_t numbers, const JsonField& cause);

    std::set<std::string> files;
    std::set<std::string> warnings;

private:
    std::string_view buffer(const JsonField& index);
    std::string_view slice(const JsonField& range);
    template <class T>
    std::vector<T> read(const JsonField& accessor, std::size_t width, Gaps gaps);

    std::string bytes_;
    std::filesystem::path folder_;
    JsonField root_;
    std::string_view binary_chunk_;
    std::map<std::string, std::string> loaded_; ///< By the place in the JSON.
    std::map<std::pair<std::string, Gaps>, Numbers> accessors_;
    std::size_t bytes_read_ = 0;
    std::size_t spent_ = 0;
};

/// The code of a refusal that is the fault of the model's own content.
inline constexpr const char* bad_model = "bad-model";
inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{2} << 30;

std::string decode_data_uri(const JsonField& uri);

/// What an accessor's stored components are multiplied by: 1 unless it is normalised.
double component_scale(const JsonField& accessor);
/// The difference between neighbouring values of an accessor of whole numbers, or 0 for one of floats.
double component_step(const JsonField& accessor);

} // namespace fold::gltf
