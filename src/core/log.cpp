#include "core/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace fold {
namespace {

spdlog::logger& logger() {
    static spdlog::logger instance = [] {
        spdlog::logger made("foldspace", std::make_shared<spdlog::sinks::stderr_sink_mt>());
        made.set_pattern("%n: %l: %v");
        return made;
    }();
    return instance;
}

} // namespace

void log_warning(std::string_view message) {
    logger().log(spdlog::level::warn, spdlog::string_view_t(message.data(), message.size()));
}

} // namespace fold
