cmake_minimum_required(VERSION 3.21)
project(pgometa VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Check, from the binary itself, that profile-guided optimisation worked")

option(BUILD_TESTING "Build the tests; needs cmocka" OFF)
option(PGOMETA_WERROR "Treat compiler warnings as errors" OFF)
option(PGOMETA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PGOMETA_FUZZ "Build the libFuzzer targets; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the shape of an installed one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 PGOMETA_VERSION="${PROJECT_VERSION}")
# Structs are often initialised by their first members, with the rest zero.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes -Wstrict-prototypes
  -Wundef -Wvla -Wwrite-strings -Wno-missing-field-initializers)
if(PGOMETA_WERROR)
  add_compile_options(-Werror)
endif()
if(PGOMETA_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(PGOMETA_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# pgometa_headers(FOLDER)
#
# Makes pgo_FOLDER_headers. Its users reach "FOLDER/header.h" through a directory that holds
# nothing else, so including a header of a layer that they do not use fails to compile.
function(pgometa_headers folder)
  set(view ${PROJECT_BINARY_DIR}/layers/${folder})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${view}/${folder} SYMBOLIC)
  add_library(pgo_${folder}_headers INTERFACE)
  target_include_directories(pgo_${folder}_headers INTERFACE ${view})
endfunction()

# pgometa_layer(FOLDER [USES target...] [PRIVATE library...] [EXCLUDE file...])
#
# Makes the library pgo_FOLDER from the C files in FOLDER.
function(pgometa_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PRIVATE;EXCLUDE")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.c)
  list(REMOVE_ITEM sources ${arg_EXCLUDE} "")
  pgometa_headers(${folder})
  add_library(pgo_${folder} STATIC ${sources})
  target_link_libraries(pgo_${folder} PUBLIC pgo_${folder}_headers ${arg_USES}
    PRIVATE ${arg_PRIVATE})
endfunction()

add_subdirectory(format)
add_subdirectory(ldplugin)
add_subdirectory(dump)
add_subdirectory(docs)
include(dump/packaging/package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
