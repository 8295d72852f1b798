#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/unix_socket.h"
#include "signals/rig.h"
#include "signals/socket/client.h"
#include "signals/table/feed.h"
#include "support/program.h"

namespace steadylight::signals {
namespace {

using namespace std::chrono_literals;
using Freshness = WithFiles;
using Live = WithFiles;

constexpr SignalId kFirst{0};
constexpr SignalId kSecond{1};

/// A forked process, killed when this goes.
class Child {
 public:
  explicit Child(const std::function<void()>& body) : pid_(fork()) {
    if (pid_ != 0) return;
    body();
    _exit(0);
  }
  ~Child() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  void stop() const {
    kill(pid_, SIGSTOP);
    waitpid(pid_, nullptr, WUNTRACED);
  }

 private:
  pid_t pid_;
};

struct LiveTable {
  explicit LiveTable(const SignalsConfig& config)
      : table(must(SignalTable::create(must(SignalPlan::load(config)), Timing::RealTime))),
        view(must(SignalView::open(table, Viewer::Renderer, table.plan().catalogue().ids()))) {
    view.update(monotonic_now());
  }

  Child start_reader(const Listener* listener = nullptr) const {
    const ReaderOptions options{monotonic_now(), listener, [] { return std::string("{}"); }};
    return Child([&] { (void)must(SignalReader::open(table, options)).run(); });
  }

  /// Sleeps as a renderer does, so it fails if a wake-up is missing.
  bool await(const std::function<bool()>& holds) {
    const Instant deadline = monotonic_now() + 60s;
    while (!holds()) {
      if (!must(wait_for(view.wake_fd(), POLLIN, deadline))) return false;
      view.update(monotonic_now());
    }
    return true;
  }

