#include "search/report.h"

#include "search/conditions.h"
#include "search/corrections.h"
#include "search/rules.h"

static int64_t count_complete(const Searching *searching, Scope *result, int64_t total) {
  const Understanding *it = searching->understanding;
  Source *source = it->vocabulary->source;
  if (it->search.words.count < it->needed) return 0;
  if (searching->least == it->needed) return total;
  const Filter *all = filter_search(source->arena, searching->words, it->needed);
  int64_t count = source->count(source, scope_narrow(source->arena, result, all));
  return MIN(count, total);
}

static void write_ignored(const Understanding *it, Output *out) {
  if (it->search.words.count == it->needed) return;
  open_array(out, TEXT("ignored"), it->needed - it->search.words.count);
  EACH(word, it->words)
    if (word->is_ignored)
      out->string(out, NO_KEY, text_lowered(understanding_arena(it), typed_text(it, word->first, word->end)));
  close_array(out);
}

void report_write(const Searching *searching, Output *out, Scope *result, int64_t total, int64_t wider) {
  const Understanding *it = searching->understanding;
  Source *source = it->vocabulary->source;
  open_object(out, TEXT("search"));
  out->integer(out, TEXT("complete"), count_complete(searching, result, total));
  Text corrected = corrected_text(it, result, it->tokens.count);
  if (corrected.size) out->string(out, TEXT("corrected"), corrected);
  write_ignored(it, out);
  conditions_write(it, out);
  if (wider > total) out->integer(out, TEXT("wider"), wider);
  ruling_write(&it->ruling, out);
  if (source->analysis(source) != analysis_version()) out->boolean(out, TEXT("outdated"), true);
  close_object(out);
}
