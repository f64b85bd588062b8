#pragma once

#include <foldspace/core/math.hpp>
#include <foldspace/core/result.hpp>

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace fold {

/// A JSON value, such as an object's `data`. It is cheap to copy, and changing a copy leaves the original as it was.
/// Reading never fails: what is absent is null, and what has another type gives nothing.
///
///     Data data = data_of(scene, chest);
///     data.set("coins", data["coins"].integer().value_or(0) + 1);
///     set_data(scene, chest, data);
class Data {
public:
    /// Null.
    Data() = default;
    Data(bool value);
    /// A number that is not finite is saved as null.
    Data(double number);
    template <std::integral Whole>
    Data(Whole number) : Data(whole(static_cast<std::int64_t>(number))) {}
    Data(const char* text);
    Data(const std::string& text);
    /// A list of three numbers.
    Data(const dvec3& vector);

    static Data list(const std::vector<Data>& items = {});
    static Data object();
    /// Takes what a level file may hold, comments too. Fails with "bad-json" or "too-deep".
    static Result<Data> parse(std::string json);
    std::string to_json() const;

    bool is_null() const;
    bool is_list() const;
    bool is_object() const;
    std::optional<bool> boolean() const;
    std::optional<double> number() const;
    /// A whole number, with all its digits.
    std::optional<std::int64_t> integer() const;
    std::optional<std::string> text() const;
    std::optional<dvec3> vector3() const;

    /// The items of a list, or the members of an object. Anything else has none.
    std::size_t size() const;
    /// An object's keys, in alphabetical order.
    std::vector<std::string> keys() const;
    Data operator[](std::string_view key) const;
    Data operator[](std::size_t index) const;

    /// Anything but an object first becomes an empty one.
    void set(std::string_view key, const Data& value);
    void remove(std::string_view key);
    /// Anything but a list first becomes an empty one.
    void append(const Data& item);

    bool operator==(const Data& other) const;

    /// The library's own.
    struct State;

private:
    static Data whole(std::int64_t number);

    std::shared_ptr<void> json_; ///< Null stands for null. It may point into the value that this was read from.
};

} // namespace fold
