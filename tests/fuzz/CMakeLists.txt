# A libFuzzer program for a reader, from <name>.cpp. Other builds only compile it, so that it cannot rot.
function(fold_fuzzer name)
    if(FOLDSPACE_FUZZ)
        add_executable(fuzz_${name} ${name}.cpp)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${name}.cpp)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
    fold_warnings(fuzz_${name})
endfunction()

fold_fuzzer(gltf fold_assets)
fold_fuzzer(graph fold_assets)
