// What emscripten's C library expects of the JavaScript around it. Whatever is missing here, such
// as sockets and folders, is an undefined function when a program that wants it is linked.
#include <emscripten/emscripten.h>
#include <emscripten/heap.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "runtime/platform/web/system.hpp"

using namespace wbsim::platform;

namespace {

double milliseconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

bool grow_by(std::size_t pages) {
  return __builtin_wasm_memory_grow(0, pages) != ~std::size_t{0};
}

}  // namespace

extern "C" {

void _abort_js() {
  die_of(SIGABRT);
}

void __assert_fail(const char* condition, const char* file, int line, const char* function) {
  std::fprintf(stderr, "%s:%d: %s: Assertion `%s' failed.\n", file, line, function, condition);
  die_of(SIGABRT);
}

/// Growing is slow in some browsers, so it takes a quarter more than there is, if it can.
int emscripten_resize_heap(std::size_t bytes) {
  const std::size_t pages = __builtin_wasm_memory_size(0);
  const std::size_t needed = (bytes - 1) / WASM_PAGE_SIZE + 1 - pages;
  if (grow_by(std::max(needed, pages / 4)) || grow_by(needed)) return 1;
  system_note_memory_refused();
  return 0;
}

int __syscall_openat(int, const char* path, int flags, ...) {
  return system_open(path, flags);
}

/// fopen sets flags that mean nothing without other processes.
int __syscall_fcntl64(int, int, ...) {
  return 0;
}

int __syscall_ioctl(int, int, ...) {
  return -ENOTTY;
}

double emscripten_date_now() {
  return milliseconds_on(CLOCK_REALTIME);
}

double emscripten_get_now() {
  return milliseconds_on(CLOCK_MONOTONIC);
}

/// Local time is UTC.
void _tzset_js(long* offset, int* has_summer_time, char* name, char* summer_name) {
  *offset = *has_summer_time = 0;
  for (char* each : {name, summer_name}) std::memcpy(each, "UTC", sizeof "UTC");
}

void _gmtime_js(time_t seconds, tm* date) {
  using namespace std::chrono;
  const sys_seconds moment{std::chrono::seconds(seconds)};
  const sys_days today = floor<days>(moment);
  const year_month_day calendar(today);
  const hh_mm_ss clock(moment - today);
  *date = {};
  date->tm_sec = static_cast<int>(clock.seconds().count());
  date->tm_min = static_cast<int>(clock.minutes().count());
  date->tm_hour = static_cast<int>(clock.hours().count());
  date->tm_mday = static_cast<int>(unsigned{calendar.day()});
  date->tm_mon = static_cast<int>(unsigned{calendar.month()}) - 1;
  date->tm_year = int{calendar.year()} - 1900;
  date->tm_wday = static_cast<int>(weekday(today).c_encoding());
  date->tm_yday = (today - sys_days(calendar.year() / January / 1)).count();
}

void _localtime_js(time_t seconds, tm* date) {
  _gmtime_js(seconds, date);
}

time_t _timegm_js(tm* date) {
  using namespace std::chrono;
  const sys_days first((year(date->tm_year + 1900) / January + months(date->tm_mon)) / 1);
  const time_t day = first.time_since_epoch().count() + date->tm_mday - 1;
  const time_t seconds = ((day * 24 + date->tm_hour) * 60 + date->tm_min) * 60 + date->tm_sec;
  _gmtime_js(seconds, date);
  return seconds;
}

time_t _mktime_js(tm* date) {
  return _timegm_js(date);
}
}
