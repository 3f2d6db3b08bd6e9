#include "embedded/store/sorted_writes.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { BYTES_IN_MEMORY = 1 << 20, BYTES_IN_A_READ = 64 << 10 };

// The key and the value follow.
typedef struct {
  uint32_t value_size;
  uint16_t key_size, deletes;
} WriteHeader;

typedef struct {
  size_t next, end; // of its bytes that have not been fetched
  Buffer fetched;
  Text rest, key, value;
  bool deletes;
} Run;

// The bytes of all runs follow each other, first in the file and then in `tail`.
struct SortedWrites {
  Arena *arena;
  Table *table;
  int file;
  bool has_tried_file;
  size_t file_size, run_start;
  Buffer tail;
  VECTOR(Run) runs;
};

SortedWrites *sorted_writes_new(Arena *arena, Table *table) {
  SortedWrites *writes = NEW(arena, SortedWrites);
  *writes = (SortedWrites){arena, table, .file = -1, .tail = {.arena = arena}};
  return writes;
}

static void close_file(void *writes) {
  close(((SortedWrites *)writes)->file);
}

static void try_file(SortedWrites *writes) {
  void **closed = arena_defer(writes->arena, close_file);
  char *path = (char *)text_format(writes->arena, "%s-XXXXXX", writes->table->path);
  writes->has_tried_file = true;
  writes->file = mkostemp(path, O_CLOEXEC);
  if (writes->file < 0) return;
  *closed = writes;
  unlink(path);
}

static void write_tail(SortedWrites *writes) {
  if (!writes->has_tried_file) try_file(writes);
  if (writes->file < 0) return;
  for (Text rest = buffer_view(&writes->tail); rest.size;) {
    ssize_t written = write(writes->file, rest.data, rest.size);
    if (written < 0 && errno != EINTR) table_check(writes->table->path, errno);
    if (written > 0) rest = text_after(rest, (size_t)written);
  }
  writes->file_size += writes->tail.size;
  writes->tail.size = 0;
}

void sorted_writes_add(SortedWrites *writes, const Key *key, Text value) {
  WriteHeader header = {(uint32_t)value.size, (uint16_t)key->size, !value.data};
  buffer_add(&writes->tail, &header, sizeof header);
  buffer_text(&writes->tail, key_text(key));
  buffer_text(&writes->tail, value);
  if (writes->tail.size >= BYTES_IN_MEMORY) write_tail(writes);
}

void sorted_writes_end_run(SortedWrites *writes) {
  size_t end = writes->file_size + writes->tail.size;
  *PUSH(writes->arena, writes->runs) = (Run){writes->run_start, end, .fetched = {.arena = writes->arena}};
  writes->run_start = end;
}

// Brings the rest of a run to at least that size.
static void fetch(const SortedWrites *writes, Run *run, size_t size) {
  Buffer *fetched = &run->fetched;
  if (fetched->data) memmove(fetched->data, run->rest.data, run->rest.size);
  fetched->size = run->rest.size;
  size_t more = MIN(MAX(size, (size_t)BYTES_IN_A_READ) - fetched->size, run->end - run->next);
  ssize_t found = pread(writes->file, buffer_room(fetched, more), more, (off_t)run->next);
  if (found != (ssize_t)more) table_check(writes->table->path, found < 0 ? errno : EIO);
  fetched->size += more;
  run->next += more;
  run->rest = buffer_view(fetched);
}

static Text take(const SortedWrites *writes, Run *run, size_t size) {
  if (run->rest.size < size) fetch(writes, run, size);
  return take_bytes(&run->rest, size);
}

// False at its end.
static bool advance(const SortedWrites *writes, Run *run) {
  if (!run->rest.size && run->next == run->end) return false;
  WriteHeader header;
  memcpy(&header, take(writes, run, sizeof header).data, sizeof header);
  run->value = take(writes, run, (size_t)header.key_size + header.value_size);
  run->key = take_bytes(&run->value, header.key_size);
  run->deletes = header.deletes;
  return true;
}

// In a heap, whose first run has the lowest key.
static void sift_down(Run **heap, size_t count, size_t at) {
  for (size_t child; (child = 2 * at + 1) < count; at = child) {
    child += child + 1 < count && text_compare(heap[child + 1]->key, heap[child]->key) < 0;
    if (text_compare(heap[at]->key, heap[child]->key) < 0) return;
    Run *parent = heap[at];
    heap[at] = heap[child];
    heap[child] = parent;
  }
}

void sorted_writes_apply(SortedWrites *writes) {
  if (writes->file >= 0) write_tail(writes);
  Run **heap = RAW_ARRAY(writes->arena, Run *, writes->runs.count);
  size_t count = 0;
  EACH(run, writes->runs) {
    if (writes->file < 0) *run = (Run){.rest = {buffer_view(&writes->tail).data + run->next, run->end - run->next}};
    if (advance(writes, run)) heap[count++] = run;
  }
  for (size_t at = count / 2; at-- > 0;) sift_down(heap, count, at);
  for (; count; sift_down(heap, count, 0)) {
    Key key = key_of_text(heap[0]->key);
    if (heap[0]->deletes)
      table_delete(writes->table, &key);
    else
      table_put(writes->table, &key, heap[0]->value);
    if (advance(writes, heap[0]))
      assert(text_compare(key_text(&key), heap[0]->key) < 0); // a run is sorted
    else
      heap[0] = heap[--count];
  }
}
