#include <protozero/pbf_builder.hpp>

#include "app/record/fault_record.h"
#include "app/record/record_fields.h"
#include "base/hash.h"

namespace steadylight::app {

std::string_view program_version() {
  return STEADYLIGHT_VERSION;
}

std::string seal_fault_record(std::string_view body) {
  return fmt::format("{}{}{:0{}x}\n{}", record::kMagic, record::kVersion, stable_hash(body),
                     record::kHashDigits, body);
}

std::string write_fault_record(const RecordHeader& header, std::string_view journal) {
  using record::Top;
  std::string body;
  protozero::pbf_builder<Top> top(body);
  top.add_string(Top::ProgramVersion, header.program_version);
  top.add_string(Top::Role, header.role);
  top.add_string(Top::Cause, header.cause);
  top.add_sint64(Top::Time, header.time.time_since_epoch().count());
  top.add_sint64(Top::UnixTime, header.unix_time);
  top.add_uint32(Top::Display, static_cast<std::uint32_t>(header.display));
  for (const FileHash& file : header.files) {
    protozero::pbf_builder<record::FileField> entry(top, Top::File);
    entry.add_string(record::FileField::Name, file.name);
    if (file.hash) entry.add_fixed64(record::FileField::Hash, *file.hash);
  }
  for (const std::string& name : header.signal_names) top.add_string(Top::SignalName, name);
  for (const Instant flip : header.flips)
    top.add_sint64(Top::Flip, flip.time_since_epoch().count());
  return seal_fault_record(body.append(journal));
}

}  // namespace steadylight::app
