#include "core/json_field.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace fold {
namespace {

constexpr int max_dumped_depth = 64;

bool deeper_than(const Json& value, int depth) {
    if (!value.is_structured()) return false;
    return depth == 0 ||
           std::any_of(value.begin(), value.end(), [&](const Json& inner) { return deeper_than(inner, depth - 1); });
}

} // namespace

JsonField JsonField::parse(std::string_view text, const char* code, double largest) {
    const auto value = std::make_shared<Json>();
    JsonNotes notes;
    if (!parse_json(std::string(text), *value, notes))
        throw Failure(code, fmt::format("its JSON is broken on line {}: {}", notes.failed_line, notes.failed_because));
    JsonField root;
    root.value_ = value;
    root.code_ = code;
    root.largest_ = largest;
    return root;
}

JsonField JsonField::child(const Json* value, std::string path) const {
    JsonField field;
    if (value != nullptr && !value->is_null()) field.value_ = {value_, value};
    field.path_ = std::move(path);
    field.code_ = code_;
    field.largest_ = largest_;
    return field;
}

JsonField JsonField::operator[](std::string_view key) const {
    std::string path = path_.empty() ? std::string(key) : fmt::format("{}.{}", path_, key);
    if (!value_) return child(nullptr, std::move(path));
    if (!value_->is_object()) refuse_type("an object");
    const auto found = value_->find(key);
    return child(found == value_->end() ? nullptr : &*found, std::move(path));
}

JsonField JsonField::at(std::size_t index) const {
    return child(index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", path_, index));
}

std::size_t JsonField::size() const {
    if (value_ && !value_->is_array()) refuse_type("a list");
    return value_ ? value_->size() : 0;
}

std::vector<JsonField> JsonField::items() const {
    std::vector<JsonField> fields;
    for (std::size_t index = 0; index < size(); ++index) fields.push_back(at(index));
    return fields;
}

std::vector<std::pair<std::string, JsonField>> JsonField::members() const {
    std::vector<std::pair<std::string, JsonField>> fields;
    if (!value_) return fields;
    if (!value_->is_object()) refuse_type("an object");
    for (const auto& member : value_->get_ref<const Json::object_t&>())
        fields.emplace_back(member.first, (*this)[member.first]);
    return fields;
}

bool JsonField::is_boolean() const {
    return value_ && value_->is_boolean();
}

bool JsonField::is_number() const {
    return value_ && value_->is_number();
}

bool JsonField::is_text() const {
    return value_ && value_->is_string();
}

bool JsonField::is_list() const {
    return value_ && value_->is_array();
}

double JsonField::number() const {
    if (!is_number()) refuse_type("a number");
    const auto value = value_->get<double>();
    if (std::abs(value) > largest_) refuse(fmt::format("is {}, and the limit is {:g}", value, largest_));
    return value;
}

float JsonField::clamped(float otherwise, float low, float high) const {
    return std::clamp(static_cast<float>(number(otherwise)), low, high);
}

std::size_t JsonField::below(std::size_t limit) const {
    const double value = number();
    if (value < 0 || value != std::floor(value) || value >= static_cast<double>(limit))
        refuse(fmt::format("is {}, and must be a whole number below {}", value, limit));
    return static_cast<std::size_t>(value);
}

bool JsonField::flag(bool otherwise) const {
    if (value_ && !value_->is_boolean()) refuse_type("true or false");
    return value_ ? value_->get<bool>() : otherwise;
}

const std::string& JsonField::text() const {
    if (!is_text()) refuse_type("a string");
    return value_->get_ref<const std::string&>();
}

std::size_t JsonField::choice(const std::vector<std::string_view>& names, std::size_t otherwise) const {
    if (!value_) return otherwise;
    const auto found = std::find(names.begin(), names.end(), text());
    if (found == names.end())
        refuse(fmt::format("is \"{:.80}\", and must be one of: {}", text(), fmt::join(names, ", ")));
    return static_cast<std::size_t>(found - names.begin());
}

void JsonField::expect_size(std::size_t count) const {
    if (size() != count) refuse(fmt::format("has {} items, and must have {}", size(), count));
}

std::string JsonField::dump() const {
    if (!value_) return {};
    if (deeper_than(*value_, max_dumped_depth)) refuse(fmt::format("is nested more than {} deep", max_dumped_depth));
    return value_->dump();
}

void JsonField::refuse(std::string_view cause) const {
    throw Failure(code_, fmt::format("{} {}", path_.empty() ? "its JSON" : path_, cause));
}

void JsonField::refuse_type(std::string_view wanted) const {
    if (!value_) refuse(fmt::format("is missing, and must be {}", wanted));
    refuse(fmt::format("must be {}, not a JSON {}", wanted, value_->type_name()));
}

} // namespace fold
