#include <simdjson.h>

#include <map>

#include "signals/dbc/decode.h"
#include "signals/replay/candump.h"
#include "signals/rig.h"
#include "support/program.h"

namespace steadylight::signals {
namespace {

using Decoding = WithFiles;

constexpr std::string_view kCar = R"(VERSION ""
NS_ :
  CM_
  VAL_
BS_: 500 : 12,34
BU_: Engine
BO_ 256 Motion: 8 Engine
 SG_ Speed : 0|16@1+ (0.01,0) [0|100] "km/h" X
 SG_ Gear: 16|4@1+ (1, 0) [0|3] "" X
 SG_ Counter : 20|4@1+ (1,0) [0|15] "" X
 SG_ Broken : 24|x@1+ (1,0) [0|0] "unclosed X
 SG_ Heat : 39|8@0- (1,0) [0|0] "°C" X
BO_ 4660 Paged: 8 Engine
 SG_ Page m : 0|8@1+ (1,0) [0|0] "" X
 SG_ First m1 : 8|8@1+ (1,0) [0|0] "" X
 SG_ Level m2 : 8|32@1- (1,0) [0|0] "" X
CM_ SG_ 256 "names no signal";
CM_ BO_ 256 "over
BO_ 9 NoMessage: 8 X
lines; with a \" quote";
CM_ SG_ 256 Gear "never closed
VAL_ 256 Gear 0 "P" 1 "D"
  15 "GEAR_SNA"
SIG_VALTYPE_ 4660 Level : 1;
BA_ "GenMsgCycleTime" BO_ 256 100;
)";

constexpr std::string_view kTruck = R"(BO_ 2566843904 ET1: 8 X
 SG_ Coolant : 0|8@1+ (1,-40) [-40|210] "degC" X
 SG_ Oil : 16|16@1+ (0.03125,-273) [0|0] "degC" X
 SG_ Lamp : 32|2@1+ (1,0) [0|3] "" X
 SG_ Gear : 40|8@1+ (1,-125) [0|0] "" X
BO_ 2348810494 Addressed: 8 X
 SG_ Mode : 0|8@1+ (1,0) [0|0] "" X
BA_ "ProtocolType" "J1939";
VAL_ 2566843904 Gear 251 "Park" 254 "Error";
)";

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size())
    result.replace(at, from.size(), to);
  return result;
}

TEST(SharedData, EveryExpectedRowDecodes) {
  const auto root = test::shared_path("signals");
  if (!root) GTEST_SKIP();
  simdjson::dom::parser parser;
  std::map<std::string, Database> databases;
  int rows = 0;
  for (const simdjson::dom::element row : parser.load(*root + "/expected.json")["rows"]) {
    SCOPED_TRACE(simdjson::minify(row));
    const auto text = [&](const char* key) { return std::string(row[key].get_string().value()); };
    if (!databases.contains(text("dbc")))
      databases[text("dbc")] = must(load_dbc(*root + "/" + text("dbc")));
    const Database& database = databases[text("dbc")];
    EXPECT_EQ(database.faults, std::vector<std::string>());
    const std::string line = fmt::format("can0 {:0{}X}#{}", row["frame_id"].get_uint64().value(),
                                         row["extended"].get_bool() ? 8 : 3, text("data"));
    const Frame frame = must(parse_log_line(line)).frame;
    for (const DbcMessage& message : database.messages) {
      for (const DbcSignal& signal : message.signals) {
        if (message.id != frame.id || signal.name != text("signal")) continue;
        ++rows;
        EXPECT_EQ(message.name, text("message"));
        ASSERT_EQ(is_in_frame(message, signal, frame), !row["value"].is_null());
        if (row["value"].is_null()) continue;
        const double raw = raw_value(signal.field, bits_of(signal.field, frame));
        const double value = row["value"].get_double();
        EXPECT_EQ(raw, row["raw"].get_double().value());
        EXPECT_NEAR(physical_value(signal, raw), value, 1e-9 * std::max(1.0, std::abs(value)));
        Catalogue table;
        EXPECT_EQ(table[table.add({.labels = signal.labels})].label_of(raw),
                  row["label"].is_null() ? "" : text("label"));
      }
    }
  }
  EXPECT_EQ(rows, 198);
  std::size_t signals = 0;
  for (const auto& [path, database] : databases)
    for (const DbcMessage& message : database.messages) signals += message.signals.size();
  EXPECT_EQ(signals, 20 + 572 + 515 + 1331 + 1198 + 3210 + 2752);
}

