#include "terrain/gis/remote_file_systems.h"

#include <cpl_string.h>
#include <cpl_vsi_virtual.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <string_view>

#include "terrain/gis/confinement.h"

namespace overland {
namespace {

// It has no files.
class RefusingFileSystem : public VSIFilesystemHandler {
 public:
  VSIVirtualHandle* Open(const char* /*path*/, const char* /*access*/, bool /*set_error*/,
                         CSLConstList /*options*/) override {
    CPLError(CE_Failure, CPLE_OpenFailed, "%s", Confinement::kNoNetwork);
    errno = EACCES;
    return nullptr;
  }
  int Stat(const char* /*path*/, VSIStatBufL* /*status*/, int /*flags*/) override { return -1; }
};

// Passes every call on, to the file system that suits the calling thread.
class GuardedFileSystem : public VSIFilesystemHandler {
 public:
  explicit GuardedFileSystem(VSIFilesystemHandler& remote) : remote_(&remote) {}

  VSIVirtualHandle* Open(const char* path, const char* access, bool set_error,
                         CSLConstList options) override {
    return chosen().Open(path, access, set_error, options);
  }
  int Stat(const char* path, VSIStatBufL* status, int flags) override {
    return chosen().Stat(path, status, flags);
  }
  int Unlink(const char* path) override { return chosen().Unlink(path); }
  int* UnlinkBatch(CSLConstList paths) override { return chosen().UnlinkBatch(paths); }
  int Mkdir(const char* path, long mode) override { return chosen().Mkdir(path, mode); }
  int Rmdir(const char* path) override { return chosen().Rmdir(path); }
  int RmdirRecursive(const char* path) override { return chosen().RmdirRecursive(path); }
  char** ReadDir(const char* path) override { return chosen().ReadDir(path); }
  char** ReadDirEx(const char* path, int most) override { return chosen().ReadDirEx(path, most); }
  char** SiblingFiles(const char* path) override { return chosen().SiblingFiles(path); }
  int Rename(const char* from, const char* to) override { return chosen().Rename(from, to); }
  int IsCaseSensitive(const char* path) override { return chosen().IsCaseSensitive(path); }
  GIntBig GetDiskFreeSpace(const char* path) override { return chosen().GetDiskFreeSpace(path); }
  int SupportsSparseFiles(const char* path) override { return chosen().SupportsSparseFiles(path); }
  int HasOptimizedReadMultiRange(const char* path) override {
    return chosen().HasOptimizedReadMultiRange(path);
  }
  const char* GetActualURL(const char* path) override { return chosen().GetActualURL(path); }
  const char* GetOptions() override { return chosen().GetOptions(); }
  char* GetSignedURL(const char* path, CSLConstList options) override {
    return chosen().GetSignedURL(path, options);
  }
  bool Sync(const char* from, const char* to, CSLConstList options, GDALProgressFunc progress, void* data,
            char*** outputs) override {
    return chosen().Sync(from, to, options, progress, data, outputs);
  }
  VSIDIR* OpenDir(const char* path, int depth, CSLConstList options) override {
    return chosen().OpenDir(path, depth, options);
  }
  char** GetFileMetadata(const char* path, const char* domain, CSLConstList options) override {
    return chosen().GetFileMetadata(path, domain, options);
  }
  bool SetFileMetadata(const char* path, CSLConstList metadata, const char* domain,
                       CSLConstList options) override {
    return chosen().SetFileMetadata(path, metadata, domain, options);
  }
  bool AbortPendingUploads(const char* path) override { return chosen().AbortPendingUploads(path); }
  std::string GetStreamingFilename(const std::string& path) const override {
    return chosen().GetStreamingFilename(path);
  }
  bool IsLocal(const char* path) override { return chosen().IsLocal(path); }
  bool SupportsSequentialWrite(const char* path, bool by_local_copy) override {
    return chosen().SupportsSequentialWrite(path, by_local_copy);
  }
  bool SupportsRandomWrite(const char* path, bool by_local_copy) override {
    return chosen().SupportsRandomWrite(path, by_local_copy);
  }
  bool SupportsRead(const char* path) override { return chosen().SupportsRead(path); }

 private:
  VSIFilesystemHandler& chosen() const { return Confinement::holds_this_thread() ? refusing_ : *remote_; }

  VSIFilesystemHandler* remote_;
  mutable RefusingFileSystem refusing_;
};

}  // namespace

void guard_remote_file_systems() {
  constexpr std::array<std::string_view, 7> kLocal{"/vsimem/",     "/vsizip/",    "/vsigzip/",  "/vsitar/",
                                                   "/vsisubfile/", "/vsisparse/", "/vsistdout/"};
  std::set<std::string> prefixes{"/vsicurl?"};  // GDAL leaves this one out of its list.
  const CPLStringList known(VSIGetFileSystemsPrefixes());
  for (int i = 0; i < known.size(); ++i) {
    if (std::ranges::find(kLocal, known[i]) == kLocal.end()) {
      prefixes.insert(known[i]);
    }
  }
  // GDAL frees, and clears the caches of, only the file systems that it lists. So each stays listed, under a
  // prefix that no data file could know.
  std::random_device random;
  const std::string hidden = fmt::format("/vsioverland_{:08x}{:08x}", random(), random());
  for (const std::string& prefix : prefixes) {
    VSIFilesystemHandler* remote = VSIFileManager::GetHandler((prefix + "file").c_str());
    VSIFileManager::InstallHandler(hidden + prefix, remote);
    VSIFileManager::InstallHandler(prefix, std::make_unique<GuardedFileSystem>(*remote).release());
  }
}

}  // namespace overland
