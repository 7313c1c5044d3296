# Builds the libraries with cargo, and installs them as the package that find_package(Voxwing) finds.
#
#   cmake -S src/capi -B build && cmake --build build && cmake --install build --prefix PREFIX
cmake_minimum_required(VERSION 3.16)
project(Voxwing NONE)

find_program(CARGO cargo REQUIRED)
set(VOXWING_PROFILE release CACHE STRING "The profile that cargo builds")
set(VOXWING_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")

add_custom_target(voxwing_capi ALL
  COMMAND "${CARGO}" build --locked -p voxwing-capi --profile ${VOXWING_PROFILE} --target-dir "${VOXWING_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

string(REGEX REPLACE "^dev$" debug folder "${VOXWING_PROFILE}")
foreach(name libvoxwing_capi.a libvoxwing_capi.so libvoxwing_capi.dylib libvoxwing_capi.dll.a
    voxwing_capi.lib voxwing_capi.dll voxwing_capi.dll.lib)
  install(FILES "${VOXWING_TARGET_DIR}/${folder}/${name}" DESTINATION lib OPTIONAL)
endforeach()
install(FILES include/voxwing.h DESTINATION include)
install(DIRECTORY cmake/ DESTINATION lib/cmake/Voxwing)
