// %% time-limit: 90
// # Scaled weights
// Each thread scales one weight $w_i$. Lesson {lesson}`1.2` has a race.

#include <wb/lesson.cuh>
#include <wb/profile.cuh>

#include "bytes.cuh"

/// Multiplies each weight by the course's `SCALE`.
__global__ void scale(int* weights, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) weights[i] *= SCALE;
}

// %% fold: Reading the weights
std::vector<int> read_weights() {
  std::FILE* file = std::fopen("data/weights.txt", "r");
  std::vector<int> weights;
  for (int weight = 0; std::fscanf(file, "%d", &weight) == 1;) weights.push_back(weight);
  std::fclose(file);
  return weights;
}
// %%

int main() {
  const int n = wb::size({.full = 4, .sanitized = 4, .simulated = 4});
  wb::DeviceBuffer<int> weights(read_weights());
  const auto launch = [&] { scale<<<wb::blocks_for(n, 32), 32>>>(weights.data(), n); };
  const wb::Counts counts = wb::count(launch);
  const std::vector<int> scaled = weights.to_host();
  wb::check_equal("the scaled weights", scaled, std::vector<int>{3, 6, 9, 12});

  wb::section("sizes");
  std::printf("text: %d, binary: %d\n", count_bytes("data/weights.txt"), count_bytes("data/bytes.bin"));
  wb::end_section();
  wb::value("total", scaled[0] + scaled[1] + scaled[2] + scaled[3]);
  wb::value("loads", counts.global_loads);
  wb::value("time", wb::time_ms(launch), "ms");

  wb::Table table{.name = "table", .columns = {"Weight", "Scaled"}};
  wb::Chart chart{.name = "chart", .x_label = "Weight", .y_label = "Scaled"};
  for (int i = 0; i < n; ++i) {
    table.add({i + 1, scaled[i]});
    chart.add("scaled", i + 1, scaled[i]);
  }
  wb::show(table);
  wb::show(chart);
  wb::show(wb::Heatmap{.name = "map", .width = 2}, scaled);
}

// %%
// ::::{predict} How long are the files?
// :::{output} sizes
// :::
// ::::
//
// :::{output} table chart map
// :::
//
// :::{claim} total == 30 and 1 <= loads <= 4
// The weights come to {value}`total`, after {value}`loads:.1f` loads.
// :::
//
// :::{claim} total > 100
// :acknowledged: simulator
// This claim is known to fail.
// :::
//
// :::{claim} time < 1
// :capability: >= 8.0
// This one needs a GPU.
// :::