TEST(SharedData, NoSignalOfTheRealDriveGoesBlank) {
  const auto drive = test::shared_path("signals/drive");
  if (!drive) GTEST_SKIP();
  SignalsConfig config{
      {{.replay = *drive + "/can_sample.log", .dbc = *drive + "/sample_can_spec.dbc"}}};
  const Database database = must(load_dbc(config.sources[0].dbc));
  for (const DbcMessage& message : database.messages)
    for (const DbcSignal& signal : message.signals)
      config.signals.push_back({.name = signal.name, .from = message.name + "." + signal.name});
  Rig rig(config);
  double now = 0;
  for (; rig.reader.next_due(); now += 0.001) {
    rig.reader.step(at_second(now));
    for (const SignalId id : rig.view.update(at_second(now)))
      ASSERT_TRUE(rig.view[id].has_data) << rig.plan.catalogue()[id].name << " at " << now;
  }
  EXPECT_NEAR(now, 90.28, 0.01);
  for (const Value& value : rig.view.values()) EXPECT_TRUE(value.has_data);
  EXPECT_EQ(rig.at(now + 0.25, "SPEED"), "none");
  EXPECT_EQ(rig.at(now + 0.25, "REVERSE"), "0");
}

TEST_F(Decoding, FilesAsPeopleSaveThemGiveTheSameJson) {
  const std::string lines =
      "(1.5) can0 100#E803010000\n(2.000001) can0 00001234##1020000C03F\n(3.0) can0 100#R\n"
      "(4.0) can0 101#00\n (5.0)  can0  100   [2]  ff ff\n(6.0) can0 20000100#00\n";
  const std::string json =
      R"({"time": 1.5, "id": 256, "message": "Motion", "signals": {"Speed": 10, "Gear": 1, "Counter": 0, "Heat": 0}}
{"time": 2.000001, "id": 4660, "message": "Paged", "signals": {"Page": 2, "Level": 1.5}}
{"time": 5.0, "id": 256, "message": "Motion", "signals": {"Speed": 655.35}}
)";
  for (const char* end : {"\n", "\r\n", "\r", " \n\n\t"}) {
    const std::string dbc = folder.write("car.dbc", "\xEF\xBB\xBF" + replaced(kCar, "\n", end));
    const test::Outcome outcome =
        test::run_program({"can", "decode", dbc}, "\xEF\xBB\xBF" + replaced(lines, "\n", end));
    EXPECT_EQ(outcome.out, json);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  const test::Outcome bad =
      test::run_program({"can", "decode", folder.path("car.dbc")}, "\n(1) can0 100#F");
  EXPECT_EQ(bad.status, 1);
  EXPECT_NE(bad.err.find("standard input:2: 'F' is not"), std::string::npos) << bad.err;
}

TEST_F(Decoding, ReadsWindows1252AndRefusesWhatIsNoDbc) {
  const Database database = must(parse_dbc(replaced(kCar, "°", "\xB0"), "car.dbc"));
  EXPECT_EQ(database.messages.size(), 2);
  EXPECT_EQ(database.messages[0].signals.back().unit, "°C");
  EXPECT_TRUE(fails_with(parse_dbc("", "a.dbc"), "a.dbc: not a DBC"));
  EXPECT_TRUE(fails_with(parse_dbc("\xFF\xFEV", "a.dbc"), "UTF-16"));
}

