#include "buffers/solver/aggregate.h"

#include "buffers/limits.h"
#include "buffers/solver/candidates.h"
#include "buffers/solver/conflict.h"
#include "buffers/solver/minimal_set.h"

namespace steadylight::buffers {
namespace {

void add_term(Demand& demand, const Term& term) {
  demand.add(term.field, term.value);
}

bool blames_nobody(Check check) {
  return check == Check::NoCount || check == Check::NoColorSpace || check == Check::NoSize;
}

Demand demand_of(const Existing& existing, const Platform& platform) {
  Demand demand = demand_exactly(*existing.settings, platform);
  for (const Constraints* admitted : existing.admitted) {
    demand.add(Field::Camping, admitted->camping);
    demand.add(Field::DedicatedSlack, admitted->dedicated_slack);
    demand.add(Field::SharedSlack, admitted->shared_slack);
  }
  return demand;
}

/// One run of the checks over one set of participants.
class Aggregation {
 public:
  Aggregation(std::span<const Participant> participants, const Negotiation& negotiation,
              KnownOffers& known)
      : known_(known), failures_(negotiation.failures), trial_{.platform = negotiation.platform} {
    for (const Participant& participant : participants)
      if (participant.constraints) members_.push_back(&participant);
    if (const Existing* existing = negotiation.existing) {
      trial_.existing = existing->settings;
      usage_ = existing->settings->usage;
      base_ = demand_of(*existing, *negotiation.platform);
    }
  }

  Outcome<Settings> run() {
    for (const Participant* member : members_) {
      SL_TRY(learn_offer(*member));
      usage_ = usage_ | (member->constraints->usage - Usages{Usage::None});
      add_memory_terms(*member);
    }
    if (usage_.empty()) return give_up(conflict_fault(Check::NoUsage, {}, trial_));
    if (const auto check = first_failure(kMemoryChecks, merged(), trial_))
      return give_up(blame(*check));
    SL_TRY_ASSIGN(const std::vector<FormatPair> candidates, find_candidates());
    if (!candidates.empty()) return try_candidates(candidates);
    const Demand demand = merged();
    if (const auto check = first_failure(kPlainChecks, demand, trial_))
      return give_up(blame(*check));
    return settle(demand, trial_, usage_);
  }

 private:
  struct PairTerm {
    const Participant* owner;
    PairSet matched;
  };

  Outcome<> learn_offer(const Participant& member) {
    if (known_.contains(member.constraints)) return {};
    if (const std::optional<Flaw> flaw = find_flaw(*member.constraints))
      return give_up(malformed_fault(member.name, *flaw));
    known_.emplace(member.constraints, offer_of(*member.constraints));
    return {};
  }

  void add_memory_terms(const Participant& owner) {
    const Constraints& constraints = *owner.constraints;
    const auto add_number = [&](Field field, std::uint32_t value) {
      if (value != 0) terms_.push_back({&owner, field, value});
    };
    for_each_buffer_number(constraints, add_number);
    add_number(Field::DomainList, domains_of(constraints).bits);
    add_number(Field::Contiguous, constraints.contiguous ? 1 : 0);
    add_number(Field::Secure, constraints.secure ? 1 : 0);
    if (!constraints.heaps.empty())
      terms_.push_back({&owner, Field::Heaps, heap_mask(constraints.heaps, *trial_.platform)});
  }

  void add_image_terms(const Participant& owner) {
    const ImageConstraints* image = matching_entry(*owner.constraints, *trial_.pair);
    if (!image) return;
    for_each_image_demand(*image, [&](Field field, std::uint32_t value) {
      terms_.push_back({&owner, field, value});
    });
  }

  Demand merged() const {
    Demand demand = base_;
    for (const Term& term : terms_) add_term(demand, term);
    return demand;
  }

  /// Best first. None means plain bytes.
  Outcome<std::vector<FormatPair>> find_candidates() {
    const ImageSettings* image =
        trial_.existing && trial_.existing->image ? &*trial_.existing->image : nullptr;
    Offer common{.matched = PairSet().set()};
    if (image) common = offer_of({image->format, image->modifier});
    const PairSet open = common.matched;
    std::vector<PairTerm> offers;
    for (const Participant* member : members_) {
      if (member->constraints->images.empty()) continue;
      const bool joins_plain_bytes = trial_.existing && !image;
      const Offer offer = joins_plain_bytes ? Offer{} : known_.at(member->constraints);
      offers.push_back({member, offer.matched});
      common.matched &= offer.matched;
      common.format_named |= offer.format_named;
      common.modifier_named |= offer.modifier_named;
    }
    if (offers.empty() && !image) return {};
    if (common.matched.none()) return give_up(blame_images(open, std::move(offers)));
    const PairSet candidates = common.matched & common.format_named & common.modifier_named;
    if (candidates.none()) return give_up(conflict_fault(Check::NoFormat, {}, trial_));
    return rank(candidates, trial_.platform->format_costs, usage_);
  }

  Outcome<Settings> try_candidates(std::span<const FormatPair> candidates) {
    const std::size_t memory_terms = terms_.size();
    const Demand memory = merged();
    ImageDemands images(candidates);
    for (const Participant* member : members_) images.add(*member->constraints);
    std::optional<Fault> first;
    for (const FormatPair pair : candidates) {
      trial_.pair = pair;
      Demand demand = images.of(pair);
      demand.add(memory);
      const std::optional<Check> check = first_failure(kImageChecks, demand, trial_);
      if (!check) return settle(demand, trial_, usage_);
      if (first && !failures_) continue;
      terms_.resize(memory_terms);
      for (const Participant* member : members_) add_image_terms(*member);
      Refusal refusal = give_up(blame(*check));
      if (!first) first = std::move(refusal.value());
    }
    return Refusal(std::move(*first));
  }

  Fault blame(Check check) const {
    if (blames_nobody(check)) return conflict_fault(check, {}, trial_);
    const auto still_fails = [&](const Demand& demand) { return fails(check, demand, trial_); };
    return conflict_fault(check, minimal_failing_set(base_, terms_, add_term, still_fails), trial_);
  }

  Fault blame_images(const PairSet& open, std::vector<PairTerm> offers) const {
    std::vector<Term> blamed;
    for (const PairTerm& offer : minimal_failing_set(
             open, std::move(offers),
             [](PairSet& left, const PairTerm& term) { left &= term.matched; },
             [](const PairSet& left) { return left.none(); }))
      blamed.push_back({offer.owner, Field::Images});
    return conflict_fault(Check::Format, blamed, trial_);
  }

  Refusal give_up(Fault fault) const {
    if (failures_) failures_->push_back(fault);
    return Refusal(std::move(fault));
  }

  KnownOffers& known_;
  std::vector<Fault>* failures_;
  Trial trial_;
  std::vector<const Participant*> members_;
  Usages usage_;
  Demand base_;  ///< What existing buffers demand. It is never blamed.
  std::vector<Term> terms_;
};

}  // namespace

Outcome<Settings> aggregate(std::span<const Participant> participants,
                            const Negotiation& negotiation, KnownOffers& known) {
  if (negotiation.platform->heaps.size() > kMaxPlatformHeaps)
    return refuse(Code::InvalidArgs, "a platform has at most {} heaps", kMaxPlatformHeaps);
  return Aggregation(participants, negotiation, known).run();
}

Outcome<Settings> negotiate(std::span<const Participant> participants, const Platform& platform) {
  KnownOffers known;
  return aggregate(participants, {.platform = &platform}, known);
}

}  // namespace steadylight::buffers
