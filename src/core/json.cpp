#include "core/json.hpp"

#include "core/jobs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

// Error "bad-json": The text is not JSON.
// Error "too-deep": JSON, objects or instances are nested past their limit.

namespace fold {
namespace {

constexpr std::size_t longest_shown = 80;
constexpr std::size_t most_repeated_keys = 100;
constexpr std::size_t most_reused_members = 32;

/// The index of the last character of the comment at `at`, or `at` if there is none or it never ends.
std::size_t end_of_comment(const std::string& text, std::size_t at) {
    if (text[at + 1] == '/') return std::min(text.find_first_of("\r\n", at), text.size() - 1);
    const std::size_t end = text[at + 1] == '*' ? text.find("*/", at + 2) : std::string::npos;
    return end == std::string::npos ? at : end + 1;
}

/// A quick look, which takes no notice of quotes. It is true of every text with a comment or a trailing comma.
bool may_be_loose(const std::string& text) {
    constexpr const char* telling = "]}/";
    for (const char* at = std::strpbrk(text.c_str(), telling); at != nullptr; at = std::strpbrk(at + 1, telling)) {
        if (*at == '/') {
            if (at[1] == '/' || at[1] == '*') return true;
            continue;
        }
        const std::string_view before(text.data(), at);
        const std::size_t last = before.find_last_not_of(" \n\r\t");
        if (last != std::string_view::npos && before[last] == ',') return true;
    }
    return false;
}

/// Blanks each comma that only ends a list, which the parser would refuse. Returns whether the text has comments.
bool blank_trailing_commas(std::string& text) {
    bool has_comments = false;
    std::size_t last = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t') continue;
        if (letter == '/') {
            const std::size_t end = end_of_comment(text, at);
            if (end == at) break;
            has_comments = true;
            at = end;
            continue;
        }
        if (letter == '"')
            for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
        if ((letter == '}' || letter == ']') && text[last] == ',') text[last] = ' ';
        last = at;
    }
    return has_comments;
}

/// Lets the parser's position be read while it runs.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char** at;

    reference operator*() const { return **at; }
    Cursor& operator++() {
        ++*at;
        return *this;
    }
    bool operator==(const Cursor& other) const { return *at == *other.at; }
};

/// Hands a stream's items over in batches. A worker takes one batch while the parser fills the other.
class ItemRelay {
public:
    explicit ItemRelay(const JsonStream& stream) : stream_(stream) {}

    /// Where the next item goes. It may still hold an old one.
    Json& begin_item(int line) {
        if (filled_ == filling_.size()) filling_.emplace_back();
        filling_[filled_].line = line;
        return filling_[filled_].value;
    }

    void end_item() {
        if (++filled_ < items_a_batch) return;
        wait();
        filling_.swap(taking_);
        filled_ = 0;
        job_.emplace([this] { return hand_over(taking_); });
    }

    void finish() {
        wait();
        hand_over(std::span(filling_).first(filled_));
    }

private:
    static constexpr std::size_t items_a_batch = 1024;

    struct Item {
        Json value;
        int line = 0;
    };

    bool hand_over(std::span<const Item> items) const {
        for (const Item& item : items) stream_.take(item.value, item.line);
        return true;
    }

    void wait() {
        if (job_) job_->take();
        job_.reset();
    }

    const JsonStream& stream_;
    std::vector<Item> filling_;
    std::size_t filled_ = 0;
    std::vector<Item> taking_;
    std::optional<BackgroundJob<bool>> job_;
};

/// Builds a value over whatever was in its place. A stream's items are much alike, so most need no new memory.
class Builder final : public nlohmann::json_sax<Json> {
public:
    Builder(const std::string& text, Json& root, JsonNotes& notes, const JsonStream& stream)
        : at_(text.data()), end_(at_ + text.size()), counted_(at_), root_(root), notes_(notes), stream_(stream),
          relay_(stream) {}

