find_package(CLI11 REQUIRED)

add_library(isoscope_app STATIC run_main.cpp progress_bar.cpp)
target_link_libraries(isoscope_app PUBLIC isoscope_core CLI11::CLI11)
target_precompile_headers(isoscope_app PRIVATE ${ISOSCOPE_STANDARD_HEADERS} <CLI/CLI.hpp>)
# Nothing here is timed, and CLI11 is slow to optimise.
target_compile_options(isoscope_app PUBLIC -O0)

isoscope_sources(cli_sources cli/*.cpp)
add_executable(isoscope-cli ${cli_sources})
target_link_libraries(isoscope-cli PRIVATE isoscope_app)
target_precompile_headers(isoscope-cli PRIVATE ${ISOSCOPE_STANDARD_HEADERS} <CLI/CLI.hpp>)

if(ISOSCOPE_GUI)
    isoscope_sources(desktop_sources desktop/*.cpp)
    add_executable(isoscope ${desktop_sources})
    target_link_libraries(isoscope PRIVATE isoscope_app isoscope_ui)
endif()
