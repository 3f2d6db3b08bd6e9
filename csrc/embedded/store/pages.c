#include "embedded/store/pages.h"

#include <lmdb.h>
#include <string.h>
#include <unistd.h>

enum { DATA_VERSION = 1 };

static bool is_sound(const Meta *meta, size_t number) {
  uint32_t size = meta->free_list.page_size;
  return meta->page.number == number && meta->page.kind == PAGE_META && meta->magic == LMDB_MAGIC &&
         meta->version == DATA_VERSION && size >= SMALLEST_PAGE && size <= LARGEST_PAGE && !(size & (size - 1)) &&
         (meta->free_list.flags & ~MDB_NOSUBDIR) == MDB_INTEGERKEY && !meta->data.flags &&
         meta->last_page < SIZE_MAX / LARGEST_PAGE && (!meta->commit || meta->commit % 2 == number);
}

static void read_second(int descriptor, size_t page_size, Meta *meta) {
  if (pread(descriptor, meta, sizeof *meta, (off_t)page_size) < 0 || meta->free_list.page_size != page_size)
    meta->magic = 0;
}

static void read_both(int descriptor, Meta metas[META_PAGES]) {
  memset(metas, 0, META_PAGES * sizeof *metas);
  if (pread(descriptor, &metas[0], sizeof *metas, 0) < 0) metas[0].magic = 0;
  if (is_sound(&metas[0], 0)) read_second(descriptor, metas[0].free_list.page_size, &metas[1]);
  for (size_t size = SMALLEST_PAGE; size <= LARGEST_PAGE && !is_sound(&metas[1], 1); size *= 2)
    read_second(descriptor, size, &metas[1]);
}

static bool fit_together(const Meta *later, const Meta *earlier) {
  return later->free_list.page_size == earlier->free_list.page_size && later->commit - earlier->commit <= 1;
}

int metas_read(int descriptor, Meta *latest) {
  Meta before[META_PAGES], metas[META_PAGES];
  read_both(descriptor, metas);
  do { // a writer may be writing one
    memcpy(before, metas, sizeof metas);
    read_both(descriptor, metas);
  } while (metas[0].commit != before[0].commit || metas[1].commit != before[1].commit);
  bool sound[] = {is_sound(&metas[0], 0), is_sound(&metas[1], 1)};
  size_t later = sound[1] && (!sound[0] || metas[1].commit > metas[0].commit);
  *latest = metas[later];
  return sound[0] && sound[1] ? 1 + fit_together(latest, &metas[!later]) : sound[0] + sound[1];
}
