#pragma once

#include <cstdio>

inline int count_bytes(const char* name) {
  std::FILE* file = std::fopen(name, "rb");
  int count = 0;
  while (std::fgetc(file) != EOF) ++count;
  std::fclose(file);
  return count;
}
