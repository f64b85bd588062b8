fold_test(render LINKS fold_render fold_level faulty_driver)

# The software driver has a lane for each 32 bits of its width, which is 256 by default and at most 512. Its cache of
# shaders does not tell widths apart.
function(test_subgroups lanes filter)
    math(EXPR bits "${lanes} * 32")
    add_test(NAME render_${lanes}_lanes COMMAND test_render --gtest_filter=${filter}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(render_${lanes}_lanes PROPERTIES TIMEOUT 1800
        ENVIRONMENT "LP_NATIVE_VECTOR_WIDTH=${bits};MESA_SHADER_CACHE_DISABLE=true")
endfunction()
test_subgroups(4 Subgroups.*)
# With 16 lanes, its compiler crashes on the shaders of a whole frame.
test_subgroups(16 Subgroups.*-*LoseNoTriangleAndNoLight)

# Vulkan's validation of barriers is slow, so it sees a few tests that between them run nearly every pass.
add_test(NAME render_synchronisation WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND test_render
    --gtest_filter=Presenting.*:Compression.*:Invalidation.WhatNever*:Viewports.*:Invalidation.AnEdit*:Blending.*:Lenses.*Limit*:MotionBlur.*:Scratch.*:Probes.*Closed*:Bounce.Reflects*:LitFog.Scatters*:Tracer.Shows*:RayStructure.*Skinned*)
set_tests_properties(render_synchronisation PROPERTIES TIMEOUT 1800
    ENVIRONMENT VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
