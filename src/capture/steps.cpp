#include "capture/steps.hpp"

#include <fmt/format.h>

#include <utility>

#include "capture/execute.hpp"
#include "capture/gpu_places.hpp"
#include "capture/inspect.hpp"
#include "literate/lesson.hpp"
#include "record/anchors.hpp"
#include "record/store.hpp"

namespace workbook {
namespace {

/// Timed runs hold this alone, and all other work on the GPU shares it.
std::optional<FileLock> lock_gpu(const BuildConfig& config, FileLock::Mode mode) {
  if (config.backend != Backend::gpu) return std::nullopt;
  return std::optional<FileLock>(std::in_place, gpu_lock_file(config.hardware), mode);
}

void inspect(Attempt& attempt) {
  if (!attempt.record.skipped.empty()) return;
  consult_compiler(attempt);
  if (attempt.config.backend == Backend::gpu) {
    const auto lock = lock_gpu(attempt.config, FileLock::Mode::shared);
    consult_sanitizer(attempt);
  }
}

void run_unless_skipped(Attempt& attempt) {
  if (!attempt.record.skipped.empty()) {
    fmt::print(stderr, "lesson {} is skipped: {}\n", attempt.record.lesson, attempt.record.skipped);
    return;
  }
  const auto lock = lock_gpu(attempt.config, FileLock::Mode::exclusive);
  execute(attempt);
}

/// Prints the attempt's failure, if it has one.
Exit report(const Attempt& attempt) {
  if (!attempt.record.failure) return Exit::ok;
  // The prose may have been edited since the lesson was compiled.
  const BuildConfig& config = attempt.config;
  const Lesson now =
      load_lesson(attempt.lesson.name, config.course_flags, read_from(config.course));
  const bool same = now.fingerprint == attempt.lesson.fingerprint;
  to_stderr(with_current_lines(*attempt.record.failure, same ? now : attempt.lesson));
  return Exit::failed;
}

}  // namespace

void inspect_lesson(const BuildConfig& config, const LessonName& name) {
  Attempt attempt(config, name);
  inspect(attempt);
  fs::remove_all(config.inspection(name));
  save_record(config.inspection(name), attempt.record);
}

Exit capture_lesson(const BuildConfig& config, const LessonName& name) {
  Attempt attempt(config, name);
  const std::optional<Record> inspection = load_record(config.inspection(name));
  if (!inspection) throw Error({name.path()}, "the lesson has not been inspected");
  const Record fresh = std::exchange(attempt.record, *inspection);
  attempt.record.machine = fresh.machine;
  attempt.record.date = fresh.date;
  // A failed inspection is done again next time, in case the cause lay outside the lesson.
  if (inspection->failure) fs::remove_all(config.inspection(name));
  run_unless_skipped(attempt);
  if (!config.hardware.machine) return Exit::ok;

  const LocalRecords records = config.records();
  const fs::path& store = attempt.record.failure ? records.failures : records.captures;
  save_record(record_folder(store, records.machine, name), attempt.record);
  if (!attempt.record.failure)
    fs::remove_all(record_folder(records.failures, records.machine, name));
  return report(attempt);
}

void publish_lesson(const BuildConfig& config, const LessonName& name) {
  if (!config.hardware.machine) throw Error("nothing ran: " + config.hardware.obstacle);
  const fs::path folder = record_folder(config.records().captures, config.records().machine, name);
  const std::optional<Record> record = load_record(folder);
  if (!record) throw Error({name.path()}, "the lesson has not been captured");
  store_record(config.course / "figures", name, with_pictures(*record, folder));
  fs::remove(config.pending_marker(name));
}

int test_lesson(const BuildConfig& config, const LessonName& name) {
  Attempt attempt(config, name);
  inspect(attempt);
  run_unless_skipped(attempt);
  if (!attempt.record.skipped.empty()) return skipped_test;
  for (const std::string& check : attempt.record.checks) fmt::print("check passed: {}\n", check);
  for (const auto& [what, reason] : attempt.record.not_measured) {
    fmt::print("not measured: {} ({})\n", what, reason);
  }
  return static_cast<int>(report(attempt));
}

}  // namespace workbook
