#include "cluster/read/cluster_reader.h"

ScopeMemo *memo_of_scope(ClusterReader *reader, Scope *scope) {
  if (!scope->memo) {
    ScopeMemo memo = {.query = translate_scope(&reader->translator, reader->source.arena, scope)};
    scope->memo = arena_copy(reader->source.arena, &memo, sizeof memo);
  }
  return scope->memo;
}

const Json *ask_metric(View *view, Buffer *search, const char *name) {
  static const char *const stages[] = {"map", "combine", "reduce"};
  for (size_t i = 0; i < COUNT_OF(stages); i++)
    dsl(search, "'%s_script':{'id':'%j%s-%s'}", stages[i], view->scripts, name, stages[i]);
  dsl(search, "}}}}");
  const Json *reply = exchange_search(&view->exchange, buffer_view(search));
  return reply ? reply_member(reply_member(reply_member(reply, "aggregations"), name), "value") : NULL;
}

const Json *ask_scripts(ClusterReader *reader, Scope *scope, const char *name, Text parameters) {
  Buffer search = {.arena = reader->source.arena};
  dsl(&search, "{'size':0,'track_total_hits':false,'query':%j,'aggs':{'%s':{'scripted_metric':{'params':{%j}",
      query_of_scope(reader, scope), name, parameters);
  return ask_metric(reader->translator.view, &search, name);
}

uint64_t record_key(const ClusterReader *reader, const Schema *schema, int32_t pk) {
  const View *view = reader->translator.view;
  return (uint64_t)(view_type(view, schema) - view->state.types.items) << 32 | (uint32_t)pk;
}

void keep_record(ClusterReader *reader, const Schema *schema, int32_t pk, Record record) {
  Arena *arena = reader->source.arena;
  map_number_entry(arena, &reader->records, record_key(reader, schema, pk))->pointer =
      arena_copy(arena, &record, sizeof record);
}
