// %% needs: sm_80
// # Attention as three kernels
// A **language model** reads a text and guesses what comes next. It cuts the text into **tokens**,
// which are words or parts of words, and keeps a vector of numbers for each. To guess well, a token
// needs information from other tokens, which may be far away. **Attention** is the operation that
// fetches it (Vaswani and others, 2017). What does it compute, and what makes it slow?
//
// ## Queries, keys and values
// Attention gets three vectors for each token. The **query** describes what the token is looking
// for. The **key** describes what it can be found by. The **value** is what it hands over.
//
// The dot product of a query and a key is a **score**, which is high if they match. Softmax
// ({lesson}`19.3`) turns one query's scores into **attention weights**, which are positive and add
// up to 1. The query's output is the average of all the values, with those weights.
//
// :::{diagram} one-query
// One query and four tokens, with vectors of two elements. Key 2 matches best, so the output is
// close to value 2. Every query does the same, with the same keys and values.
// :::
//
// Let the vectors of $n$ tokens be the rows of the matrices $Q$, $K$ and $V$. Each row has $d$
// elements. Then all the outputs are
//
// $$O = \operatorname{softmax}\left(\frac{Q K^T}{\sqrt{d}}\right) V.$$
//
// Softmax works on each row. Dividing by $\sqrt{d}$, which the diagram leaves out, keeps the scores
// from growing with $d$. A model solves many such problems side by side, each with its own $Q$, $K$
// and $V$. Each is a **head**, and $d$ is the **head size**. Ours is 128, and the elements are BF16
// ({lesson}`18.1`).

// %% fold: Includes
#include <mma.h>

#include <map>
#include <type_traits>

#include "18-tensor-cores/mma.cuh"
#include "attention_test.cuh"
#include "device_memory.cuh"

namespace wmma = nvcuda::wmma;

// %%
// ## Three kernels
// The formula is a matrix product, a softmax and another product. We know how to write each of
// those, so we launch one kernel for each.
//
// :::{diagram} three-kernels
// One head with $n = 8$ and $d = 2$. The orange cells belong to one query. The input and the output
// grow with $n$, but the two matrices between the kernels grow with $n^2$.
// :::
//
// Both products use WMMA ({lesson}`18.2`), with a tile of 128 × 128 sums for each block. The scores
// are stored as `float`, because the exponential would magnify their rounding errors. The weights
// are stored as BF16, which the second product needs.

// %% fold: A tile of a product, with WMMA
constexpr int block_size = 256;
constexpr int tile_size = 128;
constexpr int slice_depth = 64;
constexpr int row_padding = 8;  // Spreads the rows of a slice over the banks.

/// A row-major matrix in global memory.
struct Matrix {
  const bf16* elements;  ///< Its first row.
  int rows;              ///< Later rows count as zeros.
  int columns;           ///< The length of a row.
};

/// Starts copying `rows` × `columns` elements of a matrix to shared memory.
template <int rows, int columns>
__device__ void copy_slice(bf16* slice, Matrix from, int first_row, int first_column) {
#pragma unroll
  for (int first = 0; first < rows * columns; first += 8 * block_size) {
    const int row = (first + 8 * threadIdx.x) / columns;
    const int column = 8 * threadIdx.x % columns;
    const bool inside = first_row + row < from.rows;
    const int offset = inside ? (first_row + row) * from.columns + first_column + column : 0;
    cp_async_or_zeros(&slice[row * (columns + row_padding) + column], from.elements + offset,
                      inside);
  }
}

/// One warp's 32 × 64 sums.
struct WarpTile {
  int row = threadIdx.x / 64 * 32;         ///< Where they start in the block's tile.
  int column = threadIdx.x / 32 % 2 * 64;  ///< Likewise.
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][4];  ///< In squares of 16 × 16.
};

