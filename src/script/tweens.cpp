// Running tweens, through the same keys that scripts set.
#include "script/tweens.hpp"

#include "script/api/values.hpp"
#include "script/rules.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numbers>

// Error "bad-tween": A tween's key does not hold numbers, or cannot take those that it is given. The tween is dropped.

namespace fold::script {
namespace {

using TweenNumbers = std::vector<double>;

/// The share of a step by which a tween may fall short of its end through rounding.
constexpr double end_tolerance = 1e-9;
/// A scale may not be zero, so a tween to zero stops this near it.
constexpr double least_tweened_scale = 1e-6;
constexpr double whole_turn = 360;

/// Falls, and comes back to 1 three times. Each hop is half as long as the last, and so a quarter as high.
double bounced(double share) {
    constexpr double fall = 1 / (1 + 1 + 0.5 + 0.25);
    if (share < fall) return share * share / (fall * fall);
    double start = fall;
    double hop = fall;
    for (int left = 2; left > 0 && share > start + hop; --left) {
        start += hop;
        hop /= 2;
    }
    return 1 - (share - start) * (start + hop - share) / (fall * fall);
}

Subject subject_of(ObjectId object, const Tween& tween) {
    if (!tween.material.empty()) return {.material = tween.material};
    return {tween.environment ? ObjectId{} : object};
}

/// Empty unless it is a number or a list of them.
TweenNumbers numbers_in(const Json& value) {
    if (value.is_number()) return {value.get<double>()};
    if (!value.is_array() || !std::ranges::all_of(value, &Json::is_number)) return {};
    return value.get<TweenNumbers>();
}

bool is_rotation_key(const Subject& subject, const KeyPath& path) {
    return subject.object && path.front() == "rotation";
}

dquat rotation_in(const TweenNumbers& numbers) {
    const dvec3 first(numbers[0], numbers[1], numbers[2]);
    return numbers.size() == 4 ? glm::normalize(dquat(numbers[3], first)) : rotation_from_degrees(first);
}

/// Where a key stands. Angles are spelt so that less than a whole turn goes the short way.
Json starting_value(const Scene& scene, const Subject& subject, const KeyPath& path, const TweenNumbers& to) {
    Json now = read_key(scene, subject, path);
    TweenNumbers from = numbers_in(now);
    if (!is_rotation_key(subject, path) || from.size() != to.size()) return now;
    for (std::size_t index = 0; index < from.size(); ++index)
        if (std::abs(to[index] - from[index]) < whole_turn - 1e-6)
            from[index] = to[index] - std::remainder(to[index] - from[index], whole_turn);
    return now.is_number() ? Json(from.front()) : Json(from);
}

Json value_between(const Subject& subject, const KeyPath& path, const Json& start, const Json& end, double share) {
    const TweenNumbers from = numbers_in(start);
    const TweenNumbers to = numbers_in(end);
    if (is_rotation_key(subject, path) && (from.size() == 4 || to.size() == 4)) {
        const dquat turn = glm::slerp(rotation_in(from), rotation_in(to), share);
        return {turn.x, turn.y, turn.z, turn.w};
    }
    const Field* field = field_at(subject, path).value_or(nullptr);
    Json values = Json::array();
    for (std::size_t index = 0; index < std::max(from.size(), to.size()); ++index) {
        // One number stands for all, and a colour may leave out its alpha.
        const auto item = [&](const TweenNumbers& own, const TweenNumbers& other) {
            if (own.size() == 1) return own.front();
            return index < own.size() ? own[index] : other[index];
        };
        double number = std::lerp(item(from, to), item(to, from), share);
        if (field != nullptr) number = std::clamp(number, field->minimum, field->maximum);
        if (subject.object && path.front() == "scale" && std::abs(number) < least_tweened_scale)
            number = least_tweened_scale;
        values.push_back(field != nullptr && field->type == FieldType::integer ? Json(std::llround(number))
                                                                               : Json(number));
    }
    return values.size() == 1 ? values.front() : values;
}

/// How far it has got, from 0 to 1, so many seconds after its delay.
double progress_of(const Tween& tween, double elapsed) {
    if (!(tween.seconds > 0)) return 1;
    const double runs = elapsed / tween.seconds;
    switch (tween.repeats) {
    case Tween::Repeat::loop: return runs - std::floor(runs);
    case Tween::Repeat::to_and_fro: return std::abs(std::remainder(runs, 2));
    case Tween::Repeat::never: break;
    }
    return elapsed >= tween.seconds - end_tolerance ? 1 : runs;
}

} // namespace

double eased(Easing easing, double share) {
    if (share >= 1) return 1;
    const double left = 1 - share;
    constexpr double overshoot = 1.7;
    constexpr double swings = 3.25;
    switch (easing) {
    case Easing::in: return share * share;
    case Easing::out: return 1 - left * left;
    case Easing::in_out: return share * share * (3 - 2 * share);
    case Easing::back: return 1 - left * left * ((overshoot + 1) * left - overshoot);
    case Easing::bounce: return bounced(share);
    case Easing::elastic: return 1 - std::pow(left, 5) * std::cos(2 * std::numbers::pi * swings * share);
    case Easing::linear: break;
    }
    return share;
}

Result<> check_tween(const Scene& scene, ObjectId object, const Tween& tween) {
    const Subject subject = subject_of(object, tween);
    for (const std::string& key : tween.to.keys()) {
        const KeyPath path = split_key(key);
        if (const Result<const Field*> known = field_at(subject, path); !known) return fail(known.error());
        const Json now = read_key(scene, subject, path);
        const std::size_t size = numbers_in(now).size();
        const Json from = json_of(tween.from[key]);
        if (size == 0 && numbers_in(from).empty())
            return fail("bad-tween", fmt::format("{} is {}, and a tween needs numbers.", in_quotes(key), shown(now)));
        for (const Json& given : {json_of(tween.to[key]), from.is_null() ? now : from}) {
            const std::size_t count = numbers_in(given).size();
            const bool is_turn = is_rotation_key(subject, path) && size == 3;
            const bool fits =
                is_turn ? count == 3 || count == 4
                        : count == 1 || (count > 0 && (size == 0 || count == size)) || (count == 3 && size == 4);
            if (!fits)
                return fail("bad-tween", fmt::format("{} is {}, and cannot be tweened with {}.", in_quotes(key),
                                                     shown(now), shown(given)));
        }
    }
    return {};
}

Result<bool> Rules::run_tween(ObjectId object, Tween& tween) {
    const double now = scene().time();
    tween.began = tween.began.value_or(now - step_seconds);
    const double elapsed = now - *tween.began - tween.delay;
    if (elapsed < 0) return false;
    if (Result<> sound = check_tween(scene(), object, tween); !sound) return fail(sound.error());

    const Subject subject = subject_of(object, tween);
    const double progress = progress_of(tween, elapsed);
    for (const std::string& key : tween.to.keys()) {
        const KeyPath path = split_key(key);
        const Json to = json_of(tween.to[key]);
        if (tween.from[key].is_null())
            tween.from.set(key, data_of(starting_value(scene(), subject, path, numbers_in(to))));
        const Json value = value_between(subject, path, json_of(tween.from[key]), to, eased(tween.easing, progress));
        if (Result<> written = write(object, subject, path, value); !written) return fail(written.error());
    }
    return tween.repeats == Tween::Repeat::never && progress == 1;
}

void Rules::run_tweens() {
    const std::span<const ObjectId> having = scene().with<Tweens>();
    std::vector<ObjectId> objects(having.begin(), having.end());
    // In an order that a resumed game has too.
    std::ranges::sort(objects, {}, [&](ObjectId object) { return std::string_view(scene().id(object)); });
    std::vector<std::pair<ObjectId, std::string>> ended;
    for (const ObjectId object : objects) {
        if (scene().get<Tweens>(object) == nullptr) continue;
        const Tweens before = *scene().get<Tweens>(object);
        Tweens after;
        for (Tween tween : before.tweens) {
            const Result<bool> has_ended = run_tween(object, tween);
            if (!has_ended) {
                const Error fault{"bad-tween", fmt::format("A tween of {} has stopped. {}",
                                                           in_quotes(scene().id(object)), has_ended.error().message)};
                if (!first_fault) first_fault = fault;
                tell(fault);
            } else if (*has_ended) {
                ended.emplace_back(object, tween.name);
            } else {
                after.tweens.push_back(std::move(tween));
            }
        }
        if (after.tweens.empty())
            (void)editing().remove<Tweens>(object);
        else if (after != before)
            (void)editing().set(object, after);
    }
    for (const auto& end : ended) {
        fire(Event::tweened, end.first, [&](lua_State* thread) {
            push_text(thread, end.second);
            return 1;
        });
    }
}

} // namespace fold::script
