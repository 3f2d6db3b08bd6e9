#include "embedded/store/lock_file.h"

#include "embedded/store/marks.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { FILE_MODE = 0666, TRY_AGAIN = -4 };
#define SWAP_SUFFIX ".new"
#define LONGEST_PATH (PATH_MAX + NAME_MAX + 2)

static off_t mark_of(const struct stat *file) {
  return PARTNER_MARKS + 1 + (off_t)(file->st_ino % (ino_t)(MARK_RANGE - 1));
}

static bool is_marked_with(int descriptor, const struct stat *file) {
  return mark_find(descriptor, mark_of(file), mark_of(file) + 1) >= 0;
}

static bool is_marked_with_another(int descriptor, const struct stat *file) {
  return mark_find(descriptor, PARTNER_MARKS, mark_of(file)) >= 0 ||
         mark_find(descriptor, mark_of(file) + 1, PARTNER_MARKS + MARK_RANGE) >= 0;
}

void give_to_owner_of(int descriptor, const struct stat *model) {
  if (fchown(descriptor, model->st_uid, model->st_gid)) (void)!fchown(descriptor, (uid_t)-1, model->st_gid);
}

// Replaces the lock file with a link to `source`, or with an empty one of the same owner and mode.
static bool swap(const char *path, const struct stat *former, const char *source) {
  char fresh[LONGEST_PATH];
  snprintf(fresh, sizeof fresh, "%s" SWAP_SUFFIX, path);
  unlink(fresh);
  if (source) return link(source, fresh) == 0 && rename(fresh, path) == 0;
  int descriptor = open(fresh, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
  if (descriptor < 0) return false;
  give_to_owner_of(descriptor, former);
  fchmod(descriptor, former->st_mode & PERMISSION_BITS);
  close(descriptor);
  return rename(fresh, path) == 0;
}

static bool adopt(const LockRequest *request, const struct stat *former, const char *candidate) {
  struct stat found;
  return !lstat(candidate, &found) && is_marked_with(request->data, &found) && swap(request->path, former, candidate);
}

// A data file that was renamed or linked while in use has left its lock file under the old name.
static bool adopt_from_old_name(const LockRequest *request, const struct stat *former) {
  if (request->other_path && adopt(request, former, request->other_path)) return true;
  char candidate[LONGEST_PATH];
  int folder_size = (int)(strrchr(request->path, '/') - request->path) + 1;
  snprintf(candidate, sizeof candidate, "%.*s", folder_size, request->path);
  DIR *folder = opendir(candidate);
  bool adopted = false;
  for (struct dirent *entry; folder && !adopted && (entry = readdir(folder));) {
    const char *suffix = strrchr(entry->d_name, LOCK_SUFFIX[0]);
    snprintf(candidate + folder_size, sizeof candidate - (size_t)folder_size, "%s", entry->d_name);
    adopted = suffix && strcmp(suffix, LOCK_SUFFIX) == 0 && adopt(request, former, candidate);
  }
  if (folder) closedir(folder);
  return adopted;
}

// Other openers of this lock file wait meanwhile.
static int pair(const LockRequest *request, const struct stat *data, int descriptor, bool is_kept_open) {
  struct stat lock;
  if (fstat(descriptor, &lock)) return LOCK_FAILED;
  if (!is_file_at(&lock, request->path)) return TRY_AGAIN;
  if (!is_file_at(data, request->data_path)) return LOCK_OUTDATED;
  if (is_marked_with_another(request->data, &lock))
    return adopt_from_old_name(request, &lock) || !is_marked_with_another(request->data, &lock) ? TRY_AGAIN
                                                                                                : LOCK_ELSEWHERE;
  if (is_kept_open ? !is_marked_with(request->data, &lock) : is_marked_with_another(descriptor, data))
    return swap(request->path, &lock, NULL) ? TRY_AGAIN : LOCK_FAILED;
  if (!mark_set(descriptor, mark_of(data)) || !mark_set(request->data, mark_of(&lock))) return LOCK_FAILED;
  if (!is_marked_with_another(request->data, &lock)) return descriptor;
  marks_clear(request->data, PARTNER_MARKS, MARK_RANGE); // one with another lock file came at the same moment
  return TRY_AGAIN;
}

// A new lock file is the data file's owner's, also if root comes first.
static int open_or_create(const char *path, const struct stat *data) {
  int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
  if (descriptor < 0) return errno == EEXIST ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE) : -1;
  give_to_owner_of(descriptor, data);
  return descriptor;
}

int lock_file_claim(const LockRequest *request) {
  struct stat data, lock;
  int outcome = fstat(request->data, &data) ? LOCK_FAILED : TRY_AGAIN;
  while (outcome == TRY_AGAIN) {
    int kept_open = stat(request->path, &lock) ? -1 : request->find_open(&lock);
    int descriptor = kept_open >= 0 ? kept_open : open_or_create(request->path, &data);
    if (descriptor < 0) return LOCK_FAILED;
    while (flock(descriptor, LOCK_EX) && errno == EINTR) continue;
    outcome = pair(request, &data, descriptor, kept_open >= 0);
    int problem = errno;
    flock(descriptor, LOCK_UN);
    if (outcome < 0 && kept_open < 0) close(descriptor);
    errno = problem;
  }
  return outcome;
}
