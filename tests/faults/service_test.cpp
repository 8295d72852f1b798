#include <sys/socket.h>
#include <sys/un.h>

#include "base/file.h"
#include "faults/gauge_fixture.h"
#include "steadylight/base/owned_fd.h"
#include "support/program.h"

namespace steadylight::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Service : public LiveGauge {
 protected:
  Service() {
    settings.options.service = true;
    settings.options.state_folder = folder.path("state");
  }
};

TEST_F(Service, ABrokenUpdateShowsTheLastGoodSafeScreenUntilItIsMended) {
  start();
  ASSERT_EQ(run->stop(), 0);
  for (const std::string& broken :
       {std::string("[design"), plain_toml() + "[[bind]]\nnode = '#none'\ntext = 'a'"}) {
    write_app(broken);
    run.emplace(settings);
    ASSERT_TRUE(shows({Kind::SafeScreen}));
    EXPECT_TRUE(drives_at(130, Kind::SafeScreen));
    EXPECT_THAT(run->status(), AllOf(HasSubstr("app.toml"), HasSubstr(R"("shown")")));
    write_app(plain_toml());
    ASSERT_TRUE(shows({Kind::Design}));
    EXPECT_TRUE(drives_at(77));
    EXPECT_TRUE(all_were_whole());
    EXPECT_EQ(run->stop(), 0);
  }
}

TEST_F(Service, WithNoLastGoodScreenItShowsTheFaultPictureAndRunFails) {
  write_app(plain_toml());
  learn_pictures();
  write_app("[design");
  settings.options.mode = "400x400";
  run.emplace(settings);
  EXPECT_TRUE(shows({Kind::FaultPicture}));
  const Outcome plain = Process({"env", "-u", "NOTIFY_SOCKET", program_path(), "run",
                                 settings.app.toml_path, "--output", "virtual"})
                            .wait();
  EXPECT_EQ(plain.status, 1);
  EXPECT_THAT(plain.err, HasSubstr("app.toml:1"));
}

TEST_F(Service, SystemdHearsReadyThenTheWatchdogThenStopping) {
  const std::string path = folder.path("notify");
  const OwnedFd manager(socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(bind(manager.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  const auto hears = [&](std::string_view state) {
    return eventually([&] {
      std::array<char, 64> text{};
      for (ssize_t size = 0; (size = recv(manager.get(), text.data(), text.size(), 0)) > 0;) {
        if (std::string_view(text.data(), size) == state) return true;
      }
      return false;
    });
  };
  settings.set_up = [&] {
    setenv("NOTIFY_SOCKET", path.c_str(), 1);
    setenv("WATCHDOG_USEC", "2000000", 1);
    unsetenv("WATCHDOG_PID");
  };
  write_app(plain_toml());
  run.emplace(settings);
  EXPECT_TRUE(hears("READY=1"));
  EXPECT_TRUE(hears("WATCHDOG=1"));
  EXPECT_TRUE(hears("WATCHDOG=1"));
  EXPECT_FALSE(run->sightings().empty());
  EXPECT_EQ(run->stop(), 0);
  EXPECT_TRUE(hears("STOPPING=1"));
}

TEST_F(Service, StatusNamesStaleSignalsAndTheLastFault) {
  write_app(plain_toml());
  learn_pictures();
  run.emplace(settings);
  ASSERT_TRUE(shows({Kind::Design}));
  const auto table = [&] { return run_program({"status", "--socket", run->socket()}).out; };
  EXPECT_THAT(table(), HasSubstr("stale signals: Vehicle.Speed\n"));
  ASSERT_TRUE(drives_at(42));
  ASSERT_TRUE(is_replaced_after("reader", SIGKILL));
  EXPECT_THAT(table(), AllOf(HasSubstr("stale signals: none"), HasSubstr("last fault:    at "),
                             HasSubstr("frames missed: "), HasSubstr("template")));
}

/// The design gets a plate, which covers the lamp while the signal Cover is true.
class CoveredLamp : public LiveGauge {
 protected:
  std::string toml() const {
    const std::string original = source_path("examples/speedometer/design.json");
    std::string design = must(read_file(original, 1 << 20));
    design.insert(design.rfind("]}]}]"),
                  R"(,{"id":"9:9","name":"plate","type":"RECTANGLE","size":{"x":400,"y":40},)"
                  R"("relativeTransform":[[1,0,0],[0,1,278]],)"
                  R"("fills":[{"type":"SOLID","color":{"r":0,"g":0,"b":0.3,"a":1}}]})");
    std::string text = plain_toml() +
                       "[signals.Cover]\ntimeout_ms = 'never'\n"
                       "[[bind]]\nnode = 'plate'\nvisible = 'Cover'\n";
    return text.replace(text.find(original), original.size(), folder.write("design.json", design));
  }
};

TEST_F(CoveredLamp, TheMonitorBringsTheSafeScreenForAsLongAsItIsCovered) {
  start(toml());
  ASSERT_TRUE(is_replaced_after("monitor", SIGKILL));
  ASSERT_TRUE(drives_at(130));
  run->set("Cover", 1);
  // For longer than a probation, so the covered lamp does not keep coming back.
  EXPECT_TRUE(comes_true([&] {
    const Sighting last = run->sightings().back();
    return last.drawn_by == 0 && monotonic_now() > last.time + std::chrono::seconds(3);
  }));
  EXPECT_TRUE(shows({Kind::SafeScreen, 130}));
  EXPECT_THAT(run->log(), HasSubstr("telltale/too-fast"));
  const std::size_t first = run->sightings().size();
  run->set("Cover", 0);
  EXPECT_TRUE(shows({Kind::Design, 130}));
  EXPECT_TRUE(all_were_whole(first));
}

TEST_F(CoveredLamp, OnTheVirtualClockItTakesUnder100MsAndDoesNotFlicker) {
  folder.write("drive.csv", "time,signal,value\n0,Vehicle.Speed,130\n1,Cover,1\n9,Cover,0\n");
  write_app(toml() + "[[source]]\nreplay = 'drive.csv'");
  learn_pictures();
  settings.options.fast = settings.options.hold = true;
  const auto pictures_after = [&](double seconds) {
    settings.options.seconds = seconds;
    run.emplace(settings);
    EXPECT_TRUE(comes_true([&] { return run->log().find("holding") != std::string::npos; }));
    std::vector<std::optional<Meaning>> meanings;
    for (const Sighting& one : run->sightings()) meanings.push_back(legend->read(one.hash));
    return meanings;
  };
  const Meaning design{Kind::Design, 130};
  const Meaning safe{Kind::SafeScreen, 130};
  EXPECT_THAT(pictures_after(1.11), testing::ElementsAre(design, std::nullopt, safe));
  EXPECT_THAT(pictures_after(13), testing::ElementsAre(design, std::nullopt, safe, design));
}

}  // namespace
}  // namespace steadylight::test
