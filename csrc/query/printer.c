#include "query/printer.h"

#include "base/buffer.h"
#include "base/decimal.h"

static void print_string(Buffer *buffer, Text string) {
  buffer_byte(buffer, '\'');
  for (size_t i = 0; i < string.size; i++) {
    if (string.data[i] == '\'' || string.data[i] == '\\') buffer_byte(buffer, '\\');
    buffer_byte(buffer, string.data[i]);
  }
  buffer_byte(buffer, '\'');
}

static void print_keys(Buffer *buffer, const Numbers *keys) {
  char room[DECIMAL_BYTES];
  EACH(key, *keys) {
    if (key > keys->items) buffer_text(buffer, TEXT(", "));
    buffer_text(buffer, decimal_format(*key, 0, room));
  }
}

static void print_node(Buffer *buffer, Node *node);

static void print_range(Buffer *buffer, Node *range) {
  EACH(end, range->arguments) {
    buffer_byte(buffer, end == range->arguments.items ? '[' : ',');
    if (end->kind != NODE_NULL) print_node(buffer, end);
  }
  buffer_byte(buffer, ']');
}

static void print_constraint(Buffer *buffer, Node *constraint) {
  buffer_text(buffer, KEYWORD_NAMES[constraint->keyword].name);
  buffer_byte(buffer, '(');
  size_t start = buffer->size;
  EACH(argument, constraint->arguments) {
    if (buffer->size > start && (argument->kind != NODE_KEYS || argument->keys->count)) buffer_text(buffer, TEXT(", "));
    print_node(buffer, argument);
  }
  buffer_byte(buffer, ')');
}

static void print_node(Buffer *buffer, Node *node) {
  node->offset = buffer->size;
  switch (node->kind) {
    case NODE_CONSTRAINT: print_constraint(buffer, node); break;
    case NODE_STRING: print_string(buffer, node->text); break;
    case NODE_RANGE: print_range(buffer, node); break;
    case NODE_KEYS: print_keys(buffer, node->keys); break;
    case NODE_PARAMETER:
      buffer_byte(buffer, node->text.size ? '@' : '?');
      buffer_text(buffer, node->text);
      break;
    default: buffer_text(buffer, node->text);
  }
}

Text query_print(Query *query) {
  Buffer buffer = {.arena = query->arena};
  print_node(&buffer, &query->root);
  return buffer_view(&buffer);
}
