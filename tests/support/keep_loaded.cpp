#ifdef __SANITIZE_ADDRESS__
/// Keeps Vulkan's driver loaded. Once it is unloaded, what its statics held looks like a leak from nowhere.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
#endif
