// The program that a pipeline's definition is linked into, once for each device. It is a Halide
// generator, or else it writes the pipeline's wrappers:
//
//   PROGRAM --describe NAME FOLDER PARAMETERS EXPLAIN
#include <filesystem>
#include <fstream>
#include <iostream>

#include "compiler/wrapper.h"
#include "fused_schedule.h"
#include "machine.h"
#include "schedules/cuda/fused_blocks.h"
#include "schedules/lowering/deferred_values.h"

namespace sylvite::pipeline {
namespace {

// From "a=1,b=2". Halide's own command line has no room for those signs, so there they are colons.
std::map<std::string, int> parameters_in(const std::string& text) {
  std::map<std::string, int> parameters;
  for (const std::string& pair : Halide::Internal::split_string(text, ",")) {
    const size_t sign = pair.find_first_of("=:");
    if (sign != std::string::npos)
      parameters[pair.substr(0, sign)] = std::stoi(pair.substr(sign + 1));
  }
  return parameters;
}

Plan define_and_plan(Graph& graph) {
  Pipeline pipeline(graph);
  ::define(pipeline);
  return plan_of(graph);
}

// One kernel holds every pass. runtime/ops/pipeline_call.cpp gives it its arguments.
class PipelineShell : public Halide::Generator<PipelineShell> {
 public:
  GeneratorParam<std::string> parameters{"parameters", ""};
  GeneratorParam<bool> is_customised{"customised",
                                     false};  // As other shells have; no pass must match.
  gen::FusedSchedule schedule_for_device;
  Output<Halide::Buffer<uint8_t, 2>> unused{"unused"};

  void configure() {
    graph_ = std::make_unique<Graph>(gen::arithmetic_of(get_target()), parameters_in(parameters));
    plan_ = define_and_plan(*graph_);
    for (int i = 0; i < static_cast<int>(graph_->slots.size()); ++i) {
      if (graph_->slots[i].number.defined()) {
        add_input<double>(Graph::kernel_name_of(i));
      } else {
        add_buffer(Graph::kernel_name_of(i));
      }
    }
    for (const char* name : {"step", "width", "height"}) add_input<int>(name);
    add_buffer(gen::kPartialsBuffer);
  }

  void generate() {
    const gen::Lowering lowering(get_target());
    gen::Code code;
    std::vector<gen::Fusion> fusions;
    for (size_t i = 0; i < plan_.steps.size(); ++i) {
      if (!plan_.steps[i].call.empty()) continue;
      gen::Fusion& fusion = fusions.emplace_back(plan_.steps[i].fusion);
      fusion.width = parameter_named<int>("width");
      fusion.height = parameter_named<int>("height");
      code.when(parameter_named<int>("step") == static_cast<int>(i),
                [&] { schedule_for_device.write(code, fusion, get_target()); });
    }
    unused = gen::stand_in_output();
    schedule_for_device.finish(code, fusions, buffers_, lowering);
    gen::expand_deferred_values(lowering.where_it_applies());
    gen::add_last_passes(lowering);
    lowering.attach_to(get_pipeline());
  }

 private:
  // A nest finds the kernel's arguments by their names.
  template <class T>
  static Expr parameter_named(const std::string& name) {
    return Halide::Internal::Variable::make(Halide::type_of<T>(), name);
  }

  void add_buffer(const std::string& name) {
    add_input<Halide::Buffer<uint8_t, 2>>(name);
    buffers_.push_back(name);
  }

  std::unique_ptr<Graph> graph_;
  Plan plan_;
  std::vector<std::string> buffers_;
};

void write(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush))
    throw std::runtime_error("cannot write " + path.string());
}

void describe(const std::string& name, const std::filesystem::path& folder,
              const std::string& parameters, bool explains) {
  Graph graph({}, parameters_in(parameters));
  const Plan plan = define_and_plan(graph);
  const Described pipeline{name, graph, plan};
  write(folder / "sylvite/custom" / (name + ".h"), header_of(pipeline));
  write(folder / (name + ".cpp"), source_of(pipeline));
  write(folder / (name + ".py"), python_of(pipeline));
  std::cout << report_of(pipeline, explains);
}

}  // namespace
}  // namespace sylvite::pipeline

HALIDE_REGISTER_GENERATOR(sylvite::pipeline::PipelineShell, pipeline)

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5 || words[0] != "--describe")
    return Halide::Internal::generate_filter_main(argc, argv);
  sylvite::pipeline::describe(words[1], words[2], words[3], words[4] == "1");
  return 0;
} catch (const sylvite::pipeline::Mistake& mistake) {
  std::cerr << mistake.what() << "\n";
  return 1;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << "\n";
  return 1;
}
