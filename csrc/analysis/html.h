// The text that a browser would show of some HTML.
#pragma once

#include "base/text.h"

enum { MAX_HTML_DEPTH = 1000 }; // what follows that many open elements is not read

// Block tags and `br` become line breaks. Any bytes will do.
Text html_text(Arena *arena, Text html);

// That of the libxml2 which is loaded, such as 20914. Another may read the same HTML otherwise.
uint32_t html_version(void);
