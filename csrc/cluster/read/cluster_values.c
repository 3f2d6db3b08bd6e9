// Counts the values of an attribute.
#include "cluster/read/cluster_reader.h"

static int64_t number_of_term(Text term) {
  uint64_t number = 0;
  if (term.size != 2 * sizeof number) fail(UNAVAILABLE, "the reply counts a term that is no number");
  for (size_t i = 0; i < term.size; i++)
    number = number << 4 | (uint64_t)((is_digit(term.data[i]) ? term.data[i] - '0' : term.data[i] - 'a' + 10) & 15);
  return (int64_t)number ^ INT64_MIN;
}

// A script is needed only to leave out other attributes' terms, or those of the variants that do not match.
ValueCounts cluster_count_values(Source *source, Scope *scope, const Field *attribute) {
  ClusterReader *reader = (ClusterReader *)source;
  const Translator *translator = &reader->translator;
  Arena *arena = source->arena;
  Slot slot = attribute_slot(arena, NULL, attribute, source->plan->language);
  bool by_variant = attribute->varies && scope_varies(translator, arena, scope);
  bool is_scripted = by_variant || !has_field_to_itself(source->plan->schema, attribute);
  Buffer terms = {.arena = arena};
  if (is_scripted) {
    dsl(&terms, "'value_type':'string','script':");
    view_open_script(translator->view, &terms, "values");
    write_attribute_terms(translator, &terms, NULL, attribute, false);
    if (by_variant) write_script_needs(translator, &terms, (ScriptNeeds){.scope = scope});
    dsl(&terms, "}}");
  } else {
    dsl(&terms, "'field':'a%d'", slot.field);
  }
  Buckets buckets;
  ValueCounts counts = {0};
  Text listed = buffer_view(&terms);
  if (!lookup_buckets(translator->view, arena, query_of_scope(reader, scope), (Texts){&listed, 1, 1}, &buckets))
    return counts;
  EACH(bucket, buckets) {
    Value value = {.text =
                       is_scripted ? bucket->term : text_after(bucket->term, MIN(slot.tag.size, bucket->term.size))};
    if (!type_is_text(attribute->type)) value = (Value){.point = {.number = number_of_term(value.text)}};
    *PUSH(arena, counts) = (ValueCount){value, bucket->count};
  }
  return counts;
}
