// The gesture that is building something, in whichever view it is made.
#include "document/document.hpp"

namespace fold::editor {

void Document::begin_shaping(std::unique_ptr<editing::Shaping> shaping) {
    shaping_ = std::move(shaping);
    set_activity(Activity::dragging);
}

void Document::continue_shaping(const Ray& ray, double step) {
    if (shaping_) done(shaping_->update(ray, step));
}

bool Document::advance_shaping() {
    if (!shaping_) return false;
    if (shaping_->next_stage()) {
        say("Move the mouse to set the height, and click. Go into the surface to cut. Escape gives up.", false);
        return true;
    }
    shaping_->commit();
    std::vector<ObjectId> made = shaping_->subjects();
    cancel_shaping();
    say({}, false);
    if (!made.empty()) select(std::move(made));
    return false;
}

void Document::cancel_shaping() {
    if (!shaping_) return;
    shaping_.reset();
    set_activity(Activity::editing);
}

} // namespace fold::editor
