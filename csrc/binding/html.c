#include "binding/html.h"

#include "binding/to_lua.h"

#include <libxml/HTMLparser.h>
#include <limits.h>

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

void html_register(lua_State *L) {
  static const Function functions[] = {{"parse_html", parse_html}, {0}};
  set_functions(L, functions);
}
