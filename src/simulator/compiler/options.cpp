#include "simulator/compiler/options.hpp"

#include <algorithm>
#include <optional>

#include "simulator/compiler/host_options.hpp"

namespace wbsim {
namespace {

[[noreturn]] void refuse_option(const std::string& option) {
  throw CompileError({phrase::option_not_simulated, {{"option", option}}});
}

void warn_of_fast_maths(const std::string& option, Options& options) {
  const Message text{phrase::maths_stays_exact, {{"option", option}}};
  const Message warning{phrase::compiler_warning,
                        {{"place", Message(phrase::compiler_name)}, {"text", text}}};
  options.warnings += messages::in_words(warning) + '\n';
}

bool take_switch(const std::string& flag, Options& options) {
  if (is_one_of(flag, "--version -V")) {
    options.show_version = true;
  } else if (is_one_of(flag, "--help -h")) {
    options.show_help = true;
  } else if (flag == "--unchecked") {
    options.unchecked = true;
  } else if (is_one_of(flag, "-g --debug")) {
    options.debugs_host = true;
  } else if (is_one_of(flag, "-G --device-debug")) {
    options.debugs_device = true;
  } else if (is_one_of(flag, "-c --compile -dw --device-w")) {
    options.goal = Goal::objects;
  } else if (is_one_of(flag, "-dc --device-c")) {
    options.goal = Goal::objects;
    options.is_relocatable = true;
  } else if (is_one_of(flag, "-dlink --device-link")) {
    options.goal = Goal::device_link;
  } else if (is_one_of(flag, "--expt-relaxed-constexpr -expt-relaxed-constexpr")) {
    options.relaxed_constexpr = true;
  } else if (is_one_of(flag, "--use_fast_math -use_fast_math")) {
    warn_of_fast_maths(flag, options);
  } else if (flag == "--disable-warnings") {
    options.compile_flags.emplace_back("-w");
  } else if (is_one_of(flag, "-lib -ltoir -optf -odir -optix-ir")) {
    refuse_option(flag);  // Or it would pass for -l or -o with a value.
  } else {
    return false;
  }
  return true;
}

/// What concerns only the GPU's machine code, nvcc's own working, or what clang allows anyway.
bool skip_idle_option(ArgumentReader& arguments) {
  if (is_one_of(arguments.current(), "-Werror --Werror") &&
      (arguments.next().starts_with("all-warnings") ||
       arguments.next().starts_with("cross-execution-space-call"))) {
    return arguments.advance();
  }
  return is_one_of(arguments.current(),
                   "-lineinfo --generate-line-info -link --link --m64 "
                   "--extended-lambda -extended-lambda --expt-extended-lambda "
                   "-expt-extended-lambda -Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets "
                   "--Wno-deprecated-declarations -res-usage --resource-usage -v --verbose -keep "
                   "--keep -src-in-ptx --source-in-ptx -restrict --restrict -dlto -lto "
                   "--dlink-time-opt -extra-device-vectorization --extra-device-vectorization "
                   "-allow-unsupported-compiler --allow-unsupported-compiler "
                   "-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
                   "-forward-unknown-to-host-linker --forward-unknown-to-host-linker -t0") ||
         arguments.value_of(
             "-code --gpu-code -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe "
             "-Xfatbin -maxrregcount --maxrregcount -ccbin --compiler-bindir -cudart --cudart "
             "-cudadevrt --cudadevrt -t --threads -m --machine -dopt --dopt -diag-suppress "
             "--diag-suppress -keep-dir --keep-dir -split-compile --split-compile "
             "-static-global-template-stub --static-global-template-stub");
}

/// As in `sm_90a` or `arch=compute_80,code=sm_80`. 0 for `native` and `all`.
std::uint32_t newest_capability_in(std::string_view gpus) {
  int newest = 0;
  for (const std::string& part : workbook::split(gpus, "_")) {
    newest = std::max(newest, workbook::leading_number(part));
  }
  return newest;
}

bool take_device_option(ArgumentReader& arguments, Options& options) {
  if (auto gpus = arguments.value_of("-arch --gpu-architecture -gencode --generate-code")) {
    options.capability = std::max(options.capability, newest_capability_in(*gpus));
  } else if (auto fuse = arguments.truth_of("-fmad --fmad")) {
    options.fuse_multiply_add = *fuse;
  } else if (auto is_relocatable = arguments.truth_of("-rdc --relocatable-device-code")) {
    options.is_relocatable = *is_relocatable;
  } else if (auto flush = arguments.truth_of("-ftz --ftz")) {
    if (*flush) warn_of_fast_maths("--ftz=true", options);
  } else if (auto divide_exactly = arguments.truth_of("-prec-div --prec-div")) {
    if (!*divide_exactly) warn_of_fast_maths("--prec-div=false", options);
  } else if (auto root_exactly = arguments.truth_of("-prec-sqrt --prec-sqrt")) {
    if (!*root_exactly) warn_of_fast_maths("--prec-sqrt=false", options);
  } else if (auto stream = arguments.value_of("-default-stream --default-stream")) {
    if (!is_one_of(*stream, "legacy null per-thread")) refuse_option("--default-stream " + *stream);
    if (stream == "per-thread") {
      options.compile_flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    }
  } else {
    return false;
  }
  return true;
}

Language language_named(const std::string& name) {
  if (!is_one_of(name, "cu c++ c")) refuse_option("-x " + name);
  return name == "cu" ? Language::cuda : name == "c" ? Language::c : Language::cpp;
}

Language language_of(const std::string& file) {
  const std::string extension = file.substr(file.rfind('.') + 1);
  if (extension == "c") return Language::c;
  return is_one_of(extension, "cpp cc cxx c++ C") ? Language::cpp : Language::cuda;
}

bool is_object_or_archive(const std::string& argument) {
  return argument.ends_with(".o") || argument.ends_with(".a");
}

void take_file(const std::string& file, Options& options) {
  if (file.starts_with('-')) refuse_option(file);
  const bool is_shared_library =
      file.ends_with(".so") || (file.find(".so.") != std::string::npos && !file.ends_with(".cu"));
  if (is_object_or_archive(file) || is_shared_library) {
    options.link_flags.push_back(file);
  } else {
    options.sources.push_back({file, language_of(file)});
  }
}

/// What follows from the command line as a whole. `-x` holds for every source, wherever it stands.
void complete(Options& options, std::optional<Language> language) {
  const bool has_objects = std::ranges::any_of(options.link_flags, is_object_or_archive);
  if (options.sources.empty() && (options.goal == Goal::objects || !has_objects)) {
    throw CompileError(phrase::no_source_file);
  }
  if (options.goal == Goal::objects && options.sources.size() > 1 && !options.output.empty()) {
    throw CompileError(phrase::one_output_for_many);
  }
  if (options.output.empty() && options.goal != Goal::objects) {
    options.output = options.goal == Goal::program ? "a.out" : "a_dlink.o";
  }
  // A program's only source is where its kernels are, whatever it is called.
  if (!language && options.goal == Goal::program && options.sources.size() == 1 && !has_objects) {
    language = Language::cuda;
  }
  for (SourceFile& source : options.sources) source.language = language.value_or(source.language);
}

}  // namespace

Options parse_options(const std::vector<std::string>& arguments) {
  Options options;
  std::optional<Language> language;
  for (ArgumentReader rest(arguments); rest.advance();) {
    if (take_switch(rest.current(), options) || skip_idle_option(rest) ||
        take_device_option(rest, options) || take_host_option(rest, options)) {
      continue;
    }
    if (auto output = rest.value_of("-o", "--output-file")) {
      options.output = *output;
    } else if (auto name = rest.value_of("-x", "--x")) {
      language = language_named(*name);
    } else {
      take_file(rest.current(), options);
    }
  }
  if (!options.show_version && !options.show_help) complete(options, language);
  return options;
}

}  // namespace wbsim
