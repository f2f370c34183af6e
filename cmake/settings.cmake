# Compiler settings that every target shares.
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the installed layout, so programs find the modules the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/isoscope)

# Designated initialisers leave members at their defaults on purpose.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fPIC;-Wall;-Wextra;$<$<BOOL:${ISOSCOPE_WERROR}>:-Werror>;-Wno-missing-field-initializers>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC reports these falsely for "text" + std::string (its bug 105651).
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-stringop-overflow>")
    if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        # It guesses that any function of a temporary returns a reference into that, which no lookup by name does.
        add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>")
    endif()
endif()
set(ISOSCOPE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
if(ISOSCOPE_SANITIZE)
    # Instrumented code gets false warnings from the optimiser.
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
    add_compile_options(-fsanitize=${ISOSCOPE_SANITIZE} -w)
    add_link_options(-fsanitize=${ISOSCOPE_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

set(ISOSCOPE_STANDARD_HEADERS <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <set> <span> <string> <thread> <variant> <vector> <fmt/format.h>)

function(isoscope_sources variable)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Compiles each folder of a target as one unit, so that the standard library's templates are instantiated once for it.
# Names in a folder's unnamed namespaces must therefore differ. A file with options of its own stays apart.
function(isoscope_compile_by_folder target)
    if(NOT ISOSCOPE_UNITY)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
        cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        cmake_path(GET path PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# Tells a back end's source which files the folder `workloads` beside it holds: see core/device/workload_table.hpp.
function(isoscope_list_workloads source)
    get_filename_component(folder ${source} DIRECTORY)
    isoscope_sources(files ./${folder}/workloads/*.cpp)
    list(TRANSFORM files REPLACE ".*/(.*)\\.cpp" "each(\\1)")
    list(JOIN files "" listed)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-DBACK_END_WORKLOADS(each)=${listed}")
endfunction()

# Unlike RUNPATH, an RPATH also serves the libraries' own dependencies, so bundled ones need no patching.
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_BUILD_RPATH "$ORIGIN/../lib")
string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--disable-new-dtags -Wl,--as-needed")

# What moc writes, which clang-tidy needs before anything is compiled.
add_custom_target(generated)
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*.isoscope)
foreach(example IN LISTS examples)
    cmake_path(GET example FILENAME name)
    configure_file(${example} ${PROJECT_BINARY_DIR}/share/isoscope/examples/${name} COPYONLY)
endforeach()
# The manual that Help opens, and the programs that its tutorial times.
file(GLOB manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} README.md CHANGELOG.md docs/*.md docs/pictures/*)
foreach(page IN LISTS manual)
    configure_file(${page} ${PROJECT_BINARY_DIR}/share/isoscope/manual/${page} COPYONLY)
endforeach()
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources resources/programs/*)
foreach(program IN LISTS programs)
    configure_file(resources/${program} ${PROJECT_BINARY_DIR}/share/isoscope/${program} COPYONLY)
endforeach()
