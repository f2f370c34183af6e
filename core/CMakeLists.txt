find_package(Boost CONFIG REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3 fftw3f)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_search_module(ORCUS REQUIRED IMPORTED_TARGET liborcus-0.21 liborcus-0.20 liborcus-0.18 liborcus-0.17)
list(FILTER ORCUS_LINK_LIBRARIES INCLUDE REGEX "parser")
set_target_properties(PkgConfig::ORCUS PROPERTIES INTERFACE_LINK_LIBRARIES "${ORCUS_LINK_LIBRARIES}")
find_library(FFTW_THREADS fftw3_threads REQUIRED)
find_library(FFTWF_THREADS fftw3f_threads REQUIRED)
find_library(XGBOOST xgboost REQUIRED)
find_library(LIBCSV csv REQUIRED)
find_library(MUPARSER muparser REQUIRED)
find_library(GLPK glpk REQUIRED)
find_path(LEMON lemon/matching.h REQUIRED)
find_path(RANDOM123 Random123/philox.h REQUIRED)

# LEMON does not compile as C++20.
add_library(isoscope_matching OBJECT analysis/gather/heaviest_matching.cpp)
set_target_properties(isoscope_matching PROPERTIES CXX_STANDARD 17)

isoscope_sources(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/core/cluster/[^/]+$|/heaviest_matching.cpp$")
add_library(isoscope_core STATIC ${sources} $<TARGET_OBJECTS:isoscope_matching>)
target_link_libraries(isoscope_core
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json SQLiteCpp SQLite::SQLite3 ${LIBCSV} ${XGBOOST}
            ${GLPK} ${MUPARSER} PkgConfig::RE2 PkgConfig::LIBDW PkgConfig::LIBZIP PkgConfig::ORCUS
           
            ${FFTW_THREADS} ${FFTWF_THREADS} PkgConfig::FFTW PkgConfig::HWLOC ${CMAKE_DL_LIBS})
add_library(isoscope_openmp_guard OBJECT ../app/hide_openmp_variables.cpp)
target_compile_options(isoscope_openmp_guard PRIVATE -fno-sanitize=all)
target_link_libraries(isoscope_core
    INTERFACE "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<TARGET_OBJECTS:isoscope_openmp_guard>>")
add_dependencies(isoscope_core isoscope_openmp_guard)
target_include_directories(isoscope_core SYSTEM PUBLIC ${RANDOM123})
target_precompile_headers(isoscope_core PRIVATE ${ISOSCOPE_STANDARD_HEADERS})

isoscope_compile_by_folder(isoscope_core)
isoscope_list_workloads(device/cpu/cpu_device.cpp)
set_source_files_properties(base/version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "ISOSCOPE_VERSION=\"${PROJECT_VERSION}\";ISOSCOPE_BUILD_TYPE=\"$<CONFIG>\"")
set_source_files_properties(device/launcher.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "ISOSCOPE_SMPIMAIN=\"${SMPIMAIN}\"")
# The kernels are timed, so they are optimised in every build type.
set_source_files_properties(device/cpu/dft_kernel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O3;-ffp-contract=fast")
set_source_files_properties(device/cpu/blocked/column_kernel.cpp device/cpu/blocked/short_kernel.cpp
    device/cpu/blocked/untangling.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O2;-ffp-contract=fast;-Wno-psabi;-fno-sanitize=all")
set_source_files_properties(device/cpu/peak_kernels.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O2;-ffp-contract=fast;-fno-tree-vectorize")
set_source_files_properties(device/cpu/path_kernel.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O3;-ffast-math")

if(ISOSCOPE_REAL_RANKS OR ISOSCOPE_SIMULATED_RANKS)
    add_subdirectory(cluster)
endif()
