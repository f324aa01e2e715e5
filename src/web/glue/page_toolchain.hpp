// The simulator's compiler on the clang in a page. That clang has one thread, and a file system of its
// own in which nothing but the user's files ever changes.
#pragma once

#include "simulator/compiler/options.hpp"
#include "simulator/compiler/toolchain.hpp"
#include "web/glue/values.hpp"

namespace workbook::web {

class PageToolchain : public wbsim::Toolchain {
 public:
  /// `clang` is that of ../workers/clang.js. Without `run_tool`, only its files can be used.
  explicit PageToolchain(val clang, val run_tool = val::undefined());

  const wbsim::Setting& setting() const override { return setting_; }
  Outcome run_clang(const wbsim::Arguments& arguments) override;
  Outcome run_linker(const wbsim::Arguments& arguments) override;
  Outcome run_front_end(const wbsim::Arguments& flags, const std::vector<std::string>& headers,
                        const wbsim::Arguments& source) override;
  void run_both(const std::function<void()>& one, const std::function<void()>& other) override;

  bool is_file(const std::string& path) const override;
  std::string real_path(const std::string& path) const override;
  std::string read(const std::string& path) const override;
  void write(const std::string& path, std::string_view contents) override;

  /// Removes what the last program left.
  void clear();

  /// Chooses what to precompile for this program, whose files must be there. That is more than a
  /// desktop would, and takes the place of the `headers` that `run_front_end` is given.
  void choose_headers(const wbsim::Options& options);

  /// Where the precompiled files for the chosen headers belong.
  std::string precompiled_folder() const;

  /// The paths of the precompiled headers that this object has made.
  const std::vector<std::string>& made() const { return made_; }

 private:
  Outcome run_tool(const char* name, const wbsim::Arguments& arguments);
  bool precompile(wbsim::Arguments flags, const std::string& path);

  val clang_;
  val run_tool_;
  wbsim::Setting setting_;
  std::vector<std::string> headers_;
  std::vector<std::string> made_;
};

}  // namespace workbook::web
