#include "viewport/trial.hpp"

#include "widgets/text.hpp"

#include <foldspace/script/scripts.hpp>
#include <glm/gtc/color_space.hpp>

#include <QKeyEvent>
#include <QPainter>

namespace fold::editor {
namespace {

QColor shown_color(const vec4& linear) {
    const vec4 encoded = glm::convertLinearToSRGB(linear);
    return QColor::fromRgbF(encoded.r, encoded.g, encoded.b, linear.a);
}

void paint_quad(QPainter& painter, const OverlayQuad& quad) {
    const QRectF area(QPointF(quad.min.x, quad.min.y), QPointF(quad.max.x, quad.max.y));
    if (!quad.image) {
        painter.setBrush(shown_color(quad.color));
        return painter.drawRoundedRect(area, quad.corner_radius, quad.corner_radius);
    }
    const vec2 size(quad.image->width, quad.image->height);
    const QImage plain(quad.image->rgba.data(), static_cast<int>(size.x), static_cast<int>(size.y),
                       QImage::Format_RGBA8888);
    QImage tinted = plain.convertToFormat(QImage::Format_RGBX8888).convertToFormat(QImage::Format_ARGB32_Premultiplied);
    {
        QPainter tinting(&tinted);
        tinting.setCompositionMode(QPainter::CompositionMode_Multiply);
        tinting.fillRect(tinted.rect(), shown_color(vec4(vec3(quad.color), 1)));
        tinting.setCompositionMode(QPainter::CompositionMode_DestinationIn);
        tinting.drawImage(0, 0, plain);
    }
    const vec2 low = quad.uv_min * size;
    const vec2 high = quad.uv_max * size;
    painter.setOpacity(quad.color.a);
    painter.drawImage(area, tinted, QRectF(QPointF(low.x, low.y), QPointF(high.x, high.y)));
    painter.setOpacity(1);
}

/// As a game's actions name it.
QString control_name(int key) {
    if (key == Qt::Key_Shift) return "Left Shift";
    return key == Qt::Key_Control ? "Left Ctrl" : QKeySequence(key).toString();
}

} // namespace

Result<Trial> Trial::start(const Level& level, const std::optional<Eye>& start) {
    const LevelOptions options{.assets = level.assets()};
    const auto copy = [text = level.to_text(), folder = level.file_named("."), options] {
        return Level::from_text(text, folder, options);
    };
    Result<Playthrough> game = copy().and_then([&](Level&& first) {
        return Playthrough::take(std::move(first), copy, {.start = start, .hot_reload = true, .levels = options});
    });
    if (!game) return fail(game.error());
    return Trial(std::move(*game));
}

void Trial::control(const QString& name, bool is_down) {
    for (const ActionDef& action : actions_of(game_.settings())) {
        const auto is_it = [&](const std::string& each) { return name.compare(qt(each), Qt::CaseInsensitive) == 0; };
        if (std::ranges::none_of(action.controls, is_it)) continue;
        game_.give(is_down ? InputEntry{.hold = {action.name}} : InputEntry{.release = {action.name}});
    }
}

void Trial::use(const std::optional<WidgetUse>& used) {
    if (used) game_.give({.widget = used->id, .value = used->value});
}

void Trial::key(const QKeyEvent& event) {
    const bool is_down = event.type() == QEvent::KeyPress;
    const std::map<int, ivec2> steps{
        {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}, {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}};
    if (is_down && is_in_widgets() && steps.contains(event.key()))
        return use(interface_.navigate(steps.at(event.key())));
    if (is_down && is_in_widgets() && (event.key() == Qt::Key_Return || event.key() == Qt::Key_Space))
        return use(interface_.accept());
    control(control_name(event.key()), is_down);
}

void Trial::mouse(const QMouseEvent& event, const vec2& point) {
    using Pointer = Interface::Pointer;
    const bool is_down = event.type() != QEvent::MouseButtonRelease;
    if (event.type() == QEvent::MouseMove) return use(interface_.point(Pointer::moved, point));
    if (is_in_widgets() && event.button() == Qt::LeftButton)
        use(interface_.point(is_down ? Pointer::pressed : Pointer::released, point));
    if (is_in_widgets() && is_down) return;
    if (event.button() == Qt::LeftButton) control("Mouse left", is_down);
    if (event.button() == Qt::RightButton) control("Mouse right", is_down);
    if (event.button() == Qt::MiddleButton) control("Mouse middle", is_down);
}

void Trial::let_go() {
    InputEntry entry;
    for (const ActionDef& action : actions_of(game_.settings())) entry.release.push_back(action.name);
    game_.give(std::move(entry));
}

Result<> Trial::advance(double seconds, const dvec2& move, uvec2 pixels) {
    const InputEntry now{.move = is_in_widgets() ? dvec2(0) : move,
                         .view = dvec2(static_cast<double>(pixels.x) / pixels.y, 0)};
    if (std::exchange(last_, now) != now) game_.give(now);
    const std::uint64_t worlds = game_.worlds_begun();
    Result<> advanced = game_.advance(seconds);
    scene_ = &game_.level().scene();
    if (game_.worlds_begun() != worlds) audio_ = Audio();
    audio_.update(*scene_, game_.world().collision(), game_.listener(), seconds);
    (void)interface_.set_style(game_.settings().font_file, game_.settings().accent);
    interface_.lay_out(*scene_, pixels);
    return advanced;
}

void Trial::paint(QPainter& painter) {
    fold::Overlay quads;
    interface_.draw(quads);
    painter.setPen(Qt::NoPen);
    for (const OverlayQuad& quad : quads) paint_quad(painter, quad);
}

} // namespace fold::editor
