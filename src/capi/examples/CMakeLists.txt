# cmake -S src/capi/examples -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(VoxwingExamples C)

find_package(Voxwing 0.1 REQUIRED)

add_executable(route route.c)
target_link_libraries(route PRIVATE Voxwing::static)

add_executable(crowd crowd.c)
target_link_libraries(crowd PRIVATE Voxwing::shared)
