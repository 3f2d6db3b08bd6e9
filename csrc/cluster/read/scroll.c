#include "cluster/read/scroll.h"

#include "cluster/read/lookup.h"
#include "model/entity_write.h"

Text scroll_search(View *view, Arena *arena, ScrollKind kind, int64_t since) {
  Buffer search = {.arena = arena};
  dsl(&search, "{'size':%d,'track_total_hits':true,'sort':['type_name','pk']", (int64_t)RECORDS_IN_A_SEARCH);
  if (kind == SCROLL_MADE) dsl(&search, RECORD_FIELDS);
  if (kind == SCROLL_ENDED) dsl(&search, NO_STORED_FIELDS);
  dsl(&search, "'query':{'bool':{'filter':[{'range':{'%s':{'gt':%d,'lte':%d}}}",
      kind == SCROLL_ENDED ? "ended" : "made", since, view->commit);
  view_write_visible(view, &search, NULL, kind == SCROLL_ENDED ? since : view->commit);
  dsl(&search, "]");
  if (kind == SCROLL_ENDED) dsl(&search, "'must_not':{'terms':{'ended':%n}}", &view->aborted);
  dsl(&search, "}}}");
  return buffer_view(&search);
}

static void write_line(Arena *arena, const Schema *schema, const Json *json, Output *out) {
  Hit hit = hit_of(arena, json);
  JsonOutput line = json_output(arena);
  entity_write(arena, &line.out, NO_KEY, record_decode(arena, schema, hit.pk, hit.record, ALL_PARTS), &WHOLE_ENTITY);
  buffer_byte(&line.text, '\n');
  out->string(out, NO_KEY, buffer_view(&line.text));
}

void scroll_write_page(View *view, Arena *arena, ScrollKind kind, ClusterAudit *audit, Text reply, Output *out) {
  const Schemas *schemas = view_schemas(view);
  if (kind == SCROLL_AUDIT) cluster_audit_prepare(view, arena);
  const Json *page = json_parse(arena, reply, UNAVAILABLE), *hits = reply_hits(page);
  reply_check(arena, page);
  Arena *brief = arena_child(arena);
  open_object(out, NO_KEY);
  out->string(out, TEXT("scroll"), member_text(page, "_scroll_id"));
  out->integer(out, TEXT("total"), member_integer(reply_member(reply_member(page, "hits"), "total"), "value"));
  open_array(out, TEXT("entities"), hits ? hits->count : 0);
  EACH_CHILD(hit, hits) {
    const Json *sort = reply_member(hit, "sort");
    const Schema *schema = sort->count == 2 ? schemas_find(schemas, sort->first->text) : NULL;
    if (!schema) fail(UNAVAILABLE, "the reply has an entity of no known type");
    if (kind == SCROLL_MADE) {
      write_line(brief, schema, hit, out);
    } else if (kind == SCROLL_AUDIT) {
      cluster_audit_document(audit, view, brief, schema, hit);
      out->integer(out, NO_KEY, audit->last_pk);
    } else {
      open_object(out, NO_KEY);
      out->string(out, TEXT("type"), schema->name);
      out->integer(out, TEXT("pk"), reply_integer(sort->last));
      close_object(out);
    }
    arena_reset(brief);
  }
  close_array(out);
  close_object(out);
}
