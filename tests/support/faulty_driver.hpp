#pragma once

/// Makes the real Vulkan driver fail on demand. A program that links `faulty_driver` has its calls to the loader pass
/// through here.
namespace fold::test::faulty_driver {

/// Lets this many allocations through, and refuses every one after them.
void run_out_of_memory(int after = 0);
/// Refuses every allocation of one type of memory.
void fill_memory_type(unsigned type);
/// Lets this many submissions and waits through. The device is then lost until it is destroyed.
void lose_device(int after = 0);
/// Adds "Old GPU", which has only Vulkan 1.1, to the devices.
void plug_in_old_gpu();
/// The next image that is asked of a swapchain is refused with this `VkResult`.
void refuse_next_image(int result);
/// Surfaces have no area, as those of minimised windows may.
void minimise_windows();
/// Windows' images can only be copied into.
void forbid_stores_to_windows();
/// Calls off all of these.
void mend();

/// Allocations that have been made and not freed.
int live_allocations();
/// Pictures that have been presented.
int presented();

} // namespace fold::test::faulty_driver
