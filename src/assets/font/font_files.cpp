#include "assets/font/font_files.h"

#include <fts.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "assets/owned.h"

namespace steadylight::assets {
namespace {

constexpr int kMaxFolderEntries = 100'000;

bool has_font_extension(const char* name) {
  constexpr std::array kExtensions{".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"};
  const char* extension = std::strrchr(name, '.');
  return extension != nullptr &&
         std::any_of(kExtensions.begin(), kExtensions.end(),
                     [&](const char* known) { return strcasecmp(extension, known) == 0; });
}

}  // namespace

Result<std::vector<std::string>> list_font_files(const std::string& folder) {
  const std::string place = fmt::format("the font folder {}", folder);
  std::string root = folder;
  const std::array<char*, 2> roots{root.data(), nullptr};
  const Owned<FTS, fts_close> walk(fts_open(roots.data(), FTS_LOGICAL, nullptr));
  if (!walk) return fail_errno(place);
  std::vector<std::string> files;
  int entries = 0;
  while (FTSENT* entry = fts_read(walk.get())) {
    const bool is_root = entry->fts_level == FTS_ROOTLEVEL;
    if (++entries > kMaxFolderEntries) {
      return fail("{} has more than {} entries", place, kMaxFolderEntries);
    }
    if (is_root && entry->fts_errno != 0) {
      errno = entry->fts_errno;
      return fail_errno(place);
    }
    if (!is_root && entry->fts_name[0] == '.') {
      fts_set(walk.get(), entry, FTS_SKIP);
    } else if (entry->fts_info == FTS_F && (is_root || has_font_extension(entry->fts_name))) {
      files.emplace_back(entry->fts_path);
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace steadylight::assets
