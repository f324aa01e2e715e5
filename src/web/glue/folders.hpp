// The compiler's file system. ../packaging/pack.py puts the headers there.
#pragma once

namespace workbook::web::folder {

constexpr const char* simulator_headers = "/simulator/include";
constexpr const char* lesson_library = "/lesson";
constexpr const char* precompiled = "/precompiled";

// These two are emptied for each program.
constexpr const char* work = "/work";
constexpr const char* scratch = "/scratch";

/// Among the files of a compile or a run: the catalogue of the page's language, unless that is English.
constexpr const char* phrases = ".phrases";

}  // namespace workbook::web::folder
