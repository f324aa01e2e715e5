#include "support/backend.hpp"

#include "support/error.hpp"

namespace workbook {

std::string name_of(Backend backend) {
  return backend == Backend::gpu ? "gpu" : "sim";
}

std::optional<Backend> parse_backend(std::string_view name) {
  for (const Backend backend : {Backend::gpu, Backend::sim}) {
    if (name == name_of(backend)) return backend;
  }
  return std::nullopt;
}

WantedBackend wanted_backend(std::string_view name) {
  const std::optional<Backend> backend = parse_backend(name);
  if (backend || name == "auto") return backend;
  throw Error("'" + std::string(name) + "' is no back end; write auto, gpu or sim");
}

}  // namespace workbook
