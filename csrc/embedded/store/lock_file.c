#include "embedded/store/lock_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// The mark is a shared lock on one byte, chosen by the inode, far above the bytes that LMDB locks.
#define FIRST_MARK ((off_t)1 << 61)
enum { FILE_MODE = 0666 };

static bool is_marked(int descriptor, off_t start, off_t length) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return fcntl(descriptor, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

static bool is_at(int descriptor, const char *path) {
  struct stat opened, named;
  return !fstat(descriptor, &opened) && !stat(path, &named) && opened.st_ino == named.st_ino;
}

// False if the file at the path is now another, or none.
static bool try_claim(int descriptor, const char *path, off_t mark, int *problem) {
  flock(descriptor, LOCK_EX); // only against other openers, for the next few calls
  if (!is_at(descriptor, path)) return false;
  if (is_marked(descriptor, FIRST_MARK, mark - FIRST_MARK) || is_marked(descriptor, mark + 1, 0)) {
    *problem = unlink(path) ? errno : 0;
    return false;
  }
  struct flock own = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = mark, .l_len = 1};
  *problem = fcntl(descriptor, F_OFD_SETLK, &own) ? errno : 0;
  flock(descriptor, LOCK_UN);
  return !*problem;
}

int lock_file_claim(const char *path, ino_t inode) {
  off_t mark = FIRST_MARK + 1 + (off_t)(inode % (ino_t)FIRST_MARK);
  int problem = 0;
  while (!problem) {
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
    if (descriptor < 0 || try_claim(descriptor, path, mark, &problem)) return descriptor;
    close(descriptor);
  }
  errno = problem;
  return -1;
}
