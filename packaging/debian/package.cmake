# The .deb, for Debian 12. Its packages are named here and not found by dpkg-shlibdeps, which sees
# neither a sysroot nor a library that is loaded on first use. tests/package checks the lists.

set(depends "libc6 (>= 2.36)" "libstdc++6 (>= 12)" libgcc-s1 libharfbuzz0b libsimdjson14 libfmt9
            libicu72 libfontconfig1 libastcenc3d fonts-inter)
if(NOT STEADYLIGHT_STATIC_LIBRARIES)
  list(APPEND depends libdeflate0 libdrm2 libevdev2 libpng16-16 libturbojpeg0 libwebp7 libzstd1 zlib1g)
endif()

# For a C++ app: the libraries that ours are linked with.
set(recommends libdeflate-dev libdrm-dev libevdev-dev libexpected-dev libfmt-dev libpng-dev
               libsimdjson-dev libturbojpeg0-dev libwebp-dev libzstd-dev zlib1g-dev)
if(STEADYLIGHT_GLES)
  list(APPEND recommends libegl1 libgles2 libgbm1 libgl1-mesa-dri)
endif()
if(STEADYLIGHT_WINDOW)
  list(APPEND recommends libsdl2-2.0-0)
endif()
if(STEADYLIGHT_GSTREAMER)
  list(APPEND depends libgstreamer1.0-0 gstreamer1.0-plugins-base) # The demo's camera
endif()

# Code of these may be inside the program, so their notices go with it. Other systems than Debian
# collect notices themselves.
foreach(package libcli11-dev libdeflate-dev libdrm-dev libevdev-dev libexpected-dev libfmt-dev
                libhwy-dev libpng-dev libprotozero-dev libsimdjson-dev libtomlplusplus-dev
                libturbojpeg0-dev libwebp-dev libzstd-dev zlib1g-dev)
  install(FILES ${CMAKE_SYSROOT}/usr/share/doc/${package}/copyright OPTIONAL
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package}.txt)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The steadylight developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Figma designs on a vehicle's instrument cluster")
set(CPACK_PACKAGE_DESCRIPTION "Draws a design with live CAN signals, with no window system. Has the
program, its systemd unit, the C++ libraries, the examples and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/postinst ${CMAKE_CURRENT_LIST_DIR}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
