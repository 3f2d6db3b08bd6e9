#include "binding/html.h"

#include "base/decimal.h"
#include "binding/to_lua.h"

#include <libxml/HTMLparser.h>
#include <limits.h>
#include <math.h>

static void free_document(void *document) {
  xmlFreeDoc(document);
}

static Text text_from(const xmlChar *text) {
  return text_of(text ? (const char *)text : "");
}

// The recursion is shallow: libxml2 reads no further than 256 open elements.
static void write_children(Output *out, Text key, const xmlNode *first) {
  open_array(out, key, 0);
  for (const xmlNode *node = first; node; node = node->next) {
    if (node->type == XML_TEXT_NODE) out->string(out, NO_KEY, text_from(node->content));
    if (node->type != XML_ELEMENT_NODE) continue;
    open_object(out, NO_KEY);
    out->string(out, TEXT("tag"), text_from(node->name));
    open_object(out, TEXT("attributes"));
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
      out->string(out, text_from(attribute->name),
                  text_from(attribute->children ? attribute->children->content : NULL));
    close_object(out);
    write_children(out, TEXT("children"), node->children);
    close_object(out);
  }
  close_array(out);
}

static int parse_html(Call *call) {
  enum { OPTIONS = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC };
  Text html = check_text(call->L, 1);
  if (html.size > INT_MAX) fail(LIMIT, "HTML may have %d bytes at most", INT_MAX);
  void **owned = arena_defer(call->arena, free_document);
  xmlDoc *document = *owned = htmlReadMemory(html.data, (int)html.size, NULL, "UTF-8", OPTIONS);
  write_children(lua_output(call), NO_KEY, document ? document->children : NULL);
  return 1;
}

// The text is Lua's, so it ends with a NUL.
static inline void add_escaped(Buffer *page, Text text) {
  for (;;) {
    size_t plain = strcspn(text.data, "&<>\"'");
    buffer_add(page, text.data, plain);
    if (plain == text.size) return;
    switch (text.data[plain]) {
      case '&': buffer_text(page, TEXT("&amp;")); break;
      case '<': buffer_text(page, TEXT("&lt;")); break;
      case '>': buffer_text(page, TEXT("&gt;")); break;
      case '"': buffer_text(page, TEXT("&quot;")); break;
      case '\'': buffer_text(page, TEXT("&#39;")); break;
      default: buffer_byte(page, 0);
    }
    text = text_after(text, plain + 1);
  }
}

// Whether Lua would write the number on top of the stack as plain digits.
static bool is_integer(lua_State *L, int64_t *integer) {
#if LUA_VERSION_NUM >= 503
  *integer = lua_tointeger(L, -1);
  return lua_isinteger(L, -1);
#else
  double number = lua_tonumber(L, -1);
  *integer = fabs(number) < 1e14 ? (int64_t)number : 0;
  return (double)*integer == number;
#endif
}

static inline Text top_text(lua_State *L) {
  Text text;
  text.data = lua_tolstring(L, -1, &text.size);
  if (!text.data) luaL_error(L, "a piece of HTML must be a string");
  return text;
}

enum { PIECES = 1, COUNT, AS_HTML, PIECES_ON_THE_STACK = 64 };

// They are popped many at a time. The list keeps them alive.
static inline void push_piece(lua_State *L, int position) {
  if (position % PIECES_ON_THE_STACK == 0) lua_settop(L, AS_HTML);
  lua_rawgeti(L, PIECES, position);
}

// It is on top of the stack.
static inline void add_value(lua_State *L, Buffer *page) {
  int type = lua_type(L, -1);
  int64_t integer;
  char room[DECIMAL_BYTES];
  if (type == LUA_TNUMBER && is_integer(L, &integer)) {
    buffer_text(page, decimal_format(integer, 0, room));
  } else if (type == LUA_TSTRING || type == LUA_TNUMBER) {
    add_escaped(page, top_text(L));
  } else if (lua_toboolean(L, -1)) {
    lua_pushvalue(L, AS_HTML);
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    buffer_text(page, top_text(L));
  }
}

// join_html(pieces, count, as_html). The list has patterns, each followed by a value for each NUL in it. A pattern is
// HTML, a string is escaped, nil and false are nothing, and what is no number either is given to `as_html`.
static int join_html(Call *call) {
  enum { USUAL_BYTES = 32 << 10 };
  lua_State *L = call->L;
  luaL_checktype(L, PIECES, LUA_TTABLE);
  lua_Integer count = luaL_checkinteger(L, COUNT);
  lua_settop(L, AS_HTML);
  Buffer page = {.arena = call->arena};
  buffer_room(&page, USUAL_BYTES);
  luaL_checkstack(L, PIECES_ON_THE_STACK + LUA_MINSTACK, NULL);
  for (int taken = 0; taken < count;) {
    push_piece(L, ++taken);
    for (Text pattern = top_text(L);;) {
      char *at = buffer_room(&page, pattern.size + 1);
      size_t size = (size_t)(stpcpy(at, pattern.data) - at);
      page.size += size;
      if (size == pattern.size) break;
      pattern = text_after(pattern, size + 1);
      push_piece(L, ++taken);
      add_value(L, &page);
    }
  }
  push_text(L, buffer_view(&page));
  return 1;
}

void html_register(lua_State *L) {
  static const Function functions[] = {{"parse_html", parse_html}, {"join_html", join_html}, {0}};
  set_functions(L, functions);
}
