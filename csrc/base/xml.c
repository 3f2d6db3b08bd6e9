#include "base/xml.h"

#include <libxml/xmlreader.h>
#include <limits.h>
#include <stdio.h>

struct XmlReader {
  xmlTextReader *reader;
  Text root;
  char problem[200]; // the first; a failure must not unwind through libxml2
};

static void note_problem(void *context, const char *message, xmlParserSeverities severity,
                         xmlTextReaderLocatorPtr locator) {
  (void)locator; // it has the line of the element, not of the fault
  XmlReader *xml = context;
  if (xml->problem[0] || severity != XML_PARSER_SEVERITY_ERROR) return;
  snprintf(xml->problem, sizeof xml->problem, "%d: this is not well-formed XML: %.*s",
           MAX(xmlTextReaderGetParserLineNumber(xml->reader), 1), (int)MIN(strcspn(message, "\n"), 120), message);
}

// Takes what a step of the reader has returned. False at the end.
static bool has_moved(const XmlReader *xml, int status) {
  if (xml->problem[0] || status < 0)
    fail(INVALID_FILE, "%s", xml->problem[0] ? xml->problem : "1: this is not well-formed XML");
  return status;
}

static Text text_at(const xmlChar *text) {
  return text ? text_of((const char *)text) : TEXT("");
}

static void free_reader(void *reader) {
  xmlFreeTextReader(reader);
}

XmlReader *xml_open(Arena *arena, Text document, const char *encoding) {
  if (document.size > INT_MAX) fail(LIMIT, "1: XML may take 2 GiB at most");
  XmlReader *xml = NEW(arena, XmlReader);
  void **held = arena_defer(arena, free_reader);
  int options = XML_PARSE_NONET | XML_PARSE_BIG_LINES | (encoding ? XML_PARSE_IGNORE_ENC : 0);
  *held = xml->reader = xmlReaderForMemory(document.data, (int)document.size, NULL, encoding, options);
  if (!xml->reader) fail(LIMIT, "1: out of memory");
  xmlTextReaderSetErrorHandler(xml->reader, note_problem, xml);
  while (!xml->root.size && has_moved(xml, xmlTextReaderRead(xml->reader))) {
    const xmlNode *node = xmlTextReaderCurrentNode(xml->reader);
    if (node->type == XML_ELEMENT_NODE) xml->root = text_copy(arena, text_at(node->name));
    if (node->type == XML_DTD_NODE && ((const xmlDtd *)node)->entities)
      fail(INVALID_FILE, "1: XML that defines entities of its own is not read");
  }
  return xml;
}

Text xml_root(const XmlReader *xml) {
  return xml->root;
}

static XmlField field_of(Arena *arena, const xmlNode *node) {
  void **content = arena_defer(arena, xmlFree);
  *content = xmlNodeGetContent(node);
  return (XmlField){text_copy(arena, text_at(node->ns ? node->ns->href : NULL)), text_copy(arena, text_at(node->name)),
                    text_at(*content)};
}

bool xml_next(XmlReader *xml, Arena *arena, Text name, XmlRecord *record) {
  while (xmlTextReaderNodeType(xml->reader) != XML_READER_TYPE_ELEMENT ||
         !text_equal(text_at(xmlTextReaderConstLocalName(xml->reader)), name))
    if (!has_moved(xml, xmlTextReaderRead(xml->reader))) return false;
  const xmlNode *element = xmlTextReaderExpand(xml->reader);
  has_moved(xml, element ? 1 : -1);
  *record = (XmlRecord){.line = (size_t)MAX(xmlGetLineNo(element), 1)};
  for (const xmlNode *child = element->children; child; child = child->next) {
    if (child->type != XML_ELEMENT_NODE) continue;
    XmlField field = field_of(arena, child);
    *PUSH(arena, record->fields) = field;
  }
  has_moved(xml, xmlTextReaderNext(xml->reader));
  return true;
}
