#include "gpu/instance.hpp"

#include "core/files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

namespace fold::gpu {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
/// One fault draws many messages. The first name it, and any of them fails the frame.
constexpr std::size_t max_message_bytes = 4096;

std::optional<std::uint32_t> graphics_family(VkPhysicalDevice device) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    for (std::uint32_t index = 0; index < count; ++index)
        if ((families[index].queueFlags & needed) == needed && families[index].timestampValidBits > 0) return index;
    return std::nullopt;
}

std::vector<std::string> lacks(VkPhysicalDevice device, const VkPhysicalDeviceProperties& properties) {
    if (properties.apiVersion < VK_API_VERSION_1_3) return {"Vulkan 1.3"};
    std::vector<std::string> missing;
    Features features;
    vkGetPhysicalDeviceFeatures2(device, &features.v10);
    for (const auto& [name, present] : features.required())
        if (*present == VK_FALSE) missing.emplace_back(name);
    VkPhysicalDeviceSubgroupProperties subgroups{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(device, &chain);
    constexpr VkSubgroupFeatureFlags needed = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                              VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT;
    if ((subgroups.supportedOperations & needed) != needed ||
        (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) == 0)
        missing.emplace_back("subgroup operations in compute shaders");
    if (!graphics_family(device)) missing.emplace_back("a graphics queue with timestamps");
    return missing;
}

int rank(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

struct Refusal {
    int rank = 0;
    std::string reason;
};

/// Names the refused GPUs that might have done better than the device that was taken. It is empty if there are none.
std::string warn_of(const std::vector<Refusal>& refusals, int taken_rank, const std::string& taken_name) {
    std::string reasons;
    for (const Refusal& refusal : refusals)
        if (refusal.rank >= taken_rank && refusal.rank > rank(VK_PHYSICAL_DEVICE_TYPE_CPU))
            reasons += refusal.reason + ' ';
    if (reasons.empty()) return {};
    const bool software = taken_rank == rank(VK_PHYSICAL_DEVICE_TYPE_CPU);
    return fmt::format("{}So {}{} draws instead. A newer driver may cure it.", reasons,
                       software ? "the slow software driver " : "", taken_name);
}

/// Shows the loader the software driver in the user's cache. The loader takes such a list only from the environment.
bool add_cached_driver() {
    std::error_code error;
    const auto folder = cache_folder() / "lavapipe/share/vulkan/icd.d";
    for (const auto& file : std::filesystem::directory_iterator(folder, error))
        return ::setenv("VK_ADD_DRIVER_FILES", file.path().c_str(), 0) == 0;
    return false;
}

/// VK_KHR_surface and each window system's extension to it.
std::vector<std::string> surface_extensions() {
    std::uint32_t count = 0;
    vkEnumerateInstanceExtensionProperties(nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    vkEnumerateInstanceExtensionProperties(nullptr, &count, offered.data());
    std::vector<std::string> names;
    for (const VkExtensionProperties& extension : offered)
        if (std::string_view(extension.extensionName).ends_with("_surface"))
            names.emplace_back(extension.extensionName);
    return names;
}

} // namespace

std::vector<std::pair<const char*, VkBool32*>> Features::required() {
#define FOLD_FEATURE(holder, name) std::pair<const char*, VkBool32*>(#name, &(holder).name)
    return {FOLD_FEATURE(v10.features, depthClamp),
            FOLD_FEATURE(v10.features, fragmentStoresAndAtomics),
            FOLD_FEATURE(v10.features, samplerAnisotropy),
            FOLD_FEATURE(v10.features, shaderClipDistance),
            FOLD_FEATURE(v10.features, shaderInt64),
            FOLD_FEATURE(v10.features, shaderSampledImageArrayDynamicIndexing),
            FOLD_FEATURE(v10.features, shaderStorageImageArrayDynamicIndexing),
            FOLD_FEATURE(v10.features, shaderStorageImageExtendedFormats),
            FOLD_FEATURE(v10.features, shaderStorageImageWriteWithoutFormat),
            FOLD_FEATURE(v12, bufferDeviceAddress),
            FOLD_FEATURE(v12, descriptorBindingPartiallyBound),
            FOLD_FEATURE(v12, descriptorBindingSampledImageUpdateAfterBind),
            FOLD_FEATURE(v12, descriptorBindingStorageImageUpdateAfterBind),
            FOLD_FEATURE(v12, descriptorBindingUpdateUnusedWhilePending),
            FOLD_FEATURE(v12, runtimeDescriptorArray),
            FOLD_FEATURE(v12, scalarBlockLayout),
            FOLD_FEATURE(v12, shaderBufferInt64Atomics),
            FOLD_FEATURE(v12, shaderSampledImageArrayNonUniformIndexing),
            FOLD_FEATURE(v13, dynamicRendering),
            FOLD_FEATURE(v13, maintenance4),
            FOLD_FEATURE(v13, subgroupSizeControl),
            FOLD_FEATURE(v13, synchronization2)};
#undef FOLD_FEATURE
}

Instance::Instance(const std::string& wanted, bool validate, bool presents) : presents_(presents) {
    std::string report;
    open(validate, report);
    choose(wanted, report);
    if (physical_ == VK_NULL_HANDLE && add_cached_driver()) {
        close();
        report.clear();
        open(validate, report);
        choose(wanted, report);
    }
    if (physical_ != VK_NULL_HANDLE) return;
    close();
    throw Failure(
        "no-device",
        fmt::format("No usable Vulkan device was found.\n{}Install your GPU's Vulkan driver. For a software "
                    "one, install Mesa 23.3 or later, or put conda-forge's mesa-lavapipe in {}, as ./run does.",
                    report, (cache_folder() / "lavapipe").string()));
}

Instance::~Instance() {
    close();
}

void Instance::open(bool validate, std::string& report) {
    const VkDebugUtilsMessengerCreateInfoEXT listener{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = [](VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) -> VkBool32 {
            auto& self = *static_cast<Instance*>(user);
            const std::lock_guard lock(self.mutex_);
            if (self.messages_.size() < max_message_bytes) self.messages_.append(data->pMessage).append("\n");
            return VK_FALSE;
        },
        .pUserData = this};
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Foldspace", .apiVersion = VK_API_VERSION_1_3};
    const std::vector<std::string> surfaces = presents_ ? surface_extensions() : std::vector<std::string>();
    has_surfaces_ = !surfaces.empty();
    std::vector<const char*> extensions;
    if (validate) extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    for (const std::string& name : surfaces) extensions.push_back(name.c_str());
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledLayerCount = validate ? 1U : 0U,
                                    .ppEnabledLayerNames = &validation_layer,
                                    .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                    .ppEnabledExtensionNames = extensions.data()};
    const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        throw Failure("no-validation", "Vulkan's validation layer is missing. Install vulkan-validationlayers.");
    if (result != VK_SUCCESS) {
        instance_ = VK_NULL_HANDLE;
        report += "  No Vulkan driver could be loaded.\n";
    } else if (validate) {
        const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
        check(create(instance_, &listener, nullptr, &messenger_), "turning on validation");
    }
}

void Instance::choose(const std::string& wanted, std::string& report) {
    if (instance_ == VK_NULL_HANDLE) return;
    std::uint32_t count = 0;
    if (vkEnumeratePhysicalDevices(instance_, &count, nullptr) != VK_SUCCESS) count = 0;
    std::vector<VkPhysicalDevice> devices(count);
    if (count == 0) report += "  The installed drivers offer no device.\n";
    if (count > 0) check(vkEnumeratePhysicalDevices(instance_, &count, devices.data()), "listing devices");
    int best = 0;
    std::string best_name;
    std::vector<Refusal> refusals;
    for (VkPhysicalDevice device : devices) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        const std::string name = properties.deviceName;
        const bool is_wanted = name.find(wanted) != std::string::npos;
        if (const auto missing = lacks(device, properties); !missing.empty()) {
            const std::string reason = fmt::format("{} lacks {}.", name, fmt::join(missing, ", "));
            report += fmt::format("  {}\n", reason);
            if (is_wanted) refusals.push_back({rank(properties.deviceType), reason});
        } else if (!is_wanted) {
            report += fmt::format("  {} would do, but its name does not hold \"{}\".\n", name, wanted);
        } else if (rank(properties.deviceType) > best) {
            best = rank(properties.deviceType);
            best_name = name;
            physical_ = device;
            queue_family_ = *graphics_family(device);
        }
    }
    warning_ = warn_of(refusals, best, best_name);
}

bool Instance::can_present() const {
    if (!has_surfaces_) return false;
    std::uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(physical_, nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    vkEnumerateDeviceExtensionProperties(physical_, nullptr, &count, offered.data());
    return std::ranges::any_of(offered, [](const VkExtensionProperties& extension) {
        return std::string_view(extension.extensionName) == VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    });
}

void Instance::close() {
    if (messenger_ != VK_NULL_HANDLE) {
        const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
            vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"));
        destroy(instance_, std::exchange(messenger_, VK_NULL_HANDLE), nullptr);
    }
    vkDestroyInstance(std::exchange(instance_, VK_NULL_HANDLE), nullptr);
}

void Instance::check_validation() {
    const std::lock_guard lock(mutex_);
    if (!messages_.empty()) throw Failure("validation", "Vulkan validation reported:\n" + std::exchange(messages_, {}));
}

} // namespace fold::gpu
