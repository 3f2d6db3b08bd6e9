#include "analysis/html.h"

#include <libxml/HTMLparser.h>
#include <libxml/parserInternals.h>

// libxml2 calls back, and a failure must not unwind through it. So all the room is there before it starts.
typedef struct {
  htmlParserCtxtPtr parser;
  char *text;
  size_t size, capacity;
  int depth, hidden; // open elements, and those of them whose content is not shown
} Shown;

static bool is_among(const xmlChar *name, const char *const *names) {
  for (; *names; names++)
    if (**names == (char)*name && strcmp((const char *)name, *names) == 0) return true;
  return false;
}

static bool is_hidden(const xmlChar *name) {
  return is_among(name, (const char *const[]){"script", "style", "template", "title", NULL});
}

static bool is_inline(const xmlChar *name) {
  static const char *const names[] = {"a",    "abbr",   "b",      "bdi", "bdo", "big",  "cite", "code", "del",
                                      "em",   "font",   "i",      "ins", "kbd", "mark", "nobr", "s",    "small",
                                      "span", "strike", "strong", "sub", "sup", "tt",   "u",    "wbr",  NULL};
  return is_among(name, names);
}

static void add_text(void *context, const xmlChar *text, int size) {
  Shown *shown = context;
  if (shown->hidden) return;
  size_t taken = MIN((size_t)size, shown->capacity - shown->size);
  memcpy(shown->text + shown->size, text, taken);
  shown->size += taken;
}

static void part_words(Shown *shown, const xmlChar *name) {
  if (shown->size && shown->text[shown->size - 1] != '\n' && !is_inline(name)) add_text(shown, BAD_CAST "\n", 1);
}

static void start_element(void *context, const xmlChar *name, const xmlChar **attributes) {
  (void)attributes;
  Shown *shown = context;
  part_words(shown, name);
  shown->hidden += is_hidden(name);
  // Each end tag is looked for among all that are open.
  if (++shown->depth > MAX_HTML_DEPTH) xmlStopParser(shown->parser);
}

static void end_element(void *context, const xmlChar *name) {
  Shown *shown = context;
  shown->depth -= shown->depth > 0;
  shown->hidden -= shown->hidden && is_hidden(name);
  part_words(shown, name);
}

static void free_parser(void *parser) {
  htmlFreeParserCtxt(parser);
}

Text html_text(Arena *arena, Text html) {
  if (!html.size || (!memchr(html.data, '<', html.size) && !memchr(html.data, '&', html.size))) return html;
  char *source = arena_copy(arena, html.data, html.size);
  for (char *nul = source; (nul = memchr(nul, 0, html.size - (size_t)(nul - source)));) *nul = ' ';

  Shown shown = {.capacity = 2 * html.size};
  shown.text = arena_alloc(arena, shown.capacity);
  void **owned = arena_defer(arena, free_parser);
  shown.parser = *owned = htmlCreateMemoryParserCtxt(source, (int)html.size);
  if (!shown.parser) fail(LIMIT, "out of memory");
  htmlCtxtUseOptions(shown.parser, HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET |
                                       HTML_PARSE_IGNORE_ENC);
  xmlSwitchEncoding(shown.parser, XML_CHAR_ENCODING_UTF8);
  *shown.parser->sax = (htmlSAXHandler){.startElement = start_element,
                                        .endElement = end_element,
                                        .characters = add_text,
                                        .ignorableWhitespace = add_text};
  shown.parser->userData = &shown;
  htmlParseDocument(shown.parser);
  return (Text){shown.text, shown.size};
}

uint32_t html_version(void) {
  return (uint32_t)strtoul(xmlParserVersion, NULL, 10);
}
