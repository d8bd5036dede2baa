#include "planning/funnel.hpp"

#include <deque>

namespace vrimmel {
namespace {

struct Post {
  Point at;
  uint32_t vertex;
  bool on_left;
};

/// Two chains that bend away from each other, from an apex up to the ends of the latest edge.
class Funnel {
 public:
  explicit Funnel(Point start) : apex_(start) {}

  void add(const Post& post) {
    std::deque<Post>& own = post.on_left ? left_ : right_;
    std::deque<Post>& other = post.on_left ? right_ : left_;
    const int64_t outward = post.on_left ? 1 : -1;
    if (post.at == (own.empty() ? apex_ : own.back().at)) return;

    // Pops the chain's vertices that the path to the new one no longer bends around.
    while (!own.empty()) {
      const Point before = own.size() > 1 ? own[own.size() - 2].at : apex_;
      if (side_of(before, own.back().at, post.at) * outward > 0) break;
      own.pop_back();
    }
    // A vertex that crosses over the other chain advances the apex along that chain.
    while (own.empty() && !other.empty() &&
           side_of(apex_, other.front().at, post.at) * outward < 0) {
      apex_ = other.front().at;
      fixed_.push_back(other.front());
      other.pop_front();
    }
    own.push_back(post);
  }

  /// Ends the funnel at `goal`, and returns the vertices at which the path turns.
  std::vector<Post> close_at(Point goal) && {
    add({goal, 0, true});
    fixed_.insert(fixed_.end(), left_.begin(), left_.end());
    if (!fixed_.empty() && fixed_.back().at == goal) fixed_.pop_back();
    return std::move(fixed_);
  }

 private:
  Point apex_;
  std::deque<Post> left_;
  std::deque<Post> right_;
  std::vector<Post> fixed_;
};

}  // namespace

std::vector<Turn> pull_taut(const RouteMesh& mesh, Point start, std::span<const MeshCorner> channel,
                            Point goal) {
  Funnel funnel(start);
  for (const MeshCorner& right : channel) {
    const MeshCorner left{right.triangle, next_of(right.corner)};
    // An edge that the start lies on would open the funnel to a straight angle.
    if (side_of(mesh.point_at(right), mesh.point_at(left), start) == 0 &&
        exact_dot(mesh.point_at(right) - start, mesh.point_at(left) - start) <= 0) {
      continue;
    }
    funnel.add({mesh.point_at(left), mesh.vertex_at(left), true});
    funnel.add({mesh.point_at(right), mesh.vertex_at(right), false});
  }
  std::vector<Turn> path{{to_coordinates(start)}};
  for (const Post& post : std::move(funnel).close_at(goal)) {
    path.push_back({to_coordinates(post.at), post.vertex});
  }
  path.push_back({to_coordinates(goal)});
  return path;
}

}  // namespace vrimmel