    Result<> parse() {
        const bool parsed = Json::sax_parse(Cursor{&at_}, Cursor{&end_}, this, Json::input_format_t::json, true, true);
        relay_.finish();
        if (!parsed) return fail(error_);
        // The parser takes a zero byte for the end of its input.
        if (std::all_of(at_, end_, [](char letter) { return letter == '\0'; })) return {};
        refuse("bad-json", "the text goes on after a zero byte", "Remove that byte.");
        return fail(error_);
    }

    bool null() override { return leaf(nullptr); }
    bool boolean(bool value) override { return leaf(value); }
    bool number_integer(number_integer_t value) override { return leaf(value); }
    bool number_unsigned(number_unsigned_t value) override { return leaf(value); }
    bool number_float(number_float_t value, const string_t&) override { return leaf(value); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Json::value_t::object); }
    bool start_array(std::size_t) override { return open(Json::value_t::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool string(string_t& value) override {
        Json& place = next_place();
        if (place.is_string())
            place.get_ref<string_t&>() = value;
        else
            place = value;
        return finish_value();
    }

    bool key(string_t& name) override {
        if (open_.size() == 1) top_key_ = name;
        if (open_.size() == 1) notes_.lines[name] = line();
        if (open_.size() == 2) notes_.lines[top_key_ + "/" + name] = line();
        const auto [entry, added] = open_.back().value->get_ref<Json::object_t&>().try_emplace(name);
        const bool is_repeated = !added && !claim_leftover(entry);
        if (is_repeated && notes_.repeated_keys.size() < most_repeated_keys)
            notes_.repeated_keys.emplace_back(name, line());
        next_member_ = &entry->second;
        return true;
    }

    bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
        std::string cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
        // What the parser last read can run back over many lines, and the line number says more.
        if (const std::size_t quote = cause.find("; last read"); quote != std::string::npos) cause.erase(quote);
        cause.resize(std::min(cause.size(), 2 * longest_shown));
        return refuse("bad-json", cause,
                      "Look for a missing comma, straight quote or bracket here or just above; JSON has no NaN or "
                      "Infinity, a backslash is written twice, and the file must be UTF-8.");
    }

private:
    using Member = Json::object_t::iterator;

    /// A list or an object that has begun.
    struct Open {
        Json* value;
        std::size_t length;         ///< Of a list, so far.
        std::size_t first_leftover; ///< Of an object.
    };

    /// The line of the last character read.
    int line() {
        for (; counted_ + 1 < at_; ++counted_)
            if (*counted_ == '\n' || (*counted_ == '\r' && counted_[1] != '\n')) ++line_;
        return line_;
    }

    bool refuse(const char* code, const std::string& cause, const char* cure) {
        notes_.failed_line = line();
        notes_.failed_because = cause;
        error_ = {code, fmt::format("This cannot be read as JSON: {}. {}", cause, cure)};
        return false;
    }

    bool in_stream() const {
        return stream_.take && open_.size() == 2 && open_[1].value->is_array() && top_key_ == stream_.key;
    }

    /// Returns whether a member was only left over from the value that had this place before.
    bool claim_leftover(Member member) {
        const auto first = leftovers_.begin() + static_cast<std::ptrdiff_t>(open_.back().first_leftover);
        const auto found = std::find(first, leftovers_.end(), member);
        if (found == leftovers_.end()) return false;
        *found = leftovers_.back();
        leftovers_.pop_back();
        return true;
    }

    Json& next_place() {
        if (open_.empty()) return root_;
        if (in_stream()) return relay_.begin_item(line());
        Open& holder = open_.back();
        if (holder.value->is_object()) return *next_member_;
        auto& items = holder.value->get_ref<Json::array_t&>();
        if (holder.length == items.size()) items.emplace_back();
        return items[holder.length++];
    }

    bool finish_value() {
        if (in_stream()) relay_.end_item();
        return true;
    }

    bool leaf(Json value) {
        next_place().swap(value);
        return finish_value();
    }

    bool open(Json::value_t type) {
        if (open_.size() == max_json_depth)
            return refuse("too-deep", fmt::format("lists and objects are nested more than {} deep", max_json_depth),
                          "Flatten them.");
        Json& place = next_place();
        if (place.type() != type || place.size() > most_reused_members) place = Json(type);
        open_.push_back({&place, 0, leftovers_.size()});
        if (!place.is_object()) return true;
        auto& members = place.get_ref<Json::object_t&>();
        for (auto member = members.begin(); member != members.end(); ++member) leftovers_.push_back(member);
        return true;
    }

    bool close() {
        const Open& closed = open_.back();
        if (closed.value->is_array()) closed.value->get_ref<Json::array_t&>().resize(closed.length);
        for (; leftovers_.size() > closed.first_leftover; leftovers_.pop_back())
            closed.value->get_ref<Json::object_t&>().erase(leftovers_.back());
        open_.pop_back();
        return finish_value();
    }

    const char* at_;
    const char* end_;
    const char* counted_;
    int line_ = 1;
    Json& root_;
    JsonNotes& notes_;
    const JsonStream& stream_;
    ItemRelay relay_;
    std::vector<Open> open_;
    std::vector<Member> leftovers_; ///< The old members of the open objects that the text has not named yet.
    Json* next_member_ = nullptr;
    std::string top_key_;
    Error error_;
};

