#include <unistd.h>

#include <algorithm>
#include <array>

#include "buffers/heaps/memfd.h"
#include "harness.h"

namespace steadylight::buffers {
namespace {

Constraints sized(std::uint32_t least, std::uint32_t most) {
  return {.usage = {Usage::CpuRead}, .camping = 1, .min_size = least, .max_size = most};
}

class Groups : public ServiceTest {
 protected:
  /// Adds a complete group with a view for each of `choices`.
  std::vector<View> add_group(Token& parent, const std::vector<Constraints>& choices) {
    Group group = must(parent.create_group());
    std::vector<View> views;
    for (Token& token :
         must(group.create_children_sync(std::vector(choices.size(), kSameRights), in_time())))
      views.push_back(join(std::move(token), choices[views.size()]));
    must(group.all_children_present());
    must(group.close());
    return views;
  }
};

class Joiners : public Groups {
 protected:
  static Token attach(View& view) {
    Token token = must(view.attach_token());
    must(view.sync(in_time()));
    return token;
  }
};

using Names = ServiceTest;

TEST_F(Groups, B17_MisuseIsBadState) {
  const auto misuse = [&](int children, const std::function<void(Group&)>& act) {
    Token root = new_root();
    Group group = must(root.create_group());
    const auto tokens =
        must(group.create_children_sync(std::vector(children, kSameRights), in_time()));
    act(group);
    return failure_of(root).code;
  };
  EXPECT_EQ(misuse(1, [](Group& group) { must(group.close()); }), Code::BadState);
  EXPECT_EQ(misuse(0, [](Group& group) { must(group.all_children_present()); }), Code::BadState);
  EXPECT_EQ(misuse(1,
                   [](Group& group) {
                     must(group.all_children_present());
                     must(group.all_children_present());
                   }),
            Code::BadState);
  EXPECT_EQ(misuse(1,
                   [](Group& group) {
                     must(group.all_children_present());
                     must(group.create_child());
                   }),
            Code::BadState);
}

TEST_F(Groups, B18_TheFirstChildThatFitsIsChosenAndTheOthersFailAlone) {
  Token root = new_root();
  std::vector<View> views = add_group(root, {sized(1, 100), sized(5000, 0), sized(6000, 0)});
  View top = join(std::move(root), writer());
  EXPECT_EQ(must(views[1].wait(in_time())).settings.size, 5000U);
  EXPECT_EQ(verdict(views[0].wait(in_time())), "not_supported");
  EXPECT_EQ(verdict(views[2].wait(in_time())), "not_supported");
  EXPECT_EQ(verdict(top.check(in_time())), "ok");
}

TEST_F(Groups, B19_TheLastGroupYieldsFirst) {
  Token root = new_root();
  std::vector<View> first = add_group(root, {sized(1, 5000), sized(1, 0)});
  std::vector<View> second = add_group(root, {sized(6000, 0), sized(1, 0)});
  must(root.close());
  EXPECT_EQ(verdict(first[0].wait(in_time())), "ok");
  EXPECT_EQ(verdict(second[1].wait(in_time())), "ok");
}

TEST_F(Groups, B19_NoOtherCombinationIsTriedWhenTheAllocationFails) {
  start({.limits = {.bytes = 1 << 20}});
  Token root = new_root();
  std::vector<View> views = add_group(root, {sized(2 << 20, 0), sized(1, 0)});
  must(root.close());
  EXPECT_EQ(verdict(views[1].wait(in_time())), "no_memory");
}

TEST_F(Groups, B20_AtMost64CombinationsAreTried) {
  for (const int groups : {6, 7}) {
    Token root = new_root();
    std::vector<std::vector<View>> views(groups);
    for (auto& group : views) group = add_group(root, {Constraints{}, sized(1, 100)});
    View top = join(std::move(root), writer());
    EXPECT_EQ(verdict(top.wait(in_time())), groups == 6 ? "invalid_args" : "too_many_combinations");
  }
}

TEST_F(Groups, B21_AGroupCannotBeDispensableOrAttach) {
  Token root = new_root();
  const Group group = must(root.create_group());
  must(Token(OwnedFd(dup(group.fd()))).set_dispensable());
  EXPECT_EQ(failure_of(root).code, Code::InvalidArgs);
  root = new_root();
  const Group other = must(root.create_group());
  must(View(OwnedFd(dup(other.fd()))).attach_token());
  EXPECT_EQ(failure_of(root).code, Code::InvalidArgs);
}

TEST_F(Groups, B22_AlternatesMeetInAGroup) {
  Token root = new_root();
  Token plain = must(root.duplicate());
  const NodeRef plain_ref = must(plain.ref(in_time()));
  std::vector<View> views = add_group(root, {reader(), reader()});
  const NodeRef second = must(views[1].ref(in_time()));
  EXPECT_TRUE(must(views[0].is_alternate_for(second, in_time())));
  EXPECT_FALSE(must(views[1].is_alternate_for(second, in_time())));
  EXPECT_FALSE(must(views[0].is_alternate_for(plain_ref, in_time())));
  Token stranger = new_root();
  EXPECT_EQ(verdict(stranger.is_alternate_for(second, in_time())), "not_found");
  EXPECT_EQ(verdict(root.is_alternate_for({std::string(16, 'x')}, in_time())), "not_found");
  EXPECT_EQ(verdict(root.is_alternate_for({"short"}, in_time())), "invalid_args");
  must(plain.close());
  must(root.close());
  must(views[0].wait(in_time()));
  EXPECT_EQ(verdict(views[0].is_alternate_for(second, in_time())), "not_found");
}

TEST_F(Joiners, B23_TheyWaitForTheParentAndNeverFailIt) {
  View top = must(allocator().allocate_non_shared());
  Token early = attach(top);
  std::vector<View> choices = add_group(early, {sized(9000, 0), reader(0)});
  must(early.close());
  EXPECT_EQ(verdict(choices[1].check(in_time())), "unavailable");
  join_from_process(attach(top), reader()).kill();
  must(top.set_constraints(writer()));
  const Allocation allocation = must(top.wait(in_time()));
  write_byte(allocation.buffers[0], 7);
  const Allocation joined = must(choices[1].wait(in_time()));
  EXPECT_EQ(joined.settings, allocation.settings);
  EXPECT_EQ(read_byte(joined.buffers[0]), 7);
  EXPECT_EQ(verdict(top.sync(in_time())), "ok");
}

TEST_F(Joiners, B24_AKilledJoinerGivesItsShareBack) {
  Constraints roomy = writer();
  roomy.min_count = 3;
  View top = alone(roomy);
  Child first = join_from_process(attach(top), reader(2));
  const Fault fault = join(attach(top), reader(1), "second").wait(in_time()).error();
  EXPECT_EQ(fault.conflict->fields, std::vector<std::string>{"second.camping"});
  first.kill();
  EXPECT_EQ(verdict(join(attach(top), reader(2)).wait(in_time())), "ok");
}

TEST_F(Joiners, B25_TheyMustTakeTheBuffersAsTheyAre) {
  const ImageConstraints image{.format = Format::R8,
                               .color_spaces = {ColorSpace::Srgb, ColorSpace::Rec709},
                               .width = {.min = 64},
                               .height = {.min = 64}};
  View top = alone({.usage = {Usage::CpuWrite}, .min_count = 2, .images = {image}});
  const auto check_failed_by = [&](const std::function<void(Constraints&)>& change) {
    Constraints constraints{.usage = {Usage::GpuSampled}, .images = {image}};
    change(constraints);
    const Outcome<Allocation> result = join(attach(top), constraints).wait(in_time());
    return result ? "none" : name_of(result.error().conflict->check);
  };
  EXPECT_EQ(check_failed_by([](auto& c) { c.images[0].width.required_max = 64; }), "none");
  EXPECT_EQ(check_failed_by([](auto& c) { c.max_count = 1; }), "count");
  EXPECT_EQ(check_failed_by([](auto& c) { c.min_size = 4097; }), "size");
  EXPECT_EQ(check_failed_by([](auto& c) { c.domains = Domains{Domain::Ram}; }), "domain");
  EXPECT_EQ(check_failed_by([](auto& c) { c.contiguous = true; }), "heap");
  EXPECT_EQ(check_failed_by([](auto& c) { c.images[0].modifier = Modifier::I915XTiled; }),
            "format");
  EXPECT_EQ(check_failed_by([](auto& c) { c.images[0].color_spaces = {ColorSpace::Rec709}; }),
            "color_space");
  EXPECT_EQ(check_failed_by([](auto& c) { c.images[0].width.required_max = 65; }), "image_size");
  EXPECT_EQ(check_failed_by([](auto& c) { c.images[0].width.max = 100; }), "narrows");
}

TEST_F(Names, B26_TheHighestPriorityNamesTheBuffers) {
  View view = must(allocator().allocate_non_shared());
  must(view.set_name(1, "low"));
  must(view.set_name(5, "camera"));
  must(view.set_name(2, "later"));
  must(view.set_constraints(writer(2)));
  const Allocation allocation = must(view.wait(in_time()));
  std::array<char, 256> target{};
  ASSERT_GT(readlink(descriptor_path(allocation.buffers[1].fd).c_str(), target.data(), 255), 0);
  EXPECT_TRUE(has(target.data(), "memfd:camera:1"));
}

TEST_F(Names, B27_LabelsComeFromTheParentTheAllocatorOrTheProcess) {
  const std::string process = fmt::format("buffers_test[{}]", getpid());
  must(allocator().set_label("engine", 7));
  Token root = new_root();
  const Token before = child_of(root);
  must(root.set_label("root\n"));
  const Token after = child_of(root);
  const View view = bind(child_of(root));
  const Child other = join_from_process(child_of(root), reader());
  const std::string text = listing();
  EXPECT_TRUE(has(text, fmt::format("\n    token {}: awaited", process)));
  EXPECT_TRUE(has(text, "\n    token root\\x0a: awaited"));
  EXPECT_TRUE(has(text, "\n    view engine[7]: awaited"));
  EXPECT_TRUE(has(text, fmt::format("\n    view root\\x0a: ready, process {}", other.pid())));
}

TEST_F(Names, B28_TheServiceLogsWhoIsHoldingUpTheAllocation) {
  Token slow = new_root();
  must(slow.set_label("never"));
  must(slow.set_log_deadline(Instant::max()));
  Token usual = new_root();
  must(usual.set_label("usual"));
  Token root = new_root();
  Token late = child_of(root);
  must(late.set_label("camera"));
  must(late.sync(in_time()));
  View view = join(std::move(root), writer(), "punctual");
  must(view.set_log_deadline(monotonic_now()));
  EXPECT_TRUE(has(log("camera"), "still waiting for camera (token)\n"));
  EXPECT_FALSE(has(log("still waiting for usual (token)"), "never"));
  EXPECT_TRUE(has(log(), "usual"));
}

TEST_F(Names, B29_AFailureLogsOneLineOrWithVerboseLoggingTheTree) {
  for (const bool verbose : {false, true}) {
    Token root = new_root();
    if (verbose) must(root.set_verbose_logging());
    must(join(child_of(root), sized(1, 100), "gone").close());
    listing();
    EXPECT_EQ(verdict(join(std::move(root), writer(), "app").wait(in_time())), "not_supported");
    EXPECT_EQ(std::ranges::count(log(), '\n'), verbose ? 5 : 1) << log();
  }
  EXPECT_TRUE(has(log(), "app needs at least 4096 bytes; gone allows at most 100 bytes"));
  EXPECT_TRUE(has(log(), "usage cpu_read, domains cpu, camping 1, min_size 1, max_size 100"));
  EXPECT_TRUE(has(log(), "first to disconnect: gone"));
}

TEST_F(Names, B49_LiveClientsGetTheConflictWithTheirLabels) {
  Token root = new_root();
  View plane = join(child_of(root), sized(1, 100), "plane");
  const View camera = join(std::move(root), writer(), "camera");
  const Conflict conflict = *plane.wait(in_time()).error().conflict;
  EXPECT_EQ(conflict.check, Check::Size);
  EXPECT_EQ(conflict.fields, (std::vector<std::string>{"camera.min_size", "plane.max_size"}));
  EXPECT_EQ(conflict.participants, (std::vector<std::string>{"camera", "plane"}));
}

}  // namespace
}  // namespace steadylight::buffers