/// Adds the product of two slices in shared memory to a warp's sums.
template <bool transposed>
__device__ void multiply_slices(WarpTile& mine, const bf16* a_slice, const bf16* b_slice) {
  using Layout = std::conditional_t<transposed, wmma::col_major, wmma::row_major>;
  constexpr int a_stride = slice_depth + row_padding;
  constexpr int b_stride = (transposed ? slice_depth : tile_size) + row_padding;
#pragma unroll
  for (int k = 0; k < slice_depth; k += 16) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, bf16, wmma::row_major> a[2];
    wmma::load_matrix_sync(a[0], &a_slice[mine.row * a_stride + k], a_stride);
    wmma::load_matrix_sync(a[1], &a_slice[(mine.row + 16) * a_stride + k], a_stride);
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      const int column = mine.column + 16 * j;
      wmma::fragment<wmma::matrix_b, 16, 16, 16, bf16, Layout> b;
      wmma::load_matrix_sync(
          b, &b_slice[transposed ? column * b_stride + k : k * b_stride + column], b_stride);
      wmma::mma_sync(mine.sums[0][j], a[0], b, mine.sums[0][j]);
      wmma::mma_sync(mine.sums[1][j], a[1], b, mine.sums[1][j]);
    }
  }
}

/// Computes the tile of `a` times `b`, or times the transpose of `b`, that starts at `row` and
/// `column`. The whole block must call it.
template <bool transposed>
__device__ void multiply(WarpTile& mine, Matrix a, Matrix b, int row, int column) {
  __shared__ __align__(32) bf16 a_slice[tile_size * (slice_depth + row_padding)];
  __shared__ __align__(32) bf16 b_slice[tile_size * (slice_depth + row_padding)];
#pragma unroll
  for (int i = 0; i < 8; ++i) wmma::fill_fragment(mine.sums[i / 4][i % 4], 0.0f);
  for (int k = 0; k < a.columns; k += slice_depth) {
    copy_slice<tile_size, slice_depth>(a_slice, a, row, k);
    if constexpr (transposed) {
      copy_slice<tile_size, slice_depth>(b_slice, b, column, k);
    } else {
      copy_slice<slice_depth, tile_size>(b_slice, b, k, column);
    }
    cp_async_commit();
    cp_async_wait<0>();
    __syncthreads();
    multiply_slices<transposed>(mine, a_slice, b_slice);
    __syncthreads();
  }
}

// %% fold: The three kernels
/// Room for the scores and weights of some heads.
struct Scratch {
  float* scores;  ///< One square matrix for each head, not yet multiplied by `score_scale`.
  bf16* weights;  ///< One for each head too.
  int side;       ///< The number of tokens, rounded up to whole tiles.

  /// Where a row of a head starts, in both arrays.
  __device__ int start(int head, int row) const { return (head * side + row) * side; }
};

/// Multiplies Q by the transpose of K. Each block computes one tile of one head.
__global__ void __launch_bounds__(block_size, 2) compute_scores(Attention all, Scratch scratch) {
  const Attention head = all.part(blockIdx.z);
  const int row = blockIdx.y * tile_size;
  const int column = blockIdx.x * tile_size;
  WarpTile mine;
  multiply<true>(mine, {head.queries, head.tokens, head_size}, {head.keys, head.tokens, head_size},
                 row, column);
  float* const corner =
      &scratch.scores[scratch.start(blockIdx.z, row + mine.row) + column + mine.column];
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    wmma::store_matrix_sync(&corner[i / 4 * 16 * scratch.side + i % 4 * 16],
                            mine.sums[i / 4][i % 4], scratch.side, wmma::mem_row_major);
  }
}

/// Combines `number` over the whole block, and gives every thread the result.
template <class Combine>
__device__ float block_reduce(float number, Combine combine) {
  __shared__ float of_warp[block_size / 32];
  for (int stride = 16; stride > 0; stride /= 2) {
    number = combine(number, __shfl_xor_sync(0xffffffffu, number, stride));
  }
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = number;
  __syncthreads();
  number = of_warp[0];
  for (int warp = 1; warp < block_size / 32; ++warp) number = combine(number, of_warp[warp]);
  return number;
}

