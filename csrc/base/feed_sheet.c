#include "base/feed_sheet.h"

#include "base/limits.h"
#include "base/xml.h"

typedef struct {
  Sheet *sheet;
  Text document, root;
  const char *encoding;
  Map columns; // from 1, by name
  bool is_googles;
} Feed;

// By the root element of RSS 2.0, RSS 1.0 or Atom.
static Text item_name(Text root) {
  if (text_equal(root, TEXT("rss")) || text_equal(root, TEXT("RDF"))) return TEXT("item");
  return text_equal(root, TEXT("feed")) ? TEXT("entry") : TEXT("");
}

static size_t column_of(Feed *feed, Text name, size_t line) {
  Sheet *sheet = feed->sheet;
  MapEntry *entry =
      map_entry(sheet->arena, &feed->columns, text_equal(name, TEXT("summary")) ? TEXT("description") : name);
  if (entry->number) return entry->number - 1;
  if (sheet->header.cells.count == MAX_COLUMNS)
    fail(LIMIT, "%zu: items may have %d kinds of element at most", line, MAX_COLUMNS);
  *PUSH(sheet->arena, sheet->header.cells) = entry->key;
  entry->number = sheet->header.cells.count;
  return entry->number - 1;
}

// An element that is repeated has a line for each value. Google's own comes before the feed's of the same name.
static void add_item(Feed *feed, Arena *scratch, const XmlRecord *item) {
  enum { ABSENT, OF_THE_FEED, OF_GOOGLE };
  Sheet *sheet = feed->sheet;
  size_t width = 0;
  EACH(field, item->fields) {
    size_t column = column_of(feed, field->name, item->line);
    width = MAX(width, column + 1);
  }
  Buffer *cells = NEW_ARRAY(scratch, Buffer, width);
  int *ranks = NEW_ARRAY(scratch, int, width);
  EACH(field, item->fields) {
    size_t column = column_of(feed, field->name, item->line);
    int rank = text_contains(field->space, TEXT("base.google.com")) ? OF_GOOGLE : OF_THE_FEED;
    Text text = cell_trimmed(field->text);
    feed->is_googles |= rank == OF_GOOGLE;
    if (rank > ranks[column]) cells[column] = (Buffer){.arena = scratch};
    ranks[column] = MAX(ranks[column], rank);
    if (rank < ranks[column] || !text.size || text_equal(text, buffer_view(&cells[column]))) continue;
    if (cells[column].size) buffer_byte(&cells[column], '\n');
    buffer_text(&cells[column], text);
  }
  SheetRow row = {{RAW_ARRAY(sheet->arena, Text, width), width, width}, .size = 1, .line = item->line};
  for (size_t i = 0; i < width; i++) row.cells.items[i] = text_copy(sheet->arena, buffer_view(&cells[i]));
  *PUSH(sheet->arena, sheet->items) = row;
}

static void read_items(void *context) {
  Feed *feed = context;
  Arena *reading = arena_child(feed->sheet->arena), *scratch = arena_child(reading);
  XmlReader *xml = xml_open(reading, feed->document, feed->encoding);
  feed->root = text_copy(feed->sheet->arena, xml_root(xml));
  Text name = item_name(feed->root);
  for (XmlRecord item; name.size && xml_next(xml, scratch, name, &item); arena_reset(scratch))
    add_item(feed, scratch, &item);
  arena_free(reading);
}

Sheet *sheet_of_feed(Arena *arena, Text name, Text document, const char *encoding) {
  Sheet *sheet = NEW(arena, Sheet);
  *sheet = (Sheet){.arena = arena, .name = text_copy(arena, name)};
  Feed feed = {sheet, document, .encoding = encoding};
  Error error;
  if (!attempt(&error, read_items, &feed)) fail(error.code, "%.*s:%s", (int)name.size, name.data, error.message);
  if (!feed.is_googles)
    fail(INVALID_FILE,
         "%.*s: this XML, whose root is <%.*s>, has no items for Google Merchant Center, and no other is read",
         (int)name.size, name.data, SHOW(feed.root));
  sheet->size = sheet->items.count;
  sheet->header.line = sheet->items.items[0].line;
  return sheet;
}
