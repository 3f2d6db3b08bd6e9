#include "base/sheet.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { NARROWEST_WINDOW = 4 << 10, USUAL_WINDOW = 64 << 10 };

static Sheet *sheet_new(Arena *arena, Text name, size_t size) {
  Sheet *sheet = NEW(arena, Sheet);
  *sheet = (Sheet){arena, text_copy(arena, name), size, .descriptor = -1, .window.arena = arena};
  sheet->reader = csv_reader(arena, sheet->name);
  return sheet;
}

Sheet *sheet_of_text(Arena *arena, Text name, Text text) {
  Sheet *sheet = sheet_new(arena, name, text.size);
  buffer_room(&sheet->window, text.size + 1)[text.size] = '\0';
  buffer_text(&sheet->window, text);
  return sheet;
}

static void close_file(void *sheet) {
  close(((Sheet *)sheet)->descriptor);
}

static noreturn void fail_to_read(const Sheet *sheet, const char *cause) {
  fail(INVALID_FILE, "%.*s: %s", (int)sheet->name.size, sheet->name.data, cause);
}

Sheet *sheet_of_file(Arena *arena, Text name, int descriptor, size_t start, size_t size) {
  Sheet *sheet = sheet_new(arena, name, size);
  void **opened = arena_defer(arena, close_file);
  sheet->start = start;
  sheet->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (sheet->descriptor < 0) fail_to_read(sheet, strerror(errno));
  *opened = sheet;
  return sheet;
}

static void read_window(Sheet *sheet, size_t offset, size_t size) {
  sheet->window.size = 0;
  char *bytes = buffer_room(&sheet->window, size + 1);
  for (size_t done = 0; done < size;) {
    ssize_t got = pread(sheet->descriptor, bytes + done, size - done, (off_t)(sheet->start + offset + done));
    if (got > 0)
      done += (size_t)got;
    else if (!got || errno != EINTR)
      fail_to_read(sheet, got ? strerror(errno) : "the file has become shorter while it was read");
  }
  bytes[size] = '\0';
  sheet->window.size = size;
  sheet->window_offset = offset;
}

// The text from an offset, with at least so many bytes of it if there are. The window widens while it moves on, and is
// narrow after a jump, so rows that are asked for out of order cost little more than their size.
static Text text_from(Sheet *sheet, size_t offset, size_t least) {
  size_t end = sheet->window_offset + sheet->window.size;
  least = MIN(least, sheet->size - offset);
  if (offset < sheet->window_offset || offset + least > end) {
    bool moves_on = offset >= sheet->window_offset && offset <= end;
    size_t usual = moves_on ? MIN(2 * sheet->window.size, USUAL_WINDOW) : 0;
    read_window(sheet, offset, MIN(MAX(MAX(usual, least), NARROWEST_WINDOW), sheet->size - offset));
  }
  return text_after(buffer_view(&sheet->window), offset - sheet->window_offset);
}

static size_t line_at(Sheet *sheet, size_t offset) {
  size_t line_feeds = 0, returns = 0;
  for (size_t at = 0; at < offset; at++) {
    char byte = text_from(sheet, at, 1).data[0];
    line_feeds += byte == '\n';
    returns += byte == '\r';
  }
  return MAX(line_feeds, returns) + 1;
}

// A NUL is a sign of UTF-16.
void sheet_check_text(Sheet *sheet, const char *encoding) {
  enum { LONGEST_CHARACTER = 4 };
  for (size_t offset = 0, valid; offset < sheet->size; offset += valid) {
    Text rest = text_from(sheet, offset, LONGEST_CHARACTER);
    valid = text_valid_size((Text){rest.data, strlen(rest.data)});
    if (!valid)
      fail(INVALID_FILE,
           "%.*s:%zu: this is not %s; name the file's encoding with --encoding, such as windows-1252 or utf-16",
           (int)sheet->name.size, sheet->name.data, line_at(sheet, offset), encoding);
  }
}

SheetPlace sheet_top(Sheet *sheet) {
  static const Text BYTE_ORDER_MARK = {"\xef\xbb\xbf", 3};
  bool is_marked = text_starts_with(text_from(sheet, 0, BYTE_ORDER_MARK.size), BYTE_ORDER_MARK);
  return (SheetPlace){is_marked ? BYTE_ORDER_MARK.size : 0, 1};
}

SheetRow sheet_read(Sheet *sheet, Arena *arena, SheetPlace *place) {
  SheetRow row = sheet->reader ? (SheetRow){0} : sheet->items.items[place->offset];
  for (size_t least = 1; !row.size;) {
    Text rest = text_from(sheet, place->offset, least);
    row = csv_row(sheet->reader, arena, rest, sheet->delimiter, place->line, place->offset + rest.size < sheet->size);
    least = 2 * rest.size + 1;
  }
  *place = (SheetPlace){place->offset + row.size, place->line + row.line_breaks};
  return row;
}

void sheet_set_header(Sheet *sheet, size_t line) {
  sheet->body = sheet_top(sheet);
  while (sheet->body.line <= line && sheet->body.offset < sheet->size)
    sheet->header = sheet_read(sheet, sheet->arena, &sheet->body);
}

static size_t filled_width(const SheetRow *row) {
  size_t width = row->cells.count;
  while (width && !row->cells.items[width - 1].size) width--;
  return width;
}

static bool is_header(const Sheet *sheet, const SheetRow *row) {
  bool is_same = row->cells.count == sheet->header.cells.count;
  for (size_t i = 0; is_same && i < row->cells.count; i++)
    is_same = text_equal(row->cells.items[i], sheet->header.cells.items[i]);
  return is_same;
}

// A delimiter in a cell without quotes would shift the others, so a row may be wider than the header only if all are.
static void check_width(Sheet *sheet, const SheetRow *row, bool is_last) {
  size_t width = sheet->header.cells.count, count = row->cells.count;
  if (!sheet->first_width) sheet->first_width = count;
  if (count > width && (filled_width(row) > width || count != sheet->first_width))
    fail(INVALID_FILE, "%.*s:%zu: the row has %zu cells, and the header %zu; a cell with a '%c' in it needs quotes",
         (int)sheet->name.size, sheet->name.data, row->line, count, width, sheet->delimiter);
  if (is_last && count < MIN(sheet->first_width, width) && !strpbrk(text_from(sheet, sheet->size - 1, 1).data, "\r\n"))
    fail(INVALID_FILE, "%.*s:%zu: the file ends after %zu of the row's %zu cells; was it cut off?",
         (int)sheet->name.size, sheet->name.data, row->line, count, width);
}

SheetRow sheet_next(Sheet *sheet, Arena *arena, SheetPlace *place) {
  while (place->offset < sheet->size) {
    arena_reset(arena);
    SheetRow row = sheet_read(sheet, arena, place);
    if (!sheet->reader) return row;
    if (!filled_width(&row) || is_header(sheet, &row)) continue;
    check_width(sheet, &row, place->offset == sheet->size);
    return row;
  }
  return (SheetRow){0};
}

void sheet_file(Sheet *sheet, Text code, const SheetRow *row, size_t end) {
  MapEntry *entry = map_entry(sheet->arena, &sheet->runs, code);
  SheetRun *first = entry->pointer;
  if (first && first->last->end == end - row->size) {
    first->last->end = end;
    return;
  }
  SheetRun *run = NEW(sheet->arena, SheetRun);
  *run = (SheetRun){{end - row->size, row->line}, end, .last = run};
  if (first) {
    first->last = first->last->next = run;
  } else {
    entry->pointer = run;
    *PUSH(sheet->arena, sheet->codes) = entry->key;
  }
}
