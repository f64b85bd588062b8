#pragma once

#include <string>

namespace fold::game {

/// Shows a text in a window until it is dismissed. It needs no GPU, and with no display it does nothing. SDL's own box
/// needs fonts that many X servers lack.
void show_message_box(const std::string& title, const std::string& text);

} // namespace fold::game
