#include "assets/gltf/parts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fold::gltf {
namespace {

using Channel = Model::Channel;

void read_keys(Document& document, const JsonField& sampler, std::size_t morph_targets, Channel& channel) {
    channel.interpolation =
        static_cast<Channel::Interpolation>(sampler["interpolation"].choice({"STEP", "LINEAR", "CUBICSPLINE"}, 1));
    channel.times = document.numbers(sampler["input"], 1, 1).values;
    if (channel.times.empty() || !std::is_sorted(channel.times.begin(), channel.times.end()))
        sampler["input"].refuse("must hold times that rise");

    const bool weights = channel.target == Channel::Target::weights;
    const std::size_t width = weights ? 1 : channel.target == Channel::Target::rotation ? 4 : 3;
    const Numbers& values = document.numbers(sampler["output"], width, width);
    const std::size_t needed = channel.times.size() * (weights ? morph_targets : 1) *
                               (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1);
    if (values.count() != needed)
        sampler["output"].refuse(fmt::format("has {} elements, and its times need {}", values.count(), needed));
    document.spend(channel.times.size() + values.values.size(), sampler);
    channel.values = values.values;
}

} // namespace

void read_animations(Document& document, std::span<const int> placed, Model& model) {
    for (const JsonField& field : document["animations"].items()) {
        Model::Animation animation{.name = field["name"].text("")};
        if (animation.name.empty()) animation.name = std::to_string(model.animations.size());
        for (const JsonField& source : field["channels"].items()) {
            const JsonField target = source["target"];
            const int node = target["node"] ? placed[target["node"].below(placed.size())] : -1;
            if (node < 0) continue;
            Channel channel{.node = static_cast<std::uint32_t>(node),
                            .target = static_cast<Channel::Target>(
                                target["path"].choice({"translation", "rotation", "scale", "weights"}, 0))};
            const std::size_t morph_targets = model.nodes[channel.node].weights.size();
            if (channel.target == Channel::Target::weights && morph_targets == 0) continue;
            read_keys(document, field["samplers"][source["sampler"]], morph_targets, channel);
            animation.seconds = std::max<double>(animation.seconds, channel.times.back());
            animation.channels.push_back(std::move(channel));
        }
        model.animations.push_back(std::move(animation));
    }
}

} // namespace fold::gltf
