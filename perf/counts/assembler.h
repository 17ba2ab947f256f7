// What ptxas makes of a launch's kernel.
#pragma once

#include <filesystem>
#include <map>

#include "ptx_emulator/record.h"

namespace sylvite::perf {

struct MachineCode {
  int instructions = 0;  // In the code, however often each runs.
  int registers = 0;
};

class Assembler {
 public:
  // `architecture` is such as "sm_87".
  Assembler(std::filesystem::path ptxas, std::string architecture)
      : ptxas_(std::move(ptxas)), architecture_(std::move(architecture)) {}

  MachineCode code_of(const ptx::CountedLaunch& launch);

 private:
  MachineCode assemble(const ptx::CountedLaunch& launch) const;

  std::filesystem::path ptxas_;
  std::string architecture_;
  std::map<std::pair<const char*, std::string>, MachineCode> known_;
};

}  // namespace sylvite::perf
