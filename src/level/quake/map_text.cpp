#include "level/quake/map_text.hpp"

#include "core/json.hpp"

#include <fmt/core.h>

#include <charconv>
#include <sstream>

namespace fold::quake {
namespace {

constexpr std::size_t most_faces = 256;
constexpr double largest_map_number = 1e9;

std::optional<double> number_from(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || !(std::abs(number) <= largest_map_number))
        return std::nullopt;
    return number;
}

/// The bytes of the UTF-8 character that the text starts with, or 0 if it starts with none.
std::size_t character_length(std::string_view text) {
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    if (byte(0) < 0x80) return 1;
    if (byte(0) < 0xC2 || byte(0) > 0xF4) return 0;
    const std::size_t length = byte(0) < 0xE0 ? 2 : (byte(0) < 0xF0 ? 3 : 4);
    unsigned code = byte(0) & (0xFFU >> (length + 1));
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xC0U) != 0x80) return 0;
        code = code << 6U | (byte(at) & 0x3FU);
    }
    const bool is_overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    const bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return is_overlong || is_surrogate || code > 0x10FFFF ? 0 : length;
}

/// Quake marks gold letters by their top bit, so a byte that is not UTF-8 is taken without it.
std::string as_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        if (length > 0)
            result += text.substr(0, length);
        else
            result += static_cast<char>(text.front() & 0x7F);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

class MapParser {
public:
    explicit MapParser(std::string_view text) : rest_(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text) {}

    MapText run() {
        while (!at_end() && !map_.failure) read_entity();
        if (map_.entities.empty() && !map_.failure) map_.failure = {line_, "It has no entities."};
        return std::move(map_);
    }

private:
    static bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

    bool at_end() {
        while (!rest_.empty()) {
            if (rest_.starts_with("//") || rest_.starts_with(';'))
                rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
            else if (is_blank(rest_.front()))
                line_ += consume(1) == "\n" ? 1 : 0;
            else
                return false;
        }
        return true;
    }

    std::string_view consume(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    bool is_next(char sign) { return !at_end() && rest_.front() == sign; }
    bool take(char sign) { return is_next(sign) && !consume(1).empty(); }

    /// Up to a blank, or one of `stops`.
    std::string_view word(std::string_view stops = "") {
        at_end();
        std::size_t length = 0;
        while (length < rest_.size() && !is_blank(rest_[length]) && stops.find(rest_[length]) == std::string_view::npos)
            ++length;
        return consume(length);
    }

    /// It ends on its line. A backslash keeps a quote in it, unless that quote is the last thing on the line.
    std::optional<std::string> quoted() {
        if (!take('"')) return std::nullopt;
        std::string text;
        while (!rest_.empty() && rest_.front() != '\n') {
            const bool keeps_quote =
                rest_.starts_with("\\\"") && rest_.size() > 2 && rest_[2] != '\n' && rest_[2] != '\r';
            if (keeps_quote) consume(1);
            if (!keeps_quote && rest_.front() == '"') {
                consume(1);
                return as_utf8(text);
            }
            text += consume(1);
        }
        return std::nullopt;
    }

    bool read_number(double& number) {
        const std::optional<double> read = number_from(word("()[]}"));
        number = read.value_or(0);
        return read.has_value();
    }

    bool read_vector(dvec3& vector) { return read_number(vector.x) && read_number(vector.y) && read_number(vector.z); }

    bool read_texturing(MapFace& face) {
        if (is_next('[')) {
            face.axes.emplace();
            for (const int axis : {0, 1})
                if (!(take('[') && read_vector((*face.axes)[axis]) && read_number(face.offset[axis]) && take(']')))
                    return false;
        } else if (!(read_number(face.offset.x) && read_number(face.offset.y))) {
            return false;
        }
        if (!(read_number(face.rotation_degrees) && read_number(face.scale.x) && read_number(face.scale.y)))
            return false;
        // Later games add flags.
        for (double flags = 0; !at_end() && !is_next('(') && !is_next('}');)
            if (!read_number(flags)) return false;
        return true;
    }

    bool read_face(MapFace& face) {
        for (dvec3& point : face.points)
            if (!(take('(') && read_vector(point) && take(')'))) return false;
        face.texture = is_next('"') ? quoted().value_or("") : as_utf8(word());
        return read_texturing(face);
    }

    /// A brace counts only if it stands alone, since a texture's name may start with one.
    void skip_block() {
        for (int depth = 1; depth > 0 && !at_end();) {
            const std::string_view next = word();
            depth += (next == "{" ? 1 : 0) - (next == "}" ? 1 : 0);
        }
    }

    void read_brush(MapEntity& entity) {
        MapBrush brush{line_};
        while (!at_end() && !is_next('}')) {
            const int line = line_;
            const bool has_planes = is_next('(');
            if (brush.faces.size() < most_faces && read_face(brush.faces.emplace_back())) continue;
            map_.broken_brushes.push_back(
                {line, brush.faces.size() >= most_faces ? fmt::format("A brush has {} faces or more.", most_faces)
                       : has_planes ? "A face of a brush is not three points, a texture and its numbers."
                                    : "A brush is not made of planes, as the Standard and Valve formats have them."});
            return skip_block();
        }
        if (take('}')) entity.brushes.push_back(std::move(brush));
    }

    void fail_here(const char* wanted) {
        const std::string found = at_end() ? "the end of the file" : in_quotes(as_utf8(word()));
        map_.failure = {line_, fmt::format("Expected {}, and found {}.", wanted, found)};
    }

    void read_entity() {
        if (!take('{')) return fail_here("the brace that opens an entity");
        MapEntity entity{line_};
        while (!take('}')) {
            if (take('{')) {
                read_brush(entity);
                continue;
            }
            const int line = line_;
            std::optional<std::string> key = quoted();
            std::optional<std::string> value = key ? quoted() : std::nullopt;
            if (!value) {
                fail_here("a key and its value in quotes, a brush, or the entity's end");
                map_.failure->line = line;
                return;
            }
            entity.keys[std::move(*key)] = std::move(*value);
        }
        map_.entities.push_back(std::move(entity));
    }

    std::string_view rest_;
    int line_ = 1;
    MapText map_;
};

} // namespace

const std::string& MapEntity::text(std::string_view key) const {
    static const std::string none;
    const auto found = keys.find(key);
    return found != keys.end() ? found->second : none;
}

std::vector<double> MapEntity::numbers(std::string_view key) const {
    std::vector<double> found;
    std::istringstream words(text(key));
    for (std::string word; found.size() < 4 && words >> word;) {
        const std::optional<double> number = number_from(word);
        if (!number) break;
        found.push_back(*number);
    }
    return found;
}

double MapEntity::number(std::string_view key, double otherwise) const {
    const std::vector<double> found = numbers(key);
    return found.empty() ? otherwise : found.front();
}

std::optional<dvec3> MapEntity::vector(std::string_view key) const {
    const std::vector<double> found = numbers(key);
    return found.size() >= 3 ? std::optional(dvec3(found[0], found[1], found[2])) : std::nullopt;
}

MapText parse_map(std::string_view text) {
    return MapParser(text).run();
}

} // namespace fold::quake
