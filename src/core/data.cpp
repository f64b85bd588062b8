#include <foldspace/core/data.hpp>

#include "core/json.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace fold {

/// Reaches the JSON behind a `Data`, which the public header does not name.
struct Data::State {
    static Data holding(Json json) {
        Data data;
        data.json_ = std::make_shared<Json>(std::move(json));
        return data;
    }

    static Data part_of(const Data& whole, const Json* part) {
        Data data;
        if (part != nullptr) data.json_ = {whole.json_, const_cast<Json*>(part)};
        return data;
    }

    static const Json& read(const Data& data) {
        static const Json null;
        return data.json_ ? *static_cast<const Json*>(data.json_.get()) : null;
    }

    /// The value to change, which nothing else shares, and which has that type.
    static Json& write(Data& data, Json::value_t type) {
        if (read(data).type() != type)
            data = holding(Json(type));
        else if (data.json_.use_count() > 1)
            data = holding(read(data));
        return *static_cast<Json*>(data.json_.get());
    }
};

Data::Data(bool value) : Data(State::holding(value)) {}
Data::Data(double number) : Data(State::holding(number)) {}
Data::Data(const char* text) : Data(State::holding(text)) {}
Data::Data(const std::string& text) : Data(State::holding(text)) {}
Data::Data(const dvec3& vector) : Data(State::holding(Json::array({vector.x, vector.y, vector.z}))) {}

Data Data::whole(std::int64_t number) {
    return State::holding(number);
}

Data Data::list(const std::vector<Data>& items) {
    Data made = State::holding(Json::array());
    for (const Data& item : items) made.append(item);
    return made;
}

Data Data::object() {
    return State::holding(Json::object());
}

Result<Data> Data::parse(std::string json) {
    Json value;
    if (const Result<> parsed = parse_json(std::move(json), value); !parsed) return fail(parsed.error());
    return State::holding(std::move(value));
}

std::string Data::to_json() const {
    std::string json;
    write_json(json, State::read(*this));
    return json;
}

bool Data::is_null() const {
    return State::read(*this).is_null();
}

bool Data::is_list() const {
    return State::read(*this).is_array();
}

bool Data::is_object() const {
    return State::read(*this).is_object();
}

std::optional<bool> Data::boolean() const {
    const Json& json = State::read(*this);
    return json.is_boolean() ? std::optional(json.get<bool>()) : std::nullopt;
}

std::optional<double> Data::number() const {
    const Json& json = State::read(*this);
    return json.is_number() ? std::optional(json.get<double>()) : std::nullopt;
}

std::optional<std::int64_t> Data::integer() const {
    const Json& json = State::read(*this);
    if (json.is_number_unsigned() && json.get<std::uint64_t>() > INT64_MAX) return std::nullopt;
    if (json.is_number_integer()) return json.get<std::int64_t>();
    constexpr double past_the_largest = 0x1p63;
    const double real = number().value_or(past_the_largest);
    if (real != std::floor(real) || std::abs(real) >= past_the_largest) return std::nullopt;
    return static_cast<std::int64_t>(real);
}

std::optional<std::string> Data::text() const {
    const Json& json = State::read(*this);
    return json.is_string() ? std::optional(json.get<std::string>()) : std::nullopt;
}

std::optional<dvec3> Data::vector3() const {
    if (size() != 3) return std::nullopt;
    dvec3 vector;
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> each = (*this)[axis].number();
        if (!each) return std::nullopt;
        vector[axis] = *each;
    }
    return vector;
}

std::size_t Data::size() const {
    const Json& json = State::read(*this);
    return json.is_structured() ? json.size() : 0;
}

std::vector<std::string> Data::keys() const {
    std::vector<std::string> found;
    if (!is_object()) return found;
    for (const auto& entry : State::read(*this).get_ref<const Json::object_t&>()) found.push_back(entry.first);
    return found;
}

Data Data::operator[](std::string_view key) const {
    return State::part_of(*this, member(State::read(*this), key));
}

Data Data::operator[](std::size_t index) const {
    return State::part_of(*this, is_list() && index < size() ? &State::read(*this)[index] : nullptr);
}

void Data::set(std::string_view key, const Data& value) {
    // Copied first, since the value may be this one.
    Json copy = State::read(value);
    State::write(*this, Json::value_t::object)[std::string(key)] = std::move(copy);
}

void Data::remove(std::string_view key) {
    if (is_object()) State::write(*this, Json::value_t::object).erase(std::string(key));
}

void Data::append(const Data& item) {
    Json copy = State::read(item);
    State::write(*this, Json::value_t::array).push_back(std::move(copy));
}

bool Data::operator==(const Data& other) const {
    return State::read(*this) == State::read(other);
}

} // namespace fold