TEST_F(Decoding, WrongEntriesAreNamed) {
  const SourceConfig source = log(kCar, "(0) can0 100#00");
  const auto load = [&](const SignalConfig& signal) {
    return SignalPlan::load({{source}, {signal}});
  };
  EXPECT_TRUE(load({.name = "a", .from = "Motion.Heat"}));
  EXPECT_TRUE(fails_with(load({.name = "a", .from = "Motion.Broken"}), "car.dbc:11: expected"));
  EXPECT_TRUE(fails_with(load({.name = "a", .from = "Motion.Sped"}), "nearest is 'Motion.Speed'"));
  EXPECT_TRUE(
      fails_with(load({.name = "Vehicle.Speed", .from = "Motion.Heat"}), "own unit is 'km/h'"));
  EXPECT_TRUE(fails_with(load({.name = "a", .from = "Motion.Gear", .alive_counter = "Count"}),
                         "'Counter'"));
  EXPECT_TRUE(fails_with(SignalPlan::load({{log(kCar, "(0) can0 100#00\n(1) can0 xyz#00")}}),
                         "drive.log:2"));
}

TEST_F(Decoding, ShortFramesAndUnlistedPagesUpdateOnlyWhatTheyHold) {
  Rig rig({{log(kCar,
                "(0) can0 100#FFFF01\n(0) can0 00001234#0107\n(0) can0 00001234#020000C03F\n"
                "(0.1) can0 100#6400\n(0.1) can0 100#01\n(0.1) can0 00001234#0909090909\n"
                "(0.5) can0 100#00000F\n(0.5) can0 00001234#020000C07F")},
           {{.name = "speed", .from = "Motion.Speed"},
            {.name = "gear", .from = "Motion.Gear"},
            {.name = "first", .from = "Paged.First"},
            {.name = "level", .from = "Paged.Level"}}});
  EXPECT_EQ(rig.at(0, "speed"), "655.35");
  EXPECT_EQ(rig.at(0.1, "speed"), "1");
  EXPECT_EQ(rig.at(0.1, "first"), "7");
  EXPECT_EQ(rig.at(0.1, "level"), "1.5");
  EXPECT_EQ(rig.at(0.299, "gear"), "D");
  EXPECT_EQ(rig.at(0.3, "gear"), "none") << "three of the DBC's cycles";
  EXPECT_EQ(rig.at(0.5, "gear"), "none") << "SNA";
  EXPECT_EQ(rig.at(0.5, "level"), "none") << "NaN";
}

TEST_F(Decoding, AStuckCounterAndAListedCodeAreNoData) {
  std::string lines;
  for (int i = 0; i < 20; ++i)
    lines += fmt::format("({}) can0 100#6400{:X}1{:02X}FF\n", i * 0.1,
                         i < 15 ? std::min(i, 5) : i - 15, i);
  Rig rig({{log(kCar, lines)},
           {{.name = "speed", .from = "Motion.Speed", .alive_counter = "Counter"},
            {.name = "heat", .from = "Motion.Heat", .not_available = {{255.0}}}}});
  EXPECT_EQ(rig.at(0.79, "speed"), "1");
  EXPECT_EQ(rig.at(0.79, "heat"), "none");
  EXPECT_EQ(rig.at(0.81, "speed"), "none");
  EXPECT_EQ(rig.at(1.5, "speed"), "1");
}

TEST_F(Decoding, J1939MatchesByGroupAndKnowsItsReservedCodes) {
  Rig rig(
      {{log(kTruck,
            "(0) can0 0CFEEE05#7800FFFA01FB\n(0) can0 1800F903#04\n(0.1) can0 18FEEE07#FF\n"
            "(0.2) can0 18FEEE05#FF0000FB02FE\n(0.3) can0 19FEEE05#50\n(0.4) can0 18FEEE07#FA")},
       {{.name = "coolant", .from = "ET1.Coolant"},
        {.name = "seventh", .from = "ET1.Coolant", .source_address = 7},
        {.name = "oil", .from = "ET1.Oil"},
        {.name = "lamp", .from = "ET1.Lamp"},
        {.name = "gear", .from = "ET1.Gear"},
        {.name = "mode", .from = "Addressed.Mode"}}});
  EXPECT_EQ(rig.at(0, "seventh"), "none");
  EXPECT_EQ(rig.at(0, "oil"), "1734.97");
  EXPECT_EQ(rig.at(0, "gear"), "Park");
  EXPECT_EQ(rig.at(0, "lamp"), "1");
  EXPECT_EQ(rig.at(0, "mode"), "4");
  EXPECT_EQ(rig.at(0.1, "coolant"), "80") << "another sender's 0xFF does not hide it";
  for (const char* name : {"coolant", "oil", "lamp", "gear"}) EXPECT_EQ(rig.at(0.3, name), "none");
  EXPECT_EQ(rig.at(0.4, "seventh"), "210");
}