std::string cut_short(std::string text) {
    if (text.size() <= longest_shown) return text;
    std::size_t end = longest_shown;
    const auto continues_a_letter = [](char byte) { return (byte & 0xC0) == 0x80; };
    while (continues_a_letter(text[end])) --end;
    return text.substr(0, end) + "…";
}

} // namespace

Result<> parse_json(std::string text, Json& value, JsonNotes& notes, const JsonStream& stream) {
    notes.has_comments = may_be_loose(text) && blank_trailing_commas(text);
    return Builder(text, value, notes, stream).parse();
}

Result<> parse_json(std::string text, Json& value) {
    JsonNotes ignored;
    return parse_json(std::move(text), value, ignored);
}

const Json* member(const Json& object, std::string_view key) {
    const auto found = object.find(key);
    return found == object.end() ? nullptr : &*found;
}

void write_json(std::string& out, const Json& value) {
    if (value.is_object()) {
        out += '{';
        for (const auto& [key, each] : value.get_ref<const Json::object_t&>()) {
            write_key(out, key);
            write_json(out, each);
        }
        out += '}';
    } else if (value.is_array()) {
        out += '[';
        for (const Json& each : value) {
            if (out.back() != '[') out += ", ";
            write_json(out, each);
        }
        out += ']';
    } else {
        out += value.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
}

void write_text(std::string& out, std::string_view text) {
    const auto plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    if (std::all_of(text.begin(), text.end(), plain))
        out.append(1, '"').append(text).append(1, '"');
    else
        write_json(out, Json(text));
}

void write_number(std::string& out, double number) {
    out += std::isfinite(number) ? fmt::format("{}", number + 0.0) : "null";
}

void write_number(std::string& out, float number) {
    out += std::isfinite(number) ? fmt::format("{}", number + 0.0F) : "null";
}

void write_key(std::string& out, std::string_view key) {
    if (out.back() != '{') out += ", ";
    write_text(out, key);
    out += ": ";
}

std::string shown(const Json& value) {
    std::string text;
    write_json(text, value);
    return cut_short(std::move(text));
}

std::string spelt_out(std::string_view text) {
    return cut_short(Json(text).dump(-1, ' ', true, Json::error_handler_t::replace));
}

std::string in_quotes(std::string_view text) {
    std::string quoted;
    write_text(quoted, text);
    return cut_short(std::move(quoted));
}

} // namespace fold
