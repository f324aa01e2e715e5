// The toolchain of workbook-simcc: clang as a process, and a temporary folder on the disk.
#pragma once

#include "simulator/compiler/toolchain.hpp"
#include "support/files.hpp"

namespace wbsim {

class ProcessToolchain : public Toolchain {
 public:
  /// Takes the clang that WORKBOOK_SIM_CLANG names, or else the one that the build found.
  ProcessToolchain();

  const Setting& setting() const override { return setting_; }
  Outcome run_clang(const Arguments& arguments) override;
  Outcome run_front_end(const Arguments& flags, const std::vector<std::string>& headers,
                        const Arguments& source) override;
  void run_both(const std::function<void()>& one, const std::function<void()>& other) override;

  bool is_file(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  std::string read(const std::string& path) const override;
  void write(const std::string& path, std::string_view contents) override;

 private:
  workbook::ScratchFolder scratch_;
  std::string clang_;
  Setting setting_;
  workbook::fs::path header_cache_;
};

}  // namespace wbsim
