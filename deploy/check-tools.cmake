# Run by cpack, which would otherwise make a package with no dependencies.
find_program(shlibdeps dpkg-shlibdeps)
find_program(file file)
if(CPACK_GENERATOR STREQUAL "DEB" AND NOT (shlibdeps AND file))
  message(FATAL_ERROR "Making the package needs: apt-get install dpkg-dev file")
endif()
