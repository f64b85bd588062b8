// Lua's matcher backtracks in C, where no hook can stop it. So a match that could take long is first walked here, in
// the same order and with a limit, only to count its steps.
#include "script/lua/sandbox.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <cctype>
#include <cmath>
#include <optional>
#include <vector>

namespace fold::script {
namespace {

/// Lua gives up at this depth too.
constexpr int deepest_match = 200;
/// A match that cannot take more steps than this is not walked.
constexpr double harmless_steps = 1e4;

using ByteSet = std::bitset<256>;

struct PatternItem {
    enum class Kind { byte, open, close, balance, frontier, copy, end };

    Kind kind = Kind::byte;
    ByteSet bytes;
    char repeat = 0; ///< One of "*+-?", or 0.
    char first = 0;  ///< A balance's two bytes, or a copy's digit.
    char last = 0;
    double cost = 1; ///< Lua reads a set's text again for each byte that it tests.
};

ByteSet class_of(unsigned char letter) {
    using Test = int (*)(int);
    constexpr std::string_view letters = "acdglpsuwx";
    const std::array<Test, 10> tests{::isalpha, ::iscntrl, ::isdigit, ::isgraph, ::islower,
                                     ::ispunct, ::isspace, ::isupper, ::isalnum, ::isxdigit};
    const std::size_t which = letters.find(static_cast<char>(std::tolower(letter)));
    ByteSet bytes;
    if (which == std::string_view::npos) return bytes.set(letter);
    for (int byte = 0; byte < 256; ++byte) bytes[byte] = tests.at(which)(byte) != 0;
    return std::isupper(letter) != 0 ? ~bytes : bytes;
}

class PatternReader {
public:
    explicit PatternReader(std::string_view pattern) : rest_(pattern) {}

    /// A pattern that is cut short is read as far as it goes, since Lua stops there with an error.
    std::vector<PatternItem> read() {
        std::vector<PatternItem> items;
        while (!rest_.empty()) {
            const std::size_t before = rest_.size();
            items.push_back(item());
            items.back().cost = static_cast<double>(before - rest_.size());
        }
        return items;
    }

private:
    unsigned char take() {
        if (rest_.empty()) return 0;
        const char byte = rest_.front();
        rest_.remove_prefix(1);
        return static_cast<unsigned char>(byte);
    }

    bool take(std::string_view start) {
        const bool found = rest_.starts_with(start);
        if (found) rest_.remove_prefix(start.size());
        return found;
    }

    ByteSet set() {
        const bool negated = take("^");
        ByteSet bytes;
        do {
            const unsigned char low = take();
            if (low == '%') {
                bytes |= class_of(take());
                continue;
            }
            const bool is_range = !rest_.starts_with("-]") && take("-");
            for (int byte = low, high = is_range ? take() : low; byte <= high; ++byte) bytes.set(byte);
        } while (!rest_.empty() && !take("]"));
        return negated ? ~bytes : bytes;
    }

    PatternItem item() {
        using Kind = PatternItem::Kind;
        if (take("(")) return {.kind = Kind::open};
        if (take(")")) return {.kind = Kind::close};
        if (rest_ == "$" && take("$")) return {.kind = Kind::end};
        if (take("%b"))
            return {.kind = Kind::balance, .first = static_cast<char>(take()), .last = static_cast<char>(take())};
        if (take("%f[")) return {.kind = Kind::frontier, .bytes = set()};
        if (rest_.size() > 1 && rest_[0] == '%' && std::isdigit(rest_[1] & 0xFF) != 0 && take("%"))
            return {.kind = Kind::copy, .first = static_cast<char>(take())};

        PatternItem single;
        if (take("."))
            single.bytes.set();
        else if (take("%"))
            single.bytes = class_of(take());
        else
            single.bytes = take("[") ? set() : ByteSet().set(take());
        if (!rest_.empty() && std::string_view("*+-?").find(rest_.front()) != std::string_view::npos)
            single.repeat = static_cast<char>(take());
        return single;
    }

    std::string_view rest_;
};

class PatternWalk {
public:
    /// Where a match ends. Past the limit or the depth, it ends wherever it is.
    using End = std::optional<std::size_t>;

    PatternWalk(std::string_view text, std::vector<PatternItem> items, double limit)
        : text_(text), items_(std::move(items)), limit_(limit) {}

    double steps() const { return steps_; }
    bool is_over() const { return steps_ > limit_ || is_too_deep_; }