/// The four scores from `first` on. Those past the end of the text are minus infinity.
__device__ float4 four_scores(const float* row, int first, int tokens) {
  const float4 four = *reinterpret_cast<const float4*>(&row[first]);
  const auto score = [&](int i, float product) {
    return first + i < tokens ? product * score_scale : -INFINITY;
  };
  return {score(0, four.x), score(1, four.y), score(2, four.z), score(3, four.w)};
}

/// Applies softmax to the scores, with a block for each row. Only the first of its three passes
/// has to go to DRAM, since a row fits in the cache.
__global__ void __launch_bounds__(block_size) compute_weights(Scratch scratch, int tokens) {
  const float* const scores = &scratch.scores[scratch.start(blockIdx.y, blockIdx.x)];
  bf16* const weights = &scratch.weights[scratch.start(blockIdx.y, blockIdx.x)];
  const auto for_my_scores = [&](auto use) {
#pragma unroll 4
    for (int i = 4 * threadIdx.x; i < scratch.side; i += 4 * block_size) {
      use(i, four_scores(scores, i, tokens));
    }
  };
  float maximum = -INFINITY;
  for_my_scores([&](int, float4 four) {
    maximum = fmaxf(maximum, fmaxf(fmaxf(four.x, four.y), fmaxf(four.z, four.w)));
  });
  maximum = block_reduce(maximum, [](float a, float b) { return fmaxf(a, b); });

  const auto power = [&](float score) { return __expf(score - maximum); };
  float sum = 0;
  for_my_scores([&](int, float4 four) {
    sum += power(four.x) + power(four.y) + power(four.z) + power(four.w);
  });
  const float factor = 1 / block_reduce(sum, [](float a, float b) { return a + b; });

  for_my_scores([&](int i, float4 four) {
    *reinterpret_cast<uint2*>(&weights[i]) =
        make_uint2(pack_bf16(factor * power(four.x), factor * power(four.y)),
                   pack_bf16(factor * power(four.z), factor * power(four.w)));
  });
}

/// Multiplies the weights by V. Each block computes 128 rows of one head's output.
__global__ void __launch_bounds__(block_size, 2) compute_output(Attention all, Scratch scratch) {
  const Attention head = all.part(blockIdx.y);
  const int first_row = blockIdx.x * tile_size;
  WarpTile mine;
  multiply<false>(mine, {&scratch.weights[scratch.start(blockIdx.y, 0)], head.tokens, scratch.side},
                  {head.values, head.tokens, head_size}, first_row, 0);

  // WMMA can only store floats, so each square passes through shared memory to be rounded.
  __shared__ __align__(32) float squares[block_size / 32][16 * 16];
  float* const square = squares[threadIdx.x / 32];
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    wmma::store_matrix_sync(square, mine.sums[i / 4][i % 4], 16, wmma::mem_row_major);
    __syncwarp();
    const int row = first_row + mine.row + i / 4 * 16 + lane / 2;
    const int column = mine.column + i % 4 * 16 + lane % 2 * 8;
    const float* const eight = &square[8 * lane];
    if (row < head.tokens) {
      *reinterpret_cast<uint4*>(&head.output[row * head_size + column]) =
          make_uint4(pack_bf16(eight[0], eight[1]), pack_bf16(eight[2], eight[3]),
                     pack_bf16(eight[4], eight[5]), pack_bf16(eight[6], eight[7]));
    }
    __syncwarp();
  }
}

// %%
// The scores and weights of all our heads would not fit on a small GPU. So we take the heads in
// groups, and each group uses the same memory again.

/// Computes attention in three launches for each group of heads.
struct ThreeKernels {
  wb::DeviceBuffer<float> scores;  ///< Room for the scores of at least one head.
  wb::DeviceBuffer<bf16> weights;  ///< Room for as many weights.