TEST_F(Decoding, J1939TellsApartWhatTheDbcListsApart) {
  const std::string signal = ": 8 X\n SG_ S : 0|8@1+ (1,0) [0|0] \"\" X\n";
  const SourceConfig source =
      log("BO_ 0x8C000003 ToEngine" + signal + "BO_ 0x8C000F03 ToRetarder" + signal +
              "BO_ 0x98FF0001 First" + signal + "BO_ 0x98FF0002 Second" + signal +
              "BO_ 0x98FEEEFE Any" + signal + "BO_ 0x98FEEE00 Engine" + signal +
              "BA_DEF_ BO_ \"VFrameFormat\" INT 0 3;\nBA_DEF_DEF_ \"VFrameFormat\" 3;",
          "(0) c 18000003#01\n(0) c 18000F03#02\n(0) c 18FF0009#03\n(0) c 0CFEEE00#04\n"
          "(0) c 18FEEE09#FF");
  Rig rig({{source},
           {{.name = "engine", .from = "ToEngine.S"},
            {.name = "first", .from = "First.S"},
            {.name = "any", .from = "Any.S"},
            {.name = "code",
             .from = "Any.S",
             .not_available = std::vector<std::variant<double, std::string>>()}}});
  EXPECT_EQ(rig.at(0, "engine"), "1");
  EXPECT_EQ(rig.at(0, "first"), "none");
  EXPECT_EQ(rig.at(0, "any"), "4");
  EXPECT_EQ(rig.at(0, "code"), "255");
  EXPECT_EQ(test::run_program({"can", "decode", source.dbc, source.replay}).out,
            R"({"time": 0.0, "id": 402653187, "message": "ToEngine", "signals": {"S": 1}}
{"time": 0.0, "id": 402657027, "message": "ToRetarder", "signals": {"S": 2}}
{"time": 0.0, "id": 218033664, "message": "Engine", "signals": {"S": 4}}
{"time": 0.0, "id": 419360265, "message": "Any", "signals": {"S": null}}
)");
}

TEST_F(Decoding, AMeasurementsErrorCodesAreNoDataButAStatesAreValues) {
  const SourceConfig source = log(R"(BO_ 1 M: 8 X
 SG_ Speed : 0|16@1+ (0.01,0) [0|655.32] "Unit_KiloMeterPerHour" X
 SG_ State : 0|8@1+ (1,0) [0|255] "Enum" X
VAL_ 1 Speed 0 "Init" 65534 "Init" 65535 "Fehler";
VAL_ 1 State 255 "Fehler";)",
                                  "(0) c 001#FFFF\n(1) c 001#0000");
  Rig rig({{source}, {{.name = "speed", .from = "M.Speed"}, {.name = "state", .from = "M.State"}}});
  EXPECT_EQ(rig.at(0, "speed"), "none");
  EXPECT_EQ(rig.at(0, "state"), "Fehler");
  EXPECT_EQ(rig.at(1, "speed"), "Init");
}

TEST_F(Decoding, ASlipSpoilsOnlyItsOwnSignalsAndMisplacesNone) {
  const SourceConfig source = log(R"(BO_ 1 M: 8 X
 SG_ Page M : 0|8@1+ (1,0) [0|0] "" X
 SG_ Slip m : 8|8@1+ (1,0) [0|0] "" X
 SG Typo : 8|8@1+ (1,0) [0|0] "" X
 SG_ Good m1 : 8|8@1+ (1,0) [0|0] "" X
BO_2 Other: 8 X
 SG_ Stray : 0|8@1+ (1,0) [0|0] "" X)",
                                  "(0) c 001#0107");
  const auto load = [&](const char* from) {
    return SignalPlan::load({{source}, {{.name = "a", .from = from}}});
  };
  EXPECT_TRUE(load("Good"));
  EXPECT_TRUE(fails_with(load("Slip"), "car.dbc:3: the mark m needs a number"));
  EXPECT_TRUE(fails_with(load("Stray"), "no signal 'Stray'"));
}

