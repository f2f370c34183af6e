find_package(CLI11 REQUIRED)

add_library(isoscope_app STATIC parameter_options.cpp progress_bar.cpp run_main.cpp)
target_link_libraries(isoscope_app PUBLIC isoscope_core CLI11::CLI11)
isoscope_compile_by_folder(isoscope_app)

# A program's command line is not timed, and CLI11 is slow to optimise. But the linker keeps the first copy of an inline
# function that it meets, so the optimised libraries must come ahead of the program's own objects.
function(isoscope_unoptimised program)
    target_compile_options(${program} PRIVATE -O0)
    isoscope_compile_by_folder(${program})
    foreach(library IN LISTS ARGN)
        target_link_options(${program} PRIVATE "SHELL:-Wl,--whole-archive,$<TARGET_FILE:${library}>,--no-whole-archive")
    endforeach()
endfunction()

add_executable(isoscope-planner planner/main.cpp)
target_link_libraries(isoscope-planner PRIVATE isoscope_core)
set_target_properties(isoscope-planner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
    INSTALL_RPATH "$ORIGIN/..")

# Linux counts a parent's memory into its child's peak, so this program loads no C++ library or sanitizer.
add_executable(isoscope-spawn spawn/main.cpp spawn/cores.cpp spawn/supervisor.cpp)
target_compile_options(isoscope-spawn PRIVATE -fno-sanitize=all)
target_link_options(isoscope-spawn PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc LINKER:--gc-sections)
set_target_properties(isoscope-spawn PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
# The planner is started through it, also in builds of a few targets.
add_dependencies(isoscope-planner isoscope-spawn)

isoscope_sources(cli_sources cli/*.cpp)
add_executable(isoscope-cli ${cli_sources})
target_link_libraries(isoscope-cli PRIVATE isoscope_app)
isoscope_unoptimised(isoscope-cli isoscope_core)

if(TARGET isoscope_cluster)
    # Optimised, since ranks link only the part of the core that they use.
    add_library(isoscope_mpi_main OBJECT mpi/main.cpp)
    target_link_libraries(isoscope_mpi_main PUBLIC isoscope_app)
endif()
if(ISOSCOPE_REAL_RANKS)
    # Only an object of the program itself is sure to replace MPI's own calls.
    add_executable(isoscope-mpi ../core/cluster/timed_calls.cpp)
    target_link_libraries(isoscope-mpi PRIVATE isoscope_mpi_main isoscope_cluster isoscope_real_ranks MPI::MPI_CXX)
endif()
if(ISOSCOPE_SIMULATED_RANKS)
    # The same program, as a library that SimGrid runs once for each rank.
    add_library(isoscope_smpi MODULE)
    set_target_properties(isoscope_smpi PROPERTIES PREFIX "" OUTPUT_NAME isoscope-smpi INSTALL_RPATH "$ORIGIN/..")
    target_link_libraries(isoscope_smpi PRIVATE isoscope_mpi_main isoscope_cluster isoscope_simulated_ranks)
    target_link_options(isoscope_smpi PRIVATE LINKER:--no-undefined LINKER:--as-needed LINKER:--disable-new-dtags)
endif()

if(ISOSCOPE_GUI)
    isoscope_sources(desktop_sources desktop/*.cpp)
    add_executable(isoscope ${desktop_sources})
    target_link_libraries(isoscope PRIVATE isoscope_app isoscope_ui)
    isoscope_unoptimised(isoscope isoscope_core isoscope_ui)
endif()
