#pragma once

#include <foldspace/audio/audio.hpp>
#include <foldspace/script/playthrough.hpp>
#include <foldspace/ui/interface.hpp>

#include <QImage>

class QKeyEvent;
class QMouseEvent;
class QPainter;

namespace fold::editor {

/// A game on a copy of the open level, so that nothing its rules do can touch the author's work.
class Trial {
public:
    static Result<Trial> start(const Level& level, const std::optional<Eye>& start);

    Playthrough& game() { return game_; }
    const Scene& scene() const { return *scene_; }
    /// Whether widgets have the mouse and the keys.
    bool is_in_widgets() const { return interface_.is_interactive(); }

    void key(const QKeyEvent& event);
    /// The point is in the picture's pixels.
    void mouse(const QMouseEvent& event, const vec2& point);
    void turn(const dvec2& degrees) { game_.give({.turn = degrees}); }
    void let_go();
    /// `move` is right and forward.
    Result<> advance(double seconds, const dvec2& move, uvec2 pixels);
    /// The painter's units are the picture's pixels.
    void paint(QPainter& painter);

private:
    explicit Trial(Playthrough game) : game_(std::move(game)), scene_(&game_.level().scene()) {}

    void control(const QString& name, bool is_down);
    void use(const std::optional<WidgetUse>& used);

    Playthrough game_;
    const Scene* scene_;
    Audio audio_;
    Interface interface_;
    InputEntry last_;
};

} // namespace fold::editor
