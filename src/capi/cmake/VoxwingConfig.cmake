# find_package(Voxwing) gives two targets: Voxwing::shared and Voxwing::static.
# This file belongs in PREFIX/lib/cmake/Voxwing, with the libraries in PREFIX/lib and the header in PREFIX/include.

if(TARGET Voxwing::shared)
  return()
endif()

get_filename_component(_voxwing_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_voxwing_lib "${_voxwing_prefix}/lib")

add_library(Voxwing::shared SHARED IMPORTED)
add_library(Voxwing::static STATIC IMPORTED)
set_target_properties(Voxwing::shared Voxwing::static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_voxwing_prefix}/include")
set_target_properties(Voxwing::static PROPERTIES
  IMPORTED_LOCATION "${_voxwing_lib}/${CMAKE_STATIC_LIBRARY_PREFIX}voxwing_capi${CMAKE_STATIC_LIBRARY_SUFFIX}")

# The static library needs what Rust's standard library does.
if(WIN32)
  set_target_properties(Voxwing::shared PROPERTIES
    IMPORTED_LOCATION "${_voxwing_lib}/voxwing_capi.dll"
    IMPORTED_IMPLIB "${_voxwing_lib}/${CMAKE_STATIC_LIBRARY_PREFIX}voxwing_capi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  target_link_libraries(Voxwing::static INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
else()
  set_target_properties(Voxwing::shared PROPERTIES
    IMPORTED_LOCATION "${_voxwing_lib}/libvoxwing_capi${CMAKE_SHARED_LIBRARY_SUFFIX}")
  if(NOT APPLE)
    # Without this, a program would look for the library at the path that it was linked from.
    set_target_properties(Voxwing::shared PROPERTIES IMPORTED_NO_SONAME TRUE)
  endif()
  target_link_libraries(Voxwing::static INTERFACE m pthread ${CMAKE_DL_LIBS})
endif()

unset(_voxwing_prefix)
unset(_voxwing_lib)
