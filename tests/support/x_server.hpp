#pragma once

#include "process.hpp"

namespace fold::test {

/// An Xvfb of the test's own, ready for clients. It keeps its screen in `folder` as the file Xvfb_screen0.
class XServer {
public:
    /// `size` is as "480x320x24". Without -noreset the server would restart each time that its last client leaves, and
    /// drop one that is just connecting.
    XServer(const std::string& size, const std::filesystem::path& folder)
        : process_({"Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", size, "-fbdir", "."},
                   folder) {
        if (!eventually([&] { return process_.out().ends_with('\n') || !process_.running(); }) || !process_.running())
            throw std::runtime_error("Xvfb did not start: " + process_.err());
    }

    /// The value for $DISPLAY.
    std::string display() const { return ":" + std::to_string(std::stoi(process_.out())); }

private:
    Process process_;
};

} // namespace fold::test
