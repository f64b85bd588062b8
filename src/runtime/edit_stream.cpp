#include "runtime/edit_stream.hpp"

#include "level/running/difference.hpp"

#include <fmt/core.h>
#include <foldspace/scene/edits.hpp>
#include <nlohmann/json.hpp>

namespace fold {
namespace {

constexpr std::size_t max_edit_text_bytes = std::size_t{512} << 20;
constexpr std::size_t most_messages_waiting = 1000;

std::vector<network::Edits> in_parts(const Json& edits) {
    std::vector<network::Edits> parts;
    if (edits.empty()) return parts;
    const std::string text = edits.dump(-1, ' ', false, Json::error_handler_t::replace);
    for (std::size_t at = 0; at < text.size(); at += network::max_part_bytes)
        parts.push_back({text.substr(at, network::max_part_bytes)});
    parts.back().is_last = true;
    return parts;
}

} // namespace

EditSender::EditSender(Scene& scene, SharedScene& shared)
    : scene_(scene), shared_(shared), all_(keep_originals(scene)), recent_(keep_originals(scene)) {}

std::vector<network::Edits> EditSender::take_news(const std::vector<std::string>& said) {
    const Originals recent = std::exchange(*recent_, {});
    Json edits = write_difference(scene_, recent);
    for (const auto& [object, original] : recent.objects) {
        if (!scene_.contains(object)) continue;
        // An instance brings members that no edit has made.
        std::vector<ObjectId> made =
            scene_.get<LevelInstance>(object) ? descendants(scene_, object) : std::vector<ObjectId>();
        made.push_back(object);
        for (const ObjectId each : made)
            if (shared_.name_of(each) == network::no_name) edits["names"][scene_.id(each)] = shared_.add(each);
    }
    if (!said.empty()) edits["said"] = said;
    return in_parts(edits);
}

std::vector<network::Edits> EditSender::whole_story() const {
    Json edits = write_difference(scene_, *all_);
    for (const auto& [name, object] : shared_.added())
        if (scene_.contains(object)) edits["names"][scene_.id(object)] = name;
    return in_parts(edits);
}

Result<bool> EditReceiver::add(const network::Edits& part, Level& level, SharedScene& shared,
                               std::vector<Error>& messages) try {
    text_ += part.text;
    if (text_.size() > max_edit_text_bytes) throw Failure("malformed-packet", "they are too long");
    if (!part.is_last) return false;
    const JsonField edits = JsonField::parse(std::exchange(text_, {}), "malformed-packet", infinity);
    // What cannot be applied is of the objects that only the server has.
    apply_difference(level, edits);
    for (const auto& [id, name] : edits["names"].members())
        shared.add(level.scene().find(id), static_cast<network::Name>(name.below(network::first_player)));
    for (const JsonField& line : edits["said"].items())
        if (messages.size() < most_messages_waiting) messages.push_back({"said", line.text()});
    return true;
} catch (const Failure& failure) {
    return fail("malformed-packet", fmt::format("The server's edits are malformed: {}.", failure.what()));
}

} // namespace fold
