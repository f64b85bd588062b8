#pragma once

#include "document/files.hpp"

namespace fold::editor {

/// Saves the level, asks for a folder, exports the game there, and says how that went.
void export_chosen(Files& files, QWidget* window);

} // namespace fold::editor
