#include "base/csv_row.h"

#include "base/limits.h"

#include <csv.h>
#include <ctype.h>

struct CsvReader {
  struct csv_parser parser;
  Text name;
  Arena *arena; // of the row
  SheetRow row;
  bool has_ended;
};

Text cell_trimmed(Text text) {
  static const Text NO_BREAK_SPACE = {"\xc2\xa0", 2};
  if (text.size && (int8_t)text.data[0] > ' ' && (int8_t)text.data[text.size - 1] > ' ') return text;
  while (text.size && (isspace((uint8_t)text.data[0]) || text_starts_with(text, NO_BREAK_SPACE)))
    text = text_after(text, text.data[0] == NO_BREAK_SPACE.data[0] ? 2 : 1);
  while (text.size && (isspace((uint8_t)text.data[text.size - 1]) || text_ends_with(text, NO_BREAK_SPACE)))
    text.size -= text.data[text.size - 1] == NO_BREAK_SPACE.data[1] ? 2 : 1;
  return text;
}

// An apostrophe before what a spreadsheet would take for a formula or a number only guards it.
static Text unguarded(Text cell) {
  if (cell.size < 2 || cell.data[0] != '\'') return cell;
  Text rest = text_after(cell, 1);
  bool is_formula = rest.data[0] && strchr("=+-@", rest.data[0]), is_number = is_digit(rest.data[0]);
  for (size_t i = 1; is_number && i < rest.size; i++)
    is_number = is_digit(rest.data[i]) || strchr(".,/-", rest.data[i]);
  return is_formula || is_number ? rest : cell;
}

static noreturn void refuse(const CsvReader *reader, ErrorCode code, const char *cause) {
  fail(code, "%.*s:%zu: %s", (int)reader->name.size, reader->name.data, reader->row.line, cause);
}

static Text *add_cell(CsvReader *reader) {
  if (reader->row.cells.count == MAX_COLUMNS)
    refuse(reader, LIMIT, text_format(reader->arena, "a row may have %d cells at most", MAX_COLUMNS));
  return PUSH(reader->arena, reader->row.cells);
}

static void on_cell(void *bytes, size_t size, void *context) {
  CsvReader *reader = context;
  if (!size) {
    *add_cell(reader) = TEXT("");
    return;
  }
  Text cell = unguarded(cell_trimmed((Text){bytes, size}));
  char *copy = arena_alloc(reader->arena, cell.size);
  const char *first_return = cell.size ? memchr(cell.data, '\r', cell.size) : NULL;
  size_t kept = first_return ? (size_t)(first_return - cell.data) : cell.size;
  if (kept) memcpy(copy, cell.data, kept);
  for (size_t i = kept; i < cell.size; i++)
    if (cell.data[i] != '\r')
      copy[kept++] = cell.data[i];
    else if (cell.data[i + 1] != '\n')
      copy[kept++] = '\n';
  *add_cell(reader) = (Text){copy, kept};
}

// Most lines have no quote, and need no parser.
static void split_plain(CsvReader *reader, Text line, char delimiter) {
  for (Text rest = text_copy(reader->arena, line);;) {
    size_t size = 0;
    while (size < rest.size && rest.data[size] != delimiter) size++;
    *add_cell(reader) = size ? unguarded(cell_trimmed((Text){rest.data, size})) : TEXT("");
    if (size == rest.size) return;
    rest = text_after(rest, size + 1);
  }
}

static void on_end(int terminator, void *context) {
  (void)terminator;
  ((CsvReader *)context)->has_ended = true;
}

static void free_parser(void *parser) {
  csv_free(parser);
}

// Strictly, since a lost quote would swallow the next rows. Only in an unquoted cell is a quote taken as it is: 12"
// pan.
static void feed(CsvReader *reader, Text text) {
  struct csv_parser *parser = &reader->parser;
  for (;;) {
    csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    text = text_after(text, csv_parse(parser, text.data, text.size, on_cell, on_end, reader));
    if (!text.size) return;
    if (csv_error(parser) != CSV_EPARSE) fail(LIMIT, "out of memory");
    if (parser->quoted) refuse(reader, INVALID_FILE, "a quoted cell is not closed, or has a quote that is not doubled");
    csv_set_opts(parser, 0);
    text = text_after(text, csv_parse(parser, text.data, 1, on_cell, on_end, reader));
  }
}

CsvReader *csv_reader(Arena *arena, Text name) {
  CsvReader *reader = NEW(arena, CsvReader);
  reader->name = name;
  *arena_defer(arena, free_parser) = &reader->parser;
  csv_init(&reader->parser, 0);
  return reader;
}

static size_t line_end(Text text, size_t at) {
  while ((at += strcspn(text.data + at, "\r\n")) < text.size && !text.data[at]) at++;
  return at;
}

SheetRow csv_row(CsvReader *reader, Arena *arena, Text rest, char delimiter, size_t line, bool goes_on) {
  csv_set_opts(&reader->parser, 0);
  csv_fini(&reader->parser, NULL, NULL, NULL); // the last row may have been left halfway
  csv_set_delim(&reader->parser, (unsigned char)delimiter);
  size_t usual_width = reader->row.cells.count + 1;
  SheetRow *row = &reader->row;
  *row = (SheetRow){{RAW_ARRAY(arena, Text, usual_width), 0, usual_width}, .line = line};
  reader->arena = arena;
  reader->has_ended = false;
  while (!reader->has_ended && row->size < rest.size) {
    size_t end = line_end(rest, row->size);
    if (end > MAX_RECORD_BYTES)
      refuse(reader, LIMIT,
             text_format(arena, "a row may take %d MiB at most; is a quote not closed?", MAX_RECORD_BYTES >> 20));
    if (goes_on && end + 2 >= rest.size) return (SheetRow){0};
    Text content = {rest.data, end};
    end += text_starts_with(text_after(rest, end), TEXT("\r\n")) ? 2 : end < rest.size;
    if (!row->size && content.size && !memchr(content.data, '"', content.size)) {
      split_plain(reader, content, delimiter);
      reader->has_ended = true;
    } else {
      csv_set_blk_size(&reader->parser, end + 1); // no cell is longer, so its buffer grows in one step
      feed(reader, (Text){rest.data + row->size, end - row->size});
    }
    row->size = end;
    row->line_breaks++;
  }
  if (csv_fini(&reader->parser, on_cell, on_end, reader)) refuse(reader, INVALID_FILE, "a quoted cell is not closed");
  return *row;
}
