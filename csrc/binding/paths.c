#include "binding/paths.h"

#include "binding/handle.h"
#include "embedded/store/lock_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_KIND "file lock"
enum { FILE_MODE = 0666, MOST_LINKS = 40 };

const char *check_path(lua_State *L, int index) {
  Text path = check_text(L, index);
  if (!path.size || strlen(path.data) < path.size)
    fail(INVALID_FILE, "a path can neither be empty nor hold a NUL byte");
  return path.data;
}

static int push_boolean(Call *call, bool value) {
  lua_pushboolean(call->L, value);
  return 1;
}

// One in /proc, where /dev/stdout leads, stands for an open file and not for a name.
static bool is_link_to_a_name(const char *path) {
  struct stat status, proc;
  return !lstat(path, &status) && S_ISLNK(status.st_mode) &&
         (lstat("/proc/self", &proc) || proc.st_dev != status.st_dev);
}

// Unlike `realpath`, it also follows a link to a file that is yet to be made.
static int follow_links(Call *call) {
  const char *path = luaL_checkstring(call->L, 1);
  for (int links = 0; links < MOST_LINKS && is_link_to_a_name(path); links++) {
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);
    if (size <= 0) break;
    const char *slash = target[0] == '/' ? NULL : strrchr(path, '/');
    path = text_format(call->arena, "%.*s%.*s", slash ? (int)(slash + 1 - path) : 0, path, (int)size, target);
  }
  lua_pushstring(call->L, path);
  return 1;
}

// Whether a new file may take the path's place: it names a regular file or nothing, and not a link, pipe or device.
static int is_replaceable(Call *call) {
  struct stat status;
  return push_boolean(call, lstat(luaL_checkstring(call->L, 1), &status) ? errno == ENOENT : S_ISREG(status.st_mode));
}

static int name_one_file(Call *call) {
  struct stat status;
  const char *first = luaL_checkstring(call->L, 1), *second = luaL_checkstring(call->L, 2);
  return push_boolean(call, !stat(first, &status) && is_file_at(&status, second));
}

static int copy_permissions(Call *call) {
  struct stat status;
  const char *from = luaL_checkstring(call->L, 1), *to = luaL_checkstring(call->L, 2);
  int descriptor = stat(from, &status) || !S_ISREG(status.st_mode) ? -1 : open(to, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return 0;
  give_to_owner_of(descriptor, &status);
  fchmod(descriptor, status.st_mode & PERMISSION_BITS);
  close(descriptor);
  return 0;
}

// False, with errno, if the bytes may not be on the disk.
static bool flush(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return true; // it need not be readable
  int problem = fsync(descriptor) ? errno : 0;
  close(descriptor);
  errno = problem;
  return !problem || problem == EINVAL;
}

// NFS and older ZFS cannot rename on condition, but they can link. Where that fails too, an empty file takes the name.
static bool move_to_free_name(const char *from, const char *to) {
  if (link(from, to) == 0) {
    unlink(from);
    return true;
  }
  int descriptor = errno == EEXIST ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
  if (descriptor < 0) return false;
  close(descriptor);
  if (rename(from, to) == 0) return true;
  int problem = errno;
  unlink(to);
  errno = problem;
  return false;
}

// Moves a finished file into place, durably. False if the place is taken, unless it is to be replaced.
static int publish(Call *call) {
  const char *from = luaL_checkstring(call->L, 1), *to = luaL_checkstring(call->L, 2);
  if (is_link_to_a_name(to)) fail(STORAGE, "%s: %s", to, strerror(ELOOP)); // the caller has followed all that end
  if (!flush(from) || !(lua_toboolean(call->L, 3) ? rename(from, to) == 0 : move_to_free_name(from, to))) {
    if (errno == EEXIST) return push_boolean(call, false);
    fail(STORAGE, "%s: %s", to, strerror(errno));
  }
  flush(dirname(arena_copy(call->arena, to, strlen(to) + 1)));
  return push_boolean(call, true);
}

static void close_descriptor(void *descriptor) {
  if (*(int *)descriptor >= 0) close(*(int *)descriptor);
}

// A lock that lasts until it is closed or its process dies. False if another holds it.
static int try_lock_file(Call *call) {
  const char *path = luaL_checkstring(call->L, 1);
  Handle *handle = handle_new(call);
  void **held = arena_defer(&handle->arena, close_descriptor);
  int *descriptor = *held = NEW(&handle->arena, int);
  *descriptor = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, FILE_MODE);
  if (*descriptor >= 0 && flock(*descriptor, LOCK_EX | LOCK_NB) == 0) {
    handle_push(call, handle, LOCK_KIND, descriptor);
    return 1;
  }
  if (errno != EWOULDBLOCK) fail(STORAGE, "%s: %s", path, strerror(errno));
  return push_boolean(call, false);
}

void paths_register(lua_State *L) {
  static const Function functions[] = {{"is_replaceable", is_replaceable},
                                       {"copy_permissions", copy_permissions},
                                       {"is_same_file", name_one_file},
                                       {"publish", publish},
                                       {"try_lock_file", try_lock_file},
                                       {"follow_links", follow_links},
                                       {0}};
  static const Function no_methods[] = {{0}};
  set_functions(L, functions);
  handle_define(L, LOCK_KIND, no_methods);
}
