include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# ---- The program, and what a board needs to start it ----

install(TARGETS steadylight)
install(FILES steadylight.service DESTINATION lib/systemd/system)
install(FILES steadylight.sysusers DESTINATION lib/sysusers.d RENAME steadylight.conf)
install(FILES 70-steadylight.rules DESTINATION lib/udev/rules.d)
install(FILES completion.bash RENAME steadylight
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion.zsh RENAME _steadylight
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)

# `demo` looks for this folder above the program, so the build folder gets a link of the same name.
set(examples share/steadylight/examples)
install(DIRECTORY ../examples/ DESTINATION ${examples}
        PATTERN design EXCLUDE PATTERN *.py EXCLUDE)
file(REAL_PATH ${PROJECT_BINARY_DIR} build_folder)
file(REAL_PATH ${PROJECT_SOURCE_DIR} source_folder)
file(RELATIVE_PATH to_examples ${build_folder}/share/steadylight ${source_folder}/examples)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/steadylight)
file(CREATE_LINK ${to_examples} ${PROJECT_BINARY_DIR}/${examples} SYMBOLIC)

# ---- The manual ----

install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

# The program writes its own man page.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No man page without CMAKE_CROSSCOMPILING_EMULATOR; `steadylight manual` prints it")
else()
  add_custom_command(OUTPUT steadylight.1 COMMAND steadylight manual -o steadylight.1
                     DEPENDS steadylight VERBATIM)
  add_custom_target(man_page ALL DEPENDS steadylight.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/steadylight.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# ---- The libraries ----

get_property(layers GLOBAL PROPERTY steadylight_layers)
list(TRANSFORM layers PREPEND steadylight_)
install(TARGETS ${layers} EXPORT steadylight-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/ TYPE INCLUDE)

# A library is linked after all that use it.
list(REVERSE layers)
list(TRANSFORM layers PREPEND -l)
list(JOIN layers " " layer_flags)
get_property(link_flags GLOBAL PROPERTY steadylight_link_flags)
list(REVERSE link_flags)
list(REMOVE_DUPLICATES link_flags)
list(REVERSE link_flags)
list(JOIN link_flags " " outside_flags)
list(TRANSFORM link_flags REPLACE "^-l:?" "" OUTPUT_VARIABLE outside_libraries)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/steadylight)
install(EXPORT steadylight-targets NAMESPACE steadylight:: DESTINATION ${cmake_folder})
configure_file(steadylight-config.cmake.in steadylight-config.cmake @ONLY)
write_basic_package_version_file(steadylight-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/steadylight-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/steadylight-config-version.cmake
        DESTINATION ${cmake_folder})

file(RELATIVE_PATH to_includes ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(steadylight.pc.in steadylight.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/steadylight.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

include(debian/package.cmake)
