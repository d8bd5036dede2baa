// Pipes raw frames to ffmpeg. No shell comes between, so any name is safe.
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <utility>
#include <vector>

#include "files/output_file.hpp"
#include "render/output.hpp"
#include "vrimmel/errors.hpp"

namespace vrimmel::viewer {
namespace {

std::vector<std::string> arguments_for(OutputKind kind, glm::ivec2 size, double rate,
                                       const std::filesystem::path& file) {
  std::vector<std::string> arguments{"ffmpeg",
                                     "-loglevel",
                                     "error",
                                     "-y",
                                     "-f",
                                     "rawvideo",
                                     "-pixel_format",
                                     "rgb24",
                                     "-video_size",
                                     fmt::format("{}x{}", size.x, size.y),
                                     "-framerate",
                                     fmt::format("{}", rate),
                                     "-i",
                                     "pipe:0"};
  if (kind == OutputKind::gif) {
    // A palette for each frame, because one for all would keep the whole film in memory.
    arguments.insert(
        arguments.end(),
        {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none",
         "-f", "gif"});
  } else {
    // Video players need even dimensions, and guess the colour space wrongly unless it is tagged.
    arguments.insert(
        arguments.end(),
        {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709",
         "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",
         "bt709", "-crf", "18", "-movflags", "+faststart", "-f", "mp4"});
  }
  arguments.push_back("file:" + file.string());
  return arguments;
}

class FfmpegOutput final : public Output {
 public:
  FfmpegOutput(const std::string& name, glm::ivec2 size, double rate) : name_(name), file_(name) {
    std::vector<std::string> arguments =
        arguments_for(kind_of(name), size, rate, file_.working_path());
    std::vector<char*> pointers(arguments.size() + 1, nullptr);
    for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();

    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    const int error =
        posix_spawnp(&process_, "ffmpeg", &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    pipe_ = ends[1];
    if (error == 0) return;
    close(pipe_);
    throw InputError(
        fmt::format("{} needs ffmpeg, which cannot be started ({}). Install it (apt-get install "
                    "ffmpeg), or write numbered pictures with -o frame-%04d.png",
                    name, std::generic_category().message(error)));
  }

  ~FfmpegOutput() override {
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    wait_for_end();
  }

  void write(std::span<const char> pixels) override {
    while (!pixels.empty()) {
      const ssize_t written = ::write(pipe_, pixels.data(), pixels.size());
      if (written < 0 && errno != EINTR) throw failure();
      if (written > 0) pixels = pixels.subspan(written);
    }
  }

  void finish() override {
    if (!wait_for_end()) throw failure();
    file_.commit();
  }

 private:
  /// Returns whether ffmpeg exited successfully.
  bool wait_for_end() {
    close(pipe_);
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
  }

  std::runtime_error failure() const {
    return std::runtime_error(
        fmt::format("ffmpeg could not write {}; any reason that it gave is above. "
                    "Numbered pictures need no ffmpeg: -o frame-%04d.png",
                    name_));
  }

  std::string name_;
  OutputFile file_;
  pid_t process_ = 0;
  int pipe_ = -1;
};

}  // namespace

std::unique_ptr<Output> open_ffmpeg(const std::string& name, glm::ivec2 size, double rate) {
  return std::make_unique<FfmpegOutput>(name, size, rate);
}

}  // namespace vrimmel::viewer
