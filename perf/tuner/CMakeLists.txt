find_package(nlohmann_json REQUIRED)

add_executable(sylvite_tune
  candidates.cpp course.cpp examiner.cpp main.cpp pipeline_case.cpp search.cpp subject.cpp substitution.cpp tuning_file.cpp)
set_source_files_properties(main.cpp subject.cpp tuning_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_include_directories(sylvite_tune PRIVATE ../../runtime)
target_include_directories(sylvite_tune SYSTEM PRIVATE ${SYLVITE_HALIDE_HEADERS})
target_link_libraries(sylvite_tune PRIVATE sylvite_cases sylvite_property sylvite::sylvite CLI11::CLI11
                                           nlohmann_json::nlohmann_json)

# Launches pass through substitution.cpp, and candidates find the runtime's hooks in the program.
set(run _ZN7sylvite6detail3runERKNS0_6KernelERNS0_4CallEPPv)
target_compile_definitions(sylvite_tune PRIVATE SYLVITE_RUN_SYMBOL="${run}")
target_link_options(sylvite_tune PRIVATE LINKER:--wrap=${run})
set_target_properties(sylvite_tune PROPERTIES ENABLE_EXPORTS ON)
