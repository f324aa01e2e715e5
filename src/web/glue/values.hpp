// Embind would decode a std::string as UTF-8, but programs, files and output are bytes. These keep
// the two apart.
#pragma once

#include <emscripten/val.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::web {

using emscripten::val;

/// A Uint8Array with its own copy.
inline val js_bytes(std::string_view bytes) {
  const auto* const data = reinterpret_cast<const unsigned char*>(bytes.data());
  return val(emscripten::typed_memory_view(bytes.size(), data)).call<val>("slice");
}

inline val js_text(const std::string& text) {
  return val(text);
}

inline val js_list(const std::vector<std::string>& texts) {
  return val::array(texts.begin(), texts.end());
}

/// A name such as `__proto__` is a member like any other.
template <class Convert>
val js_record(const std::map<std::string, std::string>& members, Convert convert) {
  val record = val::global("Object").call<val>("create", val::null());
  for (const auto& [name, value] : members) record.set(name, convert(value));
  return record;
}

/// Of a string or a Uint8Array. Empty if the value is absent.
inline std::string string_of(const val& value) {
  return value.isUndefined() ? "" : value.as<std::string>();
}

inline std::vector<std::string> strings_of(const val& list) {
  return emscripten::vecFromJSArray<std::string>(list);
}

/// Empty if the value is absent.
inline std::map<std::string, std::string> files_of(const val& record) {
  std::map<std::string, std::string> files;
  if (record.isUndefined()) return files;
  for (const std::string& path : strings_of(val::global("Object").call<val>("keys", record))) {
    files[path] = string_of(record[path]);
  }
  return files;
}

}  // namespace workbook::web
