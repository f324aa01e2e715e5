// %%
// # Push and pull
// In lesson {lesson}`16.1`, each vertex of the frontier looked for unvisited neighbours. This is
// called **push**, or *top-down* search, because the frontier pushes the next level out along its
// edges. Many of those edges lead to a vertex that already has a level, so examining them finds
// nothing. Can a search avoid some of them?
//
// It can work in the other direction. In **pull**, or *bottom-up* search, each unvisited vertex
// asks whether any edge comes to it from the frontier. Push is a scatter, and pull is a gather
// ({lesson}`2.2`).

// %% fold: Includes
#include "by_vertex.cuh"
#include "examined.cuh"

// %%
// ## One edge is enough
// A vertex belongs to the next level as soon as it finds *one* edge from the frontier. Its thread
// can then skip the rest of its list. Push has no such **early exit**: a thread cannot know which
// neighbours are new without examining them all.
//
// :::{diagram} push-and-pull
// The step from level 1 to level 2, both ways. Each arrow points from a thread's own vertex to one
// that it examines. In pull, vertex 4 stops at vertex 1 and never examines vertex 2. But vertices 6
// and 7 read their whole lists, and find nothing.
// :::
//
// Pull follows edges backwards, so it needs the list of edges that arrive at each vertex. That is
// CSC. For an undirected graph, CSC is the same as CSR, and one copy serves for both.

/// One step in which each unvisited vertex looks for an edge from the frontier. It uses CSC.
__global__ void step_by_pull(Adjacency incoming, int* level, int depth, int* deepest) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  bool found = false;
  if (vertex < incoming.vertices && load_relaxed(&level[vertex]) == unvisited) {
    const int end = incoming.start[vertex + 1];
    for (int edge = incoming.start[vertex]; edge < end && !found; ++edge) {
      found = load_relaxed(&level[incoming.neighbour[edge]]) == depth;
    }
    if (found) store_relaxed(&level[vertex], depth + 1);
  }
  report(found, deepest, depth + 1);
}

// %%
// Each level now has only one writer, the vertex's own thread. The accesses must still be atomic,
// because other threads may read that level while it changes. Such a reader gets either `unvisited`
// or `depth + 1`. Neither equals `depth`, so the result does not depend on which thread is first.

// %% fold: Launching the kernel, and recording a replay
/// A whole search with `step_by_pull`. The lists of `graph` must hold the incoming edges.
void search_by_pull(const Graph& graph, Workspace& work) {
  search_by_levels(graph, work, [&](int depth) {
    step_by_pull<<<wb::blocks_for(graph.vertices(), block_size), block_size>>>(
        graph.adjacency(), work.level.data(), depth, work.deepest.data());
  });
}

/// Replays the step in the diagram.
void replay_one_step() {
  const Graph graph = example_incoming();
  const wb::DeviceBuffer<int> level(std::vector<int>{0, 1, 1, -1, -1, -1, -1, -1});
  const wb::DeviceBuffer<int> deepest(std::vector<int>{1});
  wb::show(wb::Replay{.name = "one_step"},
           [&] { step_by_pull<<<1, 8>>>(graph.adjacency(), level.data(), 1, deepest.data()); });
  wb::check_equal("the replayed step", level.to_host(), {0, 1, 1, 2, 2, 2, -1, -1});
}

// %%
// :::{replay} one_step
// The diagram's pull step. Threads 3 to 7 each examine their first edge. Threads 3, 4 and 5 find
// the frontier there, and write their own levels. Only thread 6 examines a second edge.
// :::
//
// ## Counting the edges
// Over a whole search, push examines each edge at most once: when the vertex that it leaves is in
// the frontier. For pull, the number depends on how soon the threads can stop. We count both in
// every step of a search of the social graph, with a separate kernel that is not timed.

// %% fold: Charting the edges that each step examines
/// Shows the chart `examined`, and compares the totals and the step in which push does the most.
void chart_examined(const Graph& graph) {
  Workspace work(graph);
  search_by_vertex(graph, work);
  wb::Chart chart{.name = "examined",
                  .draw = wb::Draw::lines,
                  .x_label = "Level of the frontier",
                  .y_label = "Edges examined (% of all)",
                  .alt =
                      "Pull examines nearly all edges in the first steps, and then very few. "
                      "Push examines few at first, and most of them in the middle steps."};
  double push_total = 0;
  double pull_total = 0;
  Examined busiest{0, 0, 0};
  for (int depth = 0; depth <= read_from_device(work.deepest.data()); ++depth) {
    const Examined step = examined_at(graph, work, depth);
    chart.add("push", depth, 100.0 * step.by_push / graph.edges());
    chart.add("pull", depth, 100.0 * step.by_pull / graph.edges());
    push_total += step.by_push;
    pull_total += step.by_pull;
    if (step.by_push > busiest.by_push) busiest = step;
  }
  wb::show(chart);
  wb::value("total_ratio", pull_total / push_total);
  wb::value("busiest_push", busiest.by_push);
  wb::value("busiest_pull", busiest.by_pull);
}

// %%
int main() {
  replay_one_step();
  Comparison comparison;
  chart_examined(comparison.social);
  const Costs push = comparison.add("push", search_by_vertex);
  const Costs pull = comparison.add("pull", search_by_pull);

  // %% fold: Reporting
  comparison.show();
  wb::value("roads_ratio", pull.roads.milliseconds / push.roads.milliseconds);
  wb::value("social_ratio", pull.social.milliseconds / push.social.milliseconds);
}

// %%
// ::::{predict} Only pull can stop early. Does it examine fewer edges than push in a whole search?
// :::{output} examined
// :::
//
// :::{claim} total_ratio > 1.5
// No. It examines {value}`total_ratio` times as many.
// :::
//
// In the first steps the frontier is tiny, and almost every vertex is unvisited. Each of them reads
// its whole list, finds nothing, and does the same again in the next step.
//
// Later the frontier holds a large part of the graph. Few vertices are still unvisited, and most of
// them find the frontier within their first few edges.
//
// :::{claim} busiest_push > 3 * busiest_pull
// In the step where push does the most work, it examines {value}`busiest_push` edges. Pull needs
// only {value}`busiest_pull` for that step.
// :::
// ::::
//
// ## The time
// :::{output} roads_times social_times
// :::
//
// :::{claim} roads_ratio > 1.2
// On the roads, pull takes {value}`roads_ratio` times as long as push.
// :::
//
// A road map's frontier is a thin ring around the source. In every step, all the vertices outside
// the ring read their lists, although only those next to it can succeed.
//
// :::{claim} 1.1 < social_ratio < total_ratio
// :capability: == 9.0
// Pull is slower on the social graph too. But although it examines {value}`total_ratio` times as
// many edges as push, it takes only {value}`social_ratio` times as long.
// :::
//
// So the number of edges is not the only cost. Pull keeps many threads busy in its long steps,
// while push often waits for the one thread that has a hub. The simulator counts the work alone:
//
// :::{output} accesses
// :::
//
// Both directions leave the same levels after each step, so a search is free to mix them. Lesson
// {lesson}`16.4` does that. First, lesson {lesson}`16.3` removes the idle threads from push.
//
// ## Try it
// 1. Remove the early exit: delete `&& !found`, and write `|=` in place of `=` in the loop. How do
//    the accesses change on each graph? Why does it matter so little on the roads?
// 2. Give the replay `example_outgoing()` in place of `example_incoming()`. Why does its check
//    fail, when the large graphs use the same lists for push and pull?
// 3. Write the new level with an ordinary store. Only one thread writes it, so which other access
//    does the simulator report?