  /// Solves `problem`.
  void operator()(const Attention& problem) const {
    const int tiles = wb::blocks_for(problem.tokens, tile_size);
    const Scratch scratch{scores.data(), weights.data(), tiles * tile_size};
    const int group_size = static_cast<int>(scores.size() / scratch.side / scratch.side);
    if (group_size == 0) wb::check("the scores of one head fit", false);
    for (int first = 0; first < problem.heads; first += group_size) {
      const Attention group = problem.part(first, std::min(group_size, problem.heads - first));
      compute_scores<<<dim3(tiles, tiles, group.heads), block_size>>>(group, scratch);
      compute_weights<<<dim3(group.tokens, group.heads), block_size>>>(scratch, group.tokens);
      compute_output<<<dim3(tiles, group.heads), block_size>>>(group, scratch);
    }
  }
};

// %%
// ## A head that guesses the next word
// A real model computes its queries, keys and values with matrices that it has learnt from much
// text. We can make one useful head by hand. Give each different word one of the 128 elements, and
// let the word's vector be zero in all the others. Now choose, for each token:
//
// - as its query, its own word;
// - as its key, the word *before* it;
// - as its value, its own word.
//
// So a query finds the tokens that come after its own word. Our text is "the cat sat on the mat and
// the cat ran", with the tokens numbered from 0.

// %% fold: Running the three kernels on that text
void show_example(const ThreeKernels& attend) {
  const std::vector<std::string> text{"the", "cat", "sat", "on",  "the",
                                      "mat", "and", "the", "cat", "ran"};
  const int tokens = static_cast<int>(text.size());
  std::map<std::string, int> element_of;
  for (int token = 0; token < tokens; ++token) element_of.try_emplace(text[token], token);

  // Gives each token the vector of the word that stands `back` places before it.
  const auto word_vectors = [&](int back, float length) {
    std::vector<bf16> rows(text.size() * head_size, __float2bfloat16(0));
    for (int token = back; token < tokens; ++token) {
      rows[token * head_size + element_of[text[token - back]]] = __float2bfloat16(length);
    }
    return wb::DeviceBuffer<bf16>(rows);
  };
  const auto queries = word_vectors(0, 10);
  const auto keys = word_vectors(1, 10);
  const auto values = word_vectors(0, 1);
  const wb::DeviceBuffer<bf16> output(values.size());
  attend({queries.data(), keys.data(), values.data(), output.data(), 1, tokens});

  const auto percent = [](double part) { return static_cast<int>(std::lround(100 * part)); };
  std::vector<int> cells;
  for (int query = 0; query < tokens; ++query) {
    for (const double weight : fetch_doubles(attend.weights.data() + query * tile_size, tokens)) {
      cells.push_back(percent(weight));
    }
  }
  wb::show(wb::Heatmap{.name = "weights",
                       .width = tokens,
                       .x_label = "Token of the key",
                       .y_label = "Token of the query",
                       .value_label = "Weight (%)",
                       .alt = "The attention weights of ten tokens. In each row, nearly all the "
                              "weight lies on the tokens that follow the query's word."},
           cells);
  const std::vector<double> first_row = fetch_doubles(output.data(), head_size);
  const double cat = first_row[element_of["cat"]];
  const double mat = first_row[element_of["mat"]];
  wb::check_close("cat and mat follow the", std::vector{cat, mat}, std::vector{2.0 / 3, 1.0 / 3},
                  {.absolute = 0.01});
  wb::value("cat_percent", percent(cat), "%");
  wb::value("mat_percent", percent(mat), "%");
}

// %%
// ::::{predict} The query of token 0 is "the". Which tokens get its weight, and what is its output?
// :::{output} weights
// :::
//
// Tokens 1, 5 and 8 follow a "the", so they get a third each. Their values are "cat", "mat" and
// "cat". The output is {value}`cat_percent` "cat" and {value}`mat_percent` "mat", which is a good
// guess for the word after "the". No key matches "ran", so the last row has equal weights.
// ::::
//
// Here a query sees the whole text. When a model writes, it may only see earlier tokens; lesson
// {lesson}`20.5` comes back to that.
//
// ## Checking and timing
// We time 64 heads of 4,096 tokens, with random input. The rate counts the $4n^2d$ operations of
// each head's two products.
//
// The test compares rows of the output with double precision. The weights and the output are both
// rounded to BF16, and each rounding changes a number by at most 1 part in 256. So we treat a row
// as a vector, and allow its distance from the exact row to be 2 parts in 256, or 0.78%, of that
// row's Euclidean length. The test also tries awkward numbers of tokens, and scores so large that
// $e^\text{score}$ would overflow.