  SignalTable table;
  SignalView view;
};

/// The timeout after runs of arrivals, each a count and a gap in milliseconds.
Duration timeout_after(const std::vector<std::pair<int, int>>& runs) {
  Cadence cadence;
  Instant now;
  cadence.observe(now);
  for (const auto& [count, gap] : runs)
    for (int i = 0; i < count; ++i) cadence.observe(now += gap * 1ms);
  return cadence.timeout();
}

TEST(Cadence, IsThreePeriodsWhateverBurstsAndDropoutsCome) {
  EXPECT_EQ(timeout_after({}), 3s);
  EXPECT_EQ(timeout_after({{20, 1}}), 3s);
  EXPECT_EQ(timeout_after({{100, 10}}), 250ms);
  EXPECT_EQ(timeout_after({{10, 200}}), 600ms);
  EXPECT_EQ(timeout_after({{2, 5000}}), 15s);
  EXPECT_EQ(timeout_after({{1, 1000}, {2000, 10}}), 3s);
  EXPECT_EQ(timeout_after({{5, 1}, {1, 2000}, {5, 1}}), 6s);
  EXPECT_EQ(timeout_after({{100, 10}, {1, 9000}, {100, 10}, {1, 9000}, {2, 10}}), 250ms);
  EXPECT_EQ(timeout_after({{1, 9000}, {100, 10}}), 250ms);
  EXPECT_EQ(timeout_after({{100, 10}, {2, 1000}}), 3s);
  EXPECT_EQ(timeout_after({{5, 1000}, {7000, 10}}), 250ms);
}

TEST_F(Freshness, EachSignalHasItsOwnTimeoutAndComesBack) {
  Rig rig({{csv("0,set,1\n0,event,2\n0,unknown,3\n9,set,1")},
           {{.name = "set", .timeout = 500ms}, {.name = "event", .timeout = kNeverStale}}});
  EXPECT_EQ(rig.at(0.499, "set"), "1");
  EXPECT_EQ(rig.at(0.5, "set"), "none");
  EXPECT_EQ(rig.at(2.999, "unknown"), "3");
  EXPECT_EQ(rig.at(3, "unknown"), "none");
  EXPECT_EQ(rig.at(9, "set"), "1");
  EXPECT_EQ(rig.at(1e6, "event"), "2");
}

TEST_F(Freshness, UnchangedValuesMoveTheTimerAndWakeNobody) {
  LiveTable live({.signals = {{.name = "a", .timeout = 250ms}}});
  Feed feed(live.table);
  // These times lie an hour ahead, so no timer can really fire, however slowly this runs.
  Instant now = monotonic_now() + 1h;
  for (int i = 0; i < 1000; ++i, now += 10ms) {
    ASSERT_GT(live.table.shared().timer(Viewer::Renderer), now + 100ms);
    feed.put(kFirst, Value::of(5), now);
    feed.flush(now);
    ASSERT_LE(live.table.shared().timer(Viewer::Renderer), now + 250ms);
    ASSERT_EQ(must(wait_for(live.view.wake_fd(), POLLIN, Instant())), i == 0);
    if (i == 0) live.view.update(now);
  }
  EXPECT_EQ(live.view[kFirst], Value::of(5));
}

TEST_F(Live, ValuesGoStaleWhenTheReaderHangs) {
  SourceConfig source = csv("0,a,1\n0,b,2\n0.01,a,1");
  source.loop = true;
  LiveTable live({{source}, {{.name = "a", .timeout = 250ms}, {.name = "b", .timeout = 500ms}}});
  const Child reader = live.start_reader();
  ASSERT_TRUE(
      live.await([&] { return live.view[kFirst].has_data && live.view[kSecond].has_data; }));
  reader.stop();
  EXPECT_TRUE(
      live.await([&] { return !live.view[kFirst].has_data && !live.view[kSecond].has_data; }));
  EXPECT_EQ(live.table.shared().timer(Viewer::Renderer), Instant::max());
}

TEST_F(Live, AWriterKilledMidWriteLeavesAWholeValue) {
  LiveTable live({.signals = {{.name = "t", .type = ValueType::Text, .set_by_app = true}}});
  const auto is_whole = [&] {
    live.view.update(monotonic_now());
    const std::string_view text = live.view[kFirst].text;
    return text == std::string(static_cast<unsigned char>(text.front()), text.front());
  };
  for (int round = 0; round < 20; ++round) {
    {
      const std::string before(live.view[kFirst].text);
      const Child writer([&] {
        for (int i = 0;; i = (i + 1) % 200)
          live.table.set(kFirst, Value::of_text(std::string(50 + i, static_cast<char>(50 + i))),
                         {});
      });
      ASSERT_TRUE(live.await([&] { return live.view[kFirst].text != before; }));
      for (int i = 0; i < 100; ++i) ASSERT_TRUE(is_whole());
    }
    ASSERT_TRUE(is_whole());
  }
}

TEST_F(Live, TheSocketSetsAndLists) {
  const std::string dbc = folder.write("a.dbc", "BO_ 1 M: 8 X\n SG_ S : 0|8@1+ (1,0) [0|0] \"\" X");
  LiveTable live({{{.can = "absent0", .dbc = dbc}},
                  {{.name = "Vehicle.Speed", .timeout = kNeverStale},
                   {.name = "gear",
                    .from = "M.S",
                    .timeout = kNeverStale,
                    .labels = {{1, "D"}},
                    .allow_set = true},
                   {.name = "bus", .from = "M.S"},
                   {.name = "own", .set_by_app = true}}});
  const std::string path = folder.path("socket");
  const Listener listener = must(Listener::open(path));
  struct stat file{};
  ASSERT_EQ(stat(path.c_str(), &file), 0);
  EXPECT_EQ(file.st_mode & 0777, 0660);
  EXPECT_FALSE(Listener::open(path));
  const Child reader = live.start_reader(&listener);

  EXPECT_EQ(test::run_program({"signal", "set", "Vehicle.Speed", "-8.5", "--socket", path}).status,
            0);
  EXPECT_EQ(must(ask_app(path, " set  gear  D ")), "");
  EXPECT_EQ(test::run_program({"signal", "list", "--socket", path}).out,
            "Vehicle.Speed\t-8.5\tkm/h\t\ngear\t1\t\tD\nbus\tno data\t\t\nown\tno data\t\t\n");
  EXPECT_EQ(must(ask_app(path, "status")), "{}\n");
  EXPECT_TRUE(fails_with(ask_app(path, "set bus 1"), "allow_set"));
  EXPECT_TRUE(fails_with(ask_app(path, "set own 1"), "only the app"));
  EXPECT_TRUE(fails_with(ask_app(path, "set gaer 1"), "nearest is 'gear'"));
  EXPECT_TRUE(fails_with(ask_app(path, "set Vehicle.Speed fast"), "takes numbers"));
  EXPECT_TRUE(fails_with(ask_app(path, "get"), "unknown request"));

  // A sender that reads none of its answers is still heard to the end.
  std::string flood = std::string(5000, 'x') + '\n';
  for (int i = 1; i <= 500'000; ++i) flood += "set Vehicle.Speed " + std::to_string(i) + '\n';
  const OwnedFd sender = must(connect_for_stream(path));
  for (std::string_view rest = flood; !rest.empty();) {
    ASSERT_TRUE(must(wait_for(sender.get(), POLLOUT, monotonic_now() + 60s)));
    rest.remove_prefix(
        std::max<ssize_t>(0, send(sender.get(), rest.data(), rest.size(), MSG_NOSIGNAL)));
  }
  EXPECT_TRUE(live.await([&] { return live.view[kFirst].number == 500'000; }));
}

}  // namespace
}  // namespace steadylight::signals
