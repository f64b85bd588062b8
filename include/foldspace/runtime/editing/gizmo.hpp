#pragma once

// Another path to the same header, for programs that use it.
#include <foldspace/editing/gizmo.hpp>
