// A description through the HTML reader. Text without markup must come back as it is, between any tags.
#include "harness.h"

#include "analysis/html.h"

void try_input(Arena *arena, Text input) {
  Text shown = html_text(arena, input);
  if (text_valid_size(input) < input.size) return;
  insist(text_valid_size(shown) == shown.size, "what is shown is not UTF-8");

  Buffer plain = {.arena = arena}, page = {.arena = arena};
  for (size_t i = 0; i < input.size; i++)
    if (is_letter(input.data[i])) buffer_byte(&plain, input.data[i]);
  buffer_text(&page, TEXT("<div><b>"));
  buffer_text(&page, buffer_view(&plain));
  buffer_text(&page, TEXT("</b></div>"));
  insist(text_starts_with(html_text(arena, buffer_view(&page)), buffer_view(&plain)), "a text was lost");
}
