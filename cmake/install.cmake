# The installed tree, which holds no absolute path and so can be moved, and the Debian package made from it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/foldspace)
install(TARGETS foldspace foldspace_game EXPORT foldspace INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/foldspace TYPE INCLUDE)
install(EXPORT foldspace NAMESPACE foldspace:: FILE foldspace-targets.cmake DESTINATION ${package_folder})
# A program written for an earlier 0.x still builds, so it may find this one.
write_basic_package_version_file(foldspace-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/foldspace-config.cmake ${PROJECT_BINARY_DIR}/foldspace-config-version.cmake
    DESTINATION ${package_folder})

install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/foldspace PATTERN build EXCLUDE)
install(DIRECTORY src/script/stock DESTINATION ${CMAKE_INSTALL_DATADIR}/foldspace)
install(FILES src/game/shell.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/foldspace/stock)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE README.md TYPE DOC OPTIONAL)

if(FOLDSPACE_APPS)
    get_property(programs TARGET programs PROPERTY MANUALLY_ADDED_DEPENDENCIES)
    file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ${programs} PROPERTY INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
    install(TARGETS ${programs})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Foldspace project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# What dpkg-shlibdeps cannot see: the public headers' libraries, and Qt's plugins.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libglm-dev, libexpected-dev, qt6-qpa-plugins, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, fonts-dejavu-core, libdecor-0-plugin-1-cairo")
include(CPack)