    End match(std::size_t at, std::size_t index = 0, int depth = 0) {
        using Kind = PatternItem::Kind;
        is_too_deep_ = is_too_deep_ || depth > deepest_match;
        if (index == 0) captures_.clear();
        for (; index < items_.size() && !is_over(); ++index) {
            const PatternItem& item = items_[index];
            steps_ += item.cost;
            if (item.kind == Kind::open || item.kind == Kind::close) return capture(at, index, depth);
            if (item.repeat != 0 && accepts(item, at)) return repeat(at, index, depth);
            if (item.repeat != 0 && item.repeat != '+') continue;
            const End next = pass(item, at);
            if (!next) return next;
            at = *next;
        }
        return at;
    }

private:
    struct Capture {
        std::size_t begin = 0;
        End end;
    };

    bool accepts(const PatternItem& item, std::size_t at) const {
        return at < text_.size() && item.bytes[text_[at] & 0xFF];
    }

    End pass(const PatternItem& item, std::size_t at) {
        using Kind = PatternItem::Kind;
        const auto byte_at = [&](std::size_t place) { return place < text_.size() ? text_[place] & 0xFF : 0; };
        switch (item.kind) {
        case Kind::end: return at == text_.size() ? End(at) : End();
        case Kind::frontier: return !item.bytes[byte_at(at - 1)] && item.bytes[byte_at(at)] ? End(at) : End();
        case Kind::balance: return balance(item, at);
        case Kind::copy: return copy(static_cast<std::size_t>(item.first - '1'), at);
        default: return accepts(item, at) ? End(at + 1) : End();
        }
    }

    End balance(const PatternItem& item, std::size_t at) {
        if (at >= text_.size() || text_[at] != item.first) return {};
        for (int open = 1; ++at < text_.size(); ++steps_) {
            if (text_[at] == item.last && --open == 0) return at + 1;
            if (text_[at] != item.last && text_[at] == item.first) ++open;
        }
        return {};
    }

    End copy(std::size_t number, std::size_t at) {
        if (number >= captures_.size()) return {};
        const Capture& copied = captures_[number];
        const std::string_view text = text_.substr(copied.begin, copied.end.value_or(copied.begin) - copied.begin);
        steps_ += static_cast<double>(text.size());
        // A capture of a position equals no text.
        return !text.empty() && text_.substr(at).starts_with(text) ? End(at + text.size()) : End();
    }

    End capture(std::size_t at, std::size_t index, int depth) {
        const std::vector<Capture> before = captures_;
        if (items_[index].kind == PatternItem::Kind::open) {
            captures_.push_back({at});
        } else {
            auto open = captures_.rbegin();
            while (open != captures_.rend() && open->end) ++open;
            if (open != captures_.rend()) open->end = at;
        }
        const End end = match(at, index + 1, depth + 1);
        if (!end) captures_ = before;
        return end;
    }

    End repeat(std::size_t at, std::size_t index, int depth) {
        const PatternItem& item = items_[index];
        const auto rest_from = [&](std::size_t place) {
            steps_ += item.cost;
            return match(place, index + 1, depth + 1);
        };
        if (item.repeat == '-') {
            for (;; ++at)
                if (const End end = rest_from(at); end || !accepts(item, at)) return end;
        }
        const std::size_t fewest = item.repeat == '+' ? at + 1 : at;
        std::size_t most = at + 1;
        for (; item.repeat != '?' && accepts(item, most) && !is_over(); ++most) steps_ += item.cost;
        for (;; --most)
            if (const End end = rest_from(most); end || most == fewest) return end;
    }

    std::string_view text_;
    std::vector<PatternItem> items_;
    std::vector<Capture> captures_;
    double limit_;
    double steps_ = 0;
    bool is_too_deep_ = false;
};

} // namespace

double matching_steps(std::string_view text, std::string_view pattern, bool every_match, double limit) {
    // Each repeat, balance or copy can multiply the steps by the text's length.
    const auto multipliers = std::ranges::count_if(
        pattern, [](char byte) { return std::string_view("*+-?%").find(byte) != std::string_view::npos; });
    const double worst = static_cast<double>(pattern.size() + 1) *
                         std::pow(static_cast<double>(text.size() + 1), static_cast<double>(multipliers + 1));
    if (worst <= harmless_steps) return worst;
    constexpr std::size_t longest_pattern = 1 << 16;
    if (pattern.size() > longest_pattern) return limit + 1;

    const bool anchored = pattern.starts_with('^');
    PatternWalk walk(text, PatternReader(pattern.substr(anchored ? 1 : 0)).read(), limit);
    for (std::size_t at = 0; at <= text.size() && !walk.is_over();) {
        const PatternWalk::End end = walk.match(at);
        if (anchored || (end && !every_match)) break;
        at = std::max(end.value_or(0), at + 1);
    }
    return walk.steps();
}

} // namespace fold::script
