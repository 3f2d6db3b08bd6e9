// The records of an XML document, one at a time, through libxml2's reader. Nothing is fetched, and no entity defined.
#pragma once

#include "base/text.h"

typedef struct XmlReader XmlReader;

// A child element, with all the text in it.
typedef struct {
  Text space, name, text; // `space` is the URI of its namespace
} XmlField;

typedef struct {
  size_t line;
  VECTOR(XmlField) fields;
} XmlRecord;

// The reader lives as long as `arena`, and needs the `document` that long. `encoding` overrules the document's own.
// Bad XML fails with INVALID_FILE here and below, with a message that begins with its line.
XmlReader *xml_open(Arena *arena, Text document, const char *encoding);

// The name of the outermost element.
Text xml_root(const XmlReader *xml);

// The next element of that name, in any namespace. False at the end of the document.
bool xml_next(XmlReader *xml, Arena *arena, Text name, XmlRecord *record);