int main() {
  constexpr int bytes_per_score = sizeof(float) + sizeof(bf16);
  const int room = halve_to_fit(
      wb::size({.full = 16 * 4096 * 4096, .sanitized = 512 * 512, .simulated = 256 * 256}),
      bytes_per_score);
  ThreeKernels attend{wb::DeviceBuffer<float>(room), wb::DeviceBuffer<bf16>(room)};
  show_example(attend);
  check_awkward_input(attend);

  AttentionTest test(timed_shape(main_shape));
  wb::value("error_percent", 100 * test.check("the timed output", attend), "%");
  const wb::Measurement milliseconds = test.time_ms(attend);

  // %% fold: Timing a copy, and reporting
  const double all_tokens = 1.0 * main_shape.heads * main_shape.tokens;
  const double array_bytes = all_tokens * head_size * 4 * sizeof(bf16);
  const double score_bytes = all_tokens * main_shape.tokens * bytes_per_score;
  attend.weights.fill_bytes(0);
  const wb::Measurement copy_ms = wb::time_ms([&] {
    WB_CUDA(cudaMemcpyAsync(attend.scores.data(), attend.weights.data(), attend.weights.bytes(),
                            cudaMemcpyDeviceToDevice));
  });
  // A copy also reads and writes each of its bytes once.
  const wb::Measurement ms_per_byte = copy_ms / static_cast<double>(attend.weights.bytes());
  wb::Chart chart{.name = "times",
                  .x_label = "Work",
                  .y_label = "Time (ms)",
                  .alt =
                      "The time of the three kernels, beside the times that their memory "
                      "traffic takes at the speed of a copy."};
  chart.add("the three kernels", milliseconds);
  chart.add("moving scores and weights", score_bytes * ms_per_byte);
  chart.add("moving Q, K, V and O", array_bytes / 2 * ms_per_byte);
  wb::show(chart);
  wb::value("rate", test.teraflops(milliseconds), "TFLOP/s");
  wb::value("array_gigabytes", array_bytes / 1e9, "GB");
  wb::value("score_gigabytes", score_bytes / 1e9, "GB");
  wb::value("traffic_percent", 100 * score_bytes * ms_per_byte / milliseconds, "%");
  wb::value("stores_per_output", test.stores_per_output(attend));
}

// %%
// The worst row that we compared is wrong by {value}`error_percent`. The rate is {value}`rate`,
// which is low for tensor cores. The chart shows why.
//
// :::{output} times
// The last two bars are computed from the speed of a copy in the same run.
// :::
//
// $Q$, $K$, $V$ and $O$ take {value}`array_gigabytes` together. The scores and weights take
// {value}`score_gigabytes`, and each of those bytes is written once and read once.
//
// :::{claim} traffic_percent > 40
// :capability: == 9.0
// At the speed of a copy, moving the scores and weights takes {value}`traffic_percent` of the time
// that the three kernels need. Faster products cannot remove that time.
// :::
//
// The simulator sees it too. With only 128 tokens, the kernels store {value}`stores_per_output`
// bytes for each byte of output. Nobody asked for the scores, so we should fuse the kernels
// ({lesson}`19.5`) and never store them. Lesson {lesson}`20.2` shows how.
//
// ## Try it
// 1. In `show_example`, change the nonzero element of each query and key from 10 to 4. The check
//    now fails. Why does "cat" get less of the weight?
// 2. In `compute_weights`, do not subtract the maximum. Which check is the first to fail?
// 3. How much memory would the scores and weights of one head take for a book of 128,000 tokens?
// 4. (Needs a GPU.) Time each of the three kernels alone. Which is the slowest, and how many bytes
//    does it move for each score?