TEST_F(Decoding, ACsvsUnitCountsForASignalOfADbcToo) {
  Rig rig({{log(kCar, "(0) can0 101#00"), csv("time,signal,value,unit\n0,speed,10,m/s")},
           {{.name = "speed", .from = "Motion.Speed"}}});
  EXPECT_EQ(rig.at(0, "speed"), "36");
}

TEST_F(Decoding, AStepOfTheWallClockInALogChangesNothing) {
  Rig rig({{log(kCar,
                "(5000) can0 100#6400\n(1000) can0 100#C800\n(1700000000) can0 100#C800\n"
                "(1700000000.2) can0 100#2C01")},
           {{.name = "speed", .from = "Motion.Speed"}}});
  EXPECT_EQ(rig.at(0.1, "speed"), "2");
  EXPECT_EQ(rig.at(0.2, "speed"), "3");
}

TEST_F(Decoding, CsvFilesAsPeopleSaveThemGiveTheSameValues) {
  for (const char* rows :
       {"10,a,1.5\n10,t,\"x, \"\"é\"\"\"\n10.5,a,2",
        "time,signal,value\n10.5,a,2\n10,a,1.5\n10,t,\"x, \"\"é\"\"\"",
        "\xEF\xBB\xBFsep=;\r\nTime;Signal;Value\r\n10;a;1,5\r\n;;\r\n\r\n10 ; t ; x, "
        "\"é\"\r\n10,5;a;2;\r\n",
        "My drive\nvalue\tname\tTime (ms)\n1.5\ta\t0\nx, \"\xE9\"\tt\t0\n2e0\ta\t500\n"}) {
    SCOPED_TRACE(rows);
    Rig rig({{csv(rows)}});
    EXPECT_EQ(rig.at(0.49, "a"), "1.5");
    EXPECT_EQ(rig.at(0.49, "t"), "x, \"é\"");
    EXPECT_EQ(rig.at(0.5, "a"), "2");
  }
  const auto load = [&](const std::string& rows) { return SignalPlan::load({{csv(rows)}}); };
  EXPECT_TRUE(fails_with(load("0,a,1\n1,a,1,5"), "drive.csv:2: 4 columns"));
  EXPECT_TRUE(fails_with(load("0,a,1\nx,a,1"), "drive.csv:2: 'x' is not a time"));
  EXPECT_TRUE(fails_with(load("0,a,1\n1,Vehi"), "drive.csv:2: the row ends before its value"));
  EXPECT_TRUE(load("0,a,1\n1,a,"));
  EXPECT_TRUE(fails_with(load("0,Vehicle.Speed,1\n1,Vehicle.Speed,1O"), "drive.csv:2"));
  EXPECT_TRUE(fails_with(load("0,a," + std::string(5000, '1')), "limit of 4096"));
  EXPECT_TRUE(fails_with(load("0,a,\"1,200.5\""), "thousands"));
  EXPECT_TRUE(fails_with(load("0;a;1.200\n1;a;2,5"), "thousands"));
  EXPECT_TRUE(fails_with(load("0.5\ta\t1,200"), "thousands"));
  EXPECT_TRUE(load("0,5;a;1,200\n1;a;2,5"));
  EXPECT_TRUE(fails_with(load("time,speed,rpm\n0,12,800"), "a header"));
  EXPECT_TRUE(fails_with(load("\n"), "empty"));
  EXPECT_TRUE(fails_with(load("<html>\n"), "a header"));
}

TEST_F(Decoding, AReplayHasSpeedAndLoop) {
  SourceConfig source = csv("0,Vehicle.Speed,10\n1,Vehicle.Speed,20\n2,Vehicle.Speed,nan");
  source.speed = 2;
  source.loop = true;
  Rig rig({{source}, {{.name = "Vehicle.Speed", .unit = "m/s"}}});
  EXPECT_EQ(rig.at(0.5, "Vehicle.Speed"), "72");
  EXPECT_EQ(rig.at(1.49, "Vehicle.Speed"), "none");
  EXPECT_EQ(rig.at(1.5, "Vehicle.Speed"), "36");
  EXPECT_EQ(rig.at(15e6 + 0.5, "Vehicle.Speed"), "72");
}

}  // namespace
}  // namespace steadylight::signals
