#pragma once

#include "core/failure.hpp"
#include "core/json.hpp"

#include <foldspace/core/math.hpp>

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace fold {

/// A place in a JSON document, which may hold nothing. Asking for the wrong type throws a `Failure` that names the
/// place.
class JsonField {
public:
    /// As `parse_json`. Every failure carries `code`, which must outlive the fields. No number may be past `largest`.
    static JsonField parse(std::string_view text, const char* code, double largest);

    /// False where the key is absent or null.
    explicit operator bool() const { return value_ != nullptr; }
    const std::string& path() const { return path_; }

    JsonField operator[](std::string_view key) const;
    /// The item of this list that `index` names.
    JsonField operator[](const JsonField& index) const { return at(index.below(size())); }
    JsonField at(std::size_t index) const;
    /// An absent list or object is empty.
    std::size_t size() const;
    std::vector<JsonField> items() const;
    std::vector<std::pair<std::string, JsonField>> members() const;

    bool is_boolean() const;
    bool is_number() const;
    bool is_text() const;
    bool is_list() const;

    double number() const;
    double number(double otherwise) const { return *this ? number() : otherwise; }
    float clamped(float otherwise, float low, float high) const;
    /// A whole number from 0 up to, but not including, `limit`.
    std::size_t below(std::size_t limit) const;
    std::size_t below(std::size_t limit, std::size_t otherwise) const { return *this ? below(limit) : otherwise; }
    bool flag(bool otherwise) const;
    const std::string& text() const;
    std::string text(std::string_view otherwise) const { return *this ? text() : std::string(otherwise); }
    /// The position of this text among `names`.
    std::size_t choice(const std::vector<std::string_view>& names, std::size_t otherwise) const;

    template <int N, class T>
    glm::vec<N, T> vector(glm::vec<N, T> otherwise) const {
        if (!*this) return otherwise;
        expect_size(N);
        for (int i = 0; i < N; ++i) otherwise[i] = static_cast<T>(at(static_cast<std::size_t>(i)).number());
        return otherwise;
    }
    void expect_size(std::size_t count) const;

    /// As JSON, or empty where there is nothing.
    std::string dump() const;

    /// `cause` continues a sentence whose subject is this place.
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    JsonField child(const Json* value, std::string path) const;
    [[noreturn]] void refuse_type(std::string_view wanted) const;

    std::shared_ptr<const Json> value_;
    std::string path_;
    const char* code_ = "";
    double largest_ = 0;
};

} // namespace fold
